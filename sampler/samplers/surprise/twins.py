"""Groups of candidates that are scored alone and have the same discrete values.

Twins tie in discrete surprise forever, and each pick would make every one of them stale. So only
the leader, the twin with the highest bound on its distance, is in the queue. The others wait behind
it in a skew heap.
"""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import Record, Table, inlined, new_table, routine
from sampler.kernels.digests import table_place


class Twins(NamedTuple):
    digests: np.ndarray  # an open-addressed table of tuples
    leaders: np.ndarray  # per place in that table, the leading ticket plus 1
    links: Table  # per ticket; `left`, `right` and `group` hold a number plus 1, so that 0 is none


def new_twins(n_nodes: int) -> Twins:
    places, number = 2 * n_nodes + 1, np.int32
    links = new_table(
        n_nodes, left=number, right=number, group=number, gone=bool, distance=float, tie_break=float
    )
    return Twins(np.zeros(places, np.uint64), np.zeros(places, number), links)


@inlined
def _outranks(first: Record, second: Record) -> bool:
    if first.distance != second.distance:
        return first.distance > second.distance
    return first.tie_break > second.tie_break


@routine
def _merge(links: Table, first: int, second: int) -> int:
    root = tail = 0
    while first or second:
        if not first or (second and _outranks(links[second - 1], links[first - 1])):
            first, second = second, first
        if tail:
            links[tail - 1].left = first
        else:
            root = first
        if not second:
            break
        tail, first = first, links[first - 1].right
        links[tail - 1].right = links[tail - 1].left
    return root


@inlined
def _pop_leader(twins: Twins, group: int) -> None:
    """Remove the leader, and after it any that were sampled while they waited."""
    links = twins.links
    while True:
        leader = twins.leaders[group] - 1
        heir = _merge(links, links[leader].left, links[leader].right)
        twins.leaders[group] = heir
        links[leader].left = links[leader].right = 0
        if not heir or not links[heir - 1].gone:
            return


@inlined
def keeps_rank(twins: Twins, ticket: int, distance: float) -> bool:
    """Whether a leader that was scored again still stands where it did."""
    return twins.links[ticket].group != 0 and twins.links[ticket].distance == distance


@routine
def join_twins(
    twins: Twins, ticket: int, digest: np.uint64, distance: float, tie_break: float
) -> tuple[int, int]:
    """Rank a newcomer or a leader in its group. Returns the leader before (or -1) and after."""
    group, _ = table_place(twins.digests, digest)
    before = twins.leaders[group] - 1
    if before == ticket:
        _pop_leader(twins, group)
    twins.links[ticket].group = group + 1
    twins.links[ticket].distance, twins.links[ticket].tie_break = distance, tie_break
    twins.leaders[group] = _merge(twins.links, twins.leaders[group], ticket + 1)
    return before, twins.leaders[group] - 1


@routine
def next_twin(twins: Twins, ticket: int) -> int:
    """Note that the ticket was sampled. Returns the twin that takes over from it, or -1."""
    group = twins.links[ticket].group - 1
    twins.links[ticket].gone = True
    if group < 0 or twins.leaders[group] != ticket + 1:
        return -1
    _pop_leader(twins, group)
    return twins.leaders[group] - 1


@inlined
def twins_clear(twins: Twins, n_tickets: int) -> None:
    links = twins.links
    for ticket in range(n_tickets):
        if links[ticket].group:
            twins.leaders[links[ticket].group - 1] = 0
            links[ticket].left = links[ticket].right = links[ticket].group = 0
