"""Continuous surprise (Eq. 7 to 12): squared standardized distance to the nearest sampled node."""

import math
from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import Record, Table, inlined, new_record, new_table, routine
from sampler.kernels.view import View, count_work

# Keeps squares and their sums finite whatever the data hold.
FARTHEST = 1e100
# Up to this many new points are quicker to compare one by one than to find in the tree.
FEW_POINTS = 32
LEAF_SIZE = 16
# Bounds on distances loosen as the sample grows. After growth by this factor they are tightened.
SEARCH_GROWTH = 1.5
# With more axes than this a box rules out little, and is not worth measuring in full.
PRUNING_AXES = 16


class KDTree(NamedTuple):
    """A k-d tree that grows one point at a time, for nearest neighbors in the sample."""

    points: np.ndarray  # the last row is the query
    cells: Table  # a leaf has no `child`; the second child follows the first
    boxes: Table  # per cell and axis
    members: np.ndarray  # per leaf; apart from `cells`, so that those stay in the cache
    stack: np.ndarray
    state: Record


def new_kdtree(n_points: int, n_axes: int) -> KDTree:
    n_cells = 2 * n_points + 1
    numbers = dict.fromkeys(("child", "axis", "newest", "filled"), np.uint32)
    return KDTree(
        np.zeros((n_points + 1, n_axes)),
        new_table(n_cells, split=float, **numbers),
        new_table(n_cells * n_axes, low=float, high=float).reshape(n_cells, n_axes),
        np.zeros((n_cells, LEAF_SIZE), np.uint32),
        np.zeros(n_cells, np.uint32),
        new_record(n_cells=0),
    )


@inlined
def query_row(tree: KDTree) -> int:
    return len(tree.points) - 1


@inlined
def squared_distance(tree: KDTree, first: int, second: int) -> float:
    points, n_axes = tree.points, tree.points.shape[1]
    # Two sums, as one would make each addition wait for the one before.
    even = odd = 0.0
    for pair in range(n_axes >> 1):
        axis = np.uint32(2 * pair)
        even += (points[first, axis] - points[second, axis]) ** 2
        odd += (points[first, axis + 1] - points[second, axis + 1]) ** 2
    if n_axes % 2:
        even += (points[first, n_axes - 1] - points[second, n_axes - 1]) ** 2
    return even + odd


@inlined
def _open_cell(tree: KDTree) -> int:
    cell, n_axes = tree.state.n_cells, tree.points.shape[1]
    tree.state.n_cells += 1
    tree.cells[cell].child = tree.cells[cell].newest = tree.cells[cell].filled = 0
    for axis in range(n_axes):
        tree.boxes[cell, axis].low, tree.boxes[cell, axis].high = np.inf, -np.inf
    return cell


@inlined
def _enclose(tree: KDTree, cell: int, point: int) -> None:
    n_axes = tree.points.shape[1]
    tree.cells[cell].newest = max(tree.cells[cell].newest, point)
    for axis in range(n_axes):
        value = tree.points[point, axis]
        tree.boxes[cell, axis].low = min(tree.boxes[cell, axis].low, value)
        tree.boxes[cell, axis].high = max(tree.boxes[cell, axis].high, value)


@inlined
def _file(tree: KDTree, cell: int, point: int) -> None:
    _enclose(tree, cell, point)
    tree.members[cell, tree.cells[cell].filled] = point
    tree.cells[cell].filled += 1


@inlined
def _side(tree: KDTree, cell: int, point: int) -> int:
    """0 or 1: the child on whose side of the split the point lies."""
    return int(tree.points[point, tree.cells[cell].axis] > tree.cells[cell].split)


@inlined
def kd_clear(tree: KDTree) -> None:
    tree.state.n_cells = 0
    _open_cell(tree)


@routine
def kd_insert(tree: KDTree, point: int) -> None:
    """File a row of `points`, unless an equal one is in the tree."""
    cell, n_axes = 0, tree.points.shape[1]
    while tree.cells[cell].child:
        _enclose(tree, cell, point)
        cell = tree.cells[cell].child + _side(tree, cell, point)
    for place in range(tree.cells[cell].filled):
        if squared_distance(tree, point, tree.members[cell, place]) == 0:
            return
    _file(tree, cell, point)
    if tree.cells[cell].filled < LEAF_SIZE:
        return
    widest = 0.0
    for axis in range(n_axes):
        low, high = tree.boxes[cell, axis].low, tree.boxes[cell, axis].high
        if high - low > widest:
            widest, mean = high - low, 0.0
            for member in tree.members[cell]:
                mean += tree.points[member, axis] / LEAF_SIZE
            tree.cells[cell].axis = axis
            tree.cells[cell].split = mean if low < mean < high else low
    child = tree.cells[cell].child = _open_cell(tree)
    _open_cell(tree)
    for place in range(LEAF_SIZE):
        member = tree.members[cell, place]
        _file(tree, child + _side(tree, cell, member), member)


@inlined
def _scan(tree: KDTree, leaf: int, oldest: int, best: float, nearest: int) -> tuple[float, int]:
    for place in range(tree.cells[leaf].filled):
        member = tree.members[leaf, place]
        distance = squared_distance(tree, query_row(tree), member) if member >= oldest else best
        nearest = member if distance < best else nearest
        best = min(best, distance)
    return best, nearest


@inlined
def _own_leaf(tree: KDTree) -> int:
    """The leaf that the query falls in, whose points give a cheap bound on its distance."""
    cell = 0
    while tree.cells[cell].child:
        cell = tree.cells[cell].child + _side(tree, cell, query_row(tree))
    return cell


