import pandas as pd
import pytest

from sampler.cli.console import print_results
from sampler.study.report.figures import cost_figure
from sampler.study.report.latex import latex_table
from sampler.study.report.sections import mean_over_datasets
from sampler.study.report.tables import comparison_table, flatten
from sampler.study.statistics.comparison import compare
from sampler.study.summary import summarize
from tests.study.results import alike, results_of


def test_a_comparison_as_text():
    scores = {"si": {5: [0.5] * 6}, "uniform": {5: [0.25] * 6, 10: [0.4] * 6}}
    results = results_of(scores, metric="tuple_coverage", columns={"ceiling": 0.75})
    table = comparison_table(compare(results, summarize(results.table)), "si")
    rows = table.loc["Tuple coverage at 5 nodes (5%)"]
    expected = ["0.250 ± 0.000", "0", "5", "-0.250 [-0.250, -0.250]", "worse", "> 10", "0"]
    assert rows.loc["uniform (random access)"].tolist() == expected
    assert rows.loc["(ceiling)", "Score"] == "0.750"


def test_latex_keeps_text_literal():
    table = pd.DataFrame({"a_b": [r"[x] \input{y} $5% & #~^<"], "n": [0.5]})
    assert latex_table(table).splitlines() == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"a\_b & n \\",
        r"\midrule",
        r"{[}x{]} \textbackslash{}input\{y\} \$5\% \& \#\textasciitilde{}\textasciicircum{}$<$"
        r" & 0.500 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_an_index_is_kept_unless_it_numbers_the_rows():
    table = pd.DataFrame({"x": [1, 2], "k": [8, 16]})
    assert list(flatten(table[1:])) == ["x", "k"]
    assert list(flatten(table.set_index("k"))) == ["k", "x"]


def test_the_mean_over_datasets_leaves_out_what_some_dataset_lacks():
    first = results_of({"si": {5: [0.2]}, "a": {5: [1]}}, columns={"neighbor_queries": 10})
    second = results_of({"si": {5: [0.6]}}, datasets=["h"], columns={"neighbor_queries": 1000})
    means = mean_over_datasets(summarize(pd.concat([first.table, second.table])))
    assert means["sampler"].tolist() == ["si"]
    assert means.loc[0, ["mean", "neighbor_queries"]].tolist() == pytest.approx([0.4, 100])


def test_the_terminal_stays_short_for_many_datasets(capsys, tmp_path):
    datasets = [f"g{i}" for i in range(25)]
    print_results(alike("si", "mhrw", datasets=datasets, columns={"note": "odd"}), tmp_path)
    printed = capsys.readouterr().out
    assert "0/25/0/0" in printed and "17 more notes" in printed and printed.count("\n") < 35


def test_a_tie_reads_as_a_tie_and_no_zero_is_negative():
    scores = {"si": [0.1 + 0.2] * 8, "same": [0.3] * 8, "near": [0.2998] * 8, "nil": [-1e-5] * 8}
    results = results_of({name: {5: values} for name, values in scores.items()})
    table = comparison_table(compare(results, summarize(results.table)), "si").droplevel(0)
    cells = table[["Difference from si", "Verdict"]]
    assert cells.loc["same"].tolist() == ["0", "tie"]
    assert cells.loc["near"].tolist() == ["-0.0002 [-0.0002, -0.0002]", "worse"]
    assert table.loc["nil", "Score"] == "0.000 ± 0.000"


def test_cost_panels_scale_to_their_data():
    results = results_of({"si": {5: [0.1], 10: [0.2]}}, columns={"ceiling": 1.0})
    size, *costs = cost_figure(summarize(results.table), results.samplers).axes
    assert size.get_ylim()[1] >= 1 and all(axes.get_ylim()[1] < 0.25 for axes in costs)
