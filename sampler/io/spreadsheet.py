"""CSV in which a spreadsheet finds no formula, and the way back from it."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from sampler.atomic import atomic_path

# Also what the reader would drop as a comment.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@]|[#%]+(?:\s|$)")
_NEGATIVE_NUMBER = re.compile(r"-(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write the columns as UTF-8, with an apostrophe before text that starts like a formula."""
    safe = table.copy(deep=False)
    for name, column in table.items():
        if column.dtype.kind not in "biufM":
            safe[name] = column.astype(object).map(guarded_text, na_action="ignore")
    header = [guarded_text(name) for name in table.columns]
    with atomic_path(path) as unfinished:
        # With another line end, a carriage return in a cell goes unquoted and starts a row.
        safe.to_csv(unfinished, index=False, header=header, lineterminator="\r\n")


def without_guards(grid: pd.DataFrame) -> pd.DataFrame:
    """The cells without the apostrophes that `write_csv` adds."""
    texts = [column.astype("str") for _, column in grid.items()]
    marked = {cell for text in texts for cell in text[text.str.startswith("'")].unique()}
    meant = {cell: cell[1:] for cell in marked if _needs_guard(cell)}
    if not meant:
        return grid
    # `write_csv` never leaves a formula bare, so beside `-x`, the text `'-x` is another value.
    formulas = set(meant.values()) - marked
    for text in texts:
        for bare in text[text.isin(formulas)].unique():
            meant.pop(f"'{bare}", None)
    plain = grid.copy(deep=False)
    for name, text in zip(grid.columns, texts, strict=True):
        if (guarded := text.isin(meant)).any():
            plain[name] = grid[name].mask(guarded, text.str[1:])
    return plain


def _needs_guard(text: str) -> bool:
    """Text that looks guarded gets one more apostrophe, so that reading can always take one."""
    text = text.lstrip("'")
    return bool(_FORMULA.match(text)) and not _NEGATIVE_NUMBER.fullmatch(text)


def guarded_text(cell: Any) -> str:
    text = str(cell)
    return f"'{text}" if _needs_guard(text) else text
