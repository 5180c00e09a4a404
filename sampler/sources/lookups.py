"""A graph's ids and cells as numpy arrays, which answer about one node far sooner than pandas."""

from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from sampler.graph.attributed import AttributedGraph

#: Gives the values at some rows as Python's own objects, with None for a missing one.
Lookup = Callable[[np.ndarray], list[Any]]

# Shared by all sources of a graph, so that no run pays for converting a whole column.
_KEPT: WeakKeyDictionary[AttributedGraph, dict[str | None, Lookup]] = WeakKeyDictionary()


def lookup(graph: AttributedGraph, column: str | None = None) -> Lookup:
    """For a column, or else for the ids."""
    kept = _KEPT.setdefault(graph, {})
    if column not in kept:
        kept[column] = _of(graph.ids if column is None else graph.attributes[column])
    return kept[column]


def _of(cells: pd.Index | pd.Series) -> Lookup:
    is_numbers = isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iufb"
    # An id is in many lists, which are made and copied sooner if they share one object for it.
    is_kept_bare = is_numbers and not isinstance(cells, pd.Index)
    values = cells.to_numpy() if is_kept_bare else cells.astype(object).to_numpy()
    if (is_gap := np.asarray(cells.isna())).any():
        values = np.where(is_gap, np.array(None), values)
    return partial(_take, values)


def _take(values: np.ndarray, rows: np.ndarray) -> list[Any]:
    return values.take(rows).tolist()
