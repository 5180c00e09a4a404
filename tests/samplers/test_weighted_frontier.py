from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from sampler import ParameterError, make_sampler
from tests.graphs import attributed


def assert_second_node_follows(method, graph, odds, runs=2000):
    counts = Counter(method.sample(graph, 2, seed, start=0).nodes[1] for seed in range(runs))
    expected = np.array(odds) / sum(odds) * runs
    assert stats.chisquare([counts[n + 1] for n in range(len(odds))], expected).pvalue > 0.001


@pytest.mark.parametrize("weight", ["x", lambda row: row["x"]])
def test_weighted_frontier_follows_the_users_weights(weight):
    graph = attributed(nx.star_graph(4), x=[1.0, 1, 2, 5, 0])
    method = make_sampler("weighted_frontier", weight=weight)
    assert_second_node_follows(method, graph, [1, 2, 5], runs=600)
    assert method.sample(graph, 5, start=0).nodes[-1] == 4


def test_a_negative_weight_names_its_node():
    graph = attributed(nx.path_graph(2), x=[1.0, -1.0])
    with pytest.raises(ParameterError, match="node 1"):
        make_sampler("weighted_frontier", weight="x").sample(graph, 2, start=0)
