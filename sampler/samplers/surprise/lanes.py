"""A priority queue for candidates whose scores all sink together.

Take an attribute with two values of similar shares. Every pick lowers the surprise of one of them,
and so the score of nearly every candidate, by far more than the gaps between the best ones. A plain
lazy heap would score a thousand nodes again at each step.

So candidates are sorted into lanes by a lower bound on the share of each such fast value in their
neighborhood. What these shares contribute is the same for a whole lane and is always current. Only
the small remainder goes stale. Each lane is a pairing heap, and a binary heap orders the lanes.
"""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined, routine
from sampler.kernels.heap import (
    Heap,
    Priority,
    heap_clear,
    heap_drop,
    heap_put,
    heap_top,
    new_heap,
    outranks,
    priority_at,
)
from sampler.samplers.surprise.discrete import (
    COUNT,
    INVERSE_NORM,
    SURPRISE,
    TOTAL,
    Tally,
    fixed_point,
)

MOST_FAST_VALUES = 4
LANE_BITS = 12
# Items are nodes plus 1, so that 0 is none. LANE holds the lane plus 1.
CHILD, NEXT, PREVIOUS, LANE = range(4)


class Lanes(NamedTuple):
    heap: Heap
    roots: np.ndarray
    links: np.ndarray
    priorities: np.ndarray  # per item, without its lane's part
    fast: np.ndarray  # (code, column) of each fast value; the last row starts with their number


def new_lanes(n_nodes: int) -> Lanes:
    return Lanes(
        new_heap(2**LANE_BITS),
        np.zeros(2**LANE_BITS, np.int32),
        np.zeros((n_nodes + 1, 4), np.int32),
        np.zeros((n_nodes + 1, 3)),
        np.zeros((MOST_FAST_VALUES + 1, 2), np.int64),
    )


@inlined
def n_fast(lanes: Lanes) -> int:
    return lanes.fast[MOST_FAST_VALUES, 0]


@inlined
def _bits(lanes: Lanes) -> int:
    return LANE_BITS // max(n_fast(lanes), 2)


@inlined
def lane_of(lanes: Lanes, fast_counts: np.ndarray, members: float) -> int:
    lane, bits = 0, _bits(lanes)
    for place in range(n_fast(lanes)):
        # Strictly below the share, so that rounding never turns a bound into an underestimate.
        level = int((fast_counts[place] * (1 << bits) - 0.5) / members)
        lane |= max(level, 0) << (bits * place)
    return lane


@inlined
def _lane_part(lanes: Lanes, tally: Tally, lane: int) -> float:
    part, bits = 0.0, _bits(lanes)
    for place in range(n_fast(lanes)):
        level = (lane >> (bits * place)) & ((1 << bits) - 1)
        part += level * tally.values[lanes.fast[place, 0], SURPRISE]
    return fixed_point(part / (1 << bits))


@inlined
def _priority(lanes: Lanes, item: int) -> Priority:
    return lanes.priorities[item, 0], lanes.priorities[item, 1], lanes.priorities[item, 2]


@inlined
def _lane_priority(lanes: Lanes, tally: Tally, lane: int) -> Priority:
    first, second, tie_break = _priority(lanes, lanes.roots[lane])
    return first, second + _lane_part(lanes, tally, lane), tie_break


@inlined
def _meld(lanes: Lanes, first: int, second: int) -> int:
    if not first or not second:
        return first + second
    if outranks(_priority(lanes, second), _priority(lanes, first)):
        first, second = second, first
    links = lanes.links
    links[second, NEXT], links[second, PREVIOUS] = links[first, CHILD], first
    links[links[first, CHILD], PREVIOUS] = second
    links[first, CHILD] = second
    return first


@inlined
def _meld_children(lanes: Lanes, item: int) -> int:
    links, child, pairs, root = lanes.links, lanes.links[item, CHILD], 0, 0
    while child:
        sibling = links[child, NEXT]
        following = links[sibling, NEXT] if sibling else 0
        pair = _meld(lanes, child, sibling)
        links[pair, NEXT], pairs, child = pairs, pair, following
    while pairs:
        following = links[pairs, NEXT]
        root, pairs = _meld(lanes, root, pairs), following
    return root


@routine
def lanes_drop(lanes: Lanes, node: int) -> None:
    """Remove the node if it is in. Its lane's old priority stays behind as an upper bound."""
    links, item = lanes.links, node + 1
    lane = links[item, LANE] - 1
    if lane < 0:
        return
    rest = lanes.roots[lane]
    if rest == item:
        rest = 0
    else:
        previous, following = links[item, PREVIOUS], links[item, NEXT]
        links[previous, CHILD if links[previous, CHILD] == item else NEXT] = following
        links[following, PREVIOUS] = previous
    lanes.roots[lane] = _meld(lanes, rest, _meld_children(lanes, item))
    links[item, CHILD] = links[item, LANE] = 0


@routine
def lanes_put(lanes: Lanes, tally: Tally, node: int, lane: int, priority: Priority) -> None:
    """Add the node, or change its priority."""
    lanes_drop(lanes, node)
    item, priorities = node + 1, lanes.priorities
    priorities[item, 0], priorities[item, 1], priorities[item, 2] = priority
    priorities[item, 1] -= _lane_part(lanes, tally, lane)
    lanes.links[item, LANE] = lane + 1
    lanes.roots[lane] = _meld(lanes, lanes.roots[lane], item)
    if lanes.roots[lane] == item:
        heap_put(lanes.heap, lane, priority)


@routine
def lanes_top(lanes: Lanes, tally: Tally) -> int:
    """The node with the highest bound, or -1."""
    while heap_top(lanes.heap) >= 0:
        lane = heap_top(lanes.heap)
        if not lanes.roots[lane]:
            heap_drop(lanes.heap, lane)
            continue
        priority = _lane_priority(lanes, tally, lane)
        if not outranks(priority_at(lanes.heap, 1), priority):
            return lanes.roots[lane] - 1
        heap_put(lanes.heap, lane, priority)
    return -1


@routine
def lanes_clear(lanes: Lanes, tally: Tally, n_categorical: int, n_nodes: int) -> None:
    """Empty the queue, and choose the fast values anew."""
    for node in range(n_nodes):
        if lanes.links[node + 1, LANE]:
            lanes.roots[lanes.links[node + 1, LANE] - 1] = 0
        lanes.links[node + 1, CHILD] = lanes.links[node + 1, LANE] = 0
    heap_clear(lanes.heap)
    chosen, least = 0, 0.0
    while chosen < MOST_FAST_VALUES:
        fastest, top_speed = -1, least
        for place in range(tally.n_seen[0]):
            code, column = tally.seen[place, 0], tally.seen[place, 1]
            share = tally.values[code, COUNT] / tally.columns[column, TOTAL]
            speed = share * tally.columns[column, INVERSE_NORM]
            for earlier in range(chosen):
                speed *= lanes.fast[earlier, 0] != code
            if column < n_categorical and share > 0.1 and speed > top_speed:
                fastest, top_speed = place, speed
        if fastest < 0:
            break
        lanes.fast[chosen, 0], lanes.fast[chosen, 1] = (
            tally.seen[fastest, 0],
            tally.seen[fastest, 1],
        )
        chosen, least = chosen + 1, max(least, top_speed / 4)
    lanes.fast[MOST_FAST_VALUES, 0] = chosen
