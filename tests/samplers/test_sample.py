import gc
import pickle
import weakref

import networkx as nx
import numpy as np
import pytest

from sampler import AttributedGraph, FunctionSource, make_sampler
from sampler.testing.graphs import with_content


def test_changing_the_method_does_not_change_a_finished_sample():
    graph, method = nx.karate_club_graph(), make_sampler("mhrw")
    sample, expected = method.sample(graph, 30), method.sample(graph, 10).weights
    method.alpha = 0.1
    assert np.array_equal(sample.head(10).weights, expected)


def test_changing_the_graph_does_not_either():
    graph = with_content(nx.path_graph(9))
    sample = make_sampler("snowball").sample(graph, 5)
    graph.attributes["constant"] = 2.0
    assert (sample.to_frame()["constant"] == 1).all()


@pytest.mark.parametrize("name", ["random_walk", "scout", "weighted_frontier", "depth_first"])
def test_a_pickle_holds_the_sample_alone(name):
    graph = with_content(nx.cycle_graph(5000))
    sample = make_sampler(name).sample(graph, 5)
    stored = pickle.dumps(sample)
    assert len(stored) < len(pickle.dumps(graph)) / 20
    restored = pickle.loads(stored)
    assert restored.to_frame().equals(sample.to_frame())
    assert restored.edges == sample.edges
    assert np.array_equal(restored.head(3).weights, sample.head(3).weights)


@pytest.mark.parametrize("name", ["random_walk", "weighted_frontier"])
def test_a_sample_lets_go_of_its_source(name):
    source = FunctionSource(
        lambda n: [n - 1, n + 1], lambda nodes: [{"x": n * n} for n in nodes], numeric=["x"]
    )
    sample, alive = make_sampler(name).sample(source, 5, start=0), weakref.ref(source)
    del source
    gc.collect()
    assert alive() is None
    frame = pickle.loads(pickle.dumps(sample)).to_frame()
    assert frame["x"].tolist() == [n * n for n in sample.nodes]


def test_a_walk_that_outgrows_its_log_keeps_every_visit(monkeypatch):
    graph, method = nx.path_graph(400), make_sampler("random_walk")
    roomy = method.sample(graph, 400, start=0)
    monkeypatch.setattr("sampler.samplers.walks.visits.ENTRIES_PER_NODE", 1)
    assert len(roomy.design.parts.places) > 400
    assert np.array_equal(method.sample(graph, 400, start=0).weights, roomy.weights)


@pytest.mark.parametrize("walkers", [10, 100])
def test_frontier_sampling_estimates_the_mean_degree(walkers):
    graph = AttributedGraph.from_networkx(nx.barabasi_albert_graph(4000, 3, seed=0))
    method = make_sampler("frontier", walkers=walkers)
    samples = [method.sample(graph, 150, seed) for seed in range(60)]
    means = [np.mean(s.weights * graph.degrees[graph.positions(s.nodes)]) for s in samples]
    assert np.mean(means) == pytest.approx(graph.degrees.mean(), rel=0.03)


@pytest.mark.parametrize("name", ["mhrw", "loop_erased", "diffusion", "scout"])
def test_the_way_out_of_a_great_hub_is_not_by_id(name):
    shape = nx.star_graph(100_000)
    nx.set_node_attributes(shape, "same", "kind")
    size = 3000 if name == "scout" else 300
    nodes = np.array(make_sampler(name).sample(shape, size, start=0).nodes)
    assert np.mean(nodes < 5000) < 0.1
