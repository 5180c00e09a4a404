import gzip
import pickle
import zipfile

import pandas as pd
import pytest
from openpyxl import Workbook

from sampler import DataError, read_graph
from sampler.io import limits
from sampler.io.tables import workbook
from tests.io.reading import EDGES, cells, edge_set, kinds, pairs

LINKS = pd.DataFrame({"source": [1, 2], "target": [2, 3]})
PEOPLE = pd.DataFrame(
    {
        "id": ["1", "2", "3"],
        "country": ["NA", None, "DE"],
        "score": [1.234, None, 2.345],
        "joined": pd.to_datetime(["2024-01-02", None, "2024-03-04"]),
        "paid": [True, None, False],
    }
)


def save(frame, path):
    name = {".parquet": "to_parquet", ".xlsx": "to_excel"}.get(path.suffix, "to_csv")
    getattr(frame, name)(path, index=False)
    return path


def save_book(path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "parquet", "xlsx"])
def test_every_table_format_gives_the_same_graph(tmp_path, suffix):
    paths = save(LINKS, tmp_path / f"e.{suffix}"), save(PEOPLE, tmp_path / f"n.{suffix}")
    graph = read_graph(*paths)
    assert edge_set(graph) == pairs((1, 2), (2, 3))
    assert list(kinds(graph).values()) == ["categorical", "numeric", "date", "boolean"]
    assert graph.attributes.loc[1].tolist() == ["NA", 1.234, pd.Timestamp("2024-01-02"), True]
    assert graph.attributes.loc[2].isna().all()


@pytest.mark.parametrize("suffix", ["csv.gz", "parquet", "xlsx"])
def test_a_cut_off_file_is_refused(tmp_path, suffix):
    path = save(LINKS, tmp_path / f"e.{suffix}")
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(DataError, match=f"e.{suffix}: The file is cut off"):
        read_graph(path)


def test_parquet_keeps_its_index_lists_and_large_integers(tmp_path):
    nodes = {"n": pd.array([2**60 + 1, None], "Int64"), "likes": [["a", "b"], []]}
    pd.DataFrame(nodes, index=[2, 1]).to_parquet(tmp_path / "n.parquet")
    graph = read_graph(LINKS, tmp_path / "n.parquet")
    assert cells(graph, "n") == [2**60 + 1, None, None]
    assert (graph.ids.tolist(), graph.schema.tags) == ([2, 1, 3], ("likes",))


def test_one_workbook_holds_both_tables(tmp_path):
    nodes = [["People"], [], [None, "Id", "age"], [None, "1", 30], [None, 2.0, "NA"]]
    path = save_book(tmp_path / "g.xlsx", Notes=[["hi"]], Nodes=nodes, Edges=[[1, 2], [2, "3"]])
    graph = read_graph(path)
    assert edge_set(graph) == pairs((1, 2), (2, 3))
    assert cells(graph, "age") == [30, None, None]


def test_an_unclear_sheet_needs_an_option(tmp_path):
    path = save_book(tmp_path / "g.xlsx", May=[[1, 2]], June=[[3, 4]])
    with pytest.raises(DataError, match=r"'May', 'June'.*sheet option"):
        read_graph(path)
    assert read_graph(path, sheet="June").ids.tolist() == [3, 4]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.gpickle", b"(dp0\n.", "pickle"),
        ("g.csv", pickle.dumps({}), "pickle"),
        ("g.xls", b"\xd0\xcf\x11\xe0", "old or password-protected Excel"),
        ("g.csv", b"<!DOCTYPE html>", "web page"),
    ],
)
def test_other_formats_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DataError, match=f"{name}: .*{message}"):
        read_graph(tmp_path / name)


def test_the_format_option_reads_any_file_name(tmp_path):
    (tmp_path / "out.karate").write_text(EDGES)
    assert read_graph(tmp_path / "out.karate", format="text").n_edges == 2


def test_limits(tmp_path, monkeypatch, read):
    monkeypatch.setattr(limits, "ANY_RATIO_BYTES", 1000)
    monkeypatch.setattr(workbook, "MAX_SHEET_CELLS", 3)
    (tmp_path / "e.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 10**6))
    with zipfile.ZipFile(tmp_path / "e.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 10**7)
    save(LINKS, tmp_path / "long.xlsx")
    for name in "e.csv.gz", "e.xlsx", "long.xlsx":
        with pytest.raises(DataError, match=f"{name}.*the limit"):
            read_graph(tmp_path / name)
    with pytest.raises(DataError, match="20,000 columns"):
        read("1," * 20_001 + "\n")


@pytest.mark.parametrize("part", ["xl/workbook.xml", "xl/worksheets/sheet1.xml"])
def test_a_workbook_that_declares_entities_is_refused(tmp_path, part):
    clean = save(LINKS, tmp_path / "clean.xlsx")
    with zipfile.ZipFile(clean) as source, zipfile.ZipFile(tmp_path / "e.xlsx", "w") as copy:
        for name in source.namelist():
            content = source.read(name)
            if name == part:
                content = b'<!DOCTYPE a [<!ENTITY b "c">]>' + content.split(b"?>")[-1]
            copy.writestr(name, content)
    with pytest.raises(DataError, match=r"e\.xlsx.*entities"):
        read_graph(tmp_path / "e.xlsx")
