import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from sampler import AttributedGraph, DataError, ParameterError, Schema, Targets
from sampler.graph.building import BuildReport

ID_KINDS = {
    "int": lambda i: 7 * i - 30,
    "huge": lambda i: 2**63 - 20 + i,
    "text": lambda i: f"n{i}",
    "tuple": lambda i: (i % 3, str(i)),
    "mixed": lambda i: [i, str(i), (i,), frozenset({i, "x"}), i + 0.5, bytes([i])][i % 6],
}


def edge_set(pairs):
    return {frozenset(pair) for pair in pairs}


@pytest.fixture(params=ID_KINDS)
def truth(request):
    graph = nx.gnm_random_graph(40, 38, seed=1)
    for node, data in graph.nodes(data=True):
        data.update({"kind": "abc"[node % 3]} if node % 4 else {"size": node / 2})
    return nx.relabel_nodes(graph, ID_KINDS[request.param])


def test_structure_agrees_with_networkx(truth):
    graph = AttributedGraph.from_networkx(truth)
    assert graph.ids.tolist() == list(truth)
    assert (graph.n_nodes, graph.n_edges) == (40, 38)
    assert graph.degrees.tolist() == [degree for _, degree in truth.degree]
    assert all(set(graph.neighbors(node)) == set(truth[node]) for node in truth)
    assert (graph.adjacency().toarray() == nx.to_numpy_array(truth)).all()
    assert nx.utils.graphs_equal(graph.to_networkx(), truth)


def test_components_and_subgraphs_agree_with_networkx(truth):
    graph = AttributedGraph.from_networkx(truth)
    assert len(set(graph.components())) == nx.number_connected_components(truth) > 1
    largest = truth.subgraph(max(nx.connected_components(truth), key=len))
    assert nx.utils.graphs_equal(graph.largest_component().to_networkx(), largest)
    nodes = random.Random(0).sample(list(truth), 25)
    part = graph.subgraph(nodes + nodes[:3])
    assert part.ids.tolist() == nodes
    assert nx.utils.graphs_equal(part.to_networkx(), truth.subgraph(nodes))


def test_neighbor_order_does_not_depend_on_input_order(truth):
    shuffled = nx.Graph()
    shuffled.add_nodes_from(random.Random(0).sample(list(truth), 40))
    shuffled.add_edges_from((v, u) for u, v in reversed(list(truth.edges)))
    first, second = map(AttributedGraph.from_networkx, (truth, shuffled))
    assert all(first.neighbors(node) == second.neighbors(node) for node in truth)


def test_sets_and_tuples_are_ordered_by_their_members():
    ordered = [2, 10, "a", (2, 0), (np.int64(3), 0), (10, 0), frozenset({1, 8}), frozenset({2, 3})]
    graph = AttributedGraph.from_networkx(nx.star_graph(["hub", *ordered[::-1]]))
    assert graph.neighbors("hub") == ordered


def test_loops_repeats_and_nodes_without_a_row_are_reported():
    edges = pd.DataFrame([(1, 2), (2, 1), (1, 2), (2, 2), (2, 3)])
    nodes = pd.DataFrame({"code": [2**60 + 1, 5, 5], "flag": [True, False, True]}, index=[1, 2, 9])
    graph = AttributedGraph.from_frames(edges, nodes)
    assert graph.report == BuildReport(edge_rows=5, loops=1, merged_edges=2, nodes_without_row=1)
    back = graph.to_networkx()
    assert edge_set(back.edges) == edge_set([(1, 2), (2, 3)])
    assert back.nodes[1] == {"code": 2**60 + 1, "flag": True}
    assert back.nodes[3] == {}
    assert graph.neighbors(9) == []


def test_integer_attributes_stay_exact_beside_missing_ones():
    truth = nx.path_graph(3)
    nx.set_node_attributes(truth, {0: 2**60, 1: 2**60 + 1}, "account")
    graph = AttributedGraph.from_networkx(truth, categorical="account")
    assert graph.features.codes.ravel().tolist() == [0, 1, -1]
    assert nx.utils.graphs_equal(graph.to_networkx(), truth)


def test_integer_ids_stay_exact_beside_float_edge_ends():
    nodes = pd.DataFrame({"a": [1, 2]}, index=[1, 2**60 + 1])
    graph = AttributedGraph.from_frames(pd.DataFrame([(1.0, 2.5)]), nodes)
    assert graph.ids.tolist() == [1, 2**60 + 1, 2.5]
    assert graph.neighbors(2.5) == [1]


def test_columns_outside_the_schema_are_kept_and_can_become_content():
    nodes = pd.DataFrame({"a": ["x", "y"], "b": [1.5, 2.5]})
    graph = AttributedGraph.from_frames(
        pd.DataFrame([(0, 1)]), nodes, categorical="a", targets=Targets("a"), infer=False
    )
    assert graph.features.numbers.shape == (2, 0)
    other = graph.with_columns(Schema(numeric="b"))
    assert other.features.numbers.tolist() == [[1.5], [2.5]]
    assert other.targets == Targets("a")


@pytest.mark.parametrize(
    ("edges", "nodes", "message"),
    [
        ([], None, "no nodes"),
        ([(1,)], None, "two columns"),
        ([(1, 2), (3, None)], None, "Edge row 2 lacks an end"),
        ([([1], [2])], None, "cannot be a node id"),
        ([(1, 2)], pd.DataFrame(index=[1, None]), "Node row 2 has no id"),
        ([(1, 2)], pd.DataFrame(index=[1, 2, 2]), "Node 2 has more than one row"),
        ([(0, 1)], pd.DataFrame([[1, 2]], columns=["a", "a"]), "Two columns are named 'a'"),
        ([("1", "2")], pd.DataFrame(index=[1, 2]), "such as '1', the table such as 1"),
    ],
)
def test_bad_tables_are_refused(edges, nodes, message):
    with pytest.raises(DataError, match=message):
        AttributedGraph.from_frames(pd.DataFrame(edges), nodes)


def test_unknown_names_are_refused():
    edges, nodes = pd.DataFrame([(0, 1)]), pd.DataFrame({"city": ["x", "y"]})
    with pytest.raises(ParameterError, match="Did you mean 'city'"):
        AttributedGraph.from_frames(edges, nodes, categorical="citty")
    with pytest.raises(ParameterError, match="target column 'age'"):
        AttributedGraph.from_frames(edges, nodes, targets=Targets(regression="age"))
    with pytest.raises(ParameterError, match="named twice"):
        AttributedGraph.from_frames(edges, nodes, categorical="city", tags="city")
    with pytest.raises(ParameterError, match="Node '0' is not in the graph"):
        AttributedGraph.from_frames(edges, nodes).neighbors("0")


def test_a_mask_of_numbers_selects_a_subgraph():
    path = AttributedGraph.from_arrays([[0, 1, 2], [1, 2, 3]])
    assert path.subgraph(np.array([0, 0, 1, 1], "uint8")).ids.tolist() == [2, 3]
