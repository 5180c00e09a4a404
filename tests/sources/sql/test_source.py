import json
import re
import sqlite3
from argparse import ArgumentParser
from contextlib import closing

import pytest

from sampler import (
    CapabilityError,
    DataError,
    GraphSource,
    ParameterError,
    Schema,
    SQLSource,
    make_sampler,
)
from sampler.cli.sql_options import add_sql_options, sql_source_from
from sampler.graph.features import is_missing
from sampler.sources.sql import content, id_columns
from tests.graphs import random_graph

pytestmark = pytest.mark.filterwarnings("ignore:Each query will scan")
GRAPH = random_graph(3, "ccnt", missing=0.1, n=150)
KINDS = vars(GRAPH.schema)
AWKWARD = ["100%", "1000", "a_b", "axb", "A_B", "it's", 'a "b"', "é", "a\\b", "%", "'; --", "a"]


def tables(edges, nodes, columns="id", ends="source, target", path=":memory:"):
    connection = sqlite3.connect(path)
    for name, header, rows in (("edges", ends, edges), ("nodes", columns, nodes)):
        connection.execute(f"CREATE TABLE {name} ({header})")
        marks = ", ".join("?" * len(header.split(",")))
        connection.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
    connection.commit()
    return connection


def stored(node_type="INTEGER", end_type="INTEGER", write_tags="|".join, path=":memory:"):
    rows = [
        [None if is_missing(c) else write_tags(c) if isinstance(c, list) else c for c in row]
        for row in GRAPH.attributes.itertuples()
    ]
    ends = f"source {end_type}, target {end_type}"
    return tables(GRAPH.to_networkx().edges, rows, f"id {node_type}, c0, c1, n2, t3", ends, path)


@pytest.mark.parametrize(
    "name", ["si", "scout", "search_mix", "random_walk", "forest_fire", "uniform", "degree"]
)
@pytest.mark.parametrize(
    "layout", [(), ("TEXT", "INTEGER", json.dumps), ("INTEGER PRIMARY KEY", "TEXT"), ("", "REAL")]
)
def test_same_sample_and_cost_as_in_memory(name, layout):
    source = SQLSource(stored(*layout), **KINDS)
    ours, truth = (make_sampler(name).sample(each, 0.2, seed=1) for each in (source, GRAPH))
    assert (ours.nodes, ours.cost) == (truth.nodes, truth.cost)
    assert ours.weights is truth.weights or ours.weights == pytest.approx(truth.weights)


@pytest.mark.parametrize("node_type", ["INTEGER", "TEXT"])
def test_same_pages_as_in_memory(node_type, monkeypatch):
    monkeypatch.setattr(content, "SEARCH_ROWS", 7)
    paging = {"page_size": 4, "max_pages": 3}
    ours, truth = SQLSource(stored(node_type), **KINDS, **paging), GraphSource(GRAPH, **paging)
    for column, letter in (("c0", "v"), ("t3", "t")):
        for query in ((column, f"{letter}{n}", page) for n in range(20) for page in range(4)):
            assert ours.search(*query) == truth.search(*query)


@pytest.mark.parametrize("write", ["|".join, json.dumps, repr])
def test_values_stay_text(write):
    rows = [(n, value, write([value, "other"])) for n, value in enumerate(AWKWARD)]
    connection = tables([(0, 1)], rows, "id, kind COLLATE NOCASE, labels")
    source = SQLSource(connection, categorical="kind", tags="labels")
    for n, value in enumerate(AWKWARD):
        assert source.search("kind", value, 0) == source.search("labels", value, 0) == ([n], False)


def test_text_ids_keep_their_spelling_and_order():
    rows = [(node, "x") for node in ("b", "007", "é", "B", "7")]
    edges = [("007", "b"), ("7", "B")]
    connection = tables(
        edges, rows, "id COLLATE NOCASE, kind", "a COLLATE NOCASE, b COLLATE NOCASE"
    )
    source = SQLSource(connection, categorical="kind")
    assert source.search("kind", "x", 0)[0] == ["007", "7", "B", "b", "é"]
    assert (source.neighbors("b"), source.node_id("7")) == (["007"], "7")


@pytest.mark.parametrize("style", ["qmark", "numeric", "named", "format", "pyformat"])
def test_paramstyles_and_odd_names(style):
    class Cursor(sqlite3.Cursor):
        def execute(self, text, values=()):
            if values and style == "format":
                text %= ("?",) * len(values)
            elif values and style == "pyformat":
                text %= {name: f":{name}" for name in values}
            elif style == "numeric":
                values = {str(place): value for place, value in enumerate(values, 1)}
            return super().execute(text, values)

    class Connection:
        def cursor(self):
            return inner.cursor(Cursor)

    inner = tables([(1, 2)], [(1, "x"), (2, "%s")], 'id, "5% ""of"" :it?"', '"from", "to"')
    inner.execute('ALTER TABLE edges RENAME TO "my; edges"')
    source = SQLSource(Connection(), "my; edges", paramstyle=style)
    assert source.neighbors(2) == [1]
    assert source.search('5% "of" :it?', "%s", 0) == ([2], False)
    with pytest.raises(ParameterError, match="paramstyle="):
        SQLSource(Connection())


