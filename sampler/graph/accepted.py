"""The kinds of graph that public functions accept."""

from typing import Any

from sampler.errors import ParameterError
from sampler.graph.attributed import AttributedGraph
from sampler.graph.converting import is_igraph


def as_graph(graph: Any) -> AttributedGraph:
    if isinstance(graph, AttributedGraph):
        return graph
    if is_igraph(graph):
        return AttributedGraph.from_igraph(graph)
    import networkx as nx

    if isinstance(graph, nx.Graph):
        return AttributedGraph.from_networkx(graph)
    raise ParameterError(
        f"Cannot use a {type(graph).__name__}. Give an AttributedGraph, or a networkx or igraph "
        "graph. Samplers take a Source too. For arrays there is AttributedGraph.from_arrays."
    )
