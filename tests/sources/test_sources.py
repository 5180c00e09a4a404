import networkx as nx
import numpy as np
import pandas as pd
import pytest

from sampler import (
    SI,
    AttributedGraph,
    CapabilityError,
    DataError,
    FunctionSource,
    GraphSource,
    ParameterError,
    make_sampler,
    sampler_names,
)
from sampler.errors import ContractError, SourceExhausted
from sampler.kernels import fetched
from sampler.testing import StrictSource
from tests.graphs import random_graph

CRAWLERS = [name for name in sampler_names() if make_sampler(name).needs <= {"attributes"}]
CRAWLERS.remove("canvass")  # which needs degrees too


def as_functions(graph, **options):
    shape = graph.to_networkx()
    return FunctionSource(
        lambda node: set(shape[node]),
        lambda nodes: [shape.nodes[node] for node in nodes],
        **vars(graph.schema),
        **options,
    )


@pytest.mark.parametrize("kinds", ["cc", "ni", "cnt"])
@pytest.mark.parametrize("name", CRAWLERS)
def test_two_functions_give_the_sample_and_cost_of_memory(name, kinds, monkeypatch):
    monkeypatch.setattr(fetched, "FIRST_CAPACITY", 4)
    graph, method = random_graph(1, kinds, 0.2, n=400), make_sampler(name)
    strict = StrictSource(as_functions(graph), 399)
    size = 30 if name == "represent" else 60  # or it would use up the component, and need a restart
    remote, local = method.sample(strict, size, 3, 399), method.sample(graph, size, 3, 399)
    assert remote.nodes == local.nodes
    assert remote.trace.equals(local.trace)
    assert remote.cost.neighbor_queries == len(strict.asked_neighbors)
    assert remote.cost.attribute_queries == len(strict.asked_attributes)


def test_the_strict_source_does_fire():
    strict = StrictSource(GraphSource(random_graph(0)), 0)
    with pytest.raises(ContractError, match="before any reply"):
        strict.attributes([50])
    strict.neighbors(0)
    with pytest.raises(ContractError, match="twice"):
        strict.neighbors(0)


def test_a_list_of_nodes_allows_shares_and_random_starts():
    graph = random_graph(2)
    source = as_functions(graph, nodes=graph.ids)
    for name in ("si", "uniform", "si_star"):
        method = make_sampler(name)
        assert method.sample(source, 0.2, 5).nodes == method.sample(graph, 0.2, 5).nodes


def test_the_order_of_rows_does_not_change_a_sample():
    graph = random_graph(3)
    edges = pd.DataFrame(list(graph.to_networkx().edges)).sample(frac=1, random_state=0)
    nodes = graph.attributes.sample(frac=1, random_state=1)
    shuffled = AttributedGraph.from_frames(edges, nodes, **vars(graph.schema), infer=False)
    assert SI().sample(shuffled, 40, start=5).nodes == SI().sample(graph, 40, start=5).nodes


@pytest.mark.parametrize("remote", [False, True])
@pytest.mark.parametrize("name", ["si", "bal", "si_star", "si_delta"])
def test_held_out_and_hidden_attributes_never_reach_a_sampler(name, remote):
    graph, other = random_graph(4, "ccnt", 0.1), random_graph(5, "ccnt")
    held_out = np.arange(90) % 3 == 0
    table = graph.attributes.copy()
    table[held_out], table["c1"] = other.attributes[held_out], other.attributes["c1"]
    poisoned = AttributedGraph(graph.indptr, graph.indices, table, graph.schema)

    def draw(graph, **hidden):
        source = GraphSource(graph, **hidden)
        source = StrictSource(source, 0, source.capabilities) if remote else source
        return make_sampler(name).sample(source, 40, start=0).nodes

    hidden = {"held_out": held_out, "hide": ["c1"]}
    assert draw(graph, **hidden) == draw(poisoned, **hidden)
    assert draw(graph) != draw(poisoned)


@pytest.mark.parametrize("name", CRAWLERS)
def test_one_way_links_and_dead_ends(name):
    shape = nx.gn_graph(60, seed=0).reverse()
    shape.add_edges_from([(58, 59), (59, 58)])
    source = FunctionSource(shape.successors, lambda ids: [{"x": n % 7} for n in ids], numeric="x")
    method = make_sampler(name)
    sample = method.sample(source, 100, start=0)
    assert sorted(sample.nodes) == list(range(60))
    assert "dry" in sample.stop_reason
    if getattr(method, "weighted", False):
        assert sample.weights is None
        assert "not mutual" in sample.weights_withheld


def test_a_remote_sample_exports_what_was_seen():
    graph = random_graph(6, missing=0.2)
    remote = SI().sample(as_functions(graph), 15, start=0)
    assert nx.utils.graphs_equal(
        remote.to_networkx(), SI().sample(graph, 15, start=0).to_networkx()
    )


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_errors_in_a_function_pass_through_the_kernel(error):
    def neighbors(node):
        if node == 3:
            raise error
        return [node + 1]

    with pytest.raises(error):
        make_sampler("snowball").sample(FunctionSource(neighbors), 10, start=0)


def test_an_exhausted_source_gives_a_short_sample():
    def neighbors(node):
        if node == 3:
            raise SourceExhausted("the quota is used")
        return [node + 1]

    sample = make_sampler("snowball").sample(FunctionSource(neighbors), 10, start=0)
    assert (sample.nodes, sample.stop_reason) == ([0, 1, 2, 3], "the quota is used")


def line(attributes):
    return FunctionSource({0: [1], 1: [0]}.__getitem__, attributes, numeric="x")


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        (lambda ids: [{"x": float("inf")} for _ in ids], "infinite"),
        (lambda ids: [{"x": "tall"} for _ in ids], "not a number"),
        (lambda ids: {"x": 1.0}, "a row for each"),
        (lambda ids: [], "a row for each"),
        (lambda ids: {str(n): {"x": 1.0} for n in ids}, "by the ids"),
    ],
)
def test_bad_replies_are_named(attributes, message):
    with pytest.raises(DataError, match=message):
        SI().sample(line(attributes), 2, start=0)


def test_what_a_source_cannot_do_is_named():
    source = line(lambda ids: [{"x": n} for n in ids])
    with pytest.raises(CapabilityError, match="start="):
        SI().sample(source, 2)
    with pytest.raises(ParameterError, match="Give a count"):
        SI().sample(source, 0.5, start=0)
    with pytest.raises(CapabilityError, match="random_edge"):
        make_sampler("edge").sample(source, 2, start=0)
    with pytest.raises(ParameterError, match="start node 9"):
        SI().sample(source, 2, start=9)
    with pytest.raises(ParameterError, match="Unknown column 'y'"):
        GraphSource(random_graph(0), hide="y")
