"""Discrete surprise (Eq. 3 to 6): -ln p(value) / ||ln p||, with unseen values ranked first."""

import math
from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import Record, Table, inlined, new_record, new_table, routine
from sampler.kernels.view import View


class Tally(NamedTuple):
    values: Table  # per code: its count in the sample, and its surprise
    columns: Table  # the current total, then the scales as last recomputed
    seen: Table  # values in order of first appearance, which no numbering affects
    state: Record


def new_tally(view: View) -> Tally:
    n_values, n_columns = view.hooks.n_values, view.codes.shape[1] + view.tag_first.shape[1]
    return Tally(
        new_table(n_values + 1, count=float, surprise=float),
        new_table(n_columns, total=float, log_total=float, inverse_norm=float, expected=float),
        new_table(n_values, code=np.int64, column=np.int64),
        new_record(n_seen=0),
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
            n_unseen += tally.values[code].count == 0
            finite += tally.values[code].surprise
        unseen += n_unseen - n_missing
        finite += n_missing * tally.columns[column].expected
    for column in range(view.tag_first.shape[1]):
        for node in nodes:
            low, high = view.tag_first[node, column], view.tag_last[node, column]
            if low == high:
                finite += tally.columns[n_categorical + column].expected
                continue
            unseen_tags, tag_surprise = 0, 0.0
            for slot in range(low, high):
                unseen_tags += tally.values[view.tags[slot]].count == 0
                tag_surprise += tally.values[view.tags[slot]].surprise
            unseen += unseen_tags / (high - low)
            finite += tag_surprise / (high - low)
    return unseen, finite


@inlined
def _set_surprise(tally: Tally, code: int, column: int) -> None:
    minus_log_share = tally.columns[column].log_total - math.log(tally.values[code].count)
    tally.values[code].surprise = minus_log_share * tally.columns[column].inverse_norm


@inlined
def _count(tally: Tally, code: int, column: int) -> None:
    if tally.values[code].count == 0:
        seen = tally.seen[tally.state.n_seen]
        seen.code, seen.column = code, column
        tally.state.n_seen += 1
    tally.values[code].count += 1
    tally.columns[column].total += 1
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
        columns[column].log_total = math.log(max(columns[column].total, 1.0))
        columns[column].inverse_norm = columns[column].expected = 0.0
    for place in range(tally.state.n_seen):
        count, column = tally.values[tally.seen[place].code].count, tally.seen[place].column
        minus_log_share = columns[column].log_total - math.log(count)
        columns[column].inverse_norm += minus_log_share * minus_log_share
        columns[column].expected += minus_log_share * count / columns[column].total
    for column in range(len(columns)):
        if columns[column].inverse_norm > 0:
            columns[column].inverse_norm = 1 / math.sqrt(columns[column].inverse_norm)
        columns[column].expected *= columns[column].inverse_norm
    for place in range(tally.state.n_seen):
        _set_surprise(tally, tally.seen[place].code, tally.seen[place].column)
