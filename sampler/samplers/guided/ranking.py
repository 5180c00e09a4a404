"""What scout knows of each node that it has seen, and which of them it wants most."""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined, routine
from sampler.kernels.heap import Heap, heap_put, heap_top, new_heap, priority_at
from sampler.kernels.view import View, count_work
from sampler.samplers.guided.metric import (
    BLOCK,
    QUERY,
    Metric,
    n_points,
    nearest_in,
    new_metric,
    place_node,
)
from sampler.samplers.guided.novelty import has_no_typo

# Columns of `Survey.facts`. HOPS is the length of the known path from the sample, through PARENT.
SIGHTINGS, HOPS, PARENT, TUPLE, N_COMPARED, NEAREST = range(6)
# Columns of `Survey.scores`. The keys are reservoir keys at weight 1, fixed at first sight.
KEY, QUERY_KEY, DISTANCE, FILLED = range(4)
N_SEEN, SCALED_AT = range(2)

UNMEASURED = 1e12
#: The novelty of a node that adds nothing, so that such nodes are drawn uniformly and last.
FLOOR = 1e-4
#: The share of the bonus that a tuple with a gap can earn: a gap is hardly a discovery.
GAPPY = 0.1


class Survey(NamedTuple):
    metric: Metric
    wanted: Heap  # unsampled nodes, by an upper bound on how much they are wanted
    unexplored: Heap  # unqueried nodes
    reservoir: Heap  # working memory for a hub's neighbors
    facts: np.ndarray
    scores: np.ndarray
    seen: np.ndarray
    scratch: np.ndarray
    marked_by: np.ndarray
    state: np.ndarray
    bonus: float


def new_survey(view: View, most_taken: int, bonus: float, structure: float) -> Survey:
    n = len(view.marks)
    return Survey(
        new_metric(view, most_taken, structure),
        new_heap(n),
        new_heap(n),
        new_heap(n),
        np.zeros((n, 6), np.int32),
        np.zeros((n, 4)),
        np.zeros(n, np.int64),
        np.zeros(n + 1, np.int64),
        np.zeros(n if structure else 0, np.int32),
        np.zeros(2, np.int64),
        bonus,
    )


@inlined
def forget_distance(survey: Survey, node: int) -> None:
    survey.facts[node, N_COMPARED] = 0
    survey.scores[node, DISTANCE] = UNMEASURED if survey.scores[node, FILLED] else 0.0


@inlined
def compare_more(view: View, survey: Survey, node: int) -> None:
    """Hold the node, already placed as the query, against the next block of sampled nodes."""
    count_work(view, BLOCK)
    facts, start = survey.facts, survey.facts[node, N_COMPARED]
    stop = facts[node, N_COMPARED] = min(start + BLOCK, n_points(survey.metric))
    survey.scores[node, DISTANCE], facts[node, NEAREST] = nearest_in(
        survey.metric, start, stop, survey.scores[node, DISTANCE], facts[node, NEAREST]
    )


@inlined
def is_exact(survey: Survey, node: int) -> bool:
    compared_all = survey.facts[node, N_COMPARED] == n_points(survey.metric)
    return compared_all or survey.scores[node, DISTANCE] == 0


@inlined
def _priority(view: View, survey: Survey, node: int) -> float:
    """Minus the reservoir key under the node's present weight, (novelty / hops^2)^2."""
    novelty, filled = survey.scores[node, DISTANCE], survey.scores[node, FILLED]
    tuples = survey.metric.novelty
    if not tuples.sampled[survey.facts[node, TUPLE]] and has_no_typo(view, tuples, node):
        novelty += survey.bonus * (1.0 if filled == 1 else GAPPY * filled)
    hops = float(survey.facts[node, HOPS])
    root = (novelty + FLOOR) / (hops * hops)
    return -survey.scores[node, KEY] / (root * root)


@inlined
def rank(view: View, survey: Survey, node: int) -> None:
    if not survey.facts[node, N_COMPARED] and not is_exact(survey, node):
        place_node(view, survey.metric, node, QUERY)
        compare_more(view, survey, node)
    heap_put(survey.wanted, node, (_priority(view, survey, node), 0.0, 0.0))


@routine
def most_wanted(view: View, survey: Survey) -> int:
    """The node with the smallest key, or -1. Distances are refined only while a node leads."""
    wanted = survey.wanted
    while heap_top(wanted) >= 0:
        node, stored = heap_top(wanted), priority_at(wanted, 1)[0]
        priority = _priority(view, survey, node)
        if priority >= stored:
            if is_exact(survey, node):
                return node
            place_node(view, survey.metric, node, QUERY)
            while priority >= stored and not is_exact(survey, node):
                compare_more(view, survey, node)
                priority = _priority(view, survey, node)
        heap_put(wanted, node, (priority, 0.0, 0.0))
    return -1
