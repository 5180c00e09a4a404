"""Budgets, several starts, `exclude` and `given`."""

import networkx as nx
import pytest

from sampler import FunctionSource, ParameterError, make_sampler, sampler_names
from tests.graphs import attributed, random_graph
from tests.samplers.test_contract import RandomFrontier


@pytest.mark.parametrize("name", [name for name in sampler_names() if make_sampler(name).nested])
def test_a_budget_gives_the_prefix_that_it_pays_for(name):
    graph, method = random_graph(1, n=400), make_sampler(name)
    whole = method.sample(graph, 200)
    spent = whole.trace[["neighbor_queries", "attribute_queries", "search_queries"]].sum(axis=1)
    limit = int(spent.iloc[20])
    sample = method.sample(graph, 200, max_queries=limit)
    assert sample.nodes == whole.nodes[: (spent <= limit).sum()]


def test_a_budget_alone_sets_the_size():
    sample = make_sampler("random_walk").sample(random_graph(0), None, max_neighbor_queries=17)
    assert (len(sample), sample.cost.neighbor_queries) == (17, 17)
    assert "budget" in sample.stop_reason


@pytest.mark.parametrize("name", ["random_walk", "snowball", "si", "scout", "represent", None])
def test_every_start_is_explored(name):
    rings = nx.disjoint_union_all([nx.cycle_graph(40)] * 3)
    graph = attributed(rings, x=[float(n * 7 % 40) for n in rings])
    method = make_sampler(name) if name else RandomFrontier()
    sample = method.sample(graph, 18, start=[0, 40, 80])
    assert {node // 40 for node in sample.nodes} == {0, 1, 2}
    assert sample.weights is None


def test_starts_share_a_budget():
    rings = nx.disjoint_union_all([nx.cycle_graph(40)] * 2)
    walk = make_sampler("random_walk")
    sample = walk.sample(rings, None, start=[0, 40], max_neighbor_queries=10)
    assert [node // 40 for node in sample.nodes] == [0] * 5 + [1] * 5


@pytest.mark.parametrize("name", ["si_star", "bal", "scout", "scout_star"])
def test_given_nodes_count_as_covered(name):
    graph = attributed(nx.complete_graph(30), kind=list("ab" * 14 + "cc"))
    for seed in range(5):
        sample = make_sampler(name).sample(graph, 1, seed, start=0, given=[0, 28])
        assert sample.to_frame()["kind"].tolist() == ["b"]


@pytest.mark.parametrize("name", ["si", "scout", "represent", "random_walk"])
def test_a_sample_extends_on_a_graph_that_has_lost_some_of_its_nodes(name):
    graph, method = random_graph(0), make_sampler(name)
    first = method.sample(graph, 10)
    later = graph.subgraph(graph.ids.difference(first.nodes[:3])).largest_component()
    lists, rows = later.to_networkx().adj, later.attributes.to_dict("index")
    remote = FunctionSource(
        lambda node: list(lists[node]), lambda ids: [rows[n] for n in ids], **vars(later.schema)
    )
    for source in (later, remote):
        more = method.sample(source, 10, start=later.ids[0], given=first)
        assert len(set(more.nodes) - set(first.nodes)) == 10


def test_the_size_must_fit_what_is_not_excluded():
    with pytest.raises(ParameterError, match="at most 3"):
        make_sampler("uniform").sample(nx.path_graph(5), 4, exclude=[0, 1])
