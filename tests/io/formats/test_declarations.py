"""What a format's own rules say of direction, counts, numbers and text."""

import json

import numpy as np
import pytest
import scipy.io
from scipy import sparse

from sampler import DataError, Scout, read_graph, write_sample
from sampler.io.formats import read_graph_file
from tests.io.formats.files import read
from tests.io.formats.test_lines_and_matrices import rows, saved, written

MARKET = "%%MatrixMarket matrix coordinate"
PATH = "*Vertices 3\n*Edges\n1 2\n2 3\n"


@pytest.mark.parametrize(("kind", "left"), [("sym", [(2, 3)]), ("asym", [(1, 2), (2, 3)])])
def test_konect_keeps_the_edges_whose_last_event_adds_them(tmp_path, kind, left):
    events = "1 2 +1 1\n2 1 -1 2\n2 3 +1 9\n2 3 +1 3\n2 3 -1 4\n3 4 +1 5\n3 4 -1 5\n"
    edges, nodes = read(tmp_path, "out.g", f"% {kind} dynamic\n{events}")
    assert (edges, list(nodes)) == (left, [1, 2, 3, 4])


def test_a_negative_weight_is_an_edge_in_a_signed_konect_file(tmp_path):
    assert read(tmp_path, "out.g", "% sym signed\n1 2 -1\n")[0] == [(1, 2)]


@pytest.mark.parametrize(
    ("name", "text", "n_nodes"),
    [
        ("out.g", "% sym unweighted\n% 2 5 5\n1 2\n2 3\n", 5),
        ("out.g", "% bip unweighted\n% 2 3 5\n1 2\n2 3\n", 8),
        ("g.mtx", f"{MARKET} pattern general\n3 5 2\n1 2\n2 3\n", 8),
        ("g.mtx", "%MatrixMarket matrix coordinate pattern symmetric\n% 5 5 2\n2 1\n3 2\n", 5),
        ("g.mtx", "%%matrixmarket MATRIX Coordinate Pattern Symmetric\n5 5 2\n2 1\n3 2\n", 5),
        ("g.mtx", "5 2\n2 1\n3 2\n", 5),
        ("g.net", "A path, drawn by hand\n*****\n" + PATH, 3),
    ],
)
def test_every_declared_node_is_kept(tmp_path, name, text, n_nodes):
    graph = read_graph(saved(tmp_path, name, text))
    assert (graph.n_nodes, graph.n_edges) == (n_nodes, 2)


def test_lone_rows_and_columns_have_their_side(tmp_path):
    path = saved(tmp_path, "g.mtx", f"{MARKET} pattern general\n2 3 1\n1 2\n")
    graph = read_graph(path)
    assert graph.neighbors("source:1") == ["target:2"]
    assert graph.attributes["side"].tolist() == ["source"] * 2 + ["target"] * 3
    with pytest.raises(DataError, match="source:1"):
        read_graph(path, saved(tmp_path, "n.csv", "id,soil\n1,a\n2,b\n"))


@pytest.mark.parametrize(
    ("field", "word", "weight"), [("real", "1.0D+02", 100), ("integer", "0.5", 0.5)]
)
def test_matrix_market_reads_the_whole_number(tmp_path, field, word, weight):
    path = saved(tmp_path, "g.mtx", f"{MARKET} {field} general\n2 2 1\n1 2 {word}\n")
    assert rows(read_graph_file(path)[0]) == [(1, 2, weight)]


@pytest.mark.parametrize("layout", [np.asarray, sparse.coo_array])
@pytest.mark.parametrize(
    ("symmetry", "sign"), [("general", 0), ("symmetric", 1), ("skew-symmetric", -1)]
)
def test_matrix_market_gives_back_what_scipy_wrote(tmp_path, layout, symmetry, sign):
    matrix = np.random.default_rng(0).integers(0, 4, (6, 6))
    matrix = matrix + sign * matrix.T
    content = written(scipy.io.mmwrite, layout(matrix), symmetry=symmetry)
    kept = np.tril(matrix) if sign == 1 else matrix
    expected = [(i + 1, j + 1, kept[i, j]) for i, j in np.argwhere(kept)]
    assert rows(read_graph_file(saved(tmp_path, "g.mtx", content))[0]) == expected