def test_kinds_are_inferred_also_from_text():
    rows = [
        (n, f"p{n}", "ab"[n % 2], f"{n}.5", f"2020-01-{n % 28 + 1:02}", f"x;t{n % 3}", b"\1")
        for n in range(60)
    ]
    columns = "id, name, city, score, joined, genres, photo"
    source = SQLSource(tables([(0, 1), (1, 2)], rows, columns))
    assert source.schema == Schema("city", ["score", "joined"], "genres")
    row = source.attributes([1])[1]
    assert (row["score"], row["joined"].day, row["genres"]) == (1.5, 2, ["x", "t1"])
    assert make_sampler("si").sample(source, 3, start=0).to_graph().n_edges == 2


def test_attributes_are_read_in_batches():
    connection = tables([(0, 1)], [(n, n / 2) for n in range(1000)], "id, x")
    source, statements = SQLSource(connection), []
    connection.set_trace_callback(statements.append)
    assert source.attributes(range(1000)) == {n: {"x": n / 2} for n in range(1000)}
    assert len(statements) == 3


def test_directions_and_nodes_without_rows_or_edges():
    connection = tables([(1, 2), (3, 1)], [(1,), (9,)])
    assert sorted(SQLSource(connection).neighbors(1)) == [2, 3]
    source = SQLSource(connection, directed=True)
    assert [source.neighbors(node) for node in (2, 1, 9)] == [[], [2], []]
    assert source.attributes([3]) == {}


@pytest.mark.parametrize("name", ["si", "random_walk", "search_mix"])
@pytest.mark.parametrize("start", [999, "7", "007", 2**70])
def test_unknown_start_is_named(name, start):
    with pytest.raises(ParameterError, match=f"start node {start!r}"):
        make_sampler(name).sample(SQLSource(stored(), **KINDS), 5, start=start)


def test_random_nodes_only_where_cheap(monkeypatch):
    connection = tables([(5, 9)], [(9,), (5,), (70,)], "id INTEGER PRIMARY KEY")
    connection.execute("CREATE VIEW people AS SELECT * FROM nodes")
    for table in ("nodes", "people"):
        source = SQLSource(connection, nodes=table)
        assert [source.random_node(draw) for draw in (0.1, 0.5, 0.9)] == [5, 9, 70]
    monkeypatch.setattr(id_columns, "MOST_LISTED", 2)
    assert SQLSource(stored()).population == 150
    with pytest.raises(CapabilityError, match="Give start"):
        make_sampler("random_walk").sample(SQLSource(connection), 2)


@pytest.mark.filterwarnings("error:Each query will scan")
@pytest.mark.parametrize(("directed", "count"), [(False, 3), (True, 2)])
def test_the_warning_holds_its_cure(directed, count):
    connection = stored()
    with pytest.warns(UserWarning, match="scan") as caught:
        SQLSource(connection, directed=directed)
    lines = re.findall("CREATE INDEX.*", str(caught[0].message))
    assert len(lines) == count
    connection.executescript("".join(lines))
    SQLSource(connection, directed=directed)


def test_files(tmp_path):
    path = tmp_path / "a b?#%.db"
    with pytest.raises(DataError, match="no file"):
        SQLSource(path)
    assert not list(tmp_path.iterdir())
    stored(path=path).close()
    with SQLSource(path) as source, pytest.raises(DataError, match="readonly"):
        source._database.rows("DELETE FROM edges")
    path.write_text("source,target\n" * 20)
    with pytest.raises(DataError, match="not a database"):
        SQLSource(path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"edges": "edge"}, "Did you mean 'edges'"),
        ({"nodes": 'nodes"; DROP TABLE edges; --'}, "Unknown table"),
        ({"source_column": "sorce"}, "Did you mean 'source'"),
        ({"id_column": "key"}, "Unknown column 'key'"),
        ({"tags": "t"}, "Unknown column 't'"),
        ({"source_column": "source", "target_column": "source"}, "Which two"),
        ({"nodes": None, "numeric": "n2"}, "name the node table"),
    ],
)
def test_wrong_names(options, message):
    with pytest.raises(ParameterError, match=message):
        SQLSource(stored(), **options)


@pytest.mark.parametrize(
    ("edges", "nodes", "message"),
    [
        ([(1, None)], [(1, 0), (2, 0)], "no id in column 'target'"),
        ([(1, 2)], [(1, 0), (2, 0), ("2", 1)], "more than one row"),
        ([(1, 2)], [(1, 0), (2, "tall")], "column 'x' holds 'tall'"),
    ],
)
def test_bad_rows(edges, nodes, message):
    with pytest.raises(DataError, match=message):
        source = SQLSource(tables(edges, nodes, "id, x"), numeric="x")
        make_sampler("si").sample(source, 2, start=1)


def test_command_line_options(tmp_path):
    parser, path = ArgumentParser(), tmp_path / "graph.db"
    add_sql_options(parser)
    stored(path=path).close()
    flags = ["--categorical", "c0, c1", "--no-infer", "--directed", "--page-size", "2"]
    options = parser.parse_args(flags)
    with closing(sql_source_from(path, options)) as source:
        assert (source.schema, source.directed, source.page_size) == (Schema(["c0", "c1"]), True, 2)
    with closing(sql_source_from(path, parser.parse_args(["--node-table", ""]))) as source:
        assert set(source.neighbors(source.node_id("3"))) == set(GRAPH.neighbors(3))
