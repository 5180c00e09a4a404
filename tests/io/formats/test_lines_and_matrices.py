import gzip
import io
import json
import random

import networkx as nx
import numpy as np
import pytest
import scipy.io
from scipy import sparse

from sampler import DataError, read_graph
from sampler.graph.describe import describe
from sampler.graph.schema import Targets
from sampler.graph.vectors import as_matrix
from sampler.io import limits
from sampler.io.formats import graph_format_of, read_graph_file, read_node_file
from tests.io.formats.files import graphml, read

A = np.array([[0, 2, 0, 0], [0, 0, 3, 0], [5, 0, 0, 0], [0, 0, 0, 0.0]])
LINKS = [(0, 1, 2), (1, 2, 3), (2, 0, 5)]
X = np.arange(12.0).reshape(4, 3)


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def rows(edges):
    return sorted(edges.itertuples(index=False, name=None))


def written(write, *arguments, **keywords):
    stream = io.BytesIO()
    write(stream, *arguments, **keywords)
    return stream.getvalue()


def csr_parts(prefix, matrix):
    matrix = sparse.csr_array(matrix)
    return {f"{prefix}_{p}": getattr(matrix, p) for p in ("data", "indices", "indptr", "shape")}


@pytest.mark.parametrize(
    ("name", "content", "first"),
    [
        ("g.mtx", written(scipy.io.mmwrite, sparse.coo_array(A)), 1),
        ("g.mtx", written(scipy.io.mmwrite, A), 1),
        ("g.txt", written(scipy.io.mmwrite, sparse.coo_array(A))[1:], 1),
        ("g.mtx.gz", gzip.compress(written(scipy.io.mmwrite, A)), 1),
        ("g.npz", written(sparse.save_npz, sparse.csr_array(A)), 0),
        ("g.npz", written(sparse.save_npz, sparse.csc_array(A)), 0),
        ("g.npz", written(sparse.save_npz, sparse.coo_array(A)), 0),
        ("g.bin", written(np.savez, **csr_parts("adj", A), notes=np.array({})), 0),
        ("g.mat", written(scipy.io.savemat, {"A": sparse.csc_array(A)}, do_compression=True), 0),
        ("g.mat", written(scipy.io.savemat, {"Network": A}), 0),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_matrix_keeps_direction_weights_and_lone_nodes(tmp_path, name, content, first):
    edges, nodes = read_graph_file(saved(tmp_path, name, content))
    assert rows(edges) == [(a + first, b + first, weight) for a, b, weight in LINKS]
    assert edges.attrs == {"directed": True}
    assert nodes.index.tolist() == list(range(first, first + 4))


@pytest.mark.parametrize(
    "arrays",
    [
        {"edges": np.argwhere(A), "node_features": X, "node_labels": [1, 0, 0, 1]},
        {"edge_index": np.argwhere(A).T, "x": X, "y": np.eye(2)[[1, 0, 0, 1]]},
        {**csr_parts("adj", A > 0), **csr_parts("attr", X), "labels": [1, 0, 0, 1]},
    ],
)
def test_features_and_labels_are_declared(tmp_path, arrays):
    edges, nodes = read_graph_file(saved(tmp_path, "g.npz", written(np.savez, **arrays)))
    assert rows(edges) == [(0, 1), (1, 2), (2, 0)]
    assert (sparse.csr_array(as_matrix(nodes["features"])).toarray() == X).all()
    assert nodes["label"].tolist() == [1, 0, 0, 1]
    assert nodes.attrs == {"vectors": ["features"], "target": "label"}


def test_two_kinds_of_node_are_declared(tmp_path):
    matrix = saved(tmp_path, "g.mtx", written(scipy.io.mmwrite, A[:3]))
    assert read_graph_file(matrix)[0].attrs == {"bipartite": True}
    edges, _ = read_graph_file(
        saved(tmp_path, "out.g", "% bip positive\n% 2 1 2\n1 1 4\n1\t2 5 \n")
    )
    assert (rows(edges), edges.attrs) == ([(1, 1, 4), (1, 2, 5)], {"bipartite": True})
    assert read_graph_file(saved(tmp_path, "out.g", "% sym unweighted\n1 2\n"))[0].attrs == {
        "mutual": True
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.npz", written(np.savez, A=np.array({})), "is a pickle"),
        ("g.npz", written(np.savez, other=A), r"\(other\) is known to hold the links"),
        ("g.npz", written(np.savez, A=A, edges=np.argwhere(A)), "same role"),
        ("g.npz", written(np.savez, A=A, x=X[:3]), "one row for each node"),
        ("g.npz", written(np.savez, A=A, y=np.ones((4, 2))), "several classes"),
        ("g.npz", written(np.savez, edges=[[0, -1]]), "count the nodes from 0"),
        ("g.npz", written(np.savez, **csr_parts("adj", A) | {"adj_indices": [9] * 3}), "malformed"),
        ("g.npz", written(np.savez, A=A)[:99], "cut off"),
        ("g.mat", written(scipy.io.savemat, {"A": A})[:-9], "cut off"),
        (
            "g.mat",
            written(scipy.io.savemat, {"A": A}).replace(b"A\0\0\0\t", b"A\0\0\0x"),
            "damaged",
        ),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 2\0\n", "zero byte"),
        ("g.mat", b"MATLAB 7.3 MAT-file", "-v7"),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "cut off"),
        ("g.mtx", f"%%MatrixMarket matrix coordinate real general\n3 3 {10**11}\n", "limit"),
        ("g.net", f"*Vertices {10**11}\n", "limit"),
        ("g.net", "*Vertices 2\n*Edges\n1 3\n", "line 3.*vertex 3"),
        ("g.sif", "a b\n", "line 1.*two fields"),
        ("g.cites", "1 2\n3\n", "line 2.*two ids"),
        ("out.g", "% sym unweighted\n1 2\n3\n", "two whole numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(DataError, match=f"{name}.*{message}"):
        read_graph_file(saved(tmp_path, name, content))


def test_packed_arrays_are_held_to_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ANY_RATIO_BYTES", 1000)
    zeros = np.zeros((500, 500))
    np.savez_compressed(tmp_path / "g.npz", A=zeros)
    scipy.io.savemat(tmp_path / "g.mat", {"A": zeros}, do_compression=True)
    for name in ("g.npz", "g.mat"):
        with pytest.raises(DataError, match="exceed the limit"):
            read_graph_file(tmp_path / name)


@pytest.mark.parametrize(
    ("suffix", "write"),
    [
        ("graphml", nx.write_graphml),
        ("gexf", nx.write_gexf),
        ("gml", nx.write_gml),
        ("net", nx.write_pajek),
        ("json", lambda g, p: p.write_text(json.dumps(nx.node_link_data(g, edges="links")))),
        ("cyjs", lambda g, p: p.write_text(json.dumps(nx.cytoscape_data(g)))),
    ],
)
def test_edges_keep_their_direction_and_attributes(tmp_path, suffix, write):
    rng = random.Random(0)
    graph = nx.relabel_nodes(nx.gnm_random_graph(12, 30, 0, directed=True), "node {}".format)
    for *_, data in graph.edges(data=True):
        data.update(weight=rng.random(), role=rng.choice("ab"))
    write(graph, tmp_path / f"g.{suffix}")
    edges, _ = read_graph_file(tmp_path / f"g.{suffix}")
    assert edges.attrs == {"directed": True}
    for name in ["weight"] if suffix == "net" else ["weight", "role"]:
        assert rows(edges[["source", "target", name]]) == sorted(graph.edges(data=name))
    write(graph.to_undirected(), tmp_path / f"g.{suffix}")
    assert read_graph_file(tmp_path / f"g.{suffix}")[0].attrs == {"mutual": True}


def test_pajek_reads_every_section_and_keeps_namesakes_apart(tmp_path):
    text = '*Vertices 3\r\n1 "a"\r\n2 "a"\r\n*Arcs\r\n1 2 c Red\r\n*Edgeslist\r\n3 1 2\r\n'
    nodes = {1: {"label": "a"}, 2: {"label": "a"}, 3: {}}
    assert read(tmp_path, "g.net", text) == ([(1, 2), (3, 1), (1, 3), (3, 2), (2, 3)], nodes)
    assert read(tmp_path, "g.net", "*Vertices 3 1\n*Matrix\n0 1\n")[0] == [(1, 3)]


def test_sif_has_many_targets_and_lone_nodes(tmp_path):
    edges, nodes = read_graph_file(saved(tmp_path, "g.sif", "a b\tpp\tc\td\ne\n"))
    assert rows(edges) == [("a b", "c", "pp"), ("a b", "d", "pp")]
    assert nodes.index.tolist() == ["a b", "c", "d", "e"]


def test_cites_run_from_right_to_left_and_content_is_a_vector(tmp_path):
    assert read(tmp_path, "g.cites", "old\tnew\n")[0] == [("new", "old")]
    nodes = read_node_file(saved(tmp_path, "g.content", "old\t0\t1\tML\nnew\t1\t0\tAI\n"))
    assert as_matrix(nodes["features"]).toarray().tolist() == [[0, 1], [1, 0]]
    assert nodes["label"].to_dict() == {"old": "ML", "new": "AI"}


def test_json_gives_features_by_node(tmp_path):
    nodes = read_node_file(saved(tmp_path, "f.json", '{"a": [3, 7], "b": []}'))
    assert nodes["features"].to_dict() == {"a": [3, 7], "b": []}
    assert read_node_file(tmp_path / "nodes.csv") is None


def test_graph_tools_vectors_are_in_hexadecimal(tmp_path):
    keys = '<key id="k" for="node" attr.name="pos" attr.type="vector_float"/>'
    text = graphml('<node id="a"><data key="k">0x1.4p+1, -0x1p-1</data></node>', keys)
    _, nodes = read_graph_file(saved(tmp_path, "g.xml", text))
    assert (nodes["pos"].tolist(), nodes.attrs) == ([[2.5, -0.5]], {"vectors": ["pos"]})


@pytest.mark.parametrize(
    ("content", "format"),
    [
        ('<?xml version="1.0"?>\n<gexf>', "gexf"),
        ("% made by hand\n*Vertices 2\n", "pajek"),
        ("% asym unweighted\r\n1 2\r\n", "konect"),
        ("% symbols used\n1 2\n", None),
        ("a,b\n<graphml>,c\n", None),
    ],
)
def test_a_format_is_known_by_its_opening(tmp_path, content, format):
    assert graph_format_of(saved(tmp_path, "g.txt", content)) == format


def test_a_declared_class_is_the_target_and_not_content(tmp_path):
    arrays = {"A": A, "X": X, "y": np.array([1, 0, 0, 1])}
    content = saved(tmp_path, "g.content", "a 0 1 ML\nb 1 1 AI\nc 1 0 ML\n")
    for files in (
        [saved(tmp_path, "g.npz", written(np.savez, **arrays))],
        [saved(tmp_path, "g.mat", written(scipy.io.savemat, arrays))],
        [saved(tmp_path, "g.cites", "a b\nb c\n"), content],
    ):
        graph = read_graph(*files)
        assert graph.schema.columns == ("features",)
        assert graph.targets == Targets(classification="label")
        assert "target" in describe(graph)["columns"][-1]["why"]
        assert read_graph(*files, categorical="label").schema.categorical == ("label",)


def test_labels_with_fractions_are_the_target_of_regression(tmp_path):
    path = saved(tmp_path, "g.npz", written(np.savez, A=A, y=[0.5, 1, 2, 3]))
    assert read_graph(path).targets == Targets(regression="label")


def test_konect_lines_may_end_in_a_comment(tmp_path):
    path = saved(tmp_path, "out.g", "% sym unweighted\n# note\n1 2 # first one\n2 3\n# end\n")
    assert rows(read_graph_file(path)[0]) == [(1, 2), (2, 3)]


def test_a_node_table_must_count_as_the_matrix_does(tmp_path):
    market = saved(tmp_path, "g.mtx", written(scipy.io.mmwrite, sparse.coo_array(A)))
    matlab = saved(tmp_path, "g.mat", written(scipy.io.savemat, {"A": A}))
    from_0 = saved(tmp_path, "0.csv", "id,soil\n0,a\n1,b\n2,a\n3,b\n")
    from_1 = saved(tmp_path, "1.csv", "id,soil\n1,a\n2,b\n3,a\n4,b\n")
    for path, right, wrong in ((market, from_1, from_0), (matlab, from_0, from_1)):
        assert read_graph(path, right).n_nodes == 4
        with pytest.raises(DataError, match="Number the table's rows from"):
            read_graph(path, wrong)
    with pytest.raises(DataError, match="the graph has ids such as"):
        read_graph(market, saved(tmp_path, "n.csv", "id,soil\nx,a\ny,b\n"))


def test_the_weights_beside_an_edge_index_are_kept(tmp_path):
    path, pairs = tmp_path / "weighted.npz", np.array([[0, 1, 2], [1, 2, 3]])
    np.savez(path, edge_index=pairs, edge_weight=[0.5, 2, 7])
    assert read_graph(path).edge_table()["weight"].tolist() == [0.5, 2, 7]
    np.savez(path, edge_index=pairs, edge_weight=[0.5, 2])
    with pytest.raises(DataError, match="one number for each edge"):
        read_graph(path)


@pytest.mark.parametrize("directed", [False, True])
def test_a_symmetric_matrix_gives_each_edge_once_and_both_ways(tmp_path, directed):
    np.savez(tmp_path / "path.npz", A=[[0, 2, 0], [2, 0, 3], [0, 3, 0]])
    graph = read_graph(tmp_path / "path.npz", directed=directed)
    assert sorted(graph.edge_table()["weight"]) == [2, 3]
    assert np.diff(graph.outgoing[0]).tolist() == [1, 2, 1]
