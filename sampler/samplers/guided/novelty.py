"""Whether a node's combination of discrete values is new, and whether to believe it."""

import math
from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined
from sampler.kernels.digests import discrete_digest, table_place
from sampler.kernels.view import View
from sampler.samplers.guided.spelling import (
    COMMON,
    Spelling,
    is_misspelled,
    new_spelling,
    note_spelling,
)

ONCE, TWICE = range(2)
#: Up to this many values seen once for each value seen twice are believed.
PLAUSIBLE = 8


class Novelty(NamedTuple):
    digests: np.ndarray  # an open-addressed table of the tuples seen
    sampled: np.ndarray  # per place in that table
    holders: np.ndarray  # per code, how many of the nodes seen hold it
    rare: np.ndarray  # per column, how many values were seen ONCE and TWICE
    spelling: Spelling


def new_novelty(view: View) -> Novelty:
    places = 2 * len(view.marks) + 1
    return Novelty(
        np.zeros(places, np.uint64),
        np.zeros(places, np.bool_),
        np.zeros(view.hooks.n_values, np.int64),
        np.zeros((view.codes.shape[1] + view.tag_first.shape[1], 2), np.int64),
        new_spelling(view),
    )


@inlined
def _count(view: View, novelty: Novelty, code: int, column: int) -> None:
    novelty.holders[code] += 1
    holders = novelty.holders[code]
    novelty.rare[column, ONCE] += int(holders == 1) - int(holders == 2)
    novelty.rare[column, TWICE] += int(holders == 2) - int(holders == 3)
    if holders == 1 or holders == COMMON:
        note_spelling(view.letters, view.letter_ptr, novelty.spelling, code, column, holders)


@inlined
def note_values(view: View, novelty: Novelty, node: int) -> tuple[int, float]:
    """Count a new node's values. Returns its tuple's place and the share of its cells filled."""
    n_categorical, filled = view.codes.shape[1], 0
    for column in range(n_categorical):
        if view.codes[node, column] >= 0:
            filled += 1
            _count(view, novelty, view.codes[node, column], column)
    for column in range(view.tag_first.shape[1]):
        filled += view.tag_first[node, column] < view.tag_last[node, column]
        for slot in range(view.tag_first[node, column], view.tag_last[node, column]):
            _count(view, novelty, view.tags[slot], n_categorical + column)
    for value in view.numbers[node]:
        filled += not math.isnan(value)
    place, _ = table_place(novelty.digests, discrete_digest(view, node))
    return place, filled / (len(novelty.rare) + view.numbers.shape[1])


@inlined
def is_believed(novelty: Novelty, code: int, column: int) -> bool:
    """Real values seen once are a few times as many as those seen twice; typos are far more."""
    if is_misspelled(novelty.spelling, novelty.holders, code):
        return False
    plausible = PLAUSIBLE * (novelty.rare[column, TWICE] + 1)
    return novelty.holders[code] > 1 or novelty.rare[column, ONCE] <= plausible


@inlined
def has_no_typo(view: View, novelty: Novelty, node: int) -> bool:
    believed, n_categorical = True, view.codes.shape[1]
    for column in range(n_categorical):
        if view.codes[node, column] >= 0:
            believed &= is_believed(novelty, view.codes[node, column], column)
    for column in range(view.tag_first.shape[1]):
        for slot in range(view.tag_first[node, column], view.tag_last[node, column]):
            believed &= is_believed(novelty, view.tags[slot], n_categorical + column)
    return believed
