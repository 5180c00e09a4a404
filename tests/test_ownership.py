"""No writer replaces a file that the user wrote or edited."""

import shutil
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import sampler
from sampler.cli.main import main
from sampler.errors import DataError

OUTPUTS = ["s.csv", "e.csv", "s.png"]
LINE = sampler.FunctionSource(lambda node: [node - 1, node + 1])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("edges.csv").write_text("source,target\n" + "".join(f"{n},{n + 1}\n" for n in range(30)))


def sample(size=5):
    command = "sample edges.csv --method snowball --out s.csv --out-edges e.csv --plot --size"
    return main([*command.split(), str(size)])


def crawl(start=0, size=5, method="snowball", **options):
    return sampler.crawl(LINE, start, "out", size, method, **options)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def edit(name):
    Path(name).write_bytes(Path(name).read_bytes() + b"\n")


def label(name):
    pd.read_csv(name).assign(label="yes").to_csv(name, index=False)


def as_of_release_1():
    Path("out/.crawl_files.json").unlink(missing_ok=True)


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_edited_output_is_refused_before_the_graph_is_read(name, capsys, monkeypatch):
    assert sample() == 0
    edit(name)
    before = files()
    monkeypatch.setattr("sampler.cli.sample.read_from", pytest.fail)
    assert sample(6) == 2 and name in capsys.readouterr().err and files() == before


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_users_file_stops_every_output(name, capsys):
    Path(name).write_text("mine")
    before = files()
    assert sample() == 2 and name in capsys.readouterr().err and files() == before


def test_unedited_outputs_are_replaced_and_identical_ones_need_no_record():
    assert sample() == sample() == sample(6) == 0
    for record in Path().glob(".*"):
        record.unlink()
    assert sample(6) == sample(7) == 0 and len(pd.read_csv("s.csv")) == 7


@pytest.mark.parametrize("name", ["s.csv", "s.parquet", "s.graphml", "s.gexf"])
def test_write_sample_spares_an_edit_behind_a_link(name):
    def write(size, path):
        drawn = sampler.make_sampler("snowball").sample(nx.path_graph(9), size)
        sampler.write_sample(drawn, path)

    Path(f"link-{name}").symlink_to(name)
    write(3, name)
    write(4, f"link-{name}")
    edit(name)
    before = files()
    with pytest.raises(DataError, match="edited"):
        write(4, f"link-{name}")
    assert files() == before


def test_a_stop_between_two_files_leaves_both_replaceable(monkeypatch):
    def stop(draft, target, replace=Path.replace):
        if Path(target) == Path("s.csv").resolve():
            raise OSError("stopped")
        return replace(draft, target)

    assert sample() == 0
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stop)
        assert sample(6) != 0
    assert (len(pd.read_csv("s.csv")), len(pd.read_csv("e.csv"))) == (5, 5)
    assert sample(7) == 0


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("name", ["sample.csv", "edges.csv"])
def test_a_crawl_spares_a_labelled_sheet_until_it_is_moved(name, is_old):
    crawl()
    if is_old:
        as_of_release_1()
    label(f"out/{name}")
    before = files()
    with pytest.raises(DataError, match=name):
        crawl()
    assert files() == before
    shutil.move(f"out/{name}", "labelled.csv")
    assert crawl().written and "label" not in pd.read_csv(f"out/{name}")


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("method", ["snowball", "mhrw"])
def test_a_repeated_crawl_keeps_no_copy(method, is_old):
    crawl(method=method)
    if is_old:
        as_of_release_1()
    assert crawl(method=method).written and crawl(size=9, method=method).written
    assert not Path("out/earlier").exists()


def test_another_sample_moves_the_finished_one():
    first = crawl().sample
    second = crawl(given=first)
    third = crawl(start=100)
    assert (second.earlier, third.earlier) == (Path("out/earlier/1"), Path("out/earlier/2"))
    for place, drawn in {"earlier/1": first, "earlier/2": second.sample, "": third.sample}.items():
        assert pd.read_csv(Path("out", place, "sample.csv"))["id"].tolist() == drawn.nodes
        assert sampler.read_graph(Path("out", place)).ids.tolist() == drawn.nodes


@pytest.mark.parametrize(("name", "is_old"), [("sample.csv", True), ("crawl.json", False)])
def test_an_edit_that_does_not_stop_a_crawl_is_kept(name, is_old):
    crawl()
    if is_old:
        as_of_release_1()
    edit(f"out/{name}")
    edited = Path("out", name).read_bytes()
    crawl()
    assert Path("out/earlier/1", name).read_bytes() == edited


def test_one_command_does_not_replace_the_files_of_another():
    crawl()
    before = files()
    assert main(["sample", "edges.csv", "--method", "snowball", "--out", "out/sample.csv"]) == 2
    assert files() == before
