"""A logistic regression on features that are propagated over the graph (Wu et al., ICML 2019)."""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy import optimize, sparse, special
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from sampler.graph.attributed import AttributedGraph
from sampler.graph.features import Features
from sampler.graph.scaling import Scaler
from sampler.graph.vectors import Matrix
from sampler.tasks.wide import VectorScaler

#: The model's C, for inputs whose squared length is 1 on average.
FIT = 10.0
#: The most propagated values to hold at once, unless the graph's own arrays are larger.
MAX_CELLS = 4_000_000


class Propagated:
    """The propagated features of all nodes would be dense, so only the sample's are ever made."""

    def __init__(self, graph: AttributedGraph, hops: int) -> None:
        self.inputs, self.hops = model_inputs(graph.features), hops
        looped = graph.adjacency().astype(float) + sparse.eye_array(graph.n_nodes)
        scale = sparse.diags_array(looped.sum(axis=1) ** -0.5)
        self.step = (scale @ looped @ scale).tocsr()

    def __call__(
        self, train: np.ndarray, labels: np.ndarray, test: np.ndarray, seed: int
    ) -> np.ndarray:
        factors = self._factors(train)
        limit = max(MAX_CELLS, 4 * (self.step.nnz + self.inputs.nnz))
        blocks, n_cells, length = [], 0, 0.0
        for block in _product_by_columns(factors, limit):
            n_cells += block.nnz
            length += block.data @ block.data / len(train)
            if n_cells <= limit:
                blocks.append(block)
        if not length:
            return np.tile(np.bincount(labels), (len(test), 1))
        if n_cells <= limit:
            weights, intercepts = _fit(sparse.hstack(blocks, format="csr"), labels, FIT / length)
        else:
            weights, intercepts = _fit_factored(factors, labels, FIT / length)
        scores = self.inputs @ weights
        for _ in range(self.hops):
            scores = self.step @ scores
        scores += intercepts
        if scores.shape[1] == 1:  # two classes have one score
            scores = np.column_stack([-scores, scores])
        return scores[test]

    def _factors(self, nodes: np.ndarray) -> list[sparse.csr_array]:
        """One matrix for each hop, then the inputs: their product is these nodes' features."""
        factors = []
        for _ in range(self.hops):
            hop = self.step[nodes]
            nodes = np.unique(hop.indices)
            factors.append(hop[:, nodes])
        return [*factors, self.inputs[nodes]]


def _product_by_columns(factors: list[sparse.csr_array], limit: int) -> Iterator[sparse.csr_array]:
    """From the right, since through a hub the product of two hops joins every pair of nodes."""
    *hops, inputs = factors
    width = max(limit // max((hop.shape[0] for hop in hops), default=1), 1)
    columns = inputs.tocsc()
    for start in range(0, inputs.shape[1], width):
        block = columns[:, start : start + width].tocsr()
        for hop in reversed(hops):
            block = hop @ block
        yield block


def _fit(rows: sparse.csr_array, labels: np.ndarray, c: float) -> tuple[np.ndarray, np.ndarray]:
    is_dense = 4 * rows.nnz > np.prod(rows.shape)  # then many times faster to fit as an array
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        model = LogisticRegression(C=c).fit(rows.toarray() if is_dense else rows, labels)
    return model.coef_.T, model.intercept_


def _fit_factored(
    factors: list[sparse.csr_array], labels: np.ndarray, c: float
) -> tuple[np.ndarray, np.ndarray]:
    """The model of `_fit` without the rows, each of which a hub can fill with every feature."""
    truth = np.eye(labels.max() + 1)[labels]
    shape = factors[-1].shape[1] + 1, truth.shape[1]  # the last row has the intercepts
    penalty = (2 if shape[1] == 2 else 1) / c  # two classes split one weight between them

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        scores = weights = flat.reshape(shape)[:-1]
        for factor in reversed(factors):
            scores = factor @ scores
        logs = special.log_softmax(scores + flat[-shape[1] :], axis=1)
        slope = errors = np.exp(logs) - truth
        for factor in factors:
            slope = factor.T @ slope
        value = penalty * np.square(weights).sum() / 2 - (logs * truth).sum()
        gradient = np.append(slope + penalty * weights, errors.sum(axis=0))
        return value / len(labels), gradient / len(labels)

    start, options = np.zeros(np.prod(shape)), {"maxiter": 100}
    best = optimize.minimize(loss, start, method="L-BFGS-B", jac=True, options=options).x
    return best.reshape(shape)[:-1], best[-shape[1] :]


def _directions(vectors: Matrix) -> Matrix:
    scaled = VectorScaler(vectors).transform(vectors)
    return normalize(scaled) if scaled.shape[1] else scaled


def model_inputs(features: Features) -> sparse.csr_array:
    """Standardized numbers, a 0/1 column for each category and tag, and vectors of length 1."""
    owners, columns = np.nonzero(features.codes >= 0)
    cells = np.ones(len(owners)), (owners, features.codes[owners, columns])
    values = sparse.csr_array(cells, shape=(len(features.codes), features.n_values))
    blocks = [Scaler(features.numbers).transform(features.numbers), values + features.tag_matrix()]
    blocks += [_directions(vectors) for vectors in features.vectors]
    inputs = sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
    return inputs[:, np.unique(inputs.indices)]
