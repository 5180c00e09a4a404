"""The measurements behind `Likeness`, for a graph and for one sample's subgraph."""

from dataclasses import dataclass

import numpy as np

from sampler.graph.attributed import AttributedGraph
from sampler.kernels.topology import Topology
from sampler.tasks.base import Draw
from sampler.tasks.cores import core_numbers
from sampler.tasks.distances import Reference
from sampler.tasks.distribution import Distribution
from sampler.tasks.structure import GRAPH_STEPS, StructureScorer


@dataclass(frozen=True)
class Shape:
    n_nodes: int
    n_edges: int
    n_components: int
    #: By "degree", "clustering" and "path length".
    distributions: dict[str, Reference]
    #: Of the degree, then of each column.
    assortativities: np.ndarray

    def mean(self, name: str) -> float:
        steps = self.distributions[name]
        return float(steps.values @ np.diff(steps.shares)) if len(steps.values) else np.nan


class SideBySide:
    def __init__(self, graph: AttributedGraph, rows: np.ndarray) -> None:
        self.graph, self.rows = graph, rows
        #: The columns that have an assortativity, in order.
        self.columns = (*graph.schema.numeric, *graph.schema.categorical, *graph.schema.wide)
        scorer, part = StructureScorer(graph), Topology(graph.indptr, graph.indices, rows)
        self.whole = Shape(
            graph.n_nodes,
            graph.n_edges,
            len(np.unique(graph.components())),
            {
                "degree": scorer.degrees,
                "clustering": scorer.clustering,
                "path length": scorer.paths,
            },
            scorer.assortativities,
        )
        paths = part.path_counts(GRAPH_STEPS, seed=0)
        self.part = Shape(
            len(rows),
            len(part.heads) // 2,
            len(np.unique(graph.subgraph(graph.ids[rows]).components())),
            {
                "degree": Reference(part.degrees),
                "clustering": Reference(part.clustering()),
                "path length": Reference(np.arange(len(paths)), paths),
            },
            scorer.assortativities_of(part, rows),
        )

    def distance(self, name: str) -> float:
        """The Kolmogorov-Smirnov distance of one distribution, or 0 if the graph has none."""
        whole, part = self.whole.distributions[name], self.part.distributions[name]
        return whole.distance(part.values, np.diff(part.shares)) if len(whole.values) else 0.0

    def attribute_distance(self) -> float | None:
        if Distribution().why_not(self.graph):
            return None
        return Distribution().prepare(self.graph)(Draw(self.rows)).values["distribution_distance"]

    def highest_mean_degree(self) -> float:
        """A bound for all subgraphs of the sample's size.

        In the order of peeling, a node's links to later nodes are at most its core number, and at
        most the count of those nodes.
        """
        size = len(self.rows)
        cores = np.sort(core_numbers(self.graph, np.arange(self.graph.n_nodes)))[::-1]
        return float(2 * np.minimum(cores[:size], np.arange(size)).mean())
