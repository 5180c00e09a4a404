"""Vectors and text as tags and a few numbers, for methods that know only those.

A row is folded on its own, so a crawl and a graph in memory agree.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy import sparse

from sampler.graph.features import Features
from sampler.graph.schema import Schema
from sampler.graph.vectors import Matrix, filled_rows, narrowed, used_dimensions

N_PROJECTIONS = 8


def projections(matrix: Matrix) -> np.ndarray:
    """Each row along a few fixed random directions, or as it is if it is short. Missing is NaN.

    The directions of a sparse matrix depend on the dimensions that it uses. Those of a dense one
    share no dimension, so that a gap leaves only one of them unknown.
    """
    n, width = matrix.shape
    numbers = np.full((n, N_PROJECTIONS), np.nan)
    if not isinstance(matrix, np.ndarray):
        used = used_dimensions(matrix)
        numbers[:] = narrowed(matrix, used) @ _directions(len(used)).T
    elif width <= N_PROJECTIONS:
        numbers[:, :width] = matrix
    else:  # not by BLAS, whose rounding depends on the number of rows
        weights = _directions(width)[0]
        weights = weights + np.sign(weights)  # so that no dimension counts for nothing
        numbers[:] = 0
        for start in range(0, width, N_PROJECTIONS):
            part = slice(start, start + N_PROJECTIONS)
            numbers[:, : len(weights[part])] += matrix[:, part] * weights[part]
    numbers[~filled_rows(matrix)] = np.nan
    return numbers


def fold_matrix(matrix: Matrix) -> tuple[sparse.csr_array, np.ndarray]:
    """A sparse or 0/1 row as the set of its nonzero dimensions, and any other as projections."""
    numbers = np.full((matrix.shape[0], N_PROJECTIONS), np.nan)
    if not isinstance(matrix, np.ndarray):
        if np.isnan(matrix.data).any():
            matrix = matrix.copy()
            matrix.data[np.isnan(matrix.data)] = 0
            matrix.eliminate_zeros()
        return matrix, numbers
    ones = matrix == 1
    is_set = (ones | (matrix == 0) | np.isnan(matrix)).all(axis=1)
    if not is_set.all():
        numbers[~is_set] = projections(matrix)[~is_set]
    ones[~is_set] = False
    return sparse.csr_array(ones), numbers


def folded_widths(schema: Schema) -> tuple[int, int]:
    """How many numeric columns and how many tag columns `fold` leaves."""
    n_numbers = len(schema.numeric) + N_PROJECTIONS * len(schema.vectors)
    return n_numbers, len(schema.tags) + len(schema.wide)


def fold(features: Features, schema: Schema) -> Features:
    """With a further tag column for each wide column, and further numbers for each of vectors."""
    if not features.vectors:
        return features
    n, n_old = len(features.codes), features.n_tag_columns
    sets, numbers = zip(*map(fold_matrix, features.vectors), strict=True)
    owners, tags = [features.value_column], [features.tags]
    for place, rows in enumerate(sets):
        used, local = np.unique(rows.indices, return_inverse=True)
        tags.append((local + sum(map(len, owners))).astype(np.int32))
        owners.append(np.full(len(used), len(schema.discrete) + place, np.int32))
    old_sizes = np.diff(features.tag_ptr).reshape(n, n_old)
    sizes = np.column_stack([old_sizes, *(np.diff(rows.indptr) for rows in sets)])
    nodes = [np.repeat(np.arange(n), each) for each in (old_sizes.sum(axis=1), *sizes.T[n_old:])]
    return replace(
        features,
        numbers=np.hstack([features.numbers, *numbers[: len(schema.vectors)]]),
        tag_ptr=np.r_[0, sizes.cumsum(dtype=np.int64)],
        tags=np.concatenate(tags)[np.argsort(np.concatenate(nodes), kind="stable")],
        value_column=np.concatenate(owners),
        vectors=(),
    )


@lru_cache(8)
def _directions(width: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal((N_PROJECTIONS, width))
