"""Cells as text, and text that is the same however it was stored."""

import unicodedata
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

INTEGER = r"0|-?[1-9][0-9]{0,99}"


def as_text(cells: pd.Series) -> pd.Series:
    """Cells as trimmed text, in which a blank is missing."""
    text = cells.astype("str").str.strip()
    blank = text == ""
    return text.mask(blank) if blank.any() else text


def spell(cell: Any, exact: int = 2**53) -> str | None:
    if isinstance(cell, float | np.floating):
        if abs(float(cell)) >= exact:
            return f"{cell:.16e}"
        return None if np.isnan(cell) else str(int(cell) if cell == int(cell) else cell)
    if isinstance(cell, Integral | str):
        return str(cell)
    return None if cell is None or cell is pd.NA or cell is pd.NaT else str(cell)


def as_integers(text: pd.Series) -> pd.Series:
    try:
        numbers = pa.array(text).cast(pa.int64()).to_numpy()
    except pa.ArrowInvalid:  # beyond 64 bits
        numbers = np.array([int(cell) for cell in text], dtype=object)
    return pd.Series(numbers, text.index, numbers.dtype, text.name)


def all_match(text: pd.Series, pattern: str) -> bool:
    pattern = f"^(?:{pattern})$"
    cells = pa.array(text)
    parts = (cells[:100], cells)  # most columns fail at once
    return all(
        pc.all(pc.match_substring_regex(part, pattern), min_count=0).as_py() for part in parts
    )


def one_spelling(columns: list[pd.Series], first: dict[str, str]) -> list[pd.Series]:
    """The text columns, with the first spelling that occurs in place of any other.

    `first` keeps those spellings from one call to the next.
    """
    others = {}
    for column in columns:
        for text in column[~column.str.isascii()].unique():
            plain = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
            if plain.isascii() or first.setdefault(plain, text) != text:
                others[text] = first.get(plain, plain)
    if not others:
        return columns
    return [column.mask(column.isin(others), column.map(others)) for column in columns]