@routine
def kd_nearest(tree: KDTree, oldest: int, best: float, nearest: int) -> tuple[float, int]:
    """Improve on (`best`, `nearest`) for the query, among the points numbered `oldest` or more."""
    query, n_axes = query_row(tree), tree.points.shape[1]
    cells, boxes = tree.cells, tree.boxes
    tree.stack[0], depth = 0, 1
    while depth:
        depth -= 1
        cell, to_box = tree.stack[depth], 0.0
        for axis in range(min(n_axes, PRUNING_AXES)):
            value = tree.points[query, axis]
            gap = max(boxes[cell, axis].low - value, value - boxes[cell, axis].high, 0.0)
            to_box += gap * gap
        if to_box >= best:
            continue
        while cells[cell].child and cells[cell].newest >= oldest:
            beyond = tree.points[query, cells[cell].axis] - cells[cell].split
            far = cells[cell].child + (beyond <= 0)
            tree.stack[depth] = far
            depth += (beyond * beyond < best) & (cells[far].newest >= oldest)
            cell = cells[cell].child + (beyond > 0)
        if cells[cell].newest >= oldest:
            best, nearest = _scan(tree, cell, oldest, best, nearest)
    return best, nearest


class Space(NamedTuple):
    tree: KDTree  # the sample, standardized, in the order taken
    scales: Table  # per column; a deviation of 0 leaves the column out
    known: Table  # per node: `distance` to point `nearest` - 1, the best of the first `n_compared`
    state: Record


def new_space(view: View, n_points: int) -> Space:
    n_nodes, n_axes = len(view.marks), view.numbers.shape[1]
    return Space(
        new_kdtree(n_points, n_axes),
        new_table(n_axes, center=float, deviation=float),
        new_table(n_nodes, distance=float, nearest=np.int32, n_compared=np.int32),
        new_record(n_points=0, searched_at=0),
    )


@inlined
def _standardize(numbers: np.ndarray, space: Space, node: int, row: int) -> None:
    for axis in range(numbers.shape[1]):
        value, deviation = numbers[node, axis], space.scales[axis].deviation
        score = (value - space.scales[axis].center) / deviation
        usable = deviation > 0 and not math.isnan(value)
        space.tree.points[row, axis] = min(max(score, -FARTHEST), FARTHEST) if usable else 0.0


@routine
def _measure(numbers: np.ndarray, space: Space, node: int, exact: bool) -> None:
    tree, known = space.tree, space.known
    _standardize(numbers, space, node, query_row(tree))
    nearest = known[node].nearest - 1
    best = known[node].distance if nearest >= 0 else np.inf
    oldest, n_points = known[node].n_compared, space.state.n_points
    if exact and n_points - oldest <= FEW_POINTS:
        for point in range(oldest, n_points):
            distance = squared_distance(tree, query_row(tree), point)
            if distance < best:
                best, nearest = distance, point
    elif exact:
        best, nearest = kd_nearest(tree, oldest, best, nearest)
    else:
        best, nearest = _scan(tree, _own_leaf(tree), 0, best, nearest)
    if exact:
        known[node].n_compared = n_points
    known[node].distance, known[node].nearest = best, nearest + 1


@inlined
def continuous_surprise(numbers: np.ndarray, space: Space, node: int, exact: bool) -> float:
    """The node's surprise or, unless `exact`, a cheap upper bound. Only new scales can raise it."""
    known = space.known
    if not known[node].nearest or (
        exact and known[node].n_compared < space.state.n_points and known[node].distance > 0
    ):
        _measure(numbers, space, node, exact)
    return known[node].distance


@inlined
def add_point(numbers: np.ndarray, space: Space, node: int) -> None:
    _standardize(numbers, space, node, space.state.n_points)
    kd_insert(space.tree, space.state.n_points)
    space.state.n_points += 1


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
def rescale_space(view: View, space: Space, sample: np.ndarray, frontier: np.ndarray) -> None:
    """Recompute the scales, and bound anew the distance of every node that has one."""
    numbers, tree, known = view.numbers, space.tree, space.known
    for axis in range(numbers.shape[1]):
        mean, deviation = _moments(numbers, axis, sample, frontier[:0])
        if deviation == 0:
            wider_mean, deviation = _moments(numbers, axis, sample, frontier)
            mean = wider_mean if math.isnan(mean) else mean
        space.scales[axis].center, space.scales[axis].deviation = mean, deviation
    space.state.n_points = len(sample)
    kd_clear(space.tree)
    for step in range(len(sample)):
        # A prime stride shuffles the points, as a sorted sample would make the tree a chain.
        point = step * 2_654_435_761 % len(sample)
        _standardize(numbers, space, sample[point], point)
        kd_insert(space.tree, point)
    searches = len(sample) >= SEARCH_GROWTH * space.state.searched_at
    if searches:
        space.state.searched_at = len(sample)
    # In the order of memory, which is far quicker than reaching the nodes through their links.
    for node in range(len(known)):
        if view.marks[node] and known[node].nearest:
            count_work(view, LEAF_SIZE)
            nearest = known[node].nearest - 1
            _standardize(numbers, space, node, query_row(tree))
            best = squared_distance(tree, query_row(tree), nearest)
            if searches:
                best, nearest = _scan(tree, _own_leaf(tree), 0, best, nearest)
            known[node].distance, known[node].nearest, known[node].n_compared = best, nearest + 1, 0
