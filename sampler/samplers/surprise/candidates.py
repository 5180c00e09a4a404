"""The frontier's scores, kept as upper bounds and made exact only where a pick depends on it.

Candidates go by tickets, numbered in order of arrival. Their data then lie close together, which
matters on a large graph, where most of the time goes to waiting for memory.
"""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import Record, Table, inlined, new_table, routine
from sampler.kernels.digests import discrete_digest
from sampler.kernels.primitives import prefetch
from sampler.kernels.view import FRONTIER, TAKEN, View, count_work, holders, link
from sampler.samplers.surprise.continuous import Space, continuous_surprise
from sampler.samplers.surprise.discrete import Tally, discrete_surprise, fixed_point, new_tally
from sampler.samplers.surprise.front import front_drop, front_put
from sampler.samplers.surprise.lanes import (
    MOST_FAST_VALUES,
    Lanes,
    lane_of,
    lanes_drop,
    lanes_put,
)
from sampler.samplers.surprise.twins import Twins, join_twins, keeps_rank, new_twins, next_twin

AGGREGATES = ("mean", "max", "min")
MEAN, MAX, MIN = range(3)
# In place of a sample size: bound the distances without a search. A negated sample size makes
# only the discrete totals exact, and leaves the distances as they are.
BOUND_DISTANCE = 0
# What a member's score is taken to cost, in links scanned, without and with a search.
WORK_PER_MEMBER, WORK_PER_SEARCH = 8, 256


class Candidates(NamedTuple):
    """With `Space`, `Lanes` and the front, all that SI keeps.

    Those three are passed apart, and are None where the graph's attributes do not need them.
    numba compiles no branch under `if part is not None` for an argument that is None.
    """

    tally: Tally
    twins: Twins
    tickets: np.ndarray  # by node
    rows: Table  # by ticket
    scratch: np.ndarray
    look_ahead: bool
    aggregate: int


def new_candidates(view: View, look_ahead: bool, aggregate: str) -> Candidates:
    n_nodes = len(view.marks)
    rows = new_table(
        n_nodes,
        unseen=float,  # this and the next two are totals over the members of the neighborhood
        finite=float,
        distance=float,
        tie_break=float,
        low=np.int64,  # the node's range of slots
        high=np.int64,
        node=np.uint32,
        n_members=np.int32,
        exact_at=np.int64,  # the sample size at which the totals were last exact
        fast_counts=(np.int32, MOST_FAST_VALUES),  # how many members hold each fast value
    )
    return Candidates(
        new_tally(view),
        new_twins(n_nodes),
        np.zeros(n_nodes, np.int32),
        rows,
        np.zeros(n_nodes + 1, np.uint32),
        look_ahead,
        AGGREGATES.index(aggregate),
    )


@inlined
def _significant(value: float) -> float:
    """Rounded to 32 bits, so that a change of unit or origin cannot break a tie."""
    spread = value * (2.0**21 + 1)
    return spread - (spread - value) if value > 1e-20 else 0.0


@inlined
def _enqueue(candidates: Candidates, lanes: Lanes | None, front: Table | None, ticket: int) -> None:
    row = candidates.rows[ticket]
    unseen = fixed_point(row.unseen / row.n_members)
    finite = fixed_point(row.finite / row.n_members)
    distance = _significant(row.distance / (row.n_members if candidates.aggregate == MEAN else 1))
    if front is not None:
        front_put(front, ticket, (unseen, finite, distance, row.tie_break))
    if lanes is not None:
        lane = lane_of(lanes, row.fast_counts, row.n_members)
        lanes_put(lanes, candidates.tally, ticket, lane, (unseen, finite + distance, row.tie_break))


@inlined
def _dequeue(lanes: Lanes | None, front: Table | None, ticket: int) -> None:
    if front is not None:
        front_drop(front, ticket)
    if lanes is not None:
        lanes_drop(lanes, ticket)


@inlined
def _inherit(heir: Record, twin: Record) -> None:
    """Give a waiting candidate the discrete surprise of a twin, which is fresher."""
    heir.unseen, heir.finite = twin.unseen, twin.finite


