"""The neighbor-query interface."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from sampler.graph.schema import Schema

Row = Mapping[str, Any]
#: The ids on one page of a search, and whether another page may follow.
Page = tuple[list[Hashable], bool]


class Source(ABC):
    """A network that answers questions about one node at a time.

    Beyond `neighbors` and `attributes`, a source may implement the optional methods below and
    list their names in `capabilities`.
    """

    schema: Schema = Schema()
    capabilities: frozenset[str] = frozenset()
    #: True if a link need not be mutual. Weights that rest on symmetry are then withheld.
    directed: bool = False
    #: The number of nodes that a sample can hold, if known. It only checks and resolves `size`.
    population: int | None = None

    @property
    def has_partial_lists(self) -> bool:
        """Whether a list that it gave was cut short or left unread. Weights are then withheld."""
        return False

    @abstractmethod
    def neighbors(self, node: Hashable) -> Iterable[Hashable]:
        """The ids that `node` links to, in any order. Raise `KeyError` if there is no such node."""

    @abstractmethod
    def attributes(self, nodes: Sequence[Hashable]) -> Mapping[Hashable, Row]:
        """A row for each id. An absent row or key, None and NaN are all missing values."""

    def is_excluded(self, node: Hashable) -> bool:
        """Whether the node is known to be off limits: passed through, but never in a sample."""
        return False

    def random_node(self, draw: float) -> Hashable:
        """A uniform node. `draw` is uniform in (0, 1) and comes from the run's seed."""
        raise NotImplementedError

    def random_edge(self, draw: float) -> tuple[Hashable, Hashable] | None:
        """The ends of a uniform edge, or None if there are no edges."""
        raise NotImplementedError

    def all_nodes(self) -> Iterable[Hashable]:
        """Every id."""
        raise NotImplementedError

    def search(self, column: str, value: Hashable, page: int) -> Page:
        """Nodes that have this category or tag. Pages count from 0 and are asked for in order."""
        raise NotImplementedError
