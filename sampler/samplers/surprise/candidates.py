"""The frontier's scores, kept as upper bounds and made exact only where a pick depends on it.

Candidates go by tickets, numbered in order of arrival. Their data then lie close together, which
matters on a large graph, where most of the time goes to waiting for memory.
"""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined, routine
from sampler.kernels.digests import discrete_digest
from sampler.kernels.primitives import prefetch
from sampler.kernels.view import FRONTIER, TAKEN, View, count_work, holders, link
from sampler.samplers.surprise.continuous import Space, continuous_surprise, new_space
from sampler.samplers.surprise.discrete import Tally, discrete_surprise, fixed_point, new_tally
from sampler.samplers.surprise.front import front_drop, front_put, new_front
from sampler.samplers.surprise.lanes import (
    MOST_FAST_VALUES,
    Lanes,
    lane_of,
    lanes_drop,
    lanes_put,
    n_fast,
    new_lanes,
)
from sampler.samplers.surprise.twins import Twins, join_twins, keeps_rank, new_twins, next_twin

AGGREGATES = ("mean", "max", "min")
MEAN, MAX, MIN = range(3)
# Columns of `Candidates.sums`: totals over the members of a node's neighborhood, their number,
# the sample size at which the totals were last exact, the node and its range of slots, and how
# many members hold each fast value.
UNSEEN, FINITE, DISTANCE, MEMBERS, EXACT_AT, NODE, LOW, HIGH, FAST = range(9)
# In place of a sample size: bound the distances without a search. A negated sample size makes
# only the discrete totals exact, and leaves the distances as they are.
BOUND_DISTANCE = 0
# What a member's score is taken to cost, in links scanned, without and with a search.
WORK_PER_MEMBER, WORK_PER_SEARCH = 8, 256


class Candidates(NamedTuple):
    tally: Tally
    space: Space
    lanes: Lanes  # holds the candidates if there is one kind of attribute
    front: np.ndarray  # holds them if there are both
    twins: Twins
    tickets: np.ndarray  # by node; the next three are by ticket
    nodes: np.ndarray
    sums: np.ndarray
    tie_breaks: np.ndarray
    scratch: np.ndarray
    look_ahead: bool
    aggregate: int


def new_candidates(view: View, most_taken: int, look_ahead: bool, aggregate: str) -> Candidates:
    n, tally = len(view.marks), new_tally(view)
    both_kinds = len(tally.columns) and view.numbers.shape[1]
    return Candidates(
        tally,
        new_space(view, most_taken),
        new_lanes(0 if both_kinds else n),
        new_front(n if both_kinds else 0),
        new_twins(n),
        np.zeros(n, np.int32),
        np.zeros(n, np.int64),
        np.zeros((n, FAST + (0 if view.numbers.shape[1] else MOST_FAST_VALUES))),
        np.zeros(n),
        np.zeros(n + 1, np.uint32),
        look_ahead,
        AGGREGATES.index(aggregate),
    )


@inlined
def uses_front(candidates: Candidates) -> bool:
    return len(candidates.front) > 1


@inlined
def _significant(value: float) -> float:
    """Rounded to 32 bits, so that a change of unit or origin cannot break a tie."""
    spread = value * (2.0**21 + 1)
    return spread - (spread - value) if value > 1e-20 else 0.0


@inlined
def _enqueue(candidates: Candidates, ticket: int) -> None:
    sums, tie_break = candidates.sums, candidates.tie_breaks[ticket]
    members = sums[ticket, MEMBERS]
    unseen = fixed_point(sums[ticket, UNSEEN] / members)
    finite = fixed_point(sums[ticket, FINITE] / members)
    distance = _significant(
        sums[ticket, DISTANCE] / (members if candidates.aggregate == MEAN else 1)
    )
    if uses_front(candidates):
        front_put(candidates.front, ticket, (unseen, finite, distance, tie_break))
    else:
        lane = lane_of(candidates.lanes, sums[ticket, FAST:], members)
        priority = (unseen, finite + distance, tie_break)
        lanes_put(candidates.lanes, candidates.tally, ticket, lane, priority)


@inlined
def _dequeue(candidates: Candidates, ticket: int) -> None:
    if uses_front(candidates):
        front_drop(candidates.front, ticket)
    else:
        lanes_drop(candidates.lanes, ticket)


@routine
def _promote(candidates: Candidates, heir: int, twin: int) -> None:
    """Queue a waiting ticket, with the discrete surprise of a twin, which is fresher."""
    sums = candidates.sums
    sums[heir, UNSEEN], sums[heir, FINITE] = sums[twin, UNSEEN], sums[twin, FINITE]
    _enqueue(candidates, heir)


