"""What a walk saw around the nodes that it kept."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.graph.attributed import AttributedGraph
from sampler.graph.building import spans
from sampler.graph.ids import as_index
from sampler.sources.replies import Replies


@dataclass(frozen=True)
class Neighbors:
    """The nodes on the lists of a sample's nodes."""

    #: A 0/1 matrix with a row for each sampled node and a column for each node listed.
    lists: sparse.csr_array
    #: Which of them could have joined the sample.
    eligible: np.ndarray
    #: Their attributes, if the sampler bought them.
    profiles: pd.DataFrame | None = None
    #: Their numbers of neighbors, if the source keeps them beside the attributes.
    degrees: np.ndarray | None = None


@dataclass(frozen=True)
class Surroundings:
    """Only plain data, which can be pickled with a sample."""

    neighbors: Neighbors
    #: How many nodes the source says that it has, if it does.
    population: int | None
    #: For each sampled node, the share of all nodes that its component adds to the earlier ones.
    newly_in_reach: np.ndarray | None = None

    @classmethod
    def of_replies(
        cls, replies: Replies, nodes: Sequence[Hashable], exclude: Sequence[Hashable], read: bool
    ) -> "Surroundings":
        lists = [replies.lists[node] for node in nodes]
        numbers: dict[Hashable, int] = {}
        columns = [numbers.setdefault(node, len(numbers)) for listed in lists for node in listed]
        ends = np.cumsum([0, *map(len, lists)])
        matrix = sparse.csr_array(
            (np.ones(len(columns)), columns, ends), shape=(len(nodes), len(numbers))
        )
        barred = set(exclude)
        eligible = [not (node in barred or replies.source.is_excluded(node)) for node in numbers]
        profiles = None
        if read and replies.rows.keys() >= numbers.keys():
            rows = [dict(replies.rows[node]) for node in numbers]
            profiles = pd.DataFrame(rows, as_index(numbers), dtype=object)
        neighbors = Neighbors(matrix, np.array(eligible, bool), profiles)
        return cls(neighbors, replies.source.population)

    def settled(self) -> "Surroundings":
        return self


@dataclass(frozen=True)
class InGraph:
    """The same for a graph in memory. It is worked out on first use, as a walk takes less time."""

    graph: AttributedGraph
    rows: np.ndarray
    held_out: np.ndarray | None
    exclude: Sequence[Hashable]
    read: bool

    @property
    def population(self) -> int:
        return self.graph.n_nodes

    @cached_property
    def newly_in_reach(self) -> np.ndarray:
        components, sizes = self.graph.components_and_sizes()
        own = components[self.rows]
        firsts = np.append(0, np.flatnonzero(np.diff(own)) + 1)
        firsts = firsts[np.unique(own[firsts], return_index=True)[1]]
        return np.bincount(firsts, sizes[own[firsts]] / self.graph.n_nodes, len(own))

    @cached_property
    def neighbors(self) -> Neighbors:
        graph, degrees = self.graph, self.graph.degrees
        ends = np.append(0, degrees[self.rows].cumsum())
        slots = spans(graph.indptr[self.rows], graph.indptr[self.rows + 1])
        columns, listed = pd.factorize(np.asarray(graph.indices[slots]))
        lists = sparse.csr_array(
            (np.ones(len(columns)), columns, ends), shape=(len(self.rows), len(listed))
        )
        eligible = ~np.isin(listed, graph.positions(self.exclude))
        if self.held_out is not None:
            eligible &= ~self.held_out[listed]
        seen = Neighbors(lists, eligible)
        if self.read:
            return replace(seen, profiles=graph.attributes.iloc[listed], degrees=degrees[listed])
        return seen

    def settled(self) -> Surroundings:
        """Without the whole graph."""
        return Surroundings(self.neighbors, self.population, self.newly_in_reach)
