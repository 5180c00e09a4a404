"""Degrees, clustering coefficients and path lengths of an induced subgraph."""

import numpy as np

from sampler.graph.attributed import AttributedGraph
from sampler.kernels.compilation import kernel

MIN_SOURCES = 32


class Topology:
    """The subgraph that `rows` induce, with its nodes numbered by their place in `rows`.

    `heads` and `tails` hold each edge in both directions, ordered by head.
    """

    def __init__(self, graph: AttributedGraph, rows: np.ndarray) -> None:
        place = np.full(graph.n_nodes, -1, np.int32)
        place[rows] = np.arange(len(rows))
        starts = graph.indptr[rows]
        counts = graph.indptr[rows + 1] - starts
        cells = np.repeat(starts - (counts.cumsum() - counts), counts)
        cells += np.arange(len(cells))
        tails = place[graph.indices[cells]]
        inside = tails >= 0
        self.heads = np.repeat(place[rows], counts)[inside]
        self.tails = tails[inside]
        self.degrees = np.bincount(self.heads, minlength=len(rows))

    def clustering(self) -> np.ndarray:
        """The local coefficient of each node, which is 0 below degree 2."""
        degrees, n = self.degrees, len(self.degrees)
        # Each edge points to its end of higher degree, so that hubs have short lists.
        rank = degrees.argsort().argsort().astype(np.int32)
        upward = rank[self.heads] < rank[self.tails]
        indptr = _offsets(np.bincount(self.heads[upward], minlength=n))
        triangles = np.zeros(n, np.int64)
        _count_triangles(indptr, self.tails[upward], np.full(n, -1, np.int32), triangles)
        return 2 * triangles / np.maximum(degrees * (degrees - 1), 1)

    def path_counts(self, steps: int, seed: int) -> np.ndarray:
        """How many shortest paths have each length, from the sources that `steps` pays for.

        The sources are drawn uniformly. A pair with no path is not counted.
        """
        linked = np.flatnonzero(self.degrees)
        wanted = max(steps // (len(self.tails) + 1), MIN_SOURCES)
        sources = np.random.default_rng(seed).permutation(linked)[:wanted]
        n = len(self.degrees)
        counts, reached, queue = np.zeros(n + 1, np.int64), *np.full((2, n), -1, np.int32)
        _count_paths(_offsets(self.degrees), self.tails, sources, reached, queue, counts)
        return np.trim_zeros(counts, "b")


def _offsets(counts: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], counts.cumsum()])


@kernel
def _count_triangles(
    indptr: np.ndarray, indices: np.ndarray, marks: np.ndarray, triangles: np.ndarray
) -> None:
    for first in range(len(marks)):
        for cell in range(indptr[first], indptr[first + 1]):
            marks[indices[cell]] = first
        for cell in range(indptr[first], indptr[first + 1]):
            second = indices[cell]
            for onward in range(indptr[second], indptr[second + 1]):
                if marks[indices[onward]] == first:
                    triangles[first] += 1
                    triangles[second] += 1
                    triangles[indices[onward]] += 1


@kernel
def _count_paths(
    indptr: np.ndarray,
    indices: np.ndarray,
    sources: np.ndarray,
    reached: np.ndarray,
    queue: np.ndarray,
    counts: np.ndarray,
) -> None:
    for source in sources:
        queue[0] = reached[source] = source
        level, end, length = 0, 1, 0
        while level < end:
            next_level = end
            for place in range(level, next_level):
                for cell in range(indptr[queue[place]], indptr[queue[place] + 1]):
                    if reached[indices[cell]] != source:
                        reached[indices[cell]] = source
                        queue[end] = indices[cell]
                        end += 1
            level, length = next_level, length + 1
            counts[length] += end - level
