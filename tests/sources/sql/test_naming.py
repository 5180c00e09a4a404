import pandas as pd
import pytest

from sampler import AttributedGraph, ParameterError, Schema, SQLSource
from sampler.cli import crawl
from tests.sources.sql.test_source import tables

pytestmark = pytest.mark.filterwarnings("ignore:Each query will scan")
EDGES = [(n, n + 1) for n in range(29)]
HEADER = "id, town, floor, height"
ROWS = [(n, ("Oslo", "Lima")[n % 2], 100 + n % 3, n / 8) for n in range(30)]


@pytest.mark.parametrize(
    ("options", "schema"),
    [
        ({}, Schema("town", ["floor", "height"])),
        ({"categorical": []}, Schema("town", ["floor", "height"])),
        ({"categorical": "floor"}, Schema(["town", "floor"], "height")),
        ({"categorical": "floor", "ignore": "town"}, Schema("floor", "height")),
        ({"categorical": "floor", "infer": False}, Schema("floor")),
        ({"infer": False}, Schema()),
    ],
)
def test_naming_means_what_it_does_for_frames(options, schema):
    source = SQLSource(tables(EDGES, ROWS, HEADER), **options)
    nodes = pd.DataFrame(ROWS, columns=HEADER.split(", ")).set_index("id")
    graph = AttributedGraph.from_frames(pd.DataFrame(EDGES), nodes, **options)
    assert source.schema == graph.schema == schema
    assert set(source.attributes([3])[3]) == set(schema.columns)


@pytest.mark.parametrize("options", [{"infer": False}, {"ignore": ["town", "floor"]}])
def test_a_column_that_is_left_out_is_never_read(options):
    connection, statements = tables(EDGES, ROWS, HEADER), []
    connection.set_trace_callback(statements.append)
    SQLSource(connection, numeric="height", **options).attributes([3])
    assert [name for name in ("town", "height") if name in " ".join(statements)] == ["height"]


def test_a_column_cannot_be_both_named_and_ignored():
    with pytest.raises(ParameterError, match="named twice"):
        SQLSource(tables(EDGES, ROWS, HEADER), categorical="town", ignore="town")


@pytest.mark.parametrize(
    ("flags", "stored"),
    [
        ("--categorical floor", {"town", "floor", "height"}),
        ("--categorical floor --ignore town", {"floor", "height"}),
        ("--categorical floor --text town --no-infer", {"town", "floor"}),
    ],
)
def test_a_crawl_stores_the_content(flags, stored, tmp_path):
    path, out = tmp_path / "people.sqlite", tmp_path / "out"
    tables(EDGES, ROWS, HEADER, path=path).close()
    crawl.main([str(path), "0", "--size", "5", "--out", str(out), *flags.split()])
    assert set(pd.read_csv(out / "sample.csv")) & {"town", "floor", "height"} == stored
