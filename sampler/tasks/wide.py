"""Scale vectors and text so that each column counts as one attribute, however wide."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from sampler.graph.features import Features
from sampler.graph.gaps import centered, dimension_means, filled, in_units, reach
from sampler.graph.schema import Schema
from sampler.graph.vectors import Matrix, filled_rows, narrowed


def weigh_words(features: Features, schema: Schema) -> Features:
    """The features, with each text's counts damped and brought to unit length."""
    matrices = list(features.vectors)
    for place in range(len(schema.vectors), len(matrices)):
        damped = sparse.csr_array(matrices[place]).log1p()
        damped.data /= np.repeat(np.sqrt((damped * damped).sum(axis=1)), np.diff(damped.indptr))
        matrices[place] = damped
    return replace(features, vectors=tuple(matrices))


class VectorScaler:
    """One scale for all dimensions, which gives the fitted rows a total variance of 1.

    Dimensions that hold nothing but zeros and gaps in those rows are left out. A gap stands at
    its dimension's mean. Dense vectors are also centered, and a missing one stands at their mean.
    """

    def __init__(self, matrix: Matrix) -> None:
        if isinstance(matrix, np.ndarray):
            self.used = np.flatnonzero(((matrix > 0) | (matrix < 0)).any(axis=0))
            self.means = dimension_means(matrix)
            self.unit = reach(matrix, self.means)
            scaled = centered(matrix, self.means, self.unit)
            squares = np.square(scaled, out=scaled).sum(dtype=np.float64)
            variance = squares / max(int(filled_rows(matrix).sum()), 1)
        else:
            known = ~np.isnan(matrix.data)
            self.used = np.unique(matrix.indices[known])
            self.means = dimension_means(narrowed(matrix, self.used))
            self.unit = float(np.abs(matrix.data[known]).max(initial=0)) or 1.0
            rows, n = sparse.csr_array(self.transform(matrix), dtype=np.float64), matrix.shape[0]
            mean = rows.sum(axis=0) / n
            variance = rows.data @ rows.data / n - mean @ mean
        self.unit *= float(np.sqrt(variance)) if variance > 1e-12 else 1.0

    def transform(self, matrix: Matrix) -> Matrix:
        if isinstance(matrix, np.ndarray):
            return narrowed(centered(matrix, self.means, self.unit), self.used)
        scaled = filled(narrowed(matrix, self.used), self.means)
        scaled.data = in_units(scaled.data, self.unit)
        return scaled


def squared_distances(rows: Matrix, others: Matrix) -> np.ndarray:
    """From each of `rows` to each of `others`. Rounding can leave one just below 0."""
    own, theirs = ((each * each).sum(axis=1) for each in (rows, others))
    if isinstance(rows, np.ndarray) and rows.shape[1] < len(theirs):
        # The norms ride along in the product, which saves two passes over a larger result.
        left = np.column_stack([rows, own, np.ones_like(own)])
        return left @ np.column_stack([-2 * others, np.ones_like(theirs), theirs]).T
    products = rows @ others.T
    total = -2 * (products if isinstance(products, np.ndarray) else products.toarray())
    total += own[:, None]
    total += theirs
    return total
