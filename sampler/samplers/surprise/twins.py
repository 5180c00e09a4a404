"""Groups of candidates that are scored alone and have the same discrete values.

Twins tie in discrete surprise forever, and each pick would make every one of them stale. So only
the leader, the twin with the highest bound on its distance, is in the queue. The others wait behind
it in a skew heap.
"""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined, routine
from sampler.kernels.digests import table_place

# Columns of `Twins.links`. The first three hold a number plus 1, so that 0 is none.
LEFT, RIGHT, GROUP, GONE = range(4)
DISTANCE, TIE_BREAK = range(2)


class Twins(NamedTuple):
    digests: np.ndarray  # an open-addressed table of tuples
    leaders: np.ndarray  # per place in that table, the leading ticket plus 1
    links: np.ndarray
    ranks: np.ndarray


def new_twins(n_nodes: int) -> Twins:
    places = 2 * n_nodes + 1
    return Twins(
        np.zeros(places, np.uint64),
        np.zeros(places, np.int32),
        np.zeros((n_nodes, 4), np.int32),
        np.zeros((n_nodes, 2)),
    )


@inlined
def _outranks(ranks: np.ndarray, first: int, second: int) -> bool:
    if ranks[first, DISTANCE] != ranks[second, DISTANCE]:
        return ranks[first, DISTANCE] > ranks[second, DISTANCE]
    return ranks[first, TIE_BREAK] > ranks[second, TIE_BREAK]


@routine
def _merge(links: np.ndarray, ranks: np.ndarray, first: int, second: int) -> int:
    root = tail = 0
    while first or second:
        if not first or (second and _outranks(ranks, second - 1, first - 1)):
            first, second = second, first
        if tail:
            links[tail - 1, LEFT] = first
        else:
            root = first
        if not second:
            break
        tail, first = first, links[first - 1, RIGHT]
        links[tail - 1, RIGHT] = links[tail - 1, LEFT]
    return root


@inlined
def _pop_leader(twins: Twins, group: int) -> None:
    """Remove the leader, and after it any that were sampled while they waited."""
    links = twins.links
    while True:
        leader = twins.leaders[group] - 1
        heir = _merge(links, twins.ranks, links[leader, LEFT], links[leader, RIGHT])
        twins.leaders[group] = heir
        links[leader, LEFT] = links[leader, RIGHT] = 0
        if not heir or not links[heir - 1, GONE]:
            return


@inlined
def keeps_rank(twins: Twins, ticket: int, distance: float) -> bool:
    """Whether a leader that was scored again still stands where it did."""
    return twins.links[ticket, GROUP] != 0 and twins.ranks[ticket, DISTANCE] == distance


@routine
def join_twins(
    twins: Twins, ticket: int, digest: np.uint64, distance: float, tie_break: float
) -> tuple[int, int]:
    """Rank a newcomer or a leader in its group. Returns the leader before (or -1) and after."""
    group, _ = table_place(twins.digests, digest)
    before = twins.leaders[group] - 1
    if before == ticket:
        _pop_leader(twins, group)
    twins.links[ticket, GROUP] = group + 1
    twins.ranks[ticket, DISTANCE], twins.ranks[ticket, TIE_BREAK] = distance, tie_break
    twins.leaders[group] = _merge(twins.links, twins.ranks, twins.leaders[group], ticket + 1)
    return before, twins.leaders[group] - 1


@routine
def next_twin(twins: Twins, ticket: int) -> int:
    """Note that the ticket was sampled. Returns the twin that takes over from it, or -1."""
    group = twins.links[ticket, GROUP] - 1
    twins.links[ticket, GONE] = 1
    if group < 0 or twins.leaders[group] != ticket + 1:
        return -1
    _pop_leader(twins, group)
    return twins.leaders[group] - 1


@inlined
def twins_clear(twins: Twins, n_tickets: int) -> None:
    links = twins.links
    for ticket in range(n_tickets):
        if links[ticket, GROUP]:
            twins.leaders[links[ticket, GROUP] - 1] = 0
            links[ticket, LEFT] = links[ticket, RIGHT] = links[ticket, GROUP] = 0
