"""The labels that a sampler may know."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from sampler.errors import ContractError, ParameterError
from sampler.graph.labels import known_labels
from sampler.sources.request import Request


class LabelBook:
    """Holds the user's labels, and asks the oracle once about each node of the sample."""

    def __init__(self, request: Request) -> None:
        self.taken: set[Hashable] = set()
        self.are_categories = False  # and so classes, whatever they look like
        self._known: dict[Hashable, Any] = dict.fromkeys(request.given)
        self._oracle = request.oracle
        if request.labels is not None:
            self._note(request.labels, list(request.labels.index))

    def of(self, nodes: list[Hashable]) -> list[Any]:
        new = [node for node in dict.fromkeys(nodes) if node not in self._known]
        for node in new:
            if node not in self.taken:
                raise ContractError(
                    f"The sampler asked for the label of {node!r}, which is not in its sample. "
                    "Yield a node first, and ask only about those that may join."
                )
        answers = self._oracle(list(new)) if new and self._oracle else {}
        if not isinstance(answers, Mapping | pd.Series):
            if not hasattr(answers, "__len__") or len(answers) != len(new):
                raise ParameterError(
                    f"The oracle was asked about {len(new)} nodes, and gave {answers!r:.60}. "
                    "Return a list with a label for each, or a dict by id."
                )
            answers = dict(zip(new, answers, strict=True))
        if strays := [node for node in answers.keys() if node not in self.taken]:  # noqa: SIM118
            raise ParameterError(
                f"The oracle was asked about ids such as {new[0]!r}, and answered for "
                f"{strays[0]!r}. Index its answers by the ids asked about, or return a list."
            )
        if new:
            self._note(known_labels(answers), new)
        return [self._known[node] for node in nodes]

    def _note(self, labels: pd.Series, nodes: list[Hashable]) -> None:
        self.are_categories |= isinstance(labels.dtype, pd.CategoricalDtype)
        found = labels.to_dict()
        self._known |= {node: found.get(node) for node in nodes}
