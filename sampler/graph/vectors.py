"""Vectors as cells of an attribute table, and as the rows of a matrix."""

import operator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.errors import DataError

Matrix: TypeAlias = np.ndarray | sparse.csr_array


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class SparseVector:
    """A vector of `width` numbers that is zero except at `indices`, which ascend."""

    indices: np.ndarray
    values: np.ndarray
    width: int

    def toarray(self) -> np.ndarray:
        dense = np.zeros(self.width, self.values.dtype)
        dense[self.indices] = self.values
        return dense

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SparseVector) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[Any, ...]:
        return self.width, *self.indices.tolist(), *self.values.tolist()

    def __repr__(self) -> str:
        return f"SparseVector({len(self.indices):,} of {self.width:,} set)"


def as_cells(matrix: Any) -> np.ndarray:
    """A column with one cell for each row of a dense or sparse matrix. Cells share its memory."""
    matrix = matrix if sparse.issparse(matrix) else np.asarray(matrix)
    if matrix.ndim != 2:
        raise DataError(f"Vectors have the shape {matrix.shape}. Give one row for each node.")
    if not sparse.issparse(matrix):
        return np.fromiter(matrix, object, len(matrix))
    rows = sparse.csr_array(matrix)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    indices, values, (n, width) = rows.indices, rows.data, rows.shape
    spans = pairwise(rows.indptr.tolist())
    return np.fromiter(
        (SparseVector(indices[a:b], values[a:b], width) for a, b in spans), object, n
    )


def as_matrix(column: Any) -> Matrix:
    """The cells as float32 rows, sparse if the cells are. What is missing is zero.

    A column without any vector has no width.
    """
    column = column if isinstance(column, pd.Series) else pd.Series(column, dtype=object)
    cells: dict[int, Any] = {}
    first = None
    for row, cell in enumerate(column.tolist()):
        try:
            vector = as_vector(cell)
        except (TypeError, ValueError):
            raise _refusal(column, row, f"{cell!r:.60}, which is no list of numbers") from None
        if vector is not None:
            first = first or _form(vector)
            if _form(vector) != first:
                forms = (f"a {kind} vector of {width}" for kind, width in (_form(vector), first))
                raise _refusal(column, row, " after ".join(forms))
            cells[row] = vector
    kind, width = first or ("dense", 0)
    with np.errstate(over="ignore"):
        matrix = (_stack_sparse if kind == "sparse" else _stack_dense)(cells, len(column), width)
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    if not np.isfinite(values).all():
        values[np.isnan(values)] = 0
        if len(infinite := (abs(matrix) == np.inf).nonzero()[0]):
            raise _refusal(column, infinite[0], "an infinite number")
    if not isinstance(matrix, np.ndarray):
        matrix.eliminate_zeros()
    return matrix


def as_vector(cell: Any) -> np.ndarray | SparseVector | None:
    """None if the cell is missing. Raises TypeError or ValueError if it is no vector."""
    if isinstance(cell, SparseVector):
        return cell
    if isinstance(cell, dict):  # as a sample's files hold a sparse vector
        indices = np.array(cell.get("indices"), np.int64)
        values, width = np.array(cell.get("values"), float), operator.index(cell.get("width", ""))
        if indices.shape != values.shape or (np.diff(indices, prepend=-1, append=width) < 1).any():
            raise ValueError
        return SparseVector(indices, values, width)
    if not isinstance(cell, np.ndarray | list | tuple):
        if sparse.issparse(cell):
            (vector,) = as_cells(cell.reshape(1, -1))
            return vector
        if pd.isna(cell) is True or (isinstance(cell, str) and not cell.strip()):
            return None
    vector = np.asarray(cell)
    if vector.ndim != 1:
        raise ValueError
    vector = vector if vector.dtype.kind in "biuf" else vector.astype(np.float64)
    return vector if len(vector) else None


def filled_rows(matrix: Matrix) -> np.ndarray:
    """True for each row that is not all zero."""
    if isinstance(matrix, np.ndarray):
        return np.asarray(matrix.any(axis=1))
    return np.diff(matrix.indptr) > 0


def used_dimensions(matrix: Matrix) -> np.ndarray:
    """The dimensions in which some row is not zero."""
    if isinstance(matrix, np.ndarray):
        return np.flatnonzero(matrix.any(axis=0))
    return np.unique(matrix.indices)


def zeroed(matrix: Matrix, rows: np.ndarray) -> Matrix:
    """A copy in which the rows marked True are zero."""
    matrix = matrix.copy()
    if isinstance(matrix, np.ndarray):
        matrix[rows] = 0
    else:
        matrix.data[np.repeat(rows, np.diff(matrix.indptr))] = 0
        matrix.eliminate_zeros()
    return matrix


def _form(vector: np.ndarray | SparseVector) -> tuple[str, int]:
    return ("sparse", vector.width) if isinstance(vector, SparseVector) else ("dense", len(vector))


def _stack_dense(cells: dict[int, Any], n: int, width: int) -> Matrix:
    matrix = np.zeros((n, width), np.float32)
    for row, vector in cells.items():
        matrix[row] = vector
    return matrix


def _stack_sparse(cells: dict[int, Any], n: int, width: int) -> Matrix:
    sizes = np.zeros(n + 1, np.int64)
    sizes[np.array(list(cells)) + 1] = [len(cell.indices) for cell in cells.values()]
    index = np.int32 if max(width, sizes.sum()) < 2**31 else np.int64  # scikit-learn wants int32
    values = np.concatenate([cell.values for cell in cells.values()], dtype=np.float32)
    indices = np.concatenate([cell.indices for cell in cells.values()], dtype=index)
    return sparse.csr_array((values, indices, np.cumsum(sizes, dtype=index)), shape=(n, width))


def _refusal(column: pd.Series, row: int, found: str) -> DataError:
    return DataError(
        f"Vector column {column.name!r}, node {column.index[[row]].tolist()[0]!r}: it holds "
        f"{found}. Give every node the same number of finite numbers, leave the cell empty, "
        "or declare the column as tags."
    )
