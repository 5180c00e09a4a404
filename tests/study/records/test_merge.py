from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from sampler.study.report.outputs import write_report
from tests.study.bench import scores


def merged(bench, *overrides):
    assert bench.run("-m", "trials=2", *overrides) == 0
    assert bench.command("report", "out") == 0 and not bench.calls()
    return scores()


def test_a_shared_baseline_counts_once_and_variants_stay_apart(bench, monkeypatch):
    monkeypatch.setattr("sampler.study.report.outputs.write_report", write_report)
    sweep = ["samplers=[uniform,forest_fire]", "+params.forest_fire.p=0.2,0.4"]
    table = merged(bench, *sweep, "tasks=[cluster_coverage]")
    rows = {"uniform": 4, "forest_fire(p=0.2)": 4, "forest_fire(p=0.4)": 4}
    assert table["sampler"].value_counts().to_dict() == rows
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert all(label in page for label in rows)
    before = Path("out/0/summary.csv").read_text()
    Path("out/0/summary.csv").unlink()
    assert bench.command("report", "out/0") == 0
    assert Path("out/0/summary.csv").read_text() == before


@pytest.mark.parametrize(
    ("sweep", "column", "labels"),
    [
        ("dataset.skew=0.1,0.3", "dataset", ["synthetic(skew=0.1)", "synthetic(skew=0.3)"]),
        ("seed=0,1", "dataset", ["synthetic, seed=0", "synthetic, seed=1"]),
        (
            "+params.cluster_coverage.seed=0,1",
            "task",
            ["cluster_coverage(seed=0)", "cluster_coverage(seed=1)"],
        ),
    ],
)
def test_jobs_that_differ_keep_all_their_rows(sweep, column, labels, bench):
    table = merged(bench, sweep, "tasks=[cluster_coverage]")
    for job, label in enumerate(labels):
        rows = table[table[column] == label].drop(columns=column).reset_index(drop=True)
        assert_frame_equal(rows, scores(f"out/{job}").drop(columns=column))


def test_an_unfinished_job_is_left_out_with_a_warning(bench, capsys):
    merged(bench, "seed=0,1")
    Path("out/1/trials/resume.txt").write_text("sampler run -m seed=0,1")
    assert bench.command("report", "out") == 0
    assert "sampler run -m seed=0,1" in capsys.readouterr().err
    assert_frame_equal(scores(), scores("out/0"))


@pytest.mark.parametrize(("folder", "message"), [("absent", "not a folder"), ("moods", "no study")])
def test_a_folder_without_a_study_is_left_as_it_was(folder, message, bench, capsys):
    assert bench.command("report", folder) == 2
    assert message in capsys.readouterr().err and not list(Path(folder).glob("*"))
