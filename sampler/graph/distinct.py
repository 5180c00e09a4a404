"""Find the nodes that have the same content, in linear time."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd

from sampler.graph.features import Features


def group_ids(columns: Iterable[np.ndarray], n_rows: int) -> np.ndarray:
    """Number the distinct rows in order of first appearance. NaN equals NaN."""
    ids = np.zeros(n_rows, np.int64)
    for column in columns:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        ids = pd.factorize(ids * len(values) + codes)[0]
    return ids


def content_ids(features: Features, *, numbers: bool = True) -> np.ndarray:
    """One id for each distinct row of content. A tag set is one value, and so is missing."""
    columns = [*features.codes.T, *(features.numbers.T if numbers else ())]
    if features.n_tag_columns:
        raw, bounds = features.tags.tobytes(), features.tag_ptr * features.tags.itemsize
        cells = (raw[a:b] for a, b in pairwise(bounds[:: features.n_tag_columns].tolist()))
        columns.append(np.fromiter(cells, object))
    return group_ids(columns, len(features.codes))


def first_rows(ids: np.ndarray) -> np.ndarray:
    """Where each id first occurs, for ids numbered in order of first appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(ids), prepend=-1))
