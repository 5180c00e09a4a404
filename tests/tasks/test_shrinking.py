import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import NearestCentroid

import sampler
from sampler.tasks import Cores, Distribution, Likeness, ModelRanking, Structure
from sampler.tasks.cores import core_numbers
from sampler.tasks.model_ranking import Models

build = sampler.AttributedGraph.from_networkx


@pytest.mark.parametrize("seed", range(8))
def test_cores_match_networkx(seed):
    network = nx.gnp_random_graph(80, 0.02 * (seed + 1), seed)
    graph, rows = build(network), np.random.default_rng(seed).permutation(80)[:45]
    whole, part = nx.core_number(network), nx.core_number(network.subgraph(rows.tolist()))
    assert core_numbers(graph, rows).tolist() == [part[row] for row in rows]
    distance = stats.ks_2samp([*whole.values()], [*part.values()], method="asymp").statistic
    assert Cores().score(graph, rows.tolist())["core_ks"] == pytest.approx(distance)


def test_likeness_averages_the_metrics_that_apply():
    club, nodes = build(nx.karate_club_graph()), range(12)
    errors = Structure().score(club, nodes) | Distribution().score(club, nodes)
    scores = Likeness().score(club, nodes)
    assert list(scores) == ["mean_error", *errors]
    assert scores == pytest.approx({"mean_error": sum(errors.values()) / 6, **errors})
    # One edge of a triangle: degrees and clustering are wholly off, and the other two are right.
    assert Likeness().score(build(nx.cycle_graph(3)), [0, 1])["mean_error"] == 0.5
    assert "neither" in Likeness().why_not(build(nx.empty_graph(3)))


@pytest.fixture(scope="module")
def blocks():
    network, rng = nx.planted_partition_graph(3, 60, 0.1, 0.03, seed=0), np.random.default_rng(0)
    labels = np.arange(180) // 60
    nodes = pd.DataFrame(rng.normal(size=(180, 3)) + np.eye(3)[labels], columns=list("xyz"))
    nodes["label"] = np.array(list("abc"))[labels]
    return network, sampler.AttributedGraph.from_frames(nx.to_pandas_edgelist(network), nodes)


def test_accuracies_match_scikit_learn_on_the_subgraph(blocks):
    network, graph = blocks
    models = Models(graph, "label")
    rows = np.array(sorted(range(0, 180, 2), key=models.turns.__getitem__))
    looped = nx.to_numpy_array(network, rows.tolist()) + np.eye(90)
    step = looped / np.sqrt(np.outer(looped.sum(0), looped.sum(0)))
    labels, right = rows // 60, np.zeros(9)
    for fold in range(3):
        test = np.arange(90) % 3 == fold
        guesses = []
        for hops in range(4):
            x = np.linalg.matrix_power(step, hops) @ models.features[rows]
            for model in RidgeClassifier(x[~test].var(axis=0).sum()), NearestCentroid():
                guesses.append(model.fit(x[~test], labels[~test]).predict(x[test]))
        votes = step[test][:, ~test] @ np.eye(3)[labels[~test]]
        guesses.append((votes + 1e-12 * np.bincount(labels[~test])).argmax(axis=1))
        right += (np.array(guesses) == labels[test]).sum(axis=1)
    found = models.accuracies(rows[::-1])
    assert found[:9] == pytest.approx(right / 90)
    ranks = stats.rankdata([found, models.accuracies(np.arange(180))], axis=1)
    score = ModelRanking("label").score(graph, rows.tolist())["rank_correlation"]
    assert score == pytest.approx(np.corrcoef(ranks)[0, 1])


@pytest.mark.parametrize(("size", "expected"), [(180, 1), (60, 0), (1, 0)])
def test_the_whole_ranks_alike_and_one_class_ranks_nothing(blocks, size, expected):
    scores = ModelRanking("label").score(blocks[1], range(size))
    assert scores == {"rank_correlation": pytest.approx(expected)}


def test_labels_alone_are_ranked_by_the_links():
    caves = nx.caveman_graph(2, 12)
    nx.set_node_attributes(caves, {node: "xy"[node // 12] for node in caves}, "label")
    found = Models(build(caves), "label").accuracies(np.arange(24))
    assert (found[:8] <= 0.5).all()
    assert (found[8:] == 1).all()
    assert "target" in ModelRanking().why_not(build(nx.path_graph(4)))
