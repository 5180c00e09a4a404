import numpy as np
import pytest

from sampler.study.report.findings import find
from sampler.study.report.sections import build_sections
from sampler.study.statistics.comparison import compare
from sampler.study.statistics.leads import at_equal_cost
from sampler.study.summary import summarize
from tests.study.results import results_of

NOISE = np.tile([0.01, -0.01], 4)


def said(results):
    found = find(results, compare(results, summarize(results.table)), ["neighbor_queries"])
    return [sentence for each in found for sentence in (*each.sentences, *each.notes)]


def test_the_best_at_equal_size_need_not_be_the_best_at_equal_cost():
    results = results_of(
        {
            "dear": {5: 0.6 + NOISE, 10: 0.8 + NOISE},
            "cheap": {5: [0.5] * 8, 20: [0.9] * 8},
            "uniform": {5: [0.7] * 8},
            "si_star": {5: [0.1] * 8, 20: [1] * 8},
        }
    )
    results.table.loc[results.table["sampler"] == "dear", "neighbor_queries"] *= 3
    size, crawlers, cost, apart = said(results)
    assert "uniform is best with 0.700. Its lead over dear (0.600) is clear" in size
    assert "dear is best with 0.600" in crawlers
    # dear pays 30 and 60 queries, so at 40 it is a third of the way from 0.6 to 0.8.
    assert "40 neighbor queries, cheap is best with 0.900. Its lead over dear (0.667)" in cost
    assert "leaves out uniform and si_star" in apart
    summary = summarize(results.table)
    exhibits = build_sections(results, summary, compare(results, summary))[-1].exhibits
    (table,) = (each.table for each in exhibits if "at_equal_cost" in each.name)
    assert table["At 40 neighbor queries"].dropna().to_dict() == {"cheap": "0.900", "dear": "0.667"}


@pytest.mark.parametrize(
    ("other", "lower", "expected"),
    [
        ([0.1 + 0.2] * 8, [], "tie for the best score, 0.300"),
        (0.299 + NOISE, [], "a is best with 0.300. Its lead over b (0.299) is unclear"),
        (0.2 + NOISE, ["m"], "b is best with 0.200. Its lead over a (0.300) is clear: 0.100"),
        ([0.2], [], "unclear, because there are too few trials"),
    ],
)
def test_a_lead_is_clear_unclear_or_a_tie(other, lower, expected):
    results = results_of({"a": {5: [0.3] * 8}, "b": {5: other}}, lower_is_better=lower)
    assert expected in said(results)[0]


def test_the_lead_is_corrected_for_the_number_of_samplers():
    scores = {"a": {5: 0.513 + NOISE}, "b": {5: [0.5] * 8}}  # t = 3.4, on 7 degrees of freedom
    assert "is clear" in said(results_of(scores))[0]
    many = scores | {f"poor{i}": {5: [0.1] * 8} for i in range(9)}
    assert "is unclear" in said(results_of(many))[0]


def test_each_trial_is_interpolated_on_its_own_curve_and_none_is_extrapolated():
    random = np.random.default_rng(0)
    table = results_of({name: {n: random.random(4) for n in (5, 10, 20)} for name in "abc"}).table
    table["neighbor_queries"] += random.integers(5, size=len(table))
    table.loc[table["sampler"] == "c", "neighbor_queries"] += 100
    cost, values = at_equal_cost(table, "neighbor_queries")
    curves = table[table["sampler"] != "c"].groupby(["sampler", "trial"])
    assert cost == curves["neighbor_queries"].max().min()
    expected = [np.interp(cost, rows["neighbor_queries"], rows["value"]) for _, rows in curves]
    assert values["value"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("datasets", ["g", "gh"])
def test_curves_that_do_not_overlap_are_not_compared(datasets):
    results = results_of({"a": {5: [1], 10: [2]}, "b": {5: [1], 10: [3]}}, datasets)
    results.table.loc[results.table["sampler"] == "b", "neighbor_queries"] += 100
    assert "share no cost" in said(results)[1]


def test_a_signed_metric_is_not_ranked():
    assert said(results_of({"a": {5: [1]}, "b": {5: [2]}}, metric="estimation_bias")) == []


@pytest.mark.parametrize(("count", "expected"), [(5, "too few datasets"), (6, "(2.00) is clear")])
def test_several_datasets_are_ranked(count, expected):
    results = results_of({"a": {5: [1]}, "b": {5: [2]}}, "ghijkl"[:count], lower_is_better=["m"])
    for sentence in said(results)[:2]:
        assert f"a has the best mean rank on {count} datasets, 1.00" in sentence
        assert expected in sentence
