import tracemalloc

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import special
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from sampler import Schema, predict
from sampler.tasks import Draw, NodeClassification, propagated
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

    task = NodeClassification("label", hops=2)
    assert task.score(graph, np.flatnonzero(train))["accuracy"] == pytest.approx(expected)
    assert task.protocol(graph).hide == ("label",)


def test_held_out_nodes_are_the_test_set():
    # The word gives the label away below node 20, and points to the wrong one from there on.
    labels = ["xy"[(n + (n >= 20)) % 2] for n in range(30)]
    graph = attributed(nx.empty_graph(30), word=list("ab" * 15), label=labels)
    task, rows = NodeClassification("label", hops=2), np.arange(30)
    assert task.score(graph, [0, 1])["accuracy"] == pytest.approx(18 / 28)
    assert task.score(graph, [0, 1], held_out=rows >= 20)["accuracy"] == 0
    assert task.score(graph, rows < 2, held_out=(rows >= 10) * 1)["accuracy"] == 0.5
    assert task.score(graph, [0, 1], held_out=[5, 6])["accuracy"] == 1


@pytest.mark.parametrize("n_words", [5, 4000])
def test_a_hub_does_not_multiply_memory(n_words, monkeypatch):
    monkeypatch.setattr(propagated, "MAX_CELLS", 1, raising=False)
    rows = np.arange(8000)
    graph = attributed(nx.star_graph(7999), word=(rows % n_words).astype(str), label=rows % 5)
    graph = graph.with_columns(Schema(categorical=["word"]))
    scorer = NodeClassification("label", hops=2).prepare(graph)
    tracemalloc.start()
    scorer(Draw(rows[:2000]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # the 2,000 by 8,000 paths of two hops would take 190 MB


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_model_is_the_same_where_its_rows_are_too_many_to_hold(n_classes, monkeypatch):
    rng, rows = np.random.default_rng(0), np.arange(600)
    labels = rng.integers(n_classes, size=600)
    words = np.where(rng.random(600) < 0.8, labels, rng.integers(n_classes, size=600))
    words = (words + n_classes * rng.integers(60, size=600)).astype(str)
    graph = attributed(nx.wheel_graph(600), word=words, label=labels)
    graph = graph.with_columns(Schema(categorical=["word"]))
    whole = NodeClassification("label", hops=2).score(graph, rows[::2])
    monkeypatch.setattr(propagated, "MAX_CELLS", 1)
    monkeypatch.setattr(propagated, "_fit", None)
    assert NodeClassification("label", hops=2).score(graph, rows[::2]) == pytest.approx(
        whole, abs=0.02
    )


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_fit_on_factors_equals_a_fit_on_their_product(n_classes):
    rng = np.random.default_rng(0)
    left, right = rng.normal(size=(60, 9)) / 3, rng.normal(size=(9, 4))
    labels = rng.integers(n_classes, size=60)
    model = LogisticRegression(C=0.1, tol=1e-9).fit(left @ right, labels)
    weights, intercepts = propagated._fit_factored([left, right], labels, 0.1)
    chances = special.softmax(left @ right @ weights + intercepts, axis=1)
    assert chances == pytest.approx(model.predict_proba(left @ right), abs=1e-3)


def two_classes():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=200)
    x = labels + rng.normal(size=200)
    return attributed(nx.empty_graph(200), x=x, label=labels.astype(str)), x, labels


def test_the_default_model_is_that_of_predict_and_the_auc_counts_pairs():
    graph, _, labels = two_classes()
    found = predict(graph, pd.Series(labels[:30], name="label"))[30:]
    chances = np.where(found["prediction"] == 1, found["confidence"], 1 - found["confidence"])
    pairs = chances[labels[30:] == 1, None] > chances[labels[30:] == 0]
    scores = NodeClassification("label").score(graph, range(30))
    assert scores["accuracy"] == (found["prediction"] == labels[30:]).mean()
    assert scores["auc"] == pytest.approx(pairs.mean(), abs=1e-3)


def test_any_estimator_can_be_the_model():
    graph, x, labels = two_classes()
    constant = NodeClassification("label", estimator=DummyClassifier(strategy="most_frequent"))
    commonest = np.bincount(labels[:31]).argmax()
    assert constant.score(graph, range(31))["accuracy"] == (labels[31:] == commonest).mean()
    linear = NodeClassification("label", estimator=LogisticRegression()).score(graph, range(60))
    pairs = x[60:][labels[60:] == 1, None] > x[60:][labels[60:] == 0]
    assert linear["auc"] == pytest.approx(pairs.mean(), abs=0.05)
