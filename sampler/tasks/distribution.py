"""How far the attributes of a sample are distributed from those of the graph."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from sampler.graph.attributed import AttributedGraph
from sampler.graph.features import Features, encode
from sampler.graph.folding import fold
from sampler.graph.schema import Schema
from sampler.tasks.base import Draw, Scorer, Scores, Task
from sampler.tasks.distances import FARTHEST, Reference


class Distribution(Task):
    """Score how far the attributes of a sample are distributed from those of the graph.

    `distribution_distance` is the mean over the attributes of a distance from 0 to 1, so lower is
    better. The sample's weights are used where it has them.

    Notes
    -----
    Numbers are compared by the Kolmogorov-Smirnov distance. Categories have no order, so they are
    compared by total variation. So are tags, words and the nonzero dimensions of sparse or 0/1
    vectors, by their shares of all occurrences. Other vectors take the mean Kolmogorov-Smirnov
    distance of up to 8 numbers that stand for the vector.

    Missing values are left out on both sides. An attribute with no value in the sample is at
    distance 1, and one with no value in the graph is left out.

    Examples
    --------
    The two clubs are equally large, so a sample should have as many from one as from the other.

    >>> import networkx as nx
    >>> import sampler
    >>> from sampler.tasks import Distribution
    >>> club = sampler.AttributedGraph.from_networkx(nx.karate_club_graph())
    >>> Distribution().score(club, [0, 33])
    {'distribution_distance': 0.0}
    >>> Distribution().score(club, [0, 1])
    {'distribution_distance': 0.5}
    """

    name = "distribution"
    lower_is_better = ("distribution_distance",)

    def why_not(self, graph: AttributedGraph) -> str | None:
        if graph.features.is_blank:
            return "The graph has no attribute values to compare."
        return None

    def prepare(self, graph: AttributedGraph) -> Scorer:
        features, schema = graph.features, graph.schema
        narrow, bare = _Distances(features), encode(graph.attributes, Schema())
        wide = [
            _Distances(fold(replace(bare, vectors=(matrix,)), Schema(vectors=[name])))
            for name, matrix in zip(schema.wide, features.vectors, strict=True)
        ]

        def score(draw: Draw) -> Scores:
            # However many parts a wide column is folded into, it is one attribute.
            distances = narrow(draw)
            distances += [fmean(parts) for column in wide if (parts := column(draw))]
            return Scores({"distribution_distance": sum(distances) / len(distances)})

        return score


class _Distances:
    def __init__(self, features: Features) -> None:
        self.features = features
        self.tags = features.tag_matrix() if features.n_tag_columns else None
        self.references = {
            place: Reference(column)
            for place, column in enumerate(features.numbers.T)
            if not np.isnan(column).all()
        }
        n_nodes = len(features.codes)
        self.shares, self.filled = self._shares(np.arange(n_nodes), np.ones(n_nodes))

    def __call__(self, draw: Draw) -> list[float]:
        weights = np.ones(len(draw.rows)) if draw.weights is None else draw.weights
        shares, filled = self._shares(draw.rows, weights)
        variation = np.bincount(self.features.value_column, np.abs(shares - self.shares)) / 2
        distances = np.where(filled, variation, FARTHEST)[self.filled].tolist()
        distances += [
            reference.distance(self.features.numbers[draw.rows, place], weights)
            for place, reference in self.references.items()
        ]
        return distances

    def _shares(self, rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each value's share of its column in these rows, and the columns that have a value."""
        codes, columns = self.features.codes[rows], self.features.value_column
        cell_weights = np.repeat(weights, codes.shape[1])
        counts = np.bincount(codes.ravel() + 1, cell_weights, len(columns) + 1)[1:]
        if self.tags is not None:
            counts = counts + weights @ self.tags[rows]
        totals = np.bincount(columns, counts)
        return counts / np.where(totals > 0, totals, 1)[columns], totals > 0
