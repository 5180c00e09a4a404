"""A study that was written in format 2. Never write it anew: add a folder for the next format."""

import shutil
from pathlib import Path

import pandas as pd

from sampler import Results
from sampler.cli.main import main

STORED = Path(__file__).parent / "v2" / "study"


def test_every_cell_stays_and_the_labels_become_columns():
    old, new = pd.read_parquet(STORED / "results.parquet"), Results.load(STORED).table
    pd.testing.assert_frame_equal(new[old.columns.drop("sampler")], old.drop(columns="sampler"))
    columns = ["sampler", "budget", "max_neighbor_queries", "noise_blank"]
    meaning = dict(zip(old["sampler"], new[columns].fillna(-1).to_numpy().tolist(), strict=True))
    assert meaning["uniform"] == ["uniform", "", -1, 0]
    assert meaning["uniform [budget.neighbor_queries=5, noise.blank=0.2]"] == [
        *("uniform", "neighbor_queries=5", 5, 0.2)
    ]
    assert meaning["random_walk [budget.neighbor_queries=0.08]"] == [
        *("random_walk", "neighbor_queries=0.08", 8, 0)
    ]
    assert dict(zip(new["size"], new["size_unit"], strict=True)) == {10: "nodes", 0.2: "share"}


def test_it_reports_in_its_own_folder_and_keeps_its_files(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "study")
    assert main(["report", str(folder)]) == 0
    assert "random_walk" in (folder / "report.html").read_text()
    means = [pd.read_csv(each / "summary.csv")["mean"].sort_values() for each in (STORED, folder)]
    assert means[0].tolist() == means[1].tolist()
    for stored in STORED.rglob("*.parquet"):
        assert (folder / stored.relative_to(STORED)).read_bytes() == stored.read_bytes()
