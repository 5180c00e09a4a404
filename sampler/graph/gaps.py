"""Vectors without gaps. As in a numeric column, a gap stands at the mean of the rows at hand."""

import numpy as np
from scipy import sparse

from sampler.graph.vectors import Matrix, filled_rows

_CHUNK_CELLS = 2**20
_MAX_UNITS = 1e15  # so that float32 can still square the farthest outlier


def dimension_means(matrix: Matrix) -> np.ndarray:
    """The mean of each dimension, without gaps and missing rows. It is 0 if nothing is known.

    A sparse matrix should be `narrowed` first.
    """
    present, width = filled_rows(matrix), matrix.shape[1]
    if not isinstance(matrix, np.ndarray):
        gaps = np.isnan(matrix.data)
        counts = present.sum() - np.bincount(matrix.indices[gaps], minlength=width)
        return np.bincount(matrix.indices[~gaps], matrix.data[~gaps], width) / counts.clip(1)
    known = ~np.isnan(matrix) & present[:, None]
    counts = known.sum(axis=0)
    means = matrix.sum(axis=0, dtype=np.float64, where=known) / counts.clip(1)
    # Rounding would put the mean of a constant beside it.
    low = matrix.min(axis=0, where=known, initial=np.inf)
    high = matrix.max(axis=0, where=known, initial=-np.inf)
    return np.where(counts > 0, means.clip(low, high), 0)


def filled(matrix: sparse.csr_array, means: np.ndarray | None = None) -> sparse.csr_array:
    """A `narrowed` sparse matrix in float64, with each gap at its dimension's mean."""
    values, gaps = matrix.data.astype(np.float64), np.isnan(matrix.data)
    if gaps.any():
        values[gaps] = (dimension_means(matrix) if means is None else means)[matrix.indices[gaps]]
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def reach(matrix: np.ndarray, means: np.ndarray) -> float:
    """The largest distance of a number from its dimension's mean, or 1 if none varies."""
    present = filled_rows(matrix)[:, None]
    high = np.fmax.reduce(matrix, axis=0, where=present, initial=-np.inf)
    low = np.fmin.reduce(matrix, axis=0, where=present, initial=np.inf)
    return float(np.maximum(high - means, means - low).max(initial=0)) or 1.0


def centered(
    matrix: np.ndarray, means: np.ndarray | None = None, unit: float | None = None
) -> np.ndarray:
    """Dense rows less their mean, over their `reach`, in float32. Gaps and missing rows are 0.

    The mean goes before the rounding, so numbers far from zero keep their differences.
    """
    means = dimension_means(matrix) if means is None else means
    unit = unit or reach(matrix, means)
    result = np.empty(matrix.shape, np.float32)
    step = _CHUNK_CELLS // max(matrix.shape[1], 1) + 1
    for rows in (slice(start, start + step) for start in range(0, len(matrix), step)):
        result[rows] = in_units(matrix[rows] - means, unit)
    result[np.isnan(result)] = 0
    result[~filled_rows(matrix)] = 0
    return result


def in_units(numbers: np.ndarray, unit: float) -> np.ndarray:
    with np.errstate(over="ignore"):
        return (numbers / unit).clip(-_MAX_UNITS, _MAX_UNITS).astype(np.float32)