@pytest.mark.parametrize(
    ("links", "neighbors"),
    [
        ("*Matrix\n0 1 0\n0 0 1\n0 0 0\n", [[2], [3], []]),
        ("*Arcs\n1 2\n*Edges\n2 3\n", [[2], [3], [2]]),
        ("*Edgeslist\n2 3\n*Arcslist\n1 2\n", [[2], [3], [2]]),
        ("*Arcs\n*Edges\n1 2\n", [[2], [1], []]),
    ],
)
def test_pajek_arcs_point_one_way_and_edges_both(tmp_path, links, neighbors):
    graph = read_graph(saved(tmp_path, "g.net", f"*Vertices 3\n{links}"), directed=True)
    assert [graph.neighbors(node) for node in (1, 2, 3)] == neighbors


def test_pajek_partitions_and_vectors_are_attributes(tmp_path, caplog):
    text = (
        f"*Partition soil.clu\n*Vertices 3\n7\n9999998\n8\n*Network path\n{PATH}"
        "*Vector tree height\n*Vertices 3\n1\n2\n1\n*Partition of a part\n*Vertices 2\n1\n1\n"
    )
    assert read(tmp_path, "g.paj", text)[1] == {
        1: {"soil": 7, "tree height": 1},
        2: {"tree height": 2},
        3: {"soil": 8, "tree height": 1},
    }
    assert "partition at line 16 was not read" in caplog.text
    schema = read_graph(tmp_path / "g.paj").schema
    assert (schema.categorical, schema.numeric) == (("soil",), ("tree height",))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("out.g", "% sym unweighted\n% 1000 9 9\n1 2\n2 3\n", "declares 1,000 edges and has 2"),
        ("out.g", "% sym dynamic\n1 2 3\n", "-1 to remove"),
        ("g.net", "*Vertices 3\n*Matrix\n0 1 0\n0 0 1\n", "cut off.*2 rows, not 3"),
        ("g.net", '*Vertices 3\n1 "a"\n2 "b', "cut off.*2 of 3 vertices"),
        ("g.paj", PATH + "*Vector v\n*Vertices 3\n1\n2\n", "cut off.*2 values follow, not 3"),
        ("g.paj", PATH + PATH, "line 5, a second network"),
        ("g.mtx", f"{MARKET} real general\n2 2 1\n1 2 0,5\n", "'0,5'.*decimal mark"),
        ("g.mtx", f"{MARKET} real general\n2 2 2\n1 2 1\n2 1\n", "cut off"),
        ("g.mtx", f"{MARKET} pattern general\n2 2 1\n0 1\n", "not among its 2 rows"),
        ("g.json", '[{"a": 1, "b": 2}]', '"source" and "target"'),
        ("g.json", "[[0, 1, 0], [1, 0, 1], [0, 1, 0]]", "layout is not supported"),
        ("g.json", '{"vertices": [{"id": 3}], "edges": [[1, 2]]}', "'vertices' may describe"),
        ("g.json", '[{"source": 1, "target": 2}, {"source": 1}]', "(?i)target|lacks an end"),
    ],
)
def test_refusals(tmp_path, name, text, message):
    with pytest.raises(DataError, match=message):
        read_graph(saved(tmp_path, name, text))


@pytest.mark.parametrize("name", ["g.net", "g.mtx", "g.graph"])
@pytest.mark.parametrize("has_nodes", [False, True])
def test_the_advice_for_a_misnamed_edge_list_leads_to_its_graph(tmp_path, name, has_nodes):
    path = saved(tmp_path, name, "1 2\n2 3\n3 4\n4 1\n")
    nodes = saved(tmp_path, "n.csv", "id,soil\n1,a\n2,b\n3,a\n4,b\n") if has_nodes else None
    with pytest.raises(DataError, match="format=text"):
        read_graph(path, nodes)
    assert read_graph(path, nodes, format="text").n_edges == 4


@pytest.mark.parametrize(
    ("labels", "names"),
    [([0, 1, 2], "abc"), ([1, 2, 3], "abc"), ([1, 2, 1], "bcb"), ([3, 1, -1], "ca")],
)
def test_npz_labels_meet_their_names_and_bytes_are_text(tmp_path, labels, names):
    arrays = {"class_names": [b"a", b"b", b"c"], "node_names": [b"x", b"y", "ë".encode()]}
    np.savez(tmp_path / "g.npz", A=np.eye(3, k=1), labels=labels, **arrays)
    _, nodes = read_graph_file(tmp_path / "g.npz")
    assert (list(nodes.index), "".join(nodes["label"].dropna())) == (["x", "y", "ë"], names)


