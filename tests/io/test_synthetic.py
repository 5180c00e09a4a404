from collections import Counter
from itertools import product
from math import log

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import f1_score, r2_score
from sklearn.svm import SVC, SVR

from sampler import ParameterError, synthetic_graph


def measured(graph):
    """The four controls from their definitions."""
    network = graph.to_networkx()
    nx.set_node_attributes(network, dict(enumerate(graph.clusters.tolist())), "cluster")
    shares = [size / graph.n_nodes for size in Counter(graph.clusters).values()]
    nearest = cdist(graph.attributes[["x", "y", "z"]], graph.centers).argmin(axis=1)
    return {
        "mixing": np.mean([graph.communities[u] != graph.communities[v] for u, v in network.edges]),
        "skew": 1 + sum(share * log(share) for share in shares) / log(len(shares)),
        "purity": np.mean(nearest == graph.clusters),
        "assortativity": nx.attribute_assortativity_coefficient(network, "cluster"),
    }


GRID = [(0.1, *rest) for rest in product([0, 0.2, 0.5], [0.5, 0.95], [0, 0.6])]


@pytest.mark.parametrize("values", [*GRID, (0.3, 0.2, 1, 0.3), (0.7, 0.8, 0.3, 0.1)])
def test_each_control_is_reached_and_reported(values):
    asked = dict(zip(["mixing", "skew", "purity", "assortativity"], values, strict=True))
    graph = synthetic_graph(**asked, seed=3)
    assert graph.achieved == pytest.approx(measured(graph))
    assert graph.achieved == pytest.approx(asked, abs=0.015)


@pytest.mark.filterwarnings("ignore:.*out of reach", "error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(60))
def test_any_setting_gives_a_connected_simple_graph(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.choice([20, 21, 57, 200]))
    controls = rng.choice([0, 1, rng.random()], size=4)
    n_clusters, degree = int(rng.choice([2, 7, n])), rng.choice([2, 3.5, n / 5])
    graph = synthetic_graph(n, *controls, n_clusters, degree, seed)
    assert graph.n_nodes == n
    assert nx.is_connected(graph.to_networkx())
    assert graph.report.loops == graph.report.merged_edges == 0
    assert len(set(graph.clusters)) == n_clusters
    assert graph.achieved == pytest.approx(measured(graph))


def test_a_value_out_of_reach_is_announced():
    with pytest.warns(UserWarning, match="assortativity=1 is out of reach"):
        assert 0.65 < synthetic_graph(assortativity=1).achieved["assortativity"] < 0.9


def test_degrees_have_a_long_tail():
    degrees = synthetic_graph().degrees
    assert degrees.mean() == pytest.approx(10, rel=0.07)
    assert degrees.max() > 3 * np.median(degrees)


def test_the_seed_alone_decides_and_content_leaves_the_edges_alone():
    first, again, other = (synthetic_graph(seed=seed) for seed in (1, 1, 2))
    assert first.attributes.equals(again.attributes)
    assert not first.attributes.equals(other.attributes)
    assert not np.array_equal(first.indices, other.indices)
    assert np.array_equal(first.indices, synthetic_graph(skew=0.5, purity=0.6, seed=1).indices)


def test_no_column_gives_the_cluster_away():
    graph = synthetic_graph()
    assert set(graph.attributes) == set(graph.schema.columns)
    for name in graph.schema.categorical:
        assert graph.attributes[name].groupby(graph.clusters).nunique().max() > 1


@pytest.mark.parametrize(
    ("kind", "model", "metric"),
    [
        ("classification", SVC(), lambda *pair: f1_score(*pair, average="weighted")),
        ("regression", SVR(), r2_score),
    ],
)
def test_targets_are_learned_better_from_more_nodes(kind, model, metric):
    graph = synthetic_graph()
    name = getattr(graph.targets, kind)
    features, target = pd.get_dummies(graph.attributes.drop(columns=name)), graph.attributes[name]
    few, many = (
        metric(target[500:], model.fit(features[:size], target[:size]).predict(features[500:]))
        for size in (10, 100)
    )
    assert few + 0.05 < many
    assert 0.7 < many < 0.97


@pytest.mark.parametrize(
    "bad",
    [
        {"n_nodes": 5},
        {"n_nodes": 100.5},
        {"mixing": 1.5},
        {"skew": "high"},
        {"purity": float("nan")},
        {"assortativity": -0.2},
        {"n_clusters": 1},
        {"n_clusters": 1001},
        {"mean_degree": 500},
        {"seed": -1},
    ],
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ParameterError, match=f"^{next(iter(bad))}="):
        synthetic_graph(**bad)
