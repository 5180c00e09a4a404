"""How many of the graph's content clusters a sample reaches."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sampler.checks import require_number, require_whole
from sampler.graph.attributed import AttributedGraph
from sampler.tasks.base import Draw, Scorer, Scores, Task
from sampler.tasks.clustering import content_clusters
from sampler.tasks.wide import weigh_words


class ClusterCoverage(Task):
    """The share of the graph's `k` clusters that have a node in the sample, and `f` of their nodes.

    `k` and `f` take one value or several. Each pair gives a metric, such as
    `cluster_coverage_k32` or `cluster_coverage_k32_f0.1`. `seed` fixes the clustering.
    The ceiling is exact: it covers the clusters that need the fewest nodes.
    """

    name = "cluster_coverage"

    def __init__(
        self, k: int | Sequence[int] = 32, f: float | Sequence[float] = 0.0, seed: int = 0
    ) -> None:
        self.k = k
        self.f = f
        self.seed = seed

    def check_params(self) -> None:
        # An empty list is checked as a value itself, and so refused.
        for k in _listed(self.k) or [self.k]:
            require_whole("k", k, 1)
        for f in _listed(self.f) or [self.f]:
            require_number("f", f, 0, 1)
        require_whole("seed", self.seed, 0)

    def why_not(self, graph: AttributedGraph) -> str | None:
        if graph.features.is_blank:
            return "The graph has no attribute values to cluster."
        return None

    def prepare(self, graph: AttributedGraph) -> Scorer:
        features = weigh_words(graph.features, graph.schema)
        clusters = {k: content_clusters(features, k, self.seed) for k in _listed(self.k)}
        return _Scorer(clusters, _listed(self.f))


class _Scorer:
    def __init__(self, clusters: dict[int, np.ndarray], thresholds: list[float]) -> None:
        self.clusters = clusters
        sizes = {k: np.bincount(labels) for k, labels in clusters.items()}
        # For each k, the nodes that each cluster needs, with a row for each threshold.
        self.needs = {k: _needs(sizes[k], np.array(thresholds)[:, None]) for k in clusters}
        self.cheapest = {k: np.sort(needs).cumsum(axis=1) for k, needs in self.needs.items()}
        self.metrics = {
            k: [f"cluster_coverage_k{k}" + (f"_f{f:g}" if f else "") for f in thresholds]
            for k in clusters
        }
        self.note = " ".join(
            f"The content gives {len(found)} of the {k} clusters asked for."
            for k, found in sizes.items()
            if len(found) < k
        )

    def __call__(self, draw: Draw) -> Scores:
        values: dict[str, float] = {}
        ceilings: dict[str, float] = {}
        for k, needs in self.needs.items():
            held = np.bincount(self.clusters[k][draw.rows], minlength=needs.shape[1])
            affordable = self.cheapest[k] <= len(draw.rows)
            for scores, covered in ((values, held >= needs), (ceilings, affordable)):
                shares = covered.sum(axis=1) / len(held)
                scores.update(zip(self.metrics[k], shares.tolist(), strict=True))
        return Scores(values, self.note, ceilings)


def _needs(sizes: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """The fewest nodes that make up the share. The product may round to just above a whole."""
    below = np.floor(sizes * thresholds)
    return np.maximum(below + (below / sizes < thresholds), 1).astype(np.int64)


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, list | tuple | range | np.ndarray) else [values]
