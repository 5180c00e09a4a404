"""Vectors as they are written in text: `0,1,0`, `0.5 0.25 1`, `[0.5, 0.25]` or `[0.5 0.25]`.

A sparse one is a JSON record of its width, indices and values.
"""

import json
import re

import numpy as np
import pandas as pd

from sampler.graph.cells.text import Cells, all_match
from sampler.graph.vectors import as_vector

_UNKNOWN = r"nan|NaN|null|NULL|None|<NA>|NA"
_NUMBER = rf"(?:[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|{_UNKNOWN})"
_GAP = r"(?:\s*[,;|]\s*|\s+)"
_VECTOR = rf"[\[(]?\s*{_NUMBER}(?:{_GAP}{_NUMBER})+\s*[\])]?"
_AS_SPACES = str.maketrans(dict.fromkeys("[](),;|", " "))


def looks_like_vectors(text: pd.Series) -> bool:
    """Lists of one length that cannot be sets: they hold fractions, or repeat their members."""
    text = text.head(200)
    if all_match(text, r'\{"width":\d+,"indices":.*'):
        return True
    if not all_match(text, _VECTOR):
        return False
    rows = [cell.translate(_AS_SPACES).split() for cell in text]
    if len(widths := {len(row) for row in rows}) > 1:
        # Two lengths of numbers that seldom recur are faulty vectors, which are then refused.
        members = [member for row in rows for member in row]
        measured = text.str.contains(".", regex=False).all() and min(widths) > 2
        return bool(len(widths) == 2 and measured and 2 * len(set(members)) > len(members))
    repeats = np.mean([len(set(row)) < len(row) for row in rows])
    return bool(text.str.contains(".", regex=False).any() or (repeats > 0.5 and len(rows[0]) > 2))


def parse_vectors(table: Cells, text: pd.Series) -> pd.Series:
    vectors = np.empty(len(text), object)
    for row, cell in enumerate(text):
        try:
            if cell.startswith("{"):
                vectors[row] = as_vector(json.loads(cell))
            else:
                numbers = re.sub(_UNKNOWN, "nan", cell) if "n" in cell.lower() else cell
                vectors[row] = np.array(numbers.translate(_AS_SPACES).split(), float)
        except (TypeError, ValueError, OverflowError):
            raise table.cell_error(
                text.iloc[row:], "which is no list of numbers. Correct or empty the cell."
            ) from None
    return pd.Series(vectors, text.index, object, text.name)
