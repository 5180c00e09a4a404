"""Limits hold for what a file unpacks to, however it stores a repeated value."""

import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sampler import DataError, read_graph
from sampler.io import limits
from sampler.io.formats import records

LINKS = pd.DataFrame({"source": [1, 2], "target": [2, 3]})
LONG, ROWS = "x" * 10_000, 500
DELTA = {"use_dictionary": False, "column_encoding": {"v": "DELTA_BYTE_ARRAY"}}
STORED = {
    "dictionary": (lambda text, n: pa.array([text] * n), {}),
    "categorical": (lambda text, n: pa.array([text] * n).dictionary_encode(), {}),
    "large": (lambda text, n: pa.array([text] * n, pa.large_string()), {}),
    "view": (lambda text, n: pa.array([text] * n, pa.string_view()), {}),
    "json": (lambda text, n: pa.array([text] * n, pa.json_()), {}),
    "delta": (lambda text, n: pa.array([text] * n), DELTA),
    "one list": (lambda text, n: pa.array([[text] * n]), {}),
    "large list": (lambda text, n: pa.array([[text] * n], pa.large_list(pa.large_string())), {}),
    "records": (lambda text, n: pa.array([{"a": "a", "b": text}] * n), {}),
    "map": (lambda text, n: pa.array([[("k", text)]] * n, pa.map_(pa.string(), pa.string())), {}),
    "fixed": (lambda text, n: pa.array([text.encode()] * n, pa.binary(len(text))), {}),
    "numbers": (lambda text, n: pa.array([[0] * len(text) * (n // 8)]), {}),
}


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10**6)


@pytest.mark.parametrize("how", STORED)
def test_parquet_is_measured_as_it_unpacks(how, small_limit, tmp_path):
    def read(text):
        make, options = STORED[how]
        column = make(text, ROWS)
        table = pa.table({"id": range(len(column)), "v": column})
        pq.write_table(table, tmp_path / "n.parquet", **options)
        return read_graph(LINKS.replace(3, 0), tmp_path / "n.parquet", ignore="v")

    assert read("short").n_edges == 2
    with pytest.raises(DataError, match="exceeds the limit of 1,000,000 bytes"):
        read(LONG)


def test_a_workbooks_shared_text_counts_for_each_cell(small_limit, tmp_path):
    pd.DataFrame({"id": range(ROWS), "v": "MARK"}).to_excel(tmp_path / "a.xlsx", index=False)
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    part = f'<Override PartName="/shared.xml" ContentType="{kind}"/><Override'
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx") as old,
        zipfile.ZipFile(tmp_path / "n.xlsx", "w") as new,
    ):
        for name in old.namelist():
            text = old.read(name).decode().replace("<Override", part, 1)
            new.writestr(name, text.replace('"inlineStr"><is><t>MARK</t></is>', '"s"><v>0</v>'))
        new.writestr("shared.xml", f'<sst xmlns="{main}"><si><t>{LONG}</t></si></sst>')
    with pytest.raises(DataError, match="exceeds the limit"):
        read_graph(LINKS, tmp_path / "n.xlsx")


def test_a_default_counts_for_each_node(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MAX_GRAPH_FILE_BYTES", 10**6, raising=False)
    key = f'<key id="v" for="node" attr.name="v"><default>{LONG}</default></key>'
    nodes = "".join(f'<node id="{n}"/>' for n in range(ROWS))
    (tmp_path / "g.graphml").write_text(f"<graphml>{key}<graph>{nodes}</graph></graphml>")
    with pytest.raises(DataError, match="pass the limit"):
        read_graph(tmp_path / "g.graphml")


def test_a_graph_file_has_a_tables_limit_on_columns(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 1)
    (tmp_path / "g.json").write_text(
        '{"nodes": [{"id": 1, "a": 1}, {"id": 2, "b": 1}], "links": []}'
    )
    with pytest.raises(DataError, match="2 columns exceed"):
        read_graph(tmp_path / "g.json")


@pytest.mark.parametrize("end", [",z", ""])
def test_a_row_of_20_mib_is_refused(end, tmp_path):
    rows = "".join(f"{n},x,y\n" for n in range(300))
    (tmp_path / "n.csv").write_text(f"id,v,w\n{rows}300,{'x' * 20 * 2**20}{end}\n")
    with pytest.raises(DataError, match="row exceeds the limit of 16,777,216 bytes"):
        read_graph(LINKS, tmp_path / "n.csv")


def test_a_flipped_bit_in_parquet_with_checksums_is_refused(tmp_path):
    path = tmp_path / "n.parquet"
    table = pa.table({"id": [1, 2, 3], "v": ["aaaa", "mmmm", "zzzz"]})
    pq.write_table(table, path, compression="none", write_page_checksum=True)
    path.write_bytes(path.read_bytes().replace(b"mmmm", b"mmml"))
    with pytest.raises(DataError, match="damaged"):
        read_graph(LINKS, path)
