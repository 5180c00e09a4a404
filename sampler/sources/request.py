"""The checked arguments of one call to `Sampler.sample`."""

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from sampler.checks import require_whole
from sampler.errors import CapabilityError, ParameterError
from sampler.graph.attributed import AttributedGraph
from sampler.graph.converting import is_igraph
from sampler.sources.base import Source
from sampler.sources.memory import GraphSource
from sampler.sources.meter import UNLIMITED, Meter


@dataclass(frozen=True)
class Request:
    size: int
    stream: int  # the seed of the run's random numbers
    start: Hashable
    max_neighbor_queries: int
    max_attribute_queries: int
    max_queries: int

    def new_meter(self) -> Meter:
        return Meter(self.max_neighbor_queries, self.max_attribute_queries, self.max_queries)


def as_source(graph: Any) -> Source:
    if isinstance(graph, Source):
        return graph
    if isinstance(graph, AttributedGraph):
        return GraphSource(graph)
    if is_igraph(graph):
        return GraphSource(AttributedGraph.from_igraph(graph))
    import networkx as nx

    if isinstance(graph, nx.Graph):
        return GraphSource(AttributedGraph.from_networkx(graph))
    raise ParameterError(
        f"Cannot sample a {type(graph).__name__}. Give an AttributedGraph, a networkx or igraph "
        "graph, or a Source. For arrays there is AttributedGraph.from_arrays."
    )


def resolve_size(size: Any, n_nodes: int | None) -> int:
    """A count (int) or a share (float) as a number of nodes, at least 1."""
    if isinstance(size, bool) or not isinstance(size, Real):
        raise ParameterError(f"size={size!r}: give a count such as 200 or a share such as 0.05.")
    if isinstance(size, Integral):
        count = int(size)
        if count < 1:
            raise ParameterError(f"size={count}: a sample needs at least 1 node. Raise the size.")
        if n_nodes is not None and count > n_nodes:
            raise ParameterError(
                f"size={count} is more than the {n_nodes} nodes that can be sampled. "
                f"Give a size of at most {n_nodes}."
            )
        return count
    if not 0 < float(size) <= 1:
        raise ParameterError(
            f"size={size}: a share must be above 0 and at most 1. For a count, give an integer."
        )
    if n_nodes is None:
        raise ParameterError(
            f"size={size} is a share, but this source does not know how many nodes it has. "
            "Give a count."
        )
    return max(1, round(float(size) * n_nodes))


def resolve_limits(**limits: int | None) -> dict[str, int]:
    for name, limit in limits.items():
        if limit is not None:
            require_whole(name, limit, 0)
    return {name: UNLIMITED if n is None else min(int(n), UNLIMITED) for name, n in limits.items()}


def seed_streams(seed: int | None) -> tuple[float, int]:
    """The draw that picks the start, and the seed of everything after it."""
    if seed is not None:
        require_whole("seed", seed, 0)
    start_bits, stream = np.random.SeedSequence(seed).generate_state(2, np.uint64).tolist()
    return ((start_bits >> 12) + 0.5) * 2.0**-52, stream


def resolve_start(source: Source, start: Hashable, draw: float) -> Hashable:
    if start is None:
        if "random_node" not in source.capabilities:
            raise CapabilityError("This source cannot pick a random node. Give start=<a node id>.")
        return source.random_node(draw)
    if not isinstance(start, Hashable):
        raise ParameterError(f"start={start!r}: give one node id.")
    if isinstance(source, GraphSource):
        try:
            source.row_of(start)
        except ParameterError as error:
            raise ParameterError(f"Unknown start node. {error}") from None
    return start
