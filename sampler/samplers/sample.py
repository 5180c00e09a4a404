"""What a sampler returns."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from sampler.errors import DataError, ParameterError
from sampler.graph.attributed import AttributedGraph
from sampler.graph.ids import as_index
from sampler.sources.meter import TRACE_COLUMNS

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class Cost:
    """Distinct nodes asked about, and the number of random draws and of search pages."""

    neighbor_queries: int = 0
    attribute_queries: int = 0
    random_queries: int = 0
    search_queries: int = 0


class WeightParts(NamedTuple):
    """Amounts that add up to the raw weights."""

    places: np.ndarray  # in `Sample.nodes`
    amounts: np.ndarray
    drawn_before: np.ndarray  # how many nodes had been drawn when each amount arose

    def head(self, size: int) -> "WeightParts":
        kept = (self.drawn_before < size) & (self.places < size)
        return WeightParts(self.places[kept], self.amounts[kept], self.drawn_before[kept])


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """Nodes in the order drawn, with what they cost. It keeps no sampler and no source."""

    nodes: list[Hashable]
    cost: Cost
    #: Running totals of `TRACE_COLUMNS` at the moment when each node was drawn.
    totals: np.ndarray
    #: A graph that holds the nodes, if there are any. Only their part of it is pickled.
    _graph: AttributedGraph | None
    #: Why the sample is smaller than was asked, or why the source cut its exploring off, or None.
    stop_reason: str | None = None
    weight_parts: WeightParts | None = None
    #: Why a sampler that gives weights did not, or None.
    weights_withheld: str | None = None
    #: The method's own edges, if any: both ends as places in `nodes`, and the size that has them.
    kept_edges: np.ndarray | None = None
    #: The nodes' rows in the whole graph and its node count, once pickling has cut the graph down.
    _rows: tuple[np.ndarray, int] | None = None

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def weights(self) -> np.ndarray | None:
        """How much of the graph each node stands for, with mean 1, or None."""
        if self.weight_parts is None or not self.nodes:
            return None
        raw = np.bincount(self.weight_parts.places, self.weight_parts.amounts, len(self))
        return raw / raw.mean()

    @property
    def trace(self) -> pd.DataFrame:
        """For each node, the queries, restarts and jumps made up to its draw."""
        return pd.DataFrame(self.totals, index=as_index(self.nodes), columns=list(TRACE_COLUMNS))

    @property
    def restarts(self) -> list[int]:
        """The places in `nodes` at which the sampler had started again from a random node."""
        running = self.totals[:, TRACE_COLUMNS.index("restarts")]
        return np.flatnonzero(np.diff(running, prepend=0)).tolist()

    @property
    def edges(self) -> list[tuple[Hashable, Hashable]]:
        """The edges that the method itself chose or, if it chooses none, the induced ones."""
        if self.kept_edges is None:
            ends = np.column_stack(self.to_graph().edge_positions())
        else:
            ends = self.kept_edges[self.kept_edges[:, 2] <= len(self), :2]
        return [(self.nodes[head], self.nodes[tail]) for head, tail in ends.tolist()]

    def head(self, size: int) -> "Sample":
        """The first nodes, with their cost. A walk's weights are those of a run of this size."""
        if not isinstance(size, Integral) or size < 1:
            raise ParameterError(f"head({size!r}): give a whole number of nodes, at least 1.")
        if size > len(self) or (size == len(self) and self.stop_reason is None):
            return self
        return replace(
            self,
            nodes=self.nodes[:size],
            cost=Cost(*self.totals[size - 1, :4].tolist()),
            totals=self.totals[:size],
            stop_reason=None,
            weight_parts=self.weight_parts.head(size) if self.weight_parts else None,
        )

    def mask(self, graph: AttributedGraph | None = None) -> np.ndarray:
        """True at the sample's rows of the graph that it was drawn from, or else of `graph`."""
        located = self._locate() if graph is None else (graph.positions(self.nodes), graph.n_nodes)
        if located is None:
            raise ParameterError(
                "This sample was drawn from a source, which has no rows. Call mask(graph) with a "
                "graph that holds its nodes."
            )
        rows, n_nodes = located
        mask = np.zeros(n_nodes, bool)
        mask[rows[: len(self)]] = True
        return mask

    def _locate(self) -> tuple[np.ndarray, int] | None:
        if self._rows is not None or self._graph is None or self._graph.is_partial:
            return self._rows
        return self._graph.positions(self.nodes), self._graph.n_nodes

    def to_graph(self) -> AttributedGraph:
        """The induced subgraph. For a remote source it holds the links that the run saw."""
        if self._graph is None or not self.nodes:
            raise DataError(f"The sample is empty, because {self.stop_reason}.")
        return self._graph.subgraph(self.nodes)

    def to_frame(self) -> pd.DataFrame:
        """The nodes' attributes, indexed by id, in the order drawn."""
        return self.to_graph().attributes if self.nodes else pd.DataFrame(index=as_index([]))

    def edge_table(self) -> pd.DataFrame:
        """The edges among the nodes as they were given: `source`, `target` and their attributes."""
        return self.to_graph().edge_table()

    def to_networkx(self, induced: bool = True) -> "nx.Graph":
        """The sample with all edges among its nodes or, unless `induced`, with `edges` alone."""
        graph = self.to_graph().to_networkx()
        if not induced:
            chosen = set(map(frozenset, self.edges))
            graph.remove_edges_from([pair for pair in graph.edges() if set(pair) not in chosen])
        return graph

    def __getstate__(self) -> dict[str, Any]:
        graph = self.to_graph() if self.nodes else None
        if graph is not None:
            graph.is_partial = True
        return {**vars(self), "_graph": graph, "_rows": self._locate()}

    def __repr__(self) -> str:
        short = f", stopped because {self.stop_reason}" if self.stop_reason else ""
        return f"Sample({len(self):,} nodes, {self.cost}{short})"
