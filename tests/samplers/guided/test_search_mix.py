import networkx as nx
import numpy as np
import pytest

from sampler import CapabilityError, FunctionSource, GraphSource, make_sampler
from tests.graphs import attributed


def test_search_in_memory_is_paged_limited_and_skips_held_out_nodes():
    graph = attributed(nx.path_graph(12), kind=list("ab" * 6), tags=[["x"], ["x", "y"], []] * 4)
    source = GraphSource(graph, held_out=np.arange(12) == 2, page_size=2, max_pages=2)
    pages = [source.search("kind", "a", page) for page in range(3)]
    assert pages == [([0, 4], True), ([6, 8], False), ([], False)]
    assert source.search("tags", "y", 0) == ([1, 4], True)
    assert source.search("tags", "unknown", 0) == ([], False)


def test_searches_take_over_where_neighbors_are_all_alike():
    # Along this path the row changes every 20 nodes, so a list shows next to nothing new.
    nodes = np.arange(400)
    graph = attributed(nx.path_graph(400), row=(nodes // 20).astype(str), all=["x"] * 400)
    source = GraphSource(graph, page_size=40, max_pages=10)
    mixed = make_sampler("search_mix").sample(source, 20, start=200)
    plain = make_sampler("search_mix", search=False).sample(source, 20, start=200)
    assert mixed.to_frame()["row"].nunique() >= 3 * plain.to_frame()["row"].nunique()
    assert plain.cost.search_queries == 0
    assert mixed.cost.neighbor_queries + mixed.cost.search_queries <= 40


def test_neighbor_queries_take_over_where_searches_find_nothing():
    graph = attributed(nx.random_regular_graph(6, 3000, seed=0), own=[f"v{n}" for n in range(3000)])
    cost = make_sampler("search_mix").sample(graph, 100).cost
    assert 0 < cost.search_queries < cost.neighbor_queries / 10


def test_it_needs_search_and_something_to_search_by():
    with pytest.raises(CapabilityError, match="needs search"):
        make_sampler("search_mix").sample(FunctionSource(list, list, tags="t"), 2, start=0)
    with pytest.raises(CapabilityError, match="categorical or tag"):
        make_sampler("search_mix").sample(attributed(nx.path_graph(2), x=[1.0, 2.0]), 2)
