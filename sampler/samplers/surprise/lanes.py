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

from sampler.kernels.compilation import Record, Table, inlined, new_record, new_table, routine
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
from sampler.samplers.surprise.discrete import Tally, fixed_point

MOST_FAST_VALUES = 4
LANE_BITS = 12


class Lanes(NamedTuple):
    heap: Heap
    roots: np.ndarray
    links: Table  # per item, which is a node plus 1, so that 0 is none; `lane` is also 1 more
    priorities: Table  # per item, without its lane's part
    fast: Table  # the fast values
    state: Record


def new_lanes(n_nodes: int) -> Lanes:
    return Lanes(
        new_heap(2**LANE_BITS),
        np.zeros(2**LANE_BITS, np.int32),
        new_table(n_nodes + 1, child=np.int32, next=np.int32, previous=np.int32, lane=np.int32),
        new_table(n_nodes + 1, unseen=float, rest=float, tie_break=float),
        new_table(MOST_FAST_VALUES, code=np.int64, column=np.int64),
        new_record(n_fast=0),
    )


@inlined
def _bits(lanes: Lanes) -> int:
    return LANE_BITS // max(lanes.state.n_fast, 2)


@inlined
def lane_of(lanes: Lanes, fast_counts: np.ndarray, members: float) -> int:
    lane, bits = 0, _bits(lanes)
    for place in range(lanes.state.n_fast):
        # Strictly below the share, so that rounding never turns a bound into an underestimate.
        level = int((fast_counts[place] * (1 << bits) - 0.5) / members)
        lane |= max(level, 0) << (bits * place)
    return lane


@inlined
def _lane_part(lanes: Lanes, tally: Tally, lane: int) -> float:
    part, bits = 0.0, _bits(lanes)
    for place in range(lanes.state.n_fast):
        level = (lane >> (bits * place)) & ((1 << bits) - 1)
        part += level * tally.values[lanes.fast[place].code].surprise
    return fixed_point(part / (1 << bits))


@inlined
def _priority(lanes: Lanes, item: int) -> Priority:
    own = lanes.priorities[item]
    return own.unseen, own.rest, own.tie_break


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
    links[second].next, links[second].previous = links[first].child, first
    links[links[first].child].previous = second
    links[first].child = second
    return first


@inlined
def _meld_children(lanes: Lanes, item: int) -> int:
    links, child, pairs, root = lanes.links, lanes.links[item].child, 0, 0
    while child:
        sibling = links[child].next
        following = links[sibling].next if sibling else 0
        pair = _meld(lanes, child, sibling)
        links[pair].next, pairs, child = pairs, pair, following
    while pairs:
        following = links[pairs].next
        root, pairs = _meld(lanes, root, pairs), following
    return root


@routine
def lanes_drop(lanes: Lanes, node: int) -> None:
    """Remove the node if it is in. Its lane's old priority stays behind as an upper bound."""
    links, item = lanes.links, node + 1
    lane = links[item].lane - 1
    if lane < 0:
        return
    rest = lanes.roots[lane]
    if rest == item:
        rest = 0
    else:
        previous, following = links[item].previous, links[item].next
        if links[previous].child == item:
            links[previous].child = following
        else:
            links[previous].next = following
        links[following].previous = previous
    lanes.roots[lane] = _meld(lanes, rest, _meld_children(lanes, item))
    links[item].child = links[item].lane = 0


@routine
def lanes_put(lanes: Lanes, tally: Tally, node: int, lane: int, priority: Priority) -> None:
    """Add the node, or change its priority."""
    lanes_drop(lanes, node)
    item, own = node + 1, lanes.priorities[node + 1]
    own.unseen, own.rest, own.tie_break = priority
    own.rest -= _lane_part(lanes, tally, lane)
    lanes.links[item].lane = lane + 1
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
        if lanes.links[node + 1].lane:
            lanes.roots[lanes.links[node + 1].lane - 1] = 0
        lanes.links[node + 1].child = lanes.links[node + 1].lane = 0
    heap_clear(lanes.heap)
    chosen, least = 0, 0.0
    while chosen < MOST_FAST_VALUES:
        fastest, top_speed = -1, least
        for place in range(tally.state.n_seen):
            code, column = tally.seen[place].code, tally.seen[place].column
            share = tally.values[code].count / tally.columns[column].total
            speed = share * tally.columns[column].inverse_norm
            for earlier in range(chosen):
                speed *= lanes.fast[earlier].code != code
            if column < n_categorical and share > 0.1 and speed > top_speed:
                fastest, top_speed = place, speed
        if fastest < 0:
            break
        lanes.fast[chosen].code = tally.seen[fastest].code
        lanes.fast[chosen].column = tally.seen[fastest].column
        chosen, least = chosen + 1, max(least, top_speed / 4)
    lanes.state.n_fast = chosen
