"""Content clusters: their sizes, where in the graph they lie, and the attributes they give."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.stats import entropy

from sampler.graph.schema import Schema


def skew_of(sizes: np.ndarray) -> float:
    return max(0.0, float(1 - entropy(sizes) / np.log(len(sizes))))


def assortativity_of(labels: np.ndarray, heads: np.ndarray, tails: np.ndarray) -> float:
    """Newman's coefficient for categories."""
    first, second = labels[heads], labels[tails]
    shares = np.bincount(np.concatenate([first, second])) / (2 * len(heads))
    by_chance = shares @ shares
    return float((np.mean(first == second) - by_chance) / (1 - by_chance))


def cluster_sizes(n: int, n_clusters: int, skew: float) -> np.ndarray:
    """Sizes that fall as a power of their rank, none empty, with the skew nearest to `skew`."""

    def sizes(step: int) -> np.ndarray:
        weights = np.arange(1, n_clusters + 1) ** (-step / 1000)
        ends = np.rint((n - n_clusters) * np.cumsum(weights) / weights.sum())
        return np.sort(1 + np.diff(ends, prepend=0).astype(np.int64))[::-1]

    return sizes(_nearest_step(lambda step: skew_of(sizes(step)) - skew, 30_000))


def place_clusters(
    heads: np.ndarray,
    tails: np.ndarray,
    communities: np.ndarray,
    sizes: np.ndarray,
    assortativity: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Lay the clusters along the communities, then swap labels down to `assortativity`."""
    aligned = _aligned(np.bincount(np.concatenate([heads, tails])), communities, sizes)
    order = rng.permutation(len(aligned))

    def swapped(count: int) -> np.ndarray:
        labels = aligned.copy()
        labels[order[:count]] = np.roll(aligned[order[:count]], 1)
        return labels

    def shortfall(count: int) -> float:
        return assortativity - assortativity_of(swapped(count), heads, tails)

    return swapped(_nearest_step(shortfall, len(order)))


def _aligned(degrees: np.ndarray, communities: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Fill each community from as few clusters as possible, keeping its hubs together."""
    left = sizes.copy()
    pieces = []
    for room in np.bincount(communities):
        while room:
            cluster = left.argmax()
            count = min(room, left[cluster])
            pieces.append(np.full(count, cluster))
            left[cluster] -= count
            room -= count
    labels = np.empty_like(communities)
    labels[np.lexsort((-degrees, communities))] = np.concatenate(pieces)
    return labels


def _nearest_step(error: Callable[[int], float], last: int) -> int:
    """The step in `0 .. last` at which an error that tends to rise crosses zero."""
    step = bisect_left(range(last), True, key=lambda step: error(step) >= 0)
    return min(max(step - 1, 0), step, key=lambda near: abs(error(near)))


COLORS = np.array(["red", "orange", "yellow", "green", "blue", "violet"])
SHAPES = np.array(["circle", "square", "triangle", "diamond", "star", "cross"])
LABELS = np.array(["a", "b", "c", "d"])
SCHEMA = Schema(categorical=["color", "shape", "label"], numeric=["x", "y", "z", "score"])

# The corners of a tetrahedron: one direction in (x, y, z) for each label.
LABEL_DIRECTIONS = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) / np.sqrt(3)
TARGET_NOISE = 0.2


def draw_content(
    clusters: np.ndarray, purity: float, rng: np.random.Generator
) -> tuple[pd.DataFrame, np.ndarray, float]:
    """The attribute table, the cluster centers and the purity achieved."""
    n, n_clusters = len(clusters), int(clusters.max()) + 1
    centers = _centers(n_clusters, rng)
    noise = rng.standard_normal((n, 3))
    limits = _noise_limits(centers, clusters, noise)
    spread = _spread(limits, purity)
    points = centers[clusters] + spread * noise

    pairs = np.resize(rng.permutation(len(COLORS) * len(SHAPES)), n_clusters)[clusters]
    color, shape = (
        np.where(rng.random(n) < purity, typical, rng.integers(len(names), size=n))
        for typical, names in zip(np.divmod(pairs, len(SHAPES)), (COLORS, SHAPES), strict=True)
    )

    # The targets depend on the other columns alone, so that neither gives the cluster away.
    x, y, z = standard = (points / np.sqrt(1 + spread**2)).T
    votes = standard.T @ LABEL_DIRECTIONS.T + rng.normal(0, TARGET_NOISE, (n, len(LABELS)))
    score = x + np.sin(2 * y) + 0.5 * np.abs(z) + 0.2 * color + rng.normal(0, TARGET_NOISE, n)
    columns = [COLORS[color], SHAPES[shape], LABELS[votes.argmax(axis=1)], *points.T, score]
    table = pd.DataFrame(dict(zip(SCHEMA.columns, columns, strict=True)))
    return table, centers, float(np.mean(limits > spread))


def _centers(n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """Distinct cells of a cubic grid, jittered, so that no two clusters coincide by chance."""
    side = int(np.ceil(np.cbrt(n_clusters)))
    cells = np.unravel_index(rng.choice(side**3, n_clusters, replace=False), (side,) * 3)
    centers = np.column_stack(cells) + rng.uniform(-0.2, 0.2, (n_clusters, 3))
    centers -= centers.mean(axis=0)
    return centers / centers.std()


def _noise_limits(centers: np.ndarray, clusters: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """For each node, the multiple of its noise at which another center becomes the nearest."""
    limits = np.empty(len(clusters))
    for cluster, center in enumerate(centers):
        members = clusters == cluster
        others = np.delete(centers, cluster, axis=0) - center
        approach = (2 * noise[members] @ others.T / (others**2).sum(axis=1)).max(axis=1)
        with np.errstate(divide="ignore"):
            limits[members] = 1 / np.where(approach > 0, approach, 0.0)
    return limits


def _spread(limits: np.ndarray, purity: float) -> float:
    """The noise scale that takes a share `1 - purity` of the nodes past their limits."""
    steps = np.append(0.0, np.sort(limits[np.isfinite(limits)]))
    steps = np.append(steps, steps[-1] + 1)
    strays = min(round((1 - purity) * len(limits)), len(steps) - 2)
    return float(steps[strays : strays + 2].mean())
