"""SI's main loop (Algorithm 1), which also serves its variants."""

import numpy as np

from sampler.kernels.compilation import inlined, kernel, routine
from sampler.kernels.primitives import below, uniform
from sampler.kernels.run import Run, n_taken, restart, start_node, take, taken_at
from sampler.kernels.view import FRONTIER, TAKEN, View, link, neighbors, node_at, read, receive
from sampler.samplers.surprise.candidates import (
    EXACT_AT,
    Candidates,
    bound_scores,
    issue_ticket,
    retire,
    score,
    uses_front,
)
from sampler.samplers.surprise.continuous import add_point, rescale_space
from sampler.samplers.surprise.discrete import count_values, rescale_tally
from sampler.samplers.surprise.front import front_clear, next_point
from sampler.samplers.surprise.lanes import lanes_clear, lanes_top
from sampler.samplers.surprise.twins import twins_clear
from sampler.samplers.traversals.spreading import EVERY_NEIGHBOR, take_neighbors


@inlined
def _admit(run: Run, candidates: Candidates, issued: int, node: int) -> int:
    """Put a new node on the frontier and order what its score needs. Returns the next ticket."""
    view = run.graph
    if view.marks[node] & (TAKEN | FRONTIER):
        return issued
    view.marks[node] |= FRONTIER
    candidates.tie_breaks[issued] = uniform(run.rng)
    read(view, node)
    low, high = neighbors(view, node) if candidates.look_ahead else (0, 0)
    for slot in range(low, high):
        read(view, link(view, slot))
    issue_ticket(candidates, issued, node, low, high)
    return issued + 1


@inlined
def _rescale(run: Run, candidates: Candidates, frontier: np.ndarray, issued: int) -> None:
    """Recompute the scales, which voids every score."""
    view, kept = run.graph, 0
    rescale_tally(candidates.tally)
    twins_clear(candidates.twins, issued)
    if uses_front(candidates):
        front_clear(candidates.front)
    else:
        lanes_clear(candidates.lanes, candidates.tally, view.codes.shape[1], issued)
    if view.numbers.shape[1]:
        for node in candidates.nodes[:issued]:
            frontier[kept] = node
            kept += view.marks[node] & TAKEN == 0
        rescale_space(view.numbers, candidates.space, run.order[: n_taken(run)], frontier[:kept])


@routine
def _best_candidate(view: View, candidates: Candidates, rng: np.ndarray, n_taken: int) -> int:
    """The maximum or a uniformly drawn point of the Pareto front, or -1 without a candidate.

    An exact score that no other node's upper bound beats is beaten by no true score. The whole
    front is confirmed in this way, from its discrete end: a draw among bounds would favor the parts
    where they are loosest.
    """
    both_kinds = uses_front(candidates)
    drawn, last, n_points = -1, -1, 0
    while True:
        if both_kinds:
            ticket = next_point(candidates.front, last)
        else:
            ticket = lanes_top(candidates.lanes, candidates.tally)
        if ticket < 0:
            return drawn
        exact_at = candidates.sums[ticket, EXACT_AT]
        if exact_at != n_taken:
            # Fresh counts alone often push a node off the front, which spares its searches.
            counts_first = both_kinds and exact_at != -n_taken and exact_at != n_taken - 1
            score(view, candidates, ticket, -n_taken if counts_first else n_taken)
        elif both_kinds:
            last, n_points = ticket, n_points + 1
            if below(rng, n_points) == 0:  # a reservoir of one
                drawn = candidates.nodes[ticket]
        else:
            return candidates.nodes[ticket]


@kernel
def search(
    run: Run,
    candidates: Candidates,
    frontier: np.ndarray,
    refresh: float,
    all_nodes: bool,
    whole_neighborhood: bool,
) -> None:
    view = run.graph
    node = start_node(run)
    issued = settled = rescaled_at = listed = 0
    while True:
        take(run, node)
        if whole_neighborhood and view.marks[node] & FRONTIER:
            take_neighbors(run, node, EVERY_NEIGHBOR, candidates.scratch)
        receive(view)
        for place in range(settled, n_taken(run)):
            added = taken_at(run, place)
            if rescaled_at:
                retire(view, candidates, added)
                if view.numbers.shape[1]:
                    add_point(view.numbers, candidates.space, added)
            count_values(view, candidates.tally, added)

        scored = issued
        if all_nodes:
            while node_at(view, listed) >= 0:
                issued = _admit(run, candidates, issued, node_at(view, listed))
                listed += 1
        else:
            for place in range(settled, n_taken(run)):
                low, high = neighbors(view, taken_at(run, place))
                for slot in range(low, high):
                    issued = _admit(run, candidates, issued, link(view, slot))
        receive(view)
        settled = n_taken(run)

        if settled >= refresh * rescaled_at:
            _rescale(run, candidates, frontier, issued)
            scored, rescaled_at = 0, settled
        bound_scores(view, candidates, scored, issued)

        node = _best_candidate(view, candidates, run.rng, settled)
        if node < 0:
            node = restart(run)
