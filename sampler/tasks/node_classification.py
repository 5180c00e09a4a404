"""How well the labels of a sample teach a linear model that may use the graph."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize

from sampler.checks import require_whole
from sampler.errors import unknown_name
from sampler.graph.attributed import AttributedGraph
from sampler.graph.features import Features
from sampler.graph.labels import without_unlabelled
from sampler.graph.scaling import Scaler
from sampler.graph.vectors import Matrix
from sampler.tasks.base import Draw, Protocol, Scorer, Scores, Task
from sampler.tasks.wide import VectorScaler

#: The model's C, for inputs whose squared length is 1 on average.
FIT = 10.0
MAX_CLASSES = 1000
#: The most propagated values to hold at once, unless the graph's own arrays are larger.
MAX_CELLS = 4_000_000


class NodeClassification(Task):
    """Score how much a model learns about the whole graph from the labels of the sample.

    In a study, the sampler never sees the labels. A logistic regression is fitted on the sample,
    from features that were propagated over the whole graph. `accuracy` and `macro_f1` are measured
    on the labelled nodes among those held out, or without `held_out` on all labelled nodes outside
    the sample. The sample's weights are not used.

    Parameters
    ----------
    target : str, optional
        The column of labels. The default is the graph's own classification target.
    hops : int, default 2
        The number of times that the features are propagated. With 0, the links play no part.

    Notes
    -----
    Numbers are standardized, categories and tags become 0/1 columns, and each vector or text is
    scaled to length 1. A hop multiplies them by the symmetrically normalized adjacency matrix with
    self-loops. The model's C is 10 divided by the mean squared length of the sample's rows.

    References
    ----------
    Wu et al., "Simplifying graph convolutional networks", ICML 2019.

    Examples
    --------
    One label from each community is enough to label the rest.

    >>> import networkx as nx
    >>> import sampler
    >>> from sampler.tasks import NodeClassification
    >>> caves = nx.caveman_graph(2, 5)
    >>> nx.set_node_attributes(caves, {n: "ab"[n // 5] for n in caves}, "word")
    >>> nx.set_node_attributes(caves, {n: "xy"[n // 5] for n in caves}, "label")
    >>> NodeClassification("label").score(sampler.AttributedGraph.from_networkx(caves), [0, 9])
    {'accuracy': 1.0, 'macro_f1': 1.0}
    """

    name = "node_classification"
    takes_test_set = True

    def __init__(self, target: str | None = None, hops: int = 2) -> None:
        self.target = target
        self.hops = hops

    def check_params(self) -> None:
        require_whole("hops", self.hops, 0)

    def target_of(self, graph: AttributedGraph) -> Any:
        # The name of the column of labels, or None.
        if self.target is not None and self.target not in graph.attributes.columns:
            raise unknown_name("target column", self.target, graph.attributes.columns)
        return graph.targets.classification if self.target is None else self.target

    def why_not(self, graph: AttributedGraph) -> str | None:
        if (target := self.target_of(graph)) is None:
            return "The graph has no classification target. Set the task's target to a column."
        if target in graph.schema.columns and target not in graph.schema.categorical:
            return f"The target {target!r} is not categorical."
        if not 2 <= without_unlabelled(graph.attributes[target]).nunique() <= MAX_CLASSES:
            return f"The target {target!r} does not have from 2 to {MAX_CLASSES:,} classes."
        if not graph.schema.without([target]).columns:
            return f"The graph has no attribute besides the target {target!r} to predict it from."
        return None

    def protocol(self, graph: AttributedGraph) -> Protocol:
        target = self.target_of(graph)
        return Protocol(hide=(target,) if target in graph.schema.columns else ())

    def prepare(self, graph: AttributedGraph) -> Scorer:
        return _Scorer(graph, self.target_of(graph), self.hops)


class _Scorer:
    """The propagated features of all nodes would be dense, so only the sample's are ever made."""

    def __init__(self, graph: AttributedGraph, target: str, hops: int) -> None:
        self.labels = pd.factorize(without_unlabelled(graph.attributes[target]))[0]
        self.hops = hops
        self.inputs = _inputs(graph.with_columns(graph.schema.without([target])).features)
        looped = graph.adjacency().astype(float) + sparse.eye_array(graph.n_nodes)
        scale = sparse.diags_array(looped.sum(axis=1) ** -0.5)
        self.step = (scale @ looped @ scale).tocsr()

    def __call__(self, draw: Draw) -> Scores:
        train, is_test = draw.rows[self.labels[draw.rows] >= 0], self.labels >= 0
        is_test[train] = False
        if draw.held_out is not None:
            is_test &= draw.held_out
        if not len(train) or not is_test.any():
            other = "outside" if draw.held_out is None else "held out"
            reason = f"It takes a labelled node inside the sample, and one {other}."
            return Scores({"accuracy": np.nan, "macro_f1": np.nan}, reason)
        truth, predicted = self.labels[is_test], self._predict(train)[is_test]
        macro_f1 = f1_score(truth, predicted, average="macro", zero_division=0)
        return Scores({"accuracy": float((truth == predicted).mean()), "macro_f1": float(macro_f1)})

    def _predict(self, train: np.ndarray) -> np.ndarray:
        classes, labels = np.unique(self.labels[train], return_inverse=True)
        factors = self._factors(train)
        limit = max(MAX_CELLS, 4 * (self.step.nnz + self.inputs.nnz))
        blocks, n_cells, length = [], 0, 0.0
        for block in _product_by_columns(factors, limit):
            n_cells += block.nnz
            length += block.data @ block.data / len(train)
            if n_cells <= limit:
                blocks.append(block)
        if len(classes) == 1 or not length:
            return np.full(len(self.labels), classes[np.bincount(labels).argmax()])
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
        return classes[scores.argmax(axis=1)]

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


def _inputs(features: Features) -> sparse.csr_array:
    """Standardized numbers, a 0/1 column for each category and tag, and vectors of length 1."""
    owners, columns = np.nonzero(features.codes >= 0)
    cells = np.ones(len(owners)), (owners, features.codes[owners, columns])
    values = sparse.csr_array(cells, shape=(len(features.codes), features.n_values))
    blocks = [Scaler(features.numbers).transform(features.numbers), values + features.tag_matrix()]
    blocks += [_directions(vectors) for vectors in features.vectors]
    inputs = sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
    return inputs[:, np.unique(inputs.indices)]
