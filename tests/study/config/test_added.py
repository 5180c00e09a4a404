import sys
from pathlib import Path

import pytest

import sampler
from sampler.parts import MostNovel, Outward
from sampler.study.results import Results

MINE = """
import sampler
from sampler.parts import Outward

class First:
    def choose(self, survey):
        return survey.candidates()

class Hop(sampler.Sampler):
    def __init__(self, way=0):
        self.way = way

    def pick(self, access):
        yield access.start
        yield access.neighbors(access.start)[self.way]

class Searcher(Hop):
    needs = frozenset({"absent"})

def made():
    return Hop()

pairing = sampler.Guided(Outward(), First())
"""
PARTS = ["+parts.a.tasks=[attribute_coverage]", "+parts.b.tasks=[distribution]"]


@pytest.fixture
def run(bench):
    def results(*overrides, status=0):
        common = ["samplers=[uniform]", "sizes=[5]", "trials=2", "output_dir=out"]
        workers = [] if "workers=2" in overrides else ["workers=1"]
        assert bench.command("run", *common, *workers, *PARTS, *overrides) == status
        return None if status else Results.load("out")

    Path("added.py").write_text(MINE)
    yield results
    sys.modules.pop("added", None)


def test_added_samplers_join_every_part_and_reach_the_workers(run):
    added = "add=[added.pairing,added.made,{name:added.Hop,way:-1},uniform,added.Searcher]"
    results = run(added, "workers=2")
    for part in "ab":
        labels = results.rows_of(part)["sampler"].unique().tolist()
        assert labels == ["uniform", "pairing", "Hop", "Hop(way=-1)"]
    assert results.reference == "pairing"
    assert (results.access["pairing"], results.access["uniform"]) == ("links", "random access")
    assert "Skipped Searcher on distribution: Searcher needs" in results.remarks("synthetic")[1]


def test_a_given_reference_stands(run):
    assert run("add=added.Hop", "reference=uniform").reference == "uniform"


@pytest.mark.parametrize(
    ("add", "message"),
    [
        ("added.Hpo", "Cannot import"),
        ("added.First", "not a subclass of Sampler"),
        ("{name:added.pairing,way:1}", "takes no parameters"),
    ],
)
def test_what_cannot_be_added_is_refused(add, message, run, capsys):
    run(f"add={add}", status=2)
    assert message in capsys.readouterr().err


def test_parts_that_cut_a_graph_differently_keep_their_rows_apart(run):
    Path("g.csv").write_text("source,target\n" + "".join(f"{n},{n + 1}\n" for n in (*range(9), 20)))
    Path("n.csv").write_text("id,kind\n" + "".join(f"{n},{'ab'[n % 2]}\n" for n in range(22)))
    files = ["dataset=file", "dataset.edges=g.csv", "dataset.nodes=n.csv"]
    results = run(*files, "+parts.b.largest_component=false")
    nodes = [
        [results.datasets[k]["nodes"] for k in set(results.rows_of(p)["dataset"])] for p in "ab"
    ]
    assert nodes == [[10], [22]]


def test_compare_labels_a_pairing_by_its_parts_and_records_parameters_as_a_config_does(run):
    pairings = [
        sampler.Guided(Outward(), MostNovel()),
        sampler.Guided(Outward(), MostNovel(bonus=2)),
    ]
    samplers = [*pairings, sampler.make_sampler("forest_fire", p=0.3)]
    results = sampler.compare(
        sampler.synthetic_graph(), samplers, "distribution", sizes=5, trials=1
    )
    label = "forest_fire(p=0.3)"
    assert list(results.samplers) == ["Outward+MostNovel", "Outward+MostNovel(bonus=2)", label]
    configured = run("add={name:forest_fire,p:0.3}")
    assert results.variants["sampler"][label] == configured.variants["sampler"][label]
