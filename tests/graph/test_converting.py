import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import sampler
from sampler import AttributedGraph, DataError, ParameterError, Schema, Targets

PAIRS = np.array([[0, 1], [1, 2], [2, 0], [2, 3]])
X = np.arange(15, dtype=np.float32).reshape(5, 3)
MATRIX = sparse.coo_array((np.ones(4), PAIRS.T), shape=(5, 5))


@pytest.mark.parametrize("edges", [PAIRS, PAIRS.T, PAIRS * 1.0, MATRIX, MATRIX + MATRIX.T])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_arrays_in_every_layout_give_one_graph(edges, form):
    graph = AttributedGraph.from_arrays(edges, form(X), [0, 0, 1, 1, 2])
    assert [graph.neighbors(n) for n in range(5)] == [[1, 2], [0, 2], [0, 1, 3], [2], []]
    assert graph.schema == Schema(vectors="x") and graph.targets == Targets("y")
    assert (sparse.csr_array(graph.features.vectors[0]).toarray() == X).all()


def test_fractions_are_a_regression_target_and_a_frame_keeps_its_columns():
    table = pd.DataFrame({"city": list("aabba")}, index=list("vwxyz"))
    graph = AttributedGraph.from_arrays(PAIRS, table, X[:, :1] / 2)
    assert graph.schema == Schema("city") and graph.targets == Targets(regression="y")
    assert graph.attributes["y"].tolist() == [0, 1.5, 3, 4.5, 6]


def test_the_node_count_comes_from_whatever_is_given():
    assert AttributedGraph.from_arrays([[0], [6]]).n_nodes == 7
    assert AttributedGraph.from_arrays(PAIRS, y=list("aabbcc")).n_nodes == 6
    assert AttributedGraph.from_arrays([], X).n_nodes == 5


def test_a_matrix_keeps_its_weights_and_a_symmetric_one_has_no_direction():
    one_way = AttributedGraph.from_arrays(MATRIX * 3, directed=True)
    assert one_way.neighbors(2) == [0, 3] and one_way.to_networkx()[2][3] == {"weight": 3}
    assert AttributedGraph.from_arrays(MATRIX + MATRIX.T, directed=True).neighbors(2) == [0, 1, 3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.eye(3),), "csr_array"),
        ((PAIRS - 1,), "row numbers"),
        ((PAIRS / 2,), "row numbers"),
        ((PAIRS, X[:3]), "names node 3"),
        ((MATRIX, X[:3]), "each of the 3 nodes"),
        ((PAIRS, X[:, 0]), "X has the shape"),
        ((PAIRS, X, [0, 1]), "each of the 5 nodes"),
        ((PAIRS, X, np.eye(5)), "argmax"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(arguments, message):
    with pytest.raises(DataError, match=message):
        AttributedGraph.from_arrays(*arguments)


def test_igraph_is_sampled_like_the_same_networkx_graph():
    club = nx.karate_club_graph()
    other = igraph.Graph.from_networkx(club)
    del other.vs["_nx_name"]
    first, second = (sampler.make_sampler("snowball").sample(each, 9) for each in (club, other))
    assert first.nodes == second.nodes
    assert nx.utils.graphs_equal(first.to_networkx(), second.to_networkx())


@pytest.mark.parametrize(("names", "ids"), [("abc", list("abc")), ("aab", [0, 1, 2])])
def test_igraph_names_are_ids_if_they_are_distinct(names, ids):
    shape = igraph.Graph([(2, 0)], directed=True, vertex_attrs={"name": list(names)})
    assert list(AttributedGraph.from_igraph(shape).to_networkx().edges) == [(ids[2], ids[0])]


def test_named_columns_mean_the_same_in_frames_and_files():
    edges = pd.DataFrame(PAIRS, columns=["source", "target"])
    nodes = pd.DataFrame({"zip": [7.5, 7.5, 8.5, 8.5], "age": X[:4, 0] / 7}).rename_axis("id")
    both = Schema("zip", "age")
    assert AttributedGraph.from_frames(edges, nodes, categorical="zip").schema == both
    assert sampler.read_graph(edges, nodes.reset_index(), categorical="zip").schema == both
    for only in ({"infer": False}, {"ignore": "age"}):
        graph = AttributedGraph.from_frames(edges, nodes, categorical="zip", **only)
        assert graph.schema == Schema("zip")


RATINGS = pd.DataFrame({"reader": [1, 1, 2], "book": [1, 2, 1], "stars": [5, 4, 3]})


def test_two_sides_that_share_ids_stay_apart():
    titles = pd.DataFrame({"title": ["Emma"]}, index=["book:2"])
    graph = AttributedGraph.from_frames(RATINGS, titles, bipartite=True).to_networkx()
    sides = {"reader:1": "reader", "reader:2": "reader", "book:1": "book", "book:2": "book"}
    assert dict(graph.nodes(data="side")) == sides and graph.nodes["book:2"]["title"] == "Emma"
    assert graph["reader:1"] == {"book:1": {"stars": 5}, "book:2": {"stars": 4}}


def test_two_sides_with_their_own_ids_keep_them():
    graph = AttributedGraph.from_frames(pd.DataFrame([(1, 7), (2, 7)]), bipartite=True)
    assert graph.attributes["side"].to_dict() == {1: "source", 2: "source", 7: "target"}


def test_sides_that_cannot_be_told_are_refused():
    with pytest.raises(DataError, match="'reader:1' and 'book:1'"):
        AttributedGraph.from_frames(RATINGS, pd.DataFrame({"a": [1]}, index=[1]), bipartite=True)
    with pytest.raises(ParameterError, match="from_frames"):
        AttributedGraph.from_networkx(nx.path_graph(3), bipartite=True)
