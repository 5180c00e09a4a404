"""What every task has in common."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

import numpy as np

from sampler.checks import require_number
from sampler.errors import CapabilityError
from sampler.graph.attributed import AttributedGraph
from sampler.samplers.sample import Sample


@dataclass(frozen=True)
class Protocol:
    """What a sampler may not see: a share of the nodes, and some columns."""

    holdout: float = 0.0
    hide: tuple[str, ...] = ()


@dataclass(frozen=True)
class Draw:
    """A sample as rows of its graph, with the mask of the nodes that were held out from it."""

    rows: np.ndarray
    weights: np.ndarray | None = None
    held_out: np.ndarray | None = None
    seed: int = 0
    #: The sample itself, unless only ids were given.
    sample: Sample | None = None


@dataclass(frozen=True)
class Scores:
    """A value for each metric. The note explains a NaN, or a departure from the usual method.

    `ceilings` has, for some metrics, a value that no sample of the same size can exceed.
    """

    values: dict[str, float]
    note: str = ""
    ceilings: dict[str, float] = field(default_factory=dict)


Scorer = Callable[[Draw], Scores]


class Task(ABC):
    """A way to score samples. The constructor only stores parameters."""

    #: The metrics that are errors or distances.
    lower_is_better: tuple[str, ...] = ()
    _prepared: tuple[AttributedGraph, str, Scorer] | None = None

    @property
    def name(self) -> str:
        return type(self).__name__

    def check_params(self) -> None:  # noqa: B027
        """Raise `ParameterError` for a parameter that is out of range."""

    def why_not(self, graph: AttributedGraph) -> str | None:
        """The reason that the task cannot apply to this graph, or None if it can."""
        return None

    def protocol(self, graph: AttributedGraph) -> Protocol:
        return Protocol()

    @abstractmethod
    def prepare(self, graph: AttributedGraph) -> Scorer:
        """Do the work that all samples of one graph share."""

    def score(
        self,
        graph: AttributedGraph,
        sample: Sample | Iterable[Hashable],
        *,
        held_out: np.ndarray | None = None,
        seed: int = 0,
    ) -> dict[str, float]:
        """Score a sample, or a list of ids. The preparation for the latest graph is kept."""
        params = repr({key: value for key, value in vars(self).items() if key != "_prepared"})
        if self._prepared is None or self._prepared[:2] != (graph, params):
            self.check_params()
            if reason := self.why_not(graph):
                raise CapabilityError(f"{self.name} cannot apply. {reason}")
            self._prepared = graph, params, self.prepare(graph)
        if isinstance(sample, Sample):
            draw = Draw(graph.positions(sample.nodes), sample.weights, held_out, seed, sample)
        else:
            draw = Draw(graph.positions(dict.fromkeys(sample)), None, held_out, seed)
        scores = self._prepared[2](draw)
        if scores.note:
            warnings.warn(scores.note, stacklevel=2)
        return scores.values


def hold_out(
    graph: AttributedGraph, share: float = 0.2, *, seed: int = 0, spare: Hashable | None = None
) -> np.ndarray:
    """A mask of `share` of the nodes, drawn uniformly. The node `spare` is never among them."""
    check_holdout(share)
    order = np.random.default_rng(seed).permutation(graph.n_nodes)
    if spare is not None:
        order = order[order != graph.positions([spare])[0]]
    mask = np.zeros(graph.n_nodes, bool)
    mask[order[: min(max(round(share * graph.n_nodes), 1), graph.n_nodes - 1)]] = True
    return mask


def check_holdout(share: object) -> None:
    require_number("holdout", share, 0, 1, above=True, below=True)
