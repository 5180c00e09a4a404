import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sampler.study.statistics.ranks import Ranking, nemenyi_q, rank_samplers


def test_the_critical_values_are_those_of_demsars_table():
    published = [1.960, 2.343, 2.569, 2.728, 2.850, 2.949, 3.031, 3.102, 3.164]
    assert [nemenyi_q(k) for k in range(2, 11)] == pytest.approx(published, abs=0.001)


def test_demsars_four_variants_of_c45_on_fourteen_datasets():
    ranking = Ranking(pd.Series([1.964, 2.000, 2.893, 3.143]), 14)
    assert ranking.friedman == pytest.approx(9.28, abs=0.01)
    assert ranking.critical_difference == pytest.approx(1.25, abs=0.005)
    assert ranking.p_value < 0.05 and ranking.groups() == [(0, 3)]


def test_friedmans_test_agrees_with_scipy():
    scores = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 5)))
    ranking, expected = rank_samplers(scores), stats.friedmanchisquare(*scores.T.to_numpy())
    assert (ranking.friedman, ranking.p_value) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(("datasets", "groups"), [(5, [(0, 2)]), (6, [(0, 1), (1, 2)]), (11, [])])
def test_one_order_everywhere_shows_more_with_more_datasets(datasets, groups):
    # The critical difference is 2.343 * sqrt(2 / datasets), which is below 1 from 11 on.
    assert rank_samplers(pd.DataFrame([[3, 2, 1]] * datasets)).groups() == groups


def test_ties_share_a_rank_and_gaps_are_left_out():
    scores = {"a": [0.3, 1, 1, 9], "b": [0.1 + 0.2, 2, 2, None], "rare": [5, None, None, None]}
    ranking = rank_samplers(pd.DataFrame(scores))
    assert ranking.datasets == 3
    assert ranking.ranks.to_dict() == pytest.approx({"b": 3.5 / 3, "a": 5.5 / 3})
    assert rank_samplers(pd.DataFrame(scores)[:1]) is None
    assert rank_samplers(pd.DataFrame(index=[0, 1])) is None
