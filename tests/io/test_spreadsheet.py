import csv

import pandas as pd
import pytest

from sampler.io.spreadsheet import write_csv


@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_formulas_become_text_and_numbers_stay(dtype, tmp_path):
    guarded = ["=A1", "+1", "-x", "@a", "-1+1", "\t=1", " =1", "-", "-007"]
    kept = ["-1", "-0.5", "-1e-05", "a=b", "a\r=1"]
    table = pd.DataFrame({"=h": pd.Series(guarded + kept, dtype=dtype), "n": -2.5})
    write_csv(table, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(newline="") as file:
        texts, numbers = zip(*csv.reader(file), strict=True)
    assert list(texts) == ["'=h", *(f"'{text}" for text in guarded), *kept]
    assert set(numbers[1:]) == {"-2.5"} and table["=h"][0] == "=A1"
