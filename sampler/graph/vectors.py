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
_LARGEST = float(np.finfo(np.float32).max)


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
    """The cells as rows, sparse if the cells are. NaN is a gap, and a missing vector is zeros.

    No number is rounded: the type is float32 only if that holds them all. So a row depends on no
    other row. A column without any vector has no width.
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
    exact = np.result_type(np.float32, *{_numbers(cell).dtype for cell in cells.values()})
    stack = _stack_sparse if kind == "sparse" else _stack_dense
    matrix = stack(cells, len(column), width, np.float32 if exact == np.float32 else np.float64)
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    if not -_LARGEST <= values.min(initial=0) <= values.max(initial=0) <= _LARGEST:
        if len(huge := (abs(matrix) > _LARGEST).nonzero()[0]):
            raise _refusal(column, huge[0], f"a number that is infinite or beyond {_LARGEST:.0e}")
        values[np.isnan(values)] = np.nan  # one bit pattern, so that equal rows have equal bytes
        unknown = np.zeros(len(column), bool)
        unknown[list(cells)] = [np.isnan(_numbers(cell)).sum() == width for cell in cells.values()]
        matrix = zeroed(matrix, unknown)
    if not isinstance(matrix, np.ndarray):
        matrix.eliminate_zeros()
    if matrix.dtype != np.float32:
        short = matrix.astype(np.float32)
        pair = (each if isinstance(each, np.ndarray) else each.data for each in (short, matrix))
        if _are_equal(*pair):
            return short
    return matrix


def as_given(column: pd.Series) -> Matrix:
    """Cells that `as_matrix` accepts as rows, in their own type and with every gap."""
    vectors = enumerate(map(as_vector, column.tolist()))
    cells = {row: vector for row, vector in vectors if vector is not None}
    if not cells:
        return np.empty((len(column), 0))
    kind, width = _form(next(iter(cells.values())))
    dtype = np.result_type(*{_numbers(cell).dtype for cell in cells.values()})
    stack = _stack_sparse if kind == "sparse" else _stack_dense
    return stack(cells, len(column), width, dtype.type)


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
    vector = unmasked(cell)
    if vector.ndim != 1:
        raise ValueError
    if vector.dtype.kind not in "biuf":
        vector = np.where(pd.isna(vector), np.nan, vector.astype(object)).astype(np.float64)
    return vector if len(vector) else None


def unmasked(array: Any) -> np.ndarray:
    """Like `numpy.asarray`, which would expose what a masked array hides. That becomes NaN."""
    if np.ma.is_masked(array):
        data = array.data if array.dtype.kind in "biuf" else array.data.astype(object)
        return np.where(array.mask, np.nan, data)
    return np.asarray(array)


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


def narrowed(matrix: Matrix, dimensions: np.ndarray) -> Matrix:
    """Only these dimensions, which ascend. scipy would allocate an array of the whole width."""
    if isinstance(matrix, np.ndarray):
        return matrix if len(dimensions) == matrix.shape[1] else matrix[:, dimensions]
    places = pd.Index(dimensions).get_indexer(matrix.indices).astype(np.int32)
    kept = places >= 0
    starts = np.append(0, kept.cumsum())[matrix.indptr].astype(np.int32)
    arrays = matrix.data[kept], places[kept], starts
    return sparse.csr_array(arrays, (matrix.shape[0], len(dimensions)))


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


def _numbers(vector: np.ndarray | SparseVector) -> np.ndarray:
    return vector.values if isinstance(vector, SparseVector) else vector


def _are_equal(first: np.ndarray, second: np.ndarray) -> bool:
    return bool(((first == second) | np.isnan(first)).all())


def _stack_dense(cells: dict[int, Any], n: int, width: int, dtype: type) -> Matrix:
    matrix: np.ndarray = np.zeros((n, width), dtype)
    for row, vector in cells.items():
        matrix[row] = vector
    return matrix


def _stack_sparse(cells: dict[int, Any], n: int, width: int, dtype: type) -> Matrix:
    sizes = np.zeros(n + 1, np.int64)
    sizes[np.array(list(cells)) + 1] = [len(cell.indices) for cell in cells.values()]
    index = np.int32 if max(width, sizes.sum()) < 2**31 else np.int64  # scikit-learn wants int32
    values: Any = np.concatenate([cell.values for cell in cells.values()], dtype=dtype)
    indices = np.concatenate([cell.indices for cell in cells.values()], dtype=index)
    return sparse.csr_array((values, indices, np.cumsum(sizes, dtype=index)), shape=(n, width))


def _refusal(column: pd.Series, row: int, found: str) -> DataError:
    return DataError(
        f"Vector column {column.name!r}, node {column.index[[row]].tolist()[0]!r}: it holds "
        f"{found}. Give every node the same number of finite numbers, with NaN for a gap, or "
        "leave the cell empty. If the column holds no vectors, name it under tags or ignore."
    )
