"""Continuous surprise (Eq. 7 to 12): squared standardized distance to the nearest sampled node."""

import math
from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined, routine
from sampler.kernels.view import View
from sampler.samplers.surprise.kdtree import (
    KDTree,
    kd_clear,
    kd_insert,
    kd_nearest,
    new_kdtree,
    query_row,
    squared_distance,
)

MEAN, DEVIATION = range(2)
DISTANCE, NEAREST, N_COMPARED, EPOCH = range(4)
N_POINTS, CURRENT_EPOCH = range(2)
# Keeps squares and their sums finite whatever the data hold.
FARTHEST = 1e100
# Up to this many new points are quicker to compare one by one than to find in the tree.
FEW_POINTS = 32


class Space(NamedTuple):
    tree: KDTree  # the sample, standardized, in the order taken
    scales: np.ndarray  # MEAN and DEVIATION per column; a deviation of 0 leaves the column out
    known: np.ndarray  # per node: DISTANCE to NEAREST among the first N_COMPARED, as of EPOCH
    state: np.ndarray


def new_space(view: View, n_points: int) -> Space:
    n_axes = view.numbers.shape[1]
    return Space(
        new_kdtree(n_points if n_axes else 0, n_axes),
        np.zeros((n_axes, 2)),
        np.zeros((len(view.marks) if n_axes else 0, 4)),
        np.zeros(2, np.int64),
    )


@inlined
def _standardize(numbers: np.ndarray, space: Space, node: int, row: int) -> None:
    for axis in range(numbers.shape[1]):
        value, deviation = numbers[node, axis], space.scales[axis, DEVIATION]
        score = (value - space.scales[axis, MEAN]) / deviation
        usable = deviation > 0 and not math.isnan(value)
        space.tree.points[row, axis] = min(max(score, -FARTHEST), FARTHEST) if usable else 0.0


@routine
def _measure(numbers: np.ndarray, space: Space, node: int, exact: bool) -> None:
    tree, known = space.tree, space.known
    _standardize(numbers, space, node, query_row(tree))
    best, nearest = known[node, DISTANCE], int(known[node, NEAREST])
    first_sight = known[node, EPOCH] == 0
    if known[node, EPOCH] != space.state[CURRENT_EPOCH]:
        # Under new scales the old nearest node still gives an upper bound, with no search.
        best = squared_distance(tree, query_row(tree), nearest)
        known[node, N_COMPARED], known[node, EPOCH] = 0, space.state[CURRENT_EPOCH]
    oldest, n_points = int(known[node, N_COMPARED]), space.state[N_POINTS]
    if exact and n_points - oldest <= FEW_POINTS:
        for point in range(oldest, n_points):
            distance = squared_distance(tree, query_row(tree), point)
            if distance < best:
                best, nearest = distance, point
    elif exact or first_sight:
        best, nearest = kd_nearest(tree, oldest, best, nearest, exact)
    if exact:
        known[node, N_COMPARED] = n_points
    known[node, DISTANCE], known[node, NEAREST] = best, nearest


@inlined
def continuous_surprise(numbers: np.ndarray, space: Space, node: int, exact: bool) -> float:
    """The node's surprise or, unless `exact`, a cheap upper bound. Neither rises in an epoch."""
    known = space.known
    if known[node, EPOCH] != space.state[CURRENT_EPOCH] or (
        exact and known[node, N_COMPARED] < space.state[N_POINTS] and known[node, DISTANCE] > 0
    ):
        _measure(numbers, space, node, exact)
    return known[node, DISTANCE]


@inlined
def add_point(numbers: np.ndarray, space: Space, node: int) -> None:
    _standardize(numbers, space, node, space.state[N_POINTS])
    kd_insert(space.tree, space.state[N_POINTS])
    space.state[N_POINTS] += 1


@routine
def _moments(
    numbers: np.ndarray, axis: int, nodes: np.ndarray, more: np.ndarray
) -> tuple[float, float]:
    """Mean (NaN without values) and deviation (exactly 0 if constant) over two lists of nodes."""
    count, low, high = 0, np.inf, -np.inf
    for group in (nodes, more):
        for node in group:
            value = numbers[node, axis]
            if not math.isnan(value):
                count, low, high = count + 1, min(low, value), max(high, value)
    if low >= high:
        return low if count else np.nan, 0.0
    # Work within the range, so that neither a far origin nor a huge unit costs precision.
    middle, half = low / 2 + high / 2, max(high / 2 - low / 2, 5e-324)
    total = squares = 0.0
    for group in (nodes, more):
        for node in group:
            value = (numbers[node, axis] - middle) / half
            if not math.isnan(value):
                total, squares = total + value, squares + value * value
    mean = total / count
    return middle + half * mean, half * math.sqrt(squares / count - mean * mean)


@routine
def rescale_space(
    numbers: np.ndarray, space: Space, sample: np.ndarray, frontier: np.ndarray
) -> None:
    """Recompute the scales and start a new epoch."""
    for axis in range(numbers.shape[1]):
        mean, deviation = _moments(numbers, axis, sample, frontier[:0])
        if deviation == 0:
            wider_mean, deviation = _moments(numbers, axis, sample, frontier)
            mean = wider_mean if math.isnan(mean) else mean
        space.scales[axis, MEAN], space.scales[axis, DEVIATION] = mean, deviation
    space.state[N_POINTS] = len(sample)
    space.state[CURRENT_EPOCH] += 1
    kd_clear(space.tree)
    for step in range(len(sample)):
        # A prime stride shuffles the points, as a sorted sample would make the tree a chain.
        point = step * 2_654_435_761 % len(sample)
        _standardize(numbers, space, sample[point], point)
        kd_insert(space.tree, point)
