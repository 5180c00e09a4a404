import numpy as np
import pytest

from sampler.study.statistics.comparison import compare, standings
from sampler.study.summary import summarize
from tests.study.results import results_of


def compared(scores, **options):
    results = results_of(scores, **options)
    return compare(results, summarize(results.table))


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(
    ("curve", "bound", "nodes"),
    [
        ((0.1, 0.4, 0.8), "about", 6.25),
        ((0.1, 0.2, 0.5), "about", 10),
        ((0.2, 0.8, 0.3), "about", 3.5),
        ((0.1, np.nan, 0.9), "about", 6),
        ((0.6, 0.7, 0.8), "at most", 2),
        ((0.1, 0.3, 0.49), "more than", 10),
    ],
)
def test_the_size_that_matches_the_reference_at_five_percent(curve, bound, nodes, lower):
    sign = -1 if lower else 1
    curves = {"walk": curve, "si": (0.3, 0.5, 0.9)}
    scores = {
        k: {n: [sign * v] for n, v in zip((2, 5, 10), curves[k], strict=True)} for k in curves
    }
    row = compared(scores, lower_is_better=["m"] * lower).iloc[0]
    assert (row["bound"], row["match_nodes"]) == (bound, pytest.approx(nodes))
    assert row["match_neighbor_queries"] == pytest.approx(2 * nodes)


@pytest.mark.parametrize(
    ("lower", "expected"), [([], ["better", "worse"]), (["m"], ["worse", "better"])]
)
def test_verdicts_follow_the_metrics_direction(lower, expected):
    base, noise = np.arange(10.0), np.tile([0.1, -0.1], 5)
    shifts = {"up": 1, "down": -1, "same": 0.01}
    scores = {"si": {5: base}} | {name: {5: base + noise + by} for name, by in shifts.items()}
    rows = compared(scores, datasets=("g", "h"), lower_is_better=lower)
    assert rows["verdict"].tolist() == ["", *expected, "unclear"] * 2
    assert standings(rows).loc[("cover", "m", "up"), expected[0]] == 2
