import csv
import math
from dataclasses import replace

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import sampler

IDS = ["=a", "007", "New <York>", "é\"'\n"]
EDGES = [(IDS[0], IDS[1]), (IDS[1], IDS[2]), (IDS[2], IDS[3]), (IDS[3], "left out")]
COLUMNS = {
    "id": ["w", "x", "y", "z"],
    "weight": [-1.5, None, 0.1 + 0.2, math.inf],
    "count": pd.array([-3, None, 2**40, 0]),
    "huge": pd.Series([2**53 + 1, None, 10**30, -1], dtype=object).to_numpy(),
    "open": [True, False, True, False],
    "maybe": [True, None, False, True],
    "day": pd.to_datetime(["2020-01-02", None, "1999-12-31", "2020-01-02"]),
    "moment": pd.to_datetime(["2020-01-02 03:04", None, None, None], utc=True),
    "genres": [{"rock", "jazz"}, None, {"a|b", "c"}, set()],
    "@note": ["=1+1", None, "a\x01b\r\n<b>&", "NA"],
    "mixed": [1, "one", None, -2],
    "label": ["p", None, "q", "r"],
    "start": ["s", "s", "s", "s"],
    "self": ["t", "t", "t", "t"],
    "empty": [None] * 4,
}
ORDER = [IDS[2], IDS[0], IDS[1], IDS[3]]


def drawn(graph, order, weights=None):
    sample = sampler.make_sampler("uniform").sample(graph, size=len(order))
    sample = replace(sample, nodes=order)
    vars(sample)["weights"] = weights and np.array(weights) / np.mean(weights)
    return sample


@pytest.fixture(scope="module")
def sample():
    nodes = pd.DataFrame(COLUMNS, index=IDS)
    graph = sampler.AttributedGraph.from_frames(
        pd.DataFrame(EDGES), nodes, tags=["genres"], infer=False
    )
    return drawn(graph, ORDER, [1.0, 1, 2, 4])


def written(sample, path):
    sampler.write_sample(sample, path)
    return path


def test_csv_holds_every_cell_and_no_formula(sample, tmp_path):
    with written(sample, tmp_path / "s.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    table = dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))
    assert header[:3] == ["id", "original_id", "weight"] and len(header) == len(COLUMNS) + 2
    assert table["id"] == ["New <York>", "'=a", "007", IDS[3]]
    assert table["original_id"] == ["y", "w", "x", "z"]
    assert table["weight"] == ["0.30000000000000004", "-1.5", "", "inf"]
    assert table["sample_weight"] == ["0.5", "0.5", "1.0", "2.0"]
    assert table["count"] == [str(2**40), "-3", "", "0"]
    assert table["huge"] == [str(10**30), str(2**53 + 1), "", "-1"]
    assert table["day"] == ["1999-12-31", "2020-01-02", "", "2020-01-02"]
    assert table["genres"] == ['["a|b", "c"]', "jazz|rock", "", ""]
    assert table["'@note"] == ["a\x01b\r\n<b>&", "'=1+1", "", "NA"]
    assert table["mixed"] == ["", "1", "one", "-2"]


def test_parquet_keeps_types_and_adds_no_apostrophe(sample, tmp_path):
    table = pd.read_parquet(written(sample, tmp_path / "s.PARQUET"))
    assert table.columns[0] == "id" and table["id"].tolist() == ORDER
    first = table.iloc[1]
    assert (first["@note"], first["count"], first["huge"]) == ("=1+1", -3, str(2**53 + 1))
    assert list(first["genres"]) == ["jazz", "rock"] and first["day"] == pd.Timestamp("2020-01-02")
    assert table.iloc[2][["weight", "count", "huge", "maybe", "day", "genres"]].isna().all()


@pytest.mark.parametrize(
    ("name", "read"), [("s.graphml", nx.read_graphml), ("s.gexf", nx.read_gexf)]
)
def test_networkx_opens_the_graph_formats(name, read, sample, tmp_path):
    graph = read(written(sample, tmp_path / name))
    assert list(graph) == ORDER and not graph.is_directed()
    assert set(map(frozenset, graph.edges)) == set(map(frozenset, EDGES[:3]))
    assert graph.nodes["=a"] == {
        **{"original_id": "w", "weight": -1.5, "count": -3, "huge": str(2**53 + 1), "open": True},
        **{"maybe": True, "day": "2020-01-02", "moment": "2020-01-02T03:04:00+00:00"},
        **{"genres": "jazz|rock", "@note": "=1+1", "mixed": "1", "label": "p", "start": "s"},
        **{"original_self": "t", "sample_weight": 0.5},
    }
    present = {key for key, value in graph.nodes["007"].items() if value is not None}
    assert present == {"original_id", "open", "mixed", "start", "original_self", "sample_weight"}
    assert graph.nodes[IDS[2]]["@note"] == "a\\x01b\r\n<b>&"
    assert graph.nodes[IDS[3]]["weight"] == math.inf


@pytest.mark.filterwarnings("error")
def test_igraph_opens_graphml_and_sees_what_is_missing(sample, tmp_path):
    graph = igraph.Graph.Read_GraphML(str(written(sample, tmp_path / "s.graphml")))
    assert graph.vs["id"] == ORDER and sorted(graph.get_edgelist()) == [(0, 2), (0, 3), (1, 2)]
    assert graph.vs["open"] == [True, True, False, False]
    assert graph.vs["maybe"] == pytest.approx([0, 1, math.nan, 1], nan_ok=True)
    assert graph.vs["weight"] == pytest.approx([0.3, -1.5, math.nan, math.inf], nan_ok=True)
    assert graph.vs["huge"] == [str(10**30), str(2**53 + 1), "", "-1"]


@pytest.mark.parametrize(("method", "columns"), [("mhrw", ["id", "weight"]), ("snowball", ["id"])])
def test_only_a_weighted_sample_has_a_weight_column(method, columns, tmp_path):
    sample = sampler.make_sampler(method).sample(nx.cycle_graph(range(-9, 0)), size=5)
    table = pd.read_csv(written(sample, tmp_path / "new" / "s.csv"))
    assert list(table) == columns and table["id"].tolist() == sample.nodes


@pytest.mark.parametrize("extension", [".csv", ".parquet", ".graphml", ".gexf"])
def test_ids_that_would_become_one_are_refused(extension, tmp_path):
    sample = drawn(nx.path_graph([1, "1", (2, 3)]), [(2, 3), 1, "1"])
    with pytest.raises(sampler.DataError, match="1 and '1'"):
        written(sample, tmp_path / f"s{extension}")
    assert not list(tmp_path.iterdir())
    assert written(sample.head(2), tmp_path / f"s{extension}").exists()


def test_an_unknown_extension_and_an_input_are_refused(sample, tmp_path):
    with pytest.raises(sampler.ParameterError, match=r"\.graphml"):
        written(sample, tmp_path / "s.xlsx")
    (tmp_path / "nodes.csv").write_text("mine")
    with pytest.raises(sampler.ParameterError, match="replace the input"):
        sampler.write_sample(sample, tmp_path / "nodes.csv", inputs=[tmp_path / "nodes.csv"])
