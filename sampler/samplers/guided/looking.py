"""How scout reads a neighbor list, and which node it asks about next."""

import numpy as np

from sampler.kernels.compilation import inlined, routine
from sampler.kernels.heap import heap_clear, heap_drop, heap_put, heap_top
from sampler.kernels.primitives import reservoir_key, uniform
from sampler.kernels.run import Run
from sampler.kernels.view import QUERIED, link, neighbors, read, receive
from sampler.samplers.guided.novelty import note_values
from sampler.samplers.guided.ranking import (
    FILLED,
    HOPS,
    KEY,
    N_SEEN,
    QUERY_KEY,
    SIGHTINGS,
    TUPLE,
    Survey,
    forget_distance,
)
from sampler.samplers.walks.steps import common_neighbors

#: The HOPS of a node that is seen, until a path to it is noted. A node not seen has 0.
FAR = 2**30
#: The clustering coefficient is estimated from at most this many queried neighbors.
WITNESSES = 4


@inlined
def notice(run: Run, survey: Survey, node: int, company: int) -> None:
    """Enter a node whose attributes have arrived, one of `company` new ones in its list."""
    survey.seen[survey.state[N_SEEN]] = node
    survey.state[N_SEEN] += 1
    facts, scores = survey.facts, survey.scores
    facts[node, TUPLE], scores[node, FILLED] = note_values(run.graph, survey.metric.novelty, node)
    facts[node, HOPS] = FAR
    scores[node, KEY] = reservoir_key(uniform(run.rng), 1.0)
    # A node that turns up alone among known ones is a likely door to a new region.
    scores[node, QUERY_KEY] = reservoir_key(uniform(run.rng), 1 / company)
    forget_distance(survey, node)


@routine
def notice_alone(run: Run, survey: Survey, node: int) -> None:
    """Enter a node that no list has shown, such as the start."""
    read(run.graph, node)
    receive(run.graph)
    if not survey.facts[node, SIGHTINGS]:
        notice(run, survey, node, 1)
        survey.facts[node, SIGHTINGS] = 1


@routine
def look_around(run: Run, survey: Survey, node: int, most: int) -> None:
    """Query the node and read its new neighbors: `most` of them, by reservoir, if it has more."""
    view, facts, scratch, reservoir = run.graph, survey.facts, survey.scratch, survey.reservoir
    low, high = neighbors(view, node)
    heap_drop(survey.unexplored, node)
    n_new = 0
    for slot in range(low, high):
        scratch[n_new] = link(view, slot)
        n_new += facts[link(view, slot), SIGHTINGS] == 0
    company = n_new
    if n_new > most:
        for other in scratch[:n_new]:
            heap_put(reservoir, other, (reservoir_key(uniform(run.rng), 1.0), 0.0, 0.0))
            if reservoir.length[0] > most:
                heap_drop(reservoir, heap_top(reservoir))
        n_new = most
        for place in range(n_new):
            scratch[place] = reservoir.entries[place + 1].node
        heap_clear(reservoir)
    for other in scratch[:n_new]:
        read(view, other)
    receive(view)
    for other in scratch[:n_new]:
        notice(run, survey, other, company)
    for slot in range(low, high):
        other = link(view, slot)
        if facts[other, SIGHTINGS] or facts[other, HOPS] == FAR:
            facts[other, SIGHTINGS] += 1
            if not view.marks[other] & QUERIED:
                # A node in many lists is a likely hub, whose own list shows much.
                key = survey.scores[other, QUERY_KEY] / facts[other, SIGHTINGS]
                heap_put(survey.unexplored, other, (-key, 0.0, 0.0))


@routine
def measure_structure(run: Run, survey: Survey, node: int) -> None:
    """Note a queried node's degree, and its clustering as far as the known lists show it."""
    low, high = neighbors(run.graph, node)
    common = witnesses = 0
    for slot in range(low, high):
        other = link(run.graph, slot)
        if witnesses < WITNESSES and run.graph.marks[other] & QUERIED:
            common += common_neighbors(run, node, other, survey.marked_by)
            witnesses += 1
    clustering = common / witnesses / max(high - low - 1, 1) if witnesses else np.nan
    survey.metric.structure[node, 0], survey.metric.structure[node, 1] = high - low, clustering
    forget_distance(survey, node)
