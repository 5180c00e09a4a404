"""Cells that remember where they came from, so that an error can name the place."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sampler.errors import DataError


@dataclass(frozen=True)
class Cells:
    """`frame` is indexed by `unit`: the row's number in a file, or the node."""

    name: str
    frame: pd.DataFrame
    unit: str = "row"
    point_is_decimal: bool = True  # False where 1.234 may well be a whole number

    def error(self, row: Hashable, problem: str) -> DataError:
        label = row.item() if isinstance(row, np.generic) else row
        return DataError(f"{self.name}, {self.unit} {label!r}: {problem}")

    def cell_error(self, cells: pd.Series, problem: str) -> DataError:
        """The error for the first of these cells."""
        value = str(cells.iloc[0])
        return self.error(cells.index[0], f"column {cells.name!r} holds {value[:80]!r}, {problem}")
