"""Swap members for their neighbors while the subgraph's error tends to fall."""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined, kernel, routine
from sampler.kernels.primitives import below, uniform
from sampler.kernels.topology import SEARCHES, search_together
from sampler.samplers.miniature.subgraph import Subgraph, assortativity, toggle

#: The chance that a newcomer is any node, so that other components are reached.
JUMP = 0.1
#: A member stays unless a search of so many links shows that the rest is still one piece.
PATIENCE = 2000
#: One swap moves an assortativity so far that a sharp aim would freeze the search.
CLOSE_ENOUGH = 0.05


class Goal(NamedTuple):
    """The whole graph's statistics."""

    histograms: np.ndarray  # cumulative shares
    assortativities: np.ndarray
    weights: np.ndarray  # of the assortativities' errors
    paths: np.ndarray  # the cumulative shares of the path lengths, up to any length
    connected: float  # the share of the pairs that have a path


class Search(NamedTuple):
    members: np.ndarray
    is_open: np.ndarray  # which nodes may join
    one_piece: bool
    rng: np.ndarray
    undo: np.ndarray  # the place in `members` and the former node of each recent swap
    bits: np.ndarray
    queues: np.ndarray
    counts: np.ndarray


@kernel
def add_all(part: Subgraph, nodes: np.ndarray) -> None:
    for node in nodes:
        toggle(part, node)


@kernel
def anneal(
    part: Subgraph, goal: Goal, search: Search, temperature: float, swaps: int, work: int
) -> None:
    """Path lengths cannot be updated, so they judge a whole batch of swaps, and may undo it."""
    members, totals, end = search.members, part.totals, part.totals.work + work
    error, path_error = _error(part, goal, len(members)), _path_error(part, goal, search)
    while swaps > 0 and totals.work < end:
        before, made = error, 0
        due = totals.work + 8 * int(part.columns[0].count) + len(part.nodes)
        while swaps > 0 and made < len(search.undo) and (totals.work < due or not made):
            swaps -= 1
            place, new = below(search.rng, len(members)), _newcomer(part, search)
            if totals.work >= end:
                break
            if part.nodes[new].is_in or not search.is_open[new]:
                continue
            toggle(part, new)
            if search.one_piece and not _can_leave(part, search, members[place]):
                toggle(part, new)
                continue
            toggle(part, members[place])
            tried = _error(part, goal, len(members))
            if tried - error < -temperature * np.log(uniform(search.rng)):
                search.undo[made, 0], search.undo[made, 1] = place, members[place]
                error, members[place], made = tried, new, made + 1
            else:
                toggle(part, members[place])
                toggle(part, new)
        tried = _path_error(part, goal, search) if made else path_error
        if tried + error - path_error - before < -temperature * np.log(uniform(search.rng)):
            path_error = tried
            continue
        for step in range(made - 1, -1, -1):
            place, old = search.undo[step, 0], search.undo[step, 1]
            toggle(part, members[place])
            toggle(part, old)
            members[place] = old
        error = before


@inlined
def _newcomer(part: Subgraph, search: Search) -> int:
    member = search.members[below(search.rng, len(search.members))]
    first, last = part.indptr[member], part.indptr[member + 1]
    if first < last and (search.one_piece or uniform(search.rng) > JUMP):
        return int(part.indices[first + below(search.rng, last - first)])
    return int(member) if search.one_piece else below(search.rng, len(part.nodes))


@routine
def _error(part: Subgraph, goal: Goal, size: int) -> float:
    error = part.totals.miscount
    for row in range(2):
        error += _distance(part.histograms[row], size, goal.histograms[row])
    for column in range(len(goal.weights)):
        gap = assortativity(part, column) - goal.assortativities[column]
        error += goal.weights[column] * (gap * gap + CLOSE_ENOUGH**2) ** 0.5
    return error


@inlined
def _distance(counts: np.ndarray, total: float, shares: np.ndarray) -> float:
    """Kolmogorov and Smirnov's, and a little of the other gaps, which leads across its plateaus."""
    running = widest = squares = 0.0
    for place in range(len(counts)):
        running += counts[place]
        gap = abs(running / total - shares[place])
        widest, squares = max(widest, gap), squares + gap * gap
    return 0.75 * widest + 0.25 * (squares / len(counts)) ** 0.5


@routine
def _path_error(part: Subgraph, goal: Goal, search: Search) -> float:
    sources, counts = search.members[:SEARCHES], search.counts
    longest = search_together(
        part.indptr, part.nodes["degree"], part.inner, sources, search.bits, search.queues, counts
    )
    part.totals.work += 4 * int(part.columns[0].count) + len(part.nodes) // 8
    total = 0.0
    for length in range(longest + 1):
        total += counts[length]
    error = _distance(counts[: longest + 1], total, goal.paths) if total else 1.0
    counts[: longest + 1] = 0
    return error + abs(total / (len(sources) * max(len(search.members) - 1, 1)) - goal.connected)


@routine
def _can_leave(part: Subgraph, search: Search, node: int) -> bool:
    """Whether the node's neighbors reach each other without it."""
    nodes, queue, seen = part.nodes, search.queues[0], search.bits[2]
    near = part.inner[part.indptr[node] : part.indptr[node] + nodes[node].degree]
    for other in near:
        nodes[other].is_near = True
    queue[0], queue[1], seen[node], seen[near[0]] = node, near[0], 1, 1
    head, tail, found, steps = 1, 2, 1, 0
    while head < tail and found < len(near) and steps < PATIENCE:
        first, degree = part.indptr[queue[head]], nodes[queue[head]].degree
        for other in part.inner[first : first + degree]:
            if not seen[other]:
                seen[other], queue[tail] = 1, other
                found, tail = found + int(nodes[other].is_near), tail + 1
        head, steps = head + 1, steps + int(degree)
    for other in near:
        nodes[other].is_near = False
    for other in queue[:tail]:
        seen[other] = 0
    part.totals.work += steps
    return found == len(near)
