import networkx as nx
import numpy as np
import pytest

from sampler import make_sampler
from sampler.samplers.guided.clusters import clusters
from tests.graphs import attributed


def blocks():
    """Four communities of 50, whose own content is too noisy to tell them apart."""
    shape = nx.planted_partition_graph(4, 50, 0.3, 0.004, seed=0)
    noisy = np.eye(4)[np.arange(200) // 50] + np.random.default_rng(0).normal(size=(200, 4))
    return attributed(shape, **dict(zip("abcd", noisy.T, strict=True)))


def test_each_community_gets_a_label():
    graph, method = blocks(), make_sampler("represent_star")
    found = [{node // 50 for node in method.sample(graph, 4, seed).nodes} for seed in range(10)]
    assert sum(len(each) == 4 for each in found) >= 9  # a uniform sample does so 1 time in 10


def test_labels_held_already_send_it_elsewhere():
    sample = make_sampler("represent_star").sample(blocks(), 2, given=[10, 60])
    assert {node // 50 for node in sample.nodes} == {2, 3}


def test_it_buys_ten_lists_for_each_node():
    assert make_sampler("represent").sample(blocks(), 8).cost.neighbor_queries == 80


@pytest.mark.parametrize("count", [9, 900])
def test_clusters_never_mix_far_groups(count):
    rng, group = np.random.default_rng(0), np.arange(3000) % 3
    points = (rng.normal(size=(3000, 2)) + 50 * group[:, None]).astype(np.float32)
    labels, _ = clusters(points, count, rng)
    assert len(set(zip(labels, group, strict=True))) == len(set(labels))
    assert len(set(labels)) == pytest.approx(count, rel=0.05)
