"""Scout's main loop: look around, choose the node most wanted, and step toward it."""

from sampler.kernels.compilation import inlined, kernel, routine
from sampler.kernels.heap import heap_drop, heap_top
from sampler.kernels.run import (
    Run,
    frontier_node,
    is_taken,
    n_taken,
    restart,
    start_node,
    take,
)
from sampler.kernels.view import QUERIED, link
from sampler.samplers.guided.looking import look_around, measure_structure, notice_alone
from sampler.samplers.guided.metric import add_point, rescale
from sampler.samplers.guided.ranking import (
    HOPS,
    N_SEEN,
    PARENT,
    SCALED_AT,
    TUPLE,
    Survey,
    forget_distance,
    most_wanted,
    rank,
)

#: The scales are taken anew whenever the nodes seen have grown by this factor.
RESCALE_GROWTH = 4


@routine
def _shorten_paths(run: Run, survey: Survey, origin: int) -> None:
    """Pass a queried node's distance from the sample on through the lists that are known."""
    view, facts, queue = run.graph, survey.facts, survey.scratch
    queue[0], done, length = origin, 0, 1
    while done < length:
        node = queue[done]
        done += 1
        for slot in range(view.first[node], view.last[node]):
            other = link(view, slot)
            if facts[other, HOPS] > facts[node, HOPS] + 1:
                facts[other, HOPS], facts[other, PARENT] = facts[node, HOPS] + 1, node
                rank(view, survey, other)
                if view.marks[other] & QUERIED:
                    queue[length] = other
                    length += 1


@inlined
def admit(run: Run, survey: Survey, node: int) -> None:
    take(run, node)
    notice_alone(run, survey, node)
    survey.facts[node, HOPS] = 0
    heap_drop(survey.wanted, node)
    survey.metric.novelty.sampled[survey.facts[node, TUPLE]] = True


@routine
def rescale_and_rank(run: Run, survey: Survey) -> None:
    seen = survey.seen[: survey.state[N_SEEN]]
    survey.state[SCALED_AT] = len(seen)
    rescale(run.graph, survey.metric, seen, run.order[: n_taken(run)])
    for node in seen:
        if not is_taken(run, node):
            forget_distance(survey, node)
            rank(run.graph, survey, node)


@kernel
def search(run: Run, survey: Survey, look_ahead: float, max_neighbors: int) -> None:
    view, facts, state = run.graph, survey.facts, survey.state
    node = start_node(run)
    while True:
        admit(run, survey, node)
        explored = node
        while explored >= 0:
            if not view.marks[explored] & QUERIED:
                look_around(run, survey, explored, max_neighbors)
                if len(survey.marked_by):
                    measure_structure(run, survey, explored)
                    if explored != node:
                        rank(view, survey, explored)
            if explored == node:
                add_point(view, survey.metric, node)
            _shorten_paths(run, survey, explored)
            spare = view.meter.neighbor_queries + 1 <= (1 + look_ahead) * run.state.n_drawn
            explored = heap_top(survey.unexplored) if spare else -1
        if state[N_SEEN] >= RESCALE_GROWTH * state[SCALED_AT] and len(survey.metric.numbers):
            rescale_and_rank(run, survey)

        node = most_wanted(view, survey)
        while node >= 0 and facts[node, HOPS] > 1:
            node = facts[node, PARENT]
        if node < 0:
            # What remains of the frontier was passed over in a hub's list.
            node = frontier_node(run)
        if node < 0:
            node = restart(run)
