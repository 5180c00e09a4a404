"""Scale vectors and text so that each column counts as one attribute, however wide."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from sampler.graph.features import Features
from sampler.graph.schema import Schema
from sampler.graph.vectors import Matrix, filled_rows, used_dimensions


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

    Dimensions that are zero in all those rows are left out. Dense vectors are also centered, and
    a missing one stands at their mean.
    """

    def __init__(self, matrix: Matrix) -> None:
        dense = isinstance(matrix, np.ndarray)
        self.used = used_dimensions(matrix)
        self.unit = max(matrix.max(), -matrix.min()) if len(self.used) else 1
        self.mean, self.deviation = np.zeros(len(self.used), np.float32), 1.0
        n = max(int(filled_rows(matrix).sum()), 1) if dense else matrix.shape[0]
        mean = self.transform(matrix).sum(axis=0, dtype=np.float64) / n
        if dense:
            self.mean, mean = mean.astype(np.float32), np.zeros(0)
        scaled = self.transform(matrix)
        values = scaled if isinstance(scaled, np.ndarray) else scaled.data
        variance = np.square(values, out=values).sum(dtype=np.float64) / n - mean @ mean
        self.deviation = float(np.sqrt(variance)) if variance > 1e-12 else 1.0

    def transform(self, matrix: Matrix) -> Matrix:
        scaled = matrix[:, self.used]
        if isinstance(scaled, np.ndarray):
            scaled /= self.unit
            scaled -= self.mean
            scaled[~filled_rows(matrix)] = 0
            scaled /= self.deviation
        else:
            scaled.data = scaled.data / self.unit / self.deviation
        return scaled