@inlined
def _leads_twins(view: View, candidates: Candidates, ticket: int) -> bool:
    """Rank a candidate that is scored alone among its twins. Returns whether it leads them."""
    digest = discrete_digest(view, candidates.nodes[ticket])
    distance, tie_break = candidates.sums[ticket, DISTANCE], candidates.tie_breaks[ticket]
    before, leader = join_twins(candidates.twins, ticket, digest, _significant(distance), tie_break)
    if before >= 0 and before != leader:
        _dequeue(candidates, before)
    if leader != ticket:
        _dequeue(candidates, ticket)
        if leader != before:
            _promote(candidates, leader, ticket)
    return leader == ticket


@inlined
def _count_fast(view: View, candidates: Candidates, nodes: np.ndarray, place: int) -> int:
    code, count = candidates.lanes.fast[place, 0], 0
    column = candidates.lanes.fast[place, 1]
    for node in nodes:
        count += view.codes[node, column] == code
    return count


@routine
def score(view: View, candidates: Candidates, ticket: int, exact_at: int) -> None:
    """Score the node and its unsampled neighbors: exactly, as of a sample size, or as a bound."""
    with_distances = view.numbers.shape[1] > 0 and exact_at >= 0
    scratch, sums, n_members = candidates.scratch, candidates.sums, 1
    scratch[0] = int(sums[ticket, NODE])
    for slot in range(int(sums[ticket, LOW]), int(sums[ticket, HIGH])):
        member = scratch[n_members] = link(view, slot)
        n_members += view.marks[member] & TAKEN == 0
        prefetch(view.codes, member)
        if with_distances:
            prefetch(candidates.space.known, member)
            prefetch(view.numbers, member)
    members = scratch[:n_members]
    searches = with_distances and exact_at > 0
    count_work(view, n_members * (WORK_PER_SEARCH if searches else WORK_PER_MEMBER))
    sums[ticket, UNSEEN], sums[ticket, FINITE] = discrete_surprise(view, candidates.tally, members)
    sums[ticket, MEMBERS], sums[ticket, EXACT_AT] = n_members, exact_at
    for place in range(n_fast(candidates.lanes)):
        sums[ticket, FAST + place] = _count_fast(view, candidates, members, place)
    if with_distances:
        total, lowest, highest = 0.0, np.inf, 0.0
        for member in members:
            own = continuous_surprise(view.numbers, candidates.space, member, searches)
            total, lowest, highest = total + own, min(lowest, own), max(highest, own)
        sums[ticket, DISTANCE] = (total, highest, lowest)[candidates.aggregate]
    unmoved = n_members > 1 or keeps_rank(
        candidates.twins, ticket, _significant(sums[ticket, DISTANCE])
    )
    if unmoved or _leads_twins(view, candidates, ticket):
        _enqueue(candidates, ticket)


@routine
def bound_scores(view: View, candidates: Candidates, start: int, stop: int) -> None:
    for ticket in range(start, stop):
        if ticket + 2 < stop:
            prefetch(view.links, int(candidates.sums[ticket + 2, LOW]))
        if not view.marks[candidates.nodes[ticket]] & TAKEN:
            score(view, candidates, ticket, BOUND_DISTANCE)


@inlined
def issue_ticket(candidates: Candidates, ticket: int, node: int, low: int, high: int) -> None:
    candidates.tickets[node], candidates.nodes[ticket] = ticket, node
    sums = candidates.sums
    sums[ticket, NODE], sums[ticket, LOW], sums[ticket, HIGH] = node, low, high


@inlined
def _distance_bound(view: View, candidates: Candidates, node: int) -> float:
    if not view.numbers.shape[1]:
        return 0.0
    return continuous_surprise(view.numbers, candidates.space, node, False)


@routine
def retire(view: View, candidates: Candidates, node: int) -> None:
    """Remove a sampled node, from the candidates and from their neighborhoods.

    Its current surprise is at most what it added to any total, so the differences stay bounds.
    """
    sums = candidates.sums
    if view.marks[node] & FRONTIER:
        ticket = candidates.tickets[node]
        _dequeue(candidates, ticket)
        heir = next_twin(candidates.twins, ticket)
        if heir >= 0:
            _promote(candidates, heir, ticket)
    if not candidates.look_ahead:
        return
    candidates.scratch[0] = node
    alone = candidates.scratch[:1]
    unseen, finite = discrete_surprise(view, candidates.tally, alone)
    distance = _distance_bound(view, candidates, node)
    low, high = holders(view, node)
    for slot in range(low, high):
        holder = link(view, slot)
        if view.marks[holder] & (FRONTIER | TAKEN) != FRONTIER:
            continue
        other = candidates.tickets[holder]
        sums[other, UNSEEN] -= unseen
        sums[other, FINITE] -= finite
        sums[other, MEMBERS] -= 1
        for place in range(n_fast(candidates.lanes)):
            sums[other, FAST + place] -= _count_fast(view, candidates, alone, place)
        if candidates.aggregate == MEAN:
            # The margin covers what was rounded away beside a far larger term.
            sums[other, DISTANCE] += 1e-14 * sums[other, DISTANCE] - distance
        elif candidates.aggregate == MIN:
            sums[other, DISTANCE] = _distance_bound(view, candidates, holder)
        _enqueue(candidates, other)
