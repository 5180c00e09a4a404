import networkx as nx
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from sampler.tasks import NodeClassification
from tests.graphs import attributed


@pytest.mark.parametrize("n_classes", [2, 3])
def test_it_equals_a_model_on_features_propagated_densely(n_classes):
    shape = nx.planted_partition_graph(n_classes, 40, 0.15, 0.04, seed=0)
    labels = np.arange(len(shape)) // 40
    x = np.eye(3)[labels] + np.random.default_rng(0).normal(size=(len(shape), 3))
    graph = attributed(shape, a=x[:, 0], b=x[:, 1], c=x[:, 2], label=labels.astype(str))
    looped = nx.to_numpy_array(shape) + np.eye(len(shape))
    step = looped / np.sqrt(np.outer(looped.sum(0), looped.sum(0)))
    smooth, train = step @ step @ ((x - x.mean(0)) / x.std(0)), np.arange(len(shape)) % 8 == 0
    model = LogisticRegression(C=10 / (smooth[train] ** 2).sum(1).mean())
    expected = model.fit(smooth[train], labels[train]).score(smooth[~train], labels[~train])

    task = NodeClassification("label")
    assert task.score(graph, np.flatnonzero(train))["accuracy"] == pytest.approx(expected)
    assert task.protocol(graph).hide == ("label",)