@inlined
def _count_fast(codes: np.ndarray, fast: Record, nodes: np.ndarray) -> int:
    code, column, count = fast.code, fast.column, 0
    for node in nodes:
        count += codes[node, column] == code
    return count


@routine
def score(
    view: View,
    candidates: Candidates,
    space: Space | None,
    lanes: Lanes | None,
    front: Table | None,
    ticket: int,
    exact_at: int,
) -> None:
    """Score the node and its unsampled neighbors: exactly, as of a sample size, or as a bound."""
    scratch, row, n_members = candidates.scratch, candidates.rows[ticket], 1
    scratch[0] = row.node
    for slot in range(row.low, row.high):
        member = scratch[n_members] = link(view, slot)
        n_members += view.marks[member] & TAKEN == 0
        prefetch(view.codes, member)
        if space is not None and exact_at >= 0:
            prefetch(space.known, member)
        if space is not None and exact_at > 0:
            prefetch(view.numbers, member)
    members = scratch[:n_members]
    searches = space is not None and exact_at > 0
    count_work(view, n_members * (WORK_PER_SEARCH if searches else WORK_PER_MEMBER))
    row.unseen, row.finite = discrete_surprise(view, candidates.tally, members)
    row.n_members, row.exact_at = n_members, exact_at
    if lanes is not None:
        for place in range(lanes.state.n_fast):
            row.fast_counts[place] = _count_fast(view.codes, lanes.fast[place], members)
    if space is not None and exact_at >= 0:
        total, lowest, highest = 0.0, np.inf, 0.0
        for member in members:
            own = continuous_surprise(view.numbers, space, member, searches)
            total, lowest, highest = total + own, min(lowest, own), max(highest, own)
        row.distance = (total, highest, lowest)[candidates.aggregate]

    distance, twins, leader = _significant(row.distance), candidates.twins, ticket
    if n_members == 1 and not keeps_rank(twins, ticket, distance):
        # Of twins that are scored alone, only the leader is in the queue.
        digest = discrete_digest(view, row.node)
        before, leader = join_twins(twins, ticket, digest, distance, row.tie_break)
        if before >= 0 and before != leader:
            _dequeue(lanes, front, before)
        if leader != ticket:
            _dequeue(lanes, front, ticket)
            if leader == before:
                return
            _inherit(candidates.rows[leader], row)
    _enqueue(candidates, lanes, front, leader)


@routine
def retire(
    view: View,
    candidates: Candidates,
    space: Space | None,
    lanes: Lanes | None,
    front: Table | None,
    node: int,
) -> None:
    """Remove a sampled node, from the candidates and from their neighborhoods.

    Its current surprise is at most what it added to any total, so the differences stay bounds.
    """
    rows = candidates.rows
    if view.marks[node] & FRONTIER:
        ticket = candidates.tickets[node]
        _dequeue(lanes, front, ticket)
        heir = next_twin(candidates.twins, ticket)
        if heir >= 0:
            _inherit(rows[heir], rows[ticket])
            _enqueue(candidates, lanes, front, heir)
    if not candidates.look_ahead:
        return
    candidates.scratch[0] = node
    alone = candidates.scratch[:1]
    unseen, finite = discrete_surprise(view, candidates.tally, alone)
    distance = 0.0
    if space is not None:
        distance = continuous_surprise(view.numbers, space, node, False)
    low, high = holders(view, node)
    for slot in range(low, high):
        holder = link(view, slot)
        if view.marks[holder] & (FRONTIER | TAKEN) != FRONTIER:
            continue
        row = rows[candidates.tickets[holder]]
        row.unseen -= unseen
        row.finite -= finite
        row.n_members -= 1
        if lanes is not None:
            for place in range(lanes.state.n_fast):
                row.fast_counts[place] -= _count_fast(view.codes, lanes.fast[place], alone)
        if candidates.aggregate == MEAN:
            # The margin covers what was rounded away beside a far larger term.
            row.distance += 1e-14 * row.distance - distance
        elif space is not None and candidates.aggregate == MIN:
            row.distance = continuous_surprise(view.numbers, space, holder, False)
        _enqueue(candidates, lanes, front, candidates.tickets[holder])
