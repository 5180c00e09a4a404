import networkx as nx
import numpy as np
import pytest
from scipy.stats import ks_2samp

from sampler.graph.attributed import AttributedGraph
from sampler.kernels.topology import Topology
from sampler.tasks import Structure, structure


def attributed(seed, n=120):
    graph, rng = nx.powerlaw_cluster_graph(n, 3, 0.5, seed=seed), np.random.default_rng(seed)
    for node, data in graph.nodes(data=True):
        data.update(x=node + rng.normal(0, 20), kind="abc"[(node + rng.integers(30)) // 40 % 3])
    return graph


def path_lengths(graph):
    return [d for _, row in nx.all_pairs_shortest_path_length(graph) for d in row.values() if d]


@pytest.mark.parametrize("seed", range(4))
def test_scores_match_networkx(seed):
    whole = attributed(seed)
    nodes = np.random.default_rng(seed).permutation(120)[:45].tolist()
    part = whole.subgraph(nodes)

    def ks(values):
        return ks_2samp(list(values(part)), list(values(whole))).statistic

    def error(measure, *column):
        return abs(measure(part, *column) - measure(whole, *column))

    of_numbers = error(nx.numeric_assortativity_coefficient, "x")
    of_kinds = error(nx.attribute_assortativity_coefficient, "kind")
    scores = Structure().score(AttributedGraph.from_networkx(whole), nodes)
    assert set(scores) == set(Structure.lower_is_better)
    assert scores == pytest.approx(
        {
            "degree_ks": ks(lambda graph: dict(graph.degree).values()),
            "clustering_ks": ks(lambda graph: nx.clustering(graph).values()),
            "path_length_ks": ks(path_lengths),
            "degree_assortativity_error": error(nx.degree_assortativity_coefficient),
            "attribute_assortativity_error": (of_numbers + of_kinds) / 2,
        }
    )


@pytest.mark.parametrize("n", [2, 63, 64, 200])
def test_paths_are_counted_in_a_graph_of_many_pieces(n):
    pieces = nx.gnm_random_graph(n, n, seed=n)
    graph = AttributedGraph.from_networkx(pieces)
    counts = Topology(graph.indptr, graph.indices, np.arange(n)).path_counts(10**9, 0)
    assert counts.tolist() == np.bincount(path_lengths(pieces)).tolist()


def test_hand_worked_sample_without_edges():
    scores = Structure().score(AttributedGraph.from_networkx(nx.star_graph(4)), [1, 2])
    assert scores == pytest.approx(
        {"degree_ks": 1, "clustering_ks": 0, "path_length_ks": 1, "degree_assortativity_error": 1}
    )


def test_edges_with_a_missing_end_are_left_out_of_assortativity():
    line = nx.path_graph(5)
    nx.set_node_attributes(line, {0: "a", 1: "a", 3: "b", 4: "b"}, "kind")
    nx.set_node_attributes(line, {0: 0.5, 1: 0.5, 3: 2.5, 4: 2.5}, "x")
    graph = AttributedGraph.from_networkx(line, categorical="kind", numeric="x")
    assert Structure().score(graph, [0, 1, 2])["attribute_assortativity_error"] == pytest.approx(1)


def test_a_few_sources_estimate_path_lengths_closely(monkeypatch):
    graph = AttributedGraph.from_networkx(attributed(0, n=1000))
    monkeypatch.setattr(structure, "SAMPLE_STEPS", 0)
    task = Structure()
    gaps = [task.score(graph, range(1000), seed=seed)["path_length_ks"] for seed in range(10)]
    assert 0 < np.mean(gaps) < 0.04
