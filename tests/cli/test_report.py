import pandas as pd
import pytest

from sampler.cli.report import main
from sampler.errors import ParameterError
from tests.study.results import alike


@pytest.mark.parametrize("words", [["reference=mine"], ["--reference", "mine"]])
def test_a_report_takes_another_reference(words, tmp_path, capsys):
    alike("si", "mine(p=2)").save(tmp_path / "results.parquet")
    main([str(tmp_path), *words])
    rows = pd.read_csv(tmp_path / "comparison.csv").dropna(subset="verdict")
    assert rows[["sampler", "reference", "verdict"]].values.tolist() == [["si", "mine(p=2)", "tie"]]
    assert "si and mine(p=2) (0.400)" in capsys.readouterr().out


def test_an_unknown_reference_writes_nothing(tmp_path):
    alike("si").save(tmp_path / "results.parquet")
    with pytest.raises(ParameterError, match="Choose one of: si"):
        main([str(tmp_path), "reference=mine"])
    assert not (tmp_path / "report.html").exists()
