"""Discrete surprise (Eq. 3 to 6): -ln p(value) / ||ln p||, with unseen values ranked first."""

import math
from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined, routine
from sampler.kernels.view import View

COUNT, SURPRISE = range(2)
TOTAL, LOG_TOTAL, INVERSE_NORM, EXPECTED = range(4)


class Tally(NamedTuple):
    values: np.ndarray  # per code: COUNT in the sample, and SURPRISE
    columns: np.ndarray  # per column: the current TOTAL, then the scales as last recomputed
    seen: np.ndarray  # (code, column) in order of first appearance, which no numbering affects
    n_seen: np.ndarray


def new_tally(view: View) -> Tally:
    n_values, n_columns = view.hooks.n_values, view.codes.shape[1] + view.tag_first.shape[1]
    return Tally(
        np.zeros((n_values + 1, 2)),
        np.zeros((n_columns, 4)),
        np.zeros((n_values, 2), np.int64),
        np.zeros(1, np.int64),
    )


@inlined
def fixed_point(value: float) -> float:
    """In units of 2**-36, so that equal scores tie however their terms were summed."""
    return np.rint(value * 2.0**36)


@inlined
def discrete_surprise(view: View, tally: Tally, nodes: np.ndarray) -> tuple[float, float]:
    """The share of unseen values and the finite surprise, summed over nodes and columns."""
    unseen = finite = 0.0
    n_categorical = view.codes.shape[1]
    for column in range(n_categorical):
        n_missing = n_unseen = 0
        for node in nodes:
            code = view.codes[node, column]
            n_missing += code < 0
            # A missing cell reads the last row, which is spare: its surprise is always 0.
            n_unseen += tally.values[code, COUNT] == 0
            finite += tally.values[code, SURPRISE]
        unseen += n_unseen - n_missing
        finite += n_missing * tally.columns[column, EXPECTED]
    for column in range(view.tag_first.shape[1]):
        for node in nodes:
            low, high = view.tag_first[node, column], view.tag_last[node, column]
            if low == high:
                finite += tally.columns[n_categorical + column, EXPECTED]
                continue
            unseen_tags, tag_surprise = 0, 0.0
            for slot in range(low, high):
                unseen_tags += tally.values[view.tags[slot], COUNT] == 0
                tag_surprise += tally.values[view.tags[slot], SURPRISE]
            unseen += unseen_tags / (high - low)
            finite += tag_surprise / (high - low)
    return unseen, finite


@inlined
def _set_surprise(tally: Tally, code: int, column: int) -> None:
    minus_log_share = tally.columns[column, LOG_TOTAL] - math.log(tally.values[code, COUNT])
    tally.values[code, SURPRISE] = minus_log_share * tally.columns[column, INVERSE_NORM]


@inlined
def _count(tally: Tally, code: int, column: int) -> None:
    if tally.values[code, COUNT] == 0:
        tally.seen[tally.n_seen[0], 0], tally.seen[tally.n_seen[0], 1] = code, column
        tally.n_seen[0] += 1
    tally.values[code, COUNT] += 1
    tally.columns[column, TOTAL] += 1
    _set_surprise(tally, code, column)


@routine
def count_values(view: View, tally: Tally, node: int) -> None:
    n_categorical = view.codes.shape[1]
    for column in range(n_categorical):
        if view.codes[node, column] >= 0:
            _count(tally, view.codes[node, column], column)
    for column in range(view.tag_first.shape[1]):
        for slot in range(view.tag_first[node, column], view.tag_last[node, column]):
            _count(tally, view.tags[slot], n_categorical + column)


@routine
def rescale_tally(tally: Tally) -> None:
    columns = tally.columns
    for column in range(len(columns)):
        columns[column, LOG_TOTAL] = math.log(max(columns[column, TOTAL], 1.0))
        columns[column, INVERSE_NORM] = columns[column, EXPECTED] = 0.0
    for place in range(tally.n_seen[0]):
        count, column = tally.values[tally.seen[place, 0], COUNT], tally.seen[place, 1]
        minus_log_share = columns[column, LOG_TOTAL] - math.log(count)
        columns[column, INVERSE_NORM] += minus_log_share * minus_log_share
        columns[column, EXPECTED] += minus_log_share * count / columns[column, TOTAL]
    for column in range(len(columns)):
        if columns[column, INVERSE_NORM] > 0:
            columns[column, INVERSE_NORM] = 1 / math.sqrt(columns[column, INVERSE_NORM])
        columns[column, EXPECTED] *= columns[column, INVERSE_NORM]
    for place in range(tally.n_seen[0]):
        _set_surprise(tally, tally.seen[place, 0], tally.seen[place, 1])
