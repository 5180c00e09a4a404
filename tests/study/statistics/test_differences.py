import numpy as np
import pytest
from scipy import stats

from sampler.errors import ParameterError
from sampler.study.statistics.differences import (
    choose_reference,
    half_widths,
    paired_differences,
    resamples_for,
    resolve_reference,
)
from tests.study.results import results_of


def test_the_reference_is_si_or_else_the_first():
    assert [choose_reference(each) for each in (["a", "si"], ["b", "a"])] == ["si", "b"]


def test_trials_are_paired_by_number_and_a_missing_value_drops_its_pair():
    scores = {"si": {5: [10, 20, np.nan, 40]}, "a": {5: [11, 22, 33, 43]}, "b": {5: [9] * 4}}
    table = results_of(scores).table
    found = paired_differences(table.sample(frac=1, random_state=0), "si").set_index("sampler")
    assert found.loc["a", ["difference", "pairs", "comparisons"]].tolist() == [2, 3, 2]
    student = stats.ttest_1samp([1, 2, 3], 0).confidence_interval(1 - 0.05 / 2)
    assert found.loc["a", ["ci_low", "ci_high"]].tolist() == pytest.approx(student)


def test_an_interval_depends_on_its_own_family_alone():
    rng = np.random.default_rng(0)
    scores = {name: {n: rng.lognormal(size=20) for n in (5, 10)} for name in ("si", "a", "b")}
    table = results_of(scores, datasets=("g", "h")).table
    alone = paired_differences(table.query("dataset == 'h' and size_nodes == 10"), "si")
    among = paired_differences(table, "si").query("dataset == 'h' and size_nodes == 10")
    assert among["ci_high"].tolist() == pytest.approx(alone["ci_high"].tolist())


def test_skewed_differences_agree_with_a_plain_bootstrap():
    rng = np.random.default_rng(1)
    gaps = stats.lognorm(1.2).ppf((np.arange(25) + 0.5) / 25)
    again = rng.choice(gaps, (100_000, 25))
    pivots = np.abs(again.mean(axis=1) - gaps.mean()) / stats.sem(again, axis=1)
    critical = np.quantile(pivots, 0.95)
    assert critical > 1.2 * stats.t.ppf(0.975, 24)
    assert half_widths(gaps[None], 0.05)[0] == pytest.approx(critical * stats.sem(gaps), rel=0.08)


@pytest.mark.parametrize("pairs", [5, 30])
@pytest.mark.parametrize(
    ("law", "least"), [(stats.norm(), 0.93), (stats.binom(8, 0.5), 0.93), (stats.expon(), 0.87)]
)
def test_a_family_of_intervals_holds_together(law, least, pairs):
    gaps = law.rvs((800 * 8, pairs), random_state=0).astype(float)
    missed = np.abs(gaps.mean(axis=1) - law.mean()) > half_widths(gaps, 0.05 / 8)
    held = 1 - missed.reshape(-1, 8).any(axis=1).mean()
    assert least <= held <= (0.98 if pairs == 30 else 1)  # few trials err on the wide side


def test_the_corrected_tail_is_never_short_of_resamples():
    assert all(resamples_for(0.05 / m) * 0.05 / m > 24.99 for m in (1, 8, 40, 300))


def test_equal_differences_need_enough_trials():
    assert np.isnan(half_widths(np.full((1, 5), 0.1), 0.05))  # a sign test gives 1/16
    assert half_widths(np.full((1, 6), 0.1), 0.05) == 0
    assert np.isnan(half_widths(np.ones((1, 1)), 0.05))


def test_a_reference_is_a_label_or_the_name_of_one_sampler():
    labels = ["si", "si(a=1)", "mine(p=2) [noise.blank=0.1]", "fire(p=1)", "fire(p=2)"]
    assert [resolve_reference(labels, name) for name in ("si", "mine")] == labels[0:3:2]
    with pytest.raises(ParameterError, match=r"several.*: fire\(p=1\); fire\(p=2\)\."):
        resolve_reference(labels, "fire")
    with pytest.raises(ParameterError, match=r"not a sampler.*: si; si"):
        resolve_reference(labels, "min")
