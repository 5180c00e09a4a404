"""Whether models rank on a sample's subgraph as they do on the whole graph."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse, stats
from sklearn.utils.extmath import randomized_svd

from sampler.graph.attributed import AttributedGraph
from sampler.graph.labels import without_unlabelled
from sampler.kernels.topology import Topology
from sampler.tasks.base import Draw, Scorer, Scores, Task
from sampler.tasks.node_classification import NodeClassification
from sampler.tasks.propagated import model_inputs

FOLDS = 3
COMPONENTS = 32
MOST_HOPS = 3
LABEL_STEPS = (1, 2, 4, 8)


class ModelRanking(Task):
    """Score whether a dozen cheap models rank on the sample as they do on the whole graph.

    Each model is trained and tested within the sample's subgraph, and within the whole graph.
    `rank_correlation` is Spearman's correlation of the two lists of accuracies, so higher is
    better. It is 0 if the sample cannot tell the models apart, and NaN, with a note, if the graph
    cannot. Weights play no part.

    Parameters
    ----------
    target : str, optional
        The column of labels. The default is the graph's own classification target.

    Notes
    -----
    The models are a ridge and a nearest-centroid classifier on features that are spread over 0, 1,
    2 and 3 hops, and label propagation for 1, 2, 4 and 8 steps. A hop or a step multiplies by the
    subgraph's symmetrically normalized adjacency matrix with self-loops. The features are the first
    32 singular components of the whole graph's other attributes, encoded as in
    `NodeClassification`. Accuracy is by three-fold cross-validation over the labelled nodes.

    Examples
    --------
    >>> import sampler
    >>> from sampler.tasks import ModelRanking
    >>> graph = sampler.synthetic_graph()
    >>> round(ModelRanking().score(graph, graph.ids)["rank_correlation"], 2)
    1.0
    """

    name = "model_ranking"

    def __init__(self, target: str | None = None) -> None:
        self.target = target

    def why_not(self, graph: AttributedGraph) -> str | None:
        if not graph.n_edges:
            return "The graph has no edges."
        return NodeClassification(self.target).why_not(graph)

    def prepare(self, graph: AttributedGraph) -> Scorer:
        models = Models(graph, NodeClassification(self.target).target_of(graph))
        whole = models.accuracies(np.arange(graph.n_nodes))

        def score(draw: Draw) -> Scores:
            if not np.ptp(whole):
                note = "All models are equally accurate on the whole graph."
                return Scores({"rank_correlation": np.nan}, note)
            part = models.accuracies(draw.rows)
            correlation = stats.spearmanr(part, whole).statistic if np.ptp(part) else 0
            return Scores({"rank_correlation": float(correlation)})

        return score


class Models:
    def __init__(self, graph: AttributedGraph, target: str) -> None:
        self.graph = graph
        self.labels = pd.factorize(without_unlabelled(graph.attributes[target]))[0]
        inputs = model_inputs(graph.with_columns(graph.schema.without([target])).features)
        if inputs.shape[1] > COMPONENTS:
            left, lengths, _ = randomized_svd(inputs, COMPONENTS, random_state=0)
            self.features = left * lengths
        else:
            self.features = inputs.toarray()
        # Folds are dealt in this order, so that the order of a sample does not matter.
        self.turns = np.random.default_rng(0).permutation(graph.n_nodes)

    def accuracies(self, rows: np.ndarray) -> np.ndarray:
        """Of ridge and nearest centroid at each hop, then of label propagation."""
        rows = rows[self.turns[rows].argsort()]
        known = np.flatnonzero(self.labels[rows] >= 0)
        right = np.zeros(2 * (MOST_HOPS + 1) + len(LABEL_STEPS))
        if len(known) < FOLDS:
            return right
        labels, step, spread = self.labels[rows], self._step(rows), [self.features[rows]]
        for _ in range(MOST_HOPS):
            spread.append(step @ spread[-1])
        for fold in range(FOLDS):
            test, train = known[fold::FOLDS], np.delete(known, slice(fold, None, FOLDS))
            # The commonest class comes first, and so wins ties, as at a node that no label reaches.
            classes, counts = np.unique(labels[train], return_counts=True)
            classes = classes[np.argsort(-counts, kind="stable")]
            truth = (labels[train, None] == classes).astype(float)
            scores = [each for x in spread for each in _linear_scores(x[train], truth, x[test])]
            scores += _propagated_labels(step, train, truth, test)
            right += [(classes[each.argmax(axis=1)] == labels[test]).sum() for each in scores]
        return right / len(known)

    def _step(self, rows: np.ndarray) -> sparse.csr_array:
        part = Topology(self.graph.indptr, self.graph.indices, rows)
        scale = (part.degrees + 1.0) ** -0.5
        cells = scale[part.heads] * scale[part.tails], (part.heads, part.tails)
        links = sparse.csr_array(cells, shape=(len(rows), len(rows)))
        return (links + sparse.diags_array(scale**2)).tocsr()


def _linear_scores(train: np.ndarray, truth: np.ndarray, test: np.ndarray) -> Iterator[np.ndarray]:
    """Ridge, whose penalty is the mean squared length of a centered row, then nearest centroid."""
    mean = train.mean(axis=0)
    train, test = train - mean, test - mean
    gram, sums = train.T @ train, train.T @ truth
    penalty = np.trace(gram) / len(train) or 1
    yield test @ np.linalg.solve(gram + penalty * np.eye(len(gram)), sums) + truth.mean(axis=0)
    centroids = sums / truth.sum(axis=0)
    yield test @ centroids - np.square(centroids).sum(axis=0) / 2


def _propagated_labels(
    step: sparse.csr_array, train: np.ndarray, truth: np.ndarray, test: np.ndarray
) -> Iterator[np.ndarray]:
    beliefs = np.zeros((step.shape[0], truth.shape[1]))
    for count in range(1, max(LABEL_STEPS) + 1):
        beliefs[train] = truth
        beliefs = step @ beliefs
        if count in LABEL_STEPS:
            yield beliefs[test]
