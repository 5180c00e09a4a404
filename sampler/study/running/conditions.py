"""The query budget and the noise under which a sampler crawls."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from numbers import Integral, Real
from typing import Any

from sampler.checks import require_number, require_whole
from sampler.errors import ParameterError, unknown_name
from sampler.graph.attributed import AttributedGraph
from sampler.sources.wrappers import Noise

GROUPS = {
    "budget": ("neighbor_queries", "attribute_queries", "queries"),
    "noise": ("blank", "corrupt"),
}
KEYS = tuple(f"{group}.{name}" for group, names in GROUPS.items() for name in names)
_IN_LABEL = re.compile(r" \[((?:budget|noise)\.[^]]*)]")


@dataclass(frozen=True)
class Conditions:
    """A budget holds counts (int) or shares of the node count (float); noise, shares of cells."""

    budget: Mapping[str, float] = field(default_factory=dict)
    noise: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for key, value in self.given.items():
            if key not in KEYS:
                raise unknown_name("key", key, KEYS)
            is_share = isinstance(value, Real) and not isinstance(value, Integral) and value <= 1
            if key.startswith("budget") and not is_share:
                require_whole(key, value, 0)
            else:
                require_number(key, value, 0, 1)
        if sum(self.noise.values()) > 1:
            raise ParameterError("noise.blank and noise.corrupt add up to more than 1. Lower one.")

    @property
    def given(self) -> dict[str, float]:
        """By the keys of the config."""
        groups = {"budget": self.budget, "noise": self.noise}
        return {f"{group}.{k}": value for group in groups for k, value in groups[group].items()}

    def label(self, sampler: str) -> str:
        shown = ", ".join(f"{key}={value}" for key, value in self.given.items())
        return f"{sampler} [{shown}]" if shown else sampler

    def limits(self, n_nodes: int) -> dict[str, int]:
        """Arguments of `Sampler.sample`."""
        return {
            f"max_{name}": int(limit) if isinstance(limit, Integral) else round(limit * n_nodes)
            for name, limit in self.budget.items()
        }

    def shown(self, graph: AttributedGraph, seed: int) -> AttributedGraph:
        """The graph as the sampler sees it."""
        return Noise(**self.noise, seed=seed).on_graph(graph) if self.noise else graph


def plain_label(label: str) -> str:
    """A sampler's label without its conditions."""
    return _IN_LABEL.sub("", label)


def conditions_in(label: str) -> dict[str, float]:
    """The keys and values that a sampler's label shows."""
    pairs = (pair.split("=") for shown in _IN_LABEL.findall(label) for pair in shown.split(", "))
    return {key: float(value) for key, value in pairs}


def every_combination(settings: Mapping[str, Any]) -> list[Conditions]:
    """From a config's `budget` and `noise`, in which a value may be a list."""
    choices = {}
    for group in GROUPS:
        for name, values in settings[group].items():
            choices[group, name] = values if isinstance(values, list) else [values]
            if not choices[group, name]:
                raise ParameterError(f"{group}.{name} is empty. Give at least one value.")
    found = []
    for values in product(*choices.values()):
        chosen: dict[str, dict[str, float]] = {group: {} for group in GROUPS}
        for (group, name), value in zip(choices, values, strict=True):
            if value is not None and (group, value) != ("noise", 0):
                chosen[group][name] = value
        found.append(Conditions(**chosen))
    return found
