import csv

import pandas as pd
import pytest

from sampler.atomic import atomic_path, write_text
from sampler.io.spreadsheet import write_csv


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(path) as unfinished:
        unfinished.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_links_and_permissions_are_as_after_a_plain_write(tmp_path):
    plain, new, link = tmp_path / "plain", tmp_path / "new", tmp_path / "link"
    plain.write_text("")
    write_text("first", new)
    assert new.stat().st_mode == plain.stat().st_mode
    new.chmod(0o600)
    link.symlink_to(new)
    write_text("second", link)
    assert link.is_symlink() and new.read_text() == "second" and new.stat().st_mode & 0o77 == 0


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
