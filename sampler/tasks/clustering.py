"""k-prototypes, which is k-means on numbers alone and k-modes on categories alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.graph.distinct import content_ids, first_rows
from sampler.graph.features import Features
from sampler.graph.scaling import Scaler
from sampler.graph.vectors import Matrix
from sampler.tasks.wide import VectorScaler, squared_distances

MISMATCH = 0.5  # the cost of a differing category, in squared standard deviations
FIT_ROWS = 20_000
STARTS = 4
MAX_ITERATIONS = 100
CHUNK_CELLS = 2_000_000


@dataclass(frozen=True)
class _Points:
    """Nodes or cluster centers. Missing is a category of its own, and a tag of its own."""

    numbers: np.ndarray
    codes: np.ndarray
    vectors: list[Matrix]  # the tag sets too

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: np.ndarray | slice | list[int]) -> "_Points":
        return _Points(self.numbers[rows], self.codes[rows], [each[rows] for each in self.vectors])

    def distances(self, centers: "_Points") -> np.ndarray:
        total = squared_distances(self.numbers, centers.numbers)
        if columns := self.codes.shape[1]:
            # Counted in small integers and along the long axis, where NumPy is quickest.
            differing = np.zeros(total.shape[::-1], np.min_scalar_type(columns))
            for own, theirs in zip(self.codes.T.copy(), centers.codes.T, strict=True):
                differing += theirs[:, None] != own
            total += MISMATCH * differing.T.copy()
        for own, theirs in zip(self.vectors, centers.vectors, strict=True):
            total += squared_distances(own, theirs)
        return np.maximum(total, 0, out=total)

    def nearest(self, centers: "_Points") -> tuple[np.ndarray, np.ndarray]:
        labels, gaps = np.empty(len(self), np.int64), np.empty(len(self))
        step = max(CHUNK_CELLS // len(centers), 1)
        for start in range(0, len(self), step):
            chunk = slice(start, start + step)
            distances = self[chunk].distances(centers)
            labels[chunk] = distances.argmin(axis=1)
            gaps[chunk] = distances[np.arange(len(distances)), labels[chunk]]
        return labels, gaps

    def centers(self, labels: np.ndarray, weights: np.ndarray) -> "_Points":
        """Means of numbers and vectors, and modes of categories, for labels with no gaps."""
        shares = weights / np.bincount(labels, weights)[labels]
        average = sparse.csc_array((shares, labels, np.arange(len(self) + 1)))
        modes = np.empty((average.shape[0], self.codes.shape[1]), self.codes.dtype)
        for place, column in enumerate(self.codes.T):
            modes[:, place] = _modes(column, labels, weights)
        vectors = [average.tocsr().astype(each.dtype) @ each for each in self.vectors]
        return _Points(average @ self.numbers, modes, vectors)


def _modes(codes: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The heaviest code under each label, and the lowest of those that tie."""
    span = int(codes.max()) + 1
    pairs, keys = pd.factorize(labels * span + codes)
    owners, values = np.divmod(keys, span)
    order = np.lexsort((values, -np.bincount(pairs, weights), owners))
    return values[order[first_rows(owners[order])]]


def content_clusters(features: Features, k: int, seed: int = 0) -> np.ndarray:
    """The cluster of each node, numbered without gaps. Equal nodes share a cluster.

    With `k` distinct rows or fewer, each is a cluster. With more than `FIT_ROWS`, the centers are
    fitted on that many nodes, drawn uniformly, and then every node joins its nearest center.
    """
    ids = content_ids(features)
    firsts = first_rows(ids)
    if len(firsts) <= k:
        return ids
    rng = np.random.default_rng(seed)
    points = _points(features)[firsts]
    limit = max(FIT_ROWS, k)
    weights = np.bincount(ids if len(points) <= limit else rng.choice(ids, limit, replace=False))
    fitted = np.flatnonzero(weights)
    fits = [_fit(points[fitted], weights[fitted], k, rng) for _ in range(STARTS)]
    centers = min(fits, key=lambda fit: fit[0])[1]
    return np.unique(points.nearest(centers)[0], return_inverse=True)[1][ids]


def _fit(
    points: _Points, weights: np.ndarray, k: int, rng: np.random.Generator
) -> tuple[float, _Points]:
    centers, cost = _plus_plus(points, weights, k, rng), np.inf
    for _ in range(MAX_ITERATIONS):
        labels, gaps = points.nearest(centers)
        previous, cost = cost, float(gaps @ weights)
        empty = np.flatnonzero(np.bincount(labels, minlength=len(centers)) == 0)
        if len(empty):
            labels[np.argsort(-gaps, kind="stable")[: len(empty)]] = empty
            labels = np.unique(labels, return_inverse=True)[1]
        elif cost >= previous * (1 - 1e-4):
            break
        centers = points.centers(labels, weights)
    return cost, centers


def _plus_plus(points: _Points, weights: np.ndarray, k: int, rng: np.random.Generator) -> _Points:
    """Draw each center with odds in proportion to its distance from those before it."""
    chosen: list[int] = []
    gaps, odds = np.full(len(points), np.inf), weights
    while len(chosen) < k and odds.any():
        chosen.append(int(rng.choice(len(points), p=odds / odds.sum())))
        gaps = np.minimum(gaps, points.distances(points[chosen[-1:]])[:, 0])
        gaps[chosen[-1]] = 0
        odds = weights * gaps
    return points[chosen]


def _points(features: Features) -> _Points:
    numbers = Scaler(features.numbers).transform(features.numbers)
    vectors = [_tag_vectors(features)] if features.n_tag_columns else []
    vectors += [VectorScaler(matrix).transform(matrix) for matrix in features.vectors]
    return _Points(numbers, features.codes + 1, vectors)


def _tag_vectors(features: Features) -> sparse.csr_array:
    """Each tag set as a vector, so long that two disjoint sets are one mismatch apart."""
    n, columns = len(features.codes), features.n_tag_columns
    sizes = np.diff(features.tag_ptr)
    empty = np.flatnonzero(sizes == 0)
    cells = np.concatenate([np.repeat(np.arange(len(sizes)), sizes), empty])
    tags = np.concatenate([features.tags, features.n_values + empty % columns])
    lengths = np.sqrt(MISMATCH / 2 / np.maximum(sizes, 1))[cells]
    shape = (n, features.n_values + columns)
    return sparse.csr_array((lengths, (cells // columns, tags)), shape=shape)