def test_npz_labels_without_a_name_are_refused(tmp_path):
    np.savez(tmp_path / "g.npz", A=np.eye(3, k=1), labels=[0, 1, 2], class_names=["a", "b"])
    with pytest.raises(DataError, match="from 0 to 2, and 'class_names' has 2"):
        read_graph(tmp_path / "g.npz")


@pytest.mark.parametrize(("suffix", "word"), [("gexf", '"-INF"'), ("graphml", ">-Infinity<")])
def test_infinity_is_spelled_as_the_format_asks(tmp_path, suffix, word):
    text = 'graph [ node [ id 1 k "a" ] node [ id 2 k "b" ] edge [ source 1 target 2 w -inf ] ]'
    graph = read_graph(saved(tmp_path, "g.gml", text))
    write_sample(Scout().sample(graph, size=2, seed=0), path := tmp_path / f"s.{suffix}")
    assert word in path.read_text()
    assert read_graph_file(path)[0]["w"].tolist() == [-np.inf]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.net", '*Vertices 2\n1 "Zoë"\n2 "b"\n*Edges\n1 2\n'),
        ("g.txt", '*Vertices 2\n1 "Zoë"\n2 "b"\n*Edges\n1 2\n'),
        ("g.gml", 'graph [ edge [ source "Zoë" target "b" ] ]'),
        ("g.json", '[["Zoë", "b"]]'),
        ("g.sif", "Zoë pp b\n"),
        ("g.cites", "b Zoë\n"),
    ],
)
def test_text_is_in_the_given_encoding(tmp_path, name, text, encoding):
    path = saved(tmp_path, name, text.encode(encoding))
    assert read_graph(path, encoding=encoding).neighbors("Zoë") == ["b"]
    with pytest.raises(DataError, match="encoding"):
        read_graph(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_byte_order_mark_is_no_text(tmp_path, encoding):
    path = saved(tmp_path, "g.net", f"\ufeff{PATH}".encode(encoding))
    assert read_graph(path, encoding=encoding).n_edges == 2


SOILS = {"a": "clay", "b": "loam", "c": "clay"}
PAIRS = [["a", "b"], ["b", "c"]]
NODES = [{"soil": soil, "id": node} for node, soil in SOILS.items()]
EDGES = [{"source": source, "target": target} for source, target in PAIRS]


def wrapped(entries):
    return [{"data": entry, "position": {"x": 1}} for entry in entries]


@pytest.mark.parametrize(
    "documents",
    [
        [{"nodes": wrapped(NODES), "edges": wrapped(EDGES)}],
        [wrapped(NODES + EDGES)],
        [{"nodes": NODES, "edges": PAIRS}],
        [{"nodes": [[node, {"soil": soil}] for node, soil in SOILS.items()], "links": PAIRS}],
        [{"graph": {"nodes": {n: {"soil": soil} for n, soil in SOILS.items()}, "edges": EDGES}}],
        [{"edges": PAIRS, "soil": SOILS, "about": {"year": 2020}}],
        [EDGES, NODES],
        [PAIRS, NODES],
        [{"nodes": list(SOILS), "edges": [[*pair, 0.5] for pair in PAIRS]}, NODES],
    ],
)
def test_json_layouts_give_one_graph(tmp_path, documents):
    graph = read_graph(
        *(saved(tmp_path, f"{n}.json", json.dumps(d)) for n, d in enumerate(documents))
    )
    assert graph.attributes.to_dict() == {"soil": SOILS}
    assert (graph.n_edges, graph.neighbors("b")) == (2, ["a", "c"])


def test_metis_lists_neighbors_after_any_weights(tmp_path):
    plain = "% a path and a lone node\n4 2\n2\n1 4\n\n2\n"
    assert read(tmp_path, "g.graph", plain) == ([(1, 2), (2, 4)], {n: {} for n in (1, 2, 3, 4)})
    edges, nodes = read_graph_file(saved(tmp_path, "g.graph", "2 1 011 2\n5 6 2 9\n7 8 1 9\n"))
    assert rows(edges) == [(1, 2, 9)]
    assert nodes.to_dict("list") == {"weight_1": [5, 7], "weight_2": [6, 8]}
    with pytest.raises(DataError, match="cut off"):
        read(tmp_path, "g.graph", plain[:-2])
