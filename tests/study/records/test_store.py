from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from sampler import synthetic_graph
from sampler.study.results import Results
from sampler.study.running import fingerprint
from sampler.tasks import ClusterCoverage
from tests.study.bench import scores


def test_only_missing_trials_run(bench, unbroken):
    assert bench.run("trials=3") == 0 and len(bench.calls()) == 3
    assert bench.run() == 0 and len(bench.calls()) == 1
    assert_frame_equal(scores(), unbroken)
    assert not Path("out/earlier").exists()
    assert bench.run("trials=2", "samplers=[{_target_:moody.Moody}]") == 0 and not bench.calls()
    wanted = unbroken.query("trial < 2 and sampler == 'moody'").reset_index(drop=True)
    assert_frame_equal(scores(), wanted)


@pytest.mark.parametrize(
    "change", ["seed=1", "dataset.seed=1", "sizes=[5,11]", "+params.cluster_coverage.seed=1"]
)
def test_a_changed_parameter_runs_again_and_keeps_the_earlier_results(change, bench, capsys):
    assert bench.run() == 0
    before = scores()
    assert bench.run(change) == 0 and len(bench.calls()) == 4
    assert_frame_equal(scores("out/earlier/1"), before)
    assert "earlier/1" in capsys.readouterr().out


def test_an_added_budget_runs_alone_and_gives_what_a_fresh_study_would(bench):
    both = "budgets=[null,{neighbor_queries:3}]"
    assert bench.run() == 0
    assert bench.run(both) == 0 and len(bench.calls()) == 4
    assert not Path("out/earlier").exists()
    assert bench.run(both, "output_dir=fresh") == 0 and len(bench.calls()) == 8
    assert_frame_equal(scores(), scores("fresh"))
    assert bench.run("budget.neighbor_queries=3", "output_dir=fresh") == 0 and not bench.calls()


def test_a_changed_cell_runs_again(bench):
    def run(graph):
        graph.save("g.graph")
        study = ["samplers=[{_target_:moody.Moody}]", "task=attribute_coverage", "sizes=[5]"]
        files = ["dataset=file", "dataset.edges=g.graph", "output_dir=out", "workers=1"]
        study.append("budgets=[null]")
        assert bench.command("run", *study, *files, "trials=1", "code_version=1") == 0
        return len(bench.calls())

    graph = synthetic_graph(100, n_clusters=4)
    assert [run(graph), run(graph)] == [1, 0]
    graph.attributes.loc[7, "x"] += 1e-9
    assert run(graph) == 1


def test_changed_versions_and_source_run_again(bench, monkeypatch):
    def crawls(*overrides):
        assert bench.run("trials=1", *overrides) == 0
        return len(bench.calls())

    assert [crawls(), crawls(), crawls("code_version=2")] == [1, 0, 1]
    newer = fingerprint.package_versions() | {"numpy": "99"}
    monkeypatch.setattr(fingerprint, "package_versions", lambda: newer)
    assert crawls() == 1
    edited = Path("package/study/report/exhibit.py")
    edited.parent.mkdir(parents=True)
    monkeypatch.setattr(fingerprint, "__file__", "package/study/running/fingerprint.py")
    for text in ("one", "two"):
        edited.write_text(text)
        assert [crawls(), crawls()] == [1, 0]


def test_damaged_trials_run_again(bench, unbroken):
    assert bench.run() == 0
    for path in Path("out/trials").glob("*/*.parquet"):
        path.write_bytes(path.read_bytes()[:-20])
    assert bench.run() == 0 and len(bench.calls()) == 4
    assert_frame_equal(scores(), unbroken)


def test_a_failed_trial_is_logged_the_rest_go_on_and_a_rerun_retries_it(bench, unbroken, capsys):
    (bench.moods / "raise_once").touch()
    assert bench.run() == 1
    log = capsys.readouterr().err
    assert "Trial 0 of moody on synthetic failed. RuntimeError: not today" in log
    assert '"n_nodes": 100' in log and "moody.py" in log and "1 trial failed" in log
    (failure,) = Results.load(Path("out/results.parquet")).failures
    assert (failure["sampler"], failure["trial"]) == ("moody", 0)
    assert len(scores()) == len(unbroken) * 7 / 8
    assert bench.run() == 0 and len(bench.calls()) == 1
    assert_frame_equal(scores(), unbroken)


def test_a_failure_in_one_job_leaves_the_rest_of_a_sweep(bench):
    (bench.moods / "raise_once").touch()
    assert bench.run("-m", "seed=0,1") == 1
    assert [len(Results.load(Path(f"out/{n}/results.parquet")).failures) for n in (0, 1)] == [1, 0]


def test_a_task_that_cannot_be_prepared_fails_only_its_dataset(bench, monkeypatch):
    prepare = ClusterCoverage.prepare
    monkeypatch.setattr(
        ClusterCoverage, "prepare", lambda task, g: prepare(task, g) if g.n_nodes == 100 else 1 / 0
    )
    assert bench.run("datasets=[{name:synthetic,n_nodes:90},synthetic]") == 1
    assert pd.unique(scores()["dataset"]).tolist() == ["synthetic"]
    assert bench.run("dataset.n_nodes=90", "output_dir=none") == 1
    assert not Path("none/results.parquet").exists()
