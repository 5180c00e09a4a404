"""Weights that make a sample chosen for novelty stand for the graph."""

import math

import numpy as np

from sampler.kernels.compilation import inlined, kernel
from sampler.kernels.view import View
from sampler.samplers.guided.metric import QUERY, place_node, rescale
from sampler.samplers.guided.ranking import (
    DISTANCE,
    FILLED,
    N_SEEN,
    NEAREST,
    SIGHTINGS,
    Survey,
    compare_more,
    forget_distance,
    is_exact,
)

RAKING_ROUNDS = 5
#: What a node counts for at the least, if it stands for no node seen or holds a value of none.
LEAST = 0.5


def survey_weights(view: View, survey: Survey, drawn: np.ndarray) -> np.ndarray:
    """Each node seen counts for its nearest sampled node; then discrete totals are matched."""
    seen = survey.seen[: survey.state[N_SEEN]]
    seen, drawn = seen[survey.scores[seen, FILLED] > 0], drawn.copy()
    if not len(seen) or not len(drawn):
        return np.ones(len(drawn))
    mass = _with_unseen(survey.facts[seen, SIGHTINGS])
    nearest = np.concatenate([seen, drawn])
    _replace_by_nearest(view, survey, seen, drawn, nearest)
    cells, twins = nearest[: len(seen)], nearest[len(seen) :]
    shared = np.bincount(cells, mass, len(drawn))[twins] / np.bincount(twins)[twins]
    weights = np.maximum(shared, LEAST)
    _rake(view, seen, mass, drawn, weights, np.zeros((2, view.hooks.n_values)))
    return weights


def _with_unseen(sightings: np.ndarray) -> np.ndarray:
    """Nodes never seen resemble those seen once, and Chao's estimator says how many there are."""
    once, twice = np.count_nonzero(sightings == 1), np.count_nonzero(sightings == 2)
    return np.where(sightings == 1, 1 + (once - 1) / (2 * (twice + 1)), 1.0)


@kernel
def _replace_by_nearest(
    view: View, survey: Survey, seen: np.ndarray, drawn: np.ndarray, nodes: np.ndarray
) -> None:
    rescale(view, survey.metric, seen, drawn)
    for place, node in enumerate(nodes):
        forget_distance(survey, node)
        survey.scores[node, DISTANCE] = np.inf
        place_node(view, survey.metric, node, QUERY)
        while not is_exact(survey, node):
            compare_more(view, survey, node)
        nodes[place] = survey.facts[node, NEAREST]


@inlined
def _slots(view: View, node: int, column: int) -> tuple[int, int]:
    tag_column = column - view.codes.shape[1]
    if tag_column < 0:
        return 0, int(view.codes[node, column] >= 0)
    return view.tag_first[node, tag_column], view.tag_last[node, tag_column]


@inlined
def _code(view: View, node: int, column: int, slot: int) -> int:
    return view.codes[node, column] if column < view.codes.shape[1] else view.tags[slot]


@inlined
def _total(
    view: View, nodes: np.ndarray, weights: np.ndarray, column: int, totals: np.ndarray
) -> None:
    for place, node in enumerate(nodes):
        low, high = _slots(view, node, column)
        for slot in range(low, high):
            totals[_code(view, node, column, slot)] += weights[place]


@kernel
def _rake(
    view: View,
    seen: np.ndarray,
    mass: np.ndarray,
    drawn: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Iterative proportional fitting; a node with several tags takes their geometric mean."""
    wanted, held = totals[0], totals[1]
    n_columns = view.codes.shape[1] + view.tag_first.shape[1]
    for column in range(n_columns):
        _total(view, seen, mass, column, wanted)
    for _ in range(RAKING_ROUNDS):
        for code in range(len(held)):
            held[code] = 0
        for column in range(n_columns):
            _total(view, drawn, weights, column, held)
            for place, node in enumerate(drawn):
                low, high = _slots(view, node, column)
                log_ratio = 0.0
                for slot in range(low, high):
                    code = _code(view, node, column, slot)
                    log_ratio += math.log(max(wanted[code], LEAST) / held[code]) / (high - low)
                weights[place] *= math.exp(log_ratio)
