"""A graph's ids and cells as numpy arrays, which answer about one node far sooner than pandas."""

from collections.abc import Callable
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
    values = cells.to_numpy() if is_numbers else cells.astype(object).to_numpy()
    if (is_gap := np.asarray(cells.isna())).any():
        values = np.where(is_gap, np.array(None), values)
    return lambda rows: values.take(rows).tolist()
