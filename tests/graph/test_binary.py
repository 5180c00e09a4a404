from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import sampler
from sampler import AttributedGraph, DataError, ParameterError, Schema, Targets, load_graph
from sampler.cli.main import main
from sampler.graph.binary import graph_digest

COLUMNS = {
    "city": ["Oslo", None, "Łódź"],
    "age": pd.array([2**60 + 1, None, 3], "Int64"),
    "height": [1.5, np.nan, 0.1],
    "topics": [["a", "b"], {"b", 3}, None],
    "seen": pd.to_datetime(["2020-01-01", None, "2021-06-01"]).tz_localize("Europe/Oslo"),
    "born": pd.to_datetime(["1990-01-01", None, "1991-06-01"]),
    "grade": pd.Categorical(["b", None, "a"], ["b", "a", "c"], ordered=True),
    "member": pd.array([True, None, False], "boolean"),
    "mixed": [date(2020, 1, 2), Decimal("1.10"), {"k": (1, np.float32(2))}],
    "arrays": [np.array(["x", "y"], object), np.array([1, 2]), pd.NA],
    7: [True, False, True],
}


def triangle(ids=(1, 2, 3), **more):
    index = pd.Index(list(ids), tupleize_cols=False)
    nodes = pd.DataFrame(COLUMNS | more).set_axis(index)
    edges = pd.DataFrame({"a": index[[0, 1, 2, 0]], "b": index[[1, 2, 0, 0]]})
    kinds = {"categorical": ["city", "grade"], "numeric": ["height", "seen"], "tags": "topics"}
    return AttributedGraph.from_frames(edges, nodes, **kinds, infer=False, targets=Targets("city"))


@pytest.fixture
def path(tmp_path):
    triangle().save(tmp_path / "g.graph")
    return tmp_path / "g.graph"


@pytest.mark.parametrize(
    "ids",
    [
        (1, 2, 3),
        ("007", "7", "é"),
        (2**70, 1, -1),
        (1, "1", (1, ("a", 2.5))),
        ((0, 1), (0, 2), (1, 1)),
    ],
)
def test_a_graph_comes_back_exactly(ids, tmp_path):
    graph = triangle(ids)
    graph.save(tmp_path / "g")
    back = load_graph(tmp_path / "g")
    pd.testing.assert_frame_equal(back.attributes, graph.attributes, check_exact=True)
    assert repr(back.ids.tolist()) == repr(list(ids))
    assert repr(back.attributes["mixed"].tolist()) == repr(COLUMNS["mixed"])
    assert (back.schema, back.targets, back.report) == (graph.schema, graph.targets, graph.report)
    np.testing.assert_equal(vars(back.features), vars(graph.features))
    assert [back.neighbors(node) for node in ids] == [graph.neighbors(node) for node in ids]
    assert graph_digest(back) == graph_digest(graph)


def test_a_graph_without_edges_or_columns(tmp_path):
    AttributedGraph.from_frames(pd.DataFrame(), pd.DataFrame(index=["a"])).save(tmp_path / "g")
    back = load_graph(tmp_path / "g")
    assert (back.ids.tolist(), back.n_edges, back.attributes.shape) == (["a"], 0, (1, 0))


def test_what_cannot_be_stored_exactly_is_refused(path):
    before = path.read_bytes()
    with pytest.raises(DataError, match=r"node ids.*cannot be stored exactly"):
        triangle((1, 2, object())).save(path)
    with pytest.raises(DataError, match="Column 'odd'"):
        triangle(odd=[1, 2, range(3)]).save(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-3], "damaged"),
        (lambda data: data[:-1] + b"\x55", "damaged"),
        (lambda data: data[:8] + b"\x63" + data[9:], "format 99"),
        (lambda data: b"", "not written by graph.save"),
    ],
)
def test_a_damaged_file_is_refused(damage, message, path):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(DataError, match=message):
        load_graph(path)


def test_a_neighbor_out_of_range_never_reaches_a_kernel(path):
    graph = triangle()
    graph.indices[0] = 3
    graph.save(path)
    with pytest.raises(DataError, match="no valid graph"):
        load_graph(path)


def test_read_graph_and_the_commands_take_it(path, capsys):
    graph = sampler.read_graph(path, numeric="age", ignore=["seen", "grade"])
    assert graph.schema == Schema("city", ["height", "age"], "topics")
    with pytest.raises(ParameterError, match="delimiter does not apply"):
        sampler.read_graph(path, delimiter=";")
    assert main(["inspect", str(path)]) == 0
    assert "3 nodes, 3 edges" in capsys.readouterr().out
