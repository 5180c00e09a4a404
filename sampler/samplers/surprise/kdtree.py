"""A k-d tree that grows one point at a time, for nearest neighbors in the sample."""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined, routine

LEAF_SIZE = 16
# With more axes than this a box rules out little, and is not worth measuring in full.
PRUNING_AXES = 16
# Columns of `KDTree.cells`. A leaf has no CHILD; the second child follows the first.
CHILD, AXIS, NEWEST, FILLED, MEMBERS = range(5)


class KDTree(NamedTuple):
    points: np.ndarray  # the last row is the query
    cells: np.ndarray
    boxes: np.ndarray  # per cell: lowest coordinates, highest coordinates, the splitting value
    stack: np.ndarray  # the last entry counts the cells


def new_kdtree(n_points: int, n_axes: int) -> KDTree:
    n_cells = 2 * n_points + 1
    return KDTree(
        np.zeros((n_points + 1, n_axes)),
        np.zeros((n_cells, MEMBERS + LEAF_SIZE), np.int32),
        np.zeros((n_cells, 2 * n_axes + 1)),
        np.zeros(n_cells + 1, np.int64),
    )


@inlined
def query_row(tree: KDTree) -> int:
    return len(tree.points) - 1


@inlined
def squared_distance(tree: KDTree, first: int, second: int) -> float:
    points, n_axes = tree.points, tree.points.shape[1]
    # Two sums, as one would make each addition wait for the one before.
    even = odd = 0.0
    for axis in range(0, n_axes - 1, 2):
        even += (points[first, axis] - points[second, axis]) ** 2
        odd += (points[first, axis + 1] - points[second, axis + 1]) ** 2
    if n_axes % 2:
        even += (points[first, n_axes - 1] - points[second, n_axes - 1]) ** 2
    return even + odd


@inlined
def _open_cell(tree: KDTree) -> int:
    cell, n_axes = tree.stack[-1], tree.points.shape[1]
    tree.stack[-1] += 1
    tree.cells[cell, CHILD] = tree.cells[cell, NEWEST] = tree.cells[cell, FILLED] = 0
    for axis in range(n_axes):
        tree.boxes[cell, axis], tree.boxes[cell, n_axes + axis] = np.inf, -np.inf
    return cell


@inlined
def _enclose(tree: KDTree, cell: int, point: int) -> None:
    n_axes = tree.points.shape[1]
    tree.cells[cell, NEWEST] = max(tree.cells[cell, NEWEST], point)
    for axis in range(n_axes):
        value = tree.points[point, axis]
        tree.boxes[cell, axis] = min(tree.boxes[cell, axis], value)
        tree.boxes[cell, n_axes + axis] = max(tree.boxes[cell, n_axes + axis], value)


@inlined
def _file(tree: KDTree, cell: int, point: int) -> None:
    _enclose(tree, cell, point)
    tree.cells[cell, MEMBERS + tree.cells[cell, FILLED]] = point
    tree.cells[cell, FILLED] += 1


@inlined
def _side(tree: KDTree, cell: int, point: int) -> int:
    """0 or 1: the child on whose side of the split the point lies."""
    return int(tree.points[point, tree.cells[cell, AXIS]] > tree.boxes[cell, -1])


@inlined
def kd_clear(tree: KDTree) -> None:
    tree.stack[-1] = 0
    _open_cell(tree)


@routine
def kd_insert(tree: KDTree, point: int) -> None:
    """File a row of `points`, unless an equal one is in the tree."""
    cell, n_axes = 0, tree.points.shape[1]
    while tree.cells[cell, CHILD]:
        _enclose(tree, cell, point)
        cell = tree.cells[cell, CHILD] + _side(tree, cell, point)
    for place in range(tree.cells[cell, FILLED]):
        if squared_distance(tree, point, tree.cells[cell, MEMBERS + place]) == 0:
            return
    _file(tree, cell, point)
    if tree.cells[cell, FILLED] < LEAF_SIZE:
        return
    widest = 0.0
    for axis in range(n_axes):
        low, high = tree.boxes[cell, axis], tree.boxes[cell, n_axes + axis]
        if high - low > widest:
            widest, middle = high - low, (low + high) / 2
            tree.cells[cell, AXIS], tree.boxes[cell, -1] = axis, middle if middle < high else low
    child = tree.cells[cell, CHILD] = _open_cell(tree)
    _open_cell(tree)
    for place in range(LEAF_SIZE):
        member = tree.cells[cell, MEMBERS + place]
        _file(tree, child + _side(tree, cell, member), member)


@routine
def kd_nearest(
    tree: KDTree, oldest: int, best: float, nearest: int, exact: bool
) -> tuple[float, int]:
    """Improve on (`best`, `nearest`) for the query, among the points numbered `oldest` or more.

    Unless `exact`, only the query's own leaf is searched, which gives an upper bound.
    """
    query, n_axes = query_row(tree), tree.points.shape[1]
    cells, boxes = tree.cells, tree.boxes
    tree.stack[0], depth = 0, 1
    while depth:
        depth -= 1
        cell, to_box = tree.stack[depth], 0.0
        for axis in range(min(n_axes, PRUNING_AXES)):
            value = tree.points[query, axis]
            gap = max(boxes[cell, axis] - value, value - boxes[cell, n_axes + axis], 0.0)
            to_box += gap * gap
        if to_box >= best:
            continue
        while cells[cell, CHILD] and cells[cell, NEWEST] >= oldest:
            beyond = tree.points[query, cells[cell, AXIS]] - boxes[cell, -1]
            far = cells[cell, CHILD] + (beyond <= 0)
            tree.stack[depth] = far
            depth += exact & (beyond * beyond < best) & (cells[far, NEWEST] >= oldest)
            cell = cells[cell, CHILD] + (beyond > 0)
        if cells[cell, NEWEST] < oldest:
            continue
        for place in range(cells[cell, FILLED]):
            member = cells[cell, MEMBERS + place]
            distance = squared_distance(tree, query, member) if member >= oldest else best
            nearest = member if distance < best else nearest
            best = min(best, distance)
    return best, nearest
