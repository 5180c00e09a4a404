"""A max-heap of nodes whose priorities can change. Priorities are triples, compared in order."""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import Table, inlined, new_table, routine

Priority = tuple[float, float, float]


class Heap(NamedTuple):
    entries: Table  # from row 1
    place: np.ndarray  # each node's row, or 0
    length: np.ndarray


def new_heap(n_nodes: int) -> Heap:
    entries = new_table(n_nodes + 1, first=float, second=float, third=float, node=np.int64)
    return Heap(entries, np.zeros(n_nodes, np.int32), np.zeros(1, np.int64))


@inlined
def outranks(first: Priority, second: Priority) -> bool:
    if first[0] != second[0]:
        return first[0] > second[0]
    if first[1] != second[1]:
        return first[1] > second[1]
    return first[2] > second[2]


@inlined
def priority_at(heap: Heap, row: int) -> Priority:
    entry = heap.entries[row]
    return entry.first, entry.second, entry.third


@inlined
def heap_top(heap: Heap) -> int:
    """The best node, or -1."""
    return heap.entries[1].node if heap.length[0] else -1


@inlined
def _write(heap: Heap, row: int, node: int, priority: Priority) -> None:
    entry = heap.entries[row]
    entry.first, entry.second, entry.third = priority
    entry.node = node
    heap.place[node] = row


@routine
def heap_put(heap: Heap, node: int, priority: Priority) -> None:
    """Add the node, or change its priority."""
    row = heap.place[node]
    if not row:
        heap.length[0] += 1
        row = heap.length[0]
    while row > 1 and outranks(priority, priority_at(heap, row // 2)):
        _write(heap, row, heap.entries[row // 2].node, priority_at(heap, row // 2))
        row //= 2
    while 2 * row <= heap.length[0]:
        child = 2 * row
        if child < heap.length[0] and outranks(
            priority_at(heap, child + 1), priority_at(heap, child)
        ):
            child += 1
        if not outranks(priority_at(heap, child), priority):
            break
        _write(heap, row, heap.entries[child].node, priority_at(heap, child))
        row = child
    _write(heap, row, node, priority)


@routine
def heap_drop(heap: Heap, node: int) -> None:
    """Remove the node if it is in."""
    row, last = heap.place[node], heap.length[0]
    if not row:
        return
    heap.place[node] = 0
    heap.length[0] -= 1
    if row != last:
        moved = heap.entries[last].node
        heap.place[moved] = row
        heap_put(heap, moved, priority_at(heap, last))


@inlined
def heap_clear(heap: Heap) -> None:
    for row in range(1, heap.length[0] + 1):
        heap.place[heap.entries[row].node] = 0
    heap.length[0] = 0
