import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sampler.study.statistics.ranks import nemenyi_q, rank_samplers


def test_the_critical_values_are_those_of_demsars_table():
    published = [1.960, 2.343, 2.569, 2.728, 2.850, 2.949, 3.031, 3.102, 3.164]
    assert [nemenyi_q(k) for k in range(2, 11)] == pytest.approx(published, abs=0.001)


def test_demsars_critical_difference_for_four_methods_on_fourteen_datasets():
    ranking = rank_samplers(pd.DataFrame(np.ones((14, 4))))
    assert ranking.critical_difference == pytest.approx(1.25, abs=0.005)
    assert not ranking.is_testable


def test_friedmans_test_allows_for_ties_even_in_the_last_bits():
    ranking = rank_samplers(pd.DataFrame([[1, 0.3, 0.1 + 0.2, 0.3]] * 6))
    # With one order everywhere, the statistic is its maximum: datasets times (samplers - 1).
    assert ranking.p_value == pytest.approx(stats.chi2.sf(18, 3))


@pytest.mark.parametrize(("datasets", "groups"), [(5, [(0, 2)]), (6, [(0, 1), (1, 2)]), (11, [])])
def test_one_order_everywhere_shows_more_with_more_datasets(datasets, groups):
    # The critical difference is 2.343 * sqrt(2 / datasets), which is below 1 from 11 on.
    assert rank_samplers(pd.DataFrame([[3, 2, 1]] * datasets)).groups() == groups


def test_ties_share_a_rank_and_gaps_are_left_out():
    scores = {"a": [0.3, 1, 1, 9], "b": [0.1 + 0.2, 2, 2, None], "rare": [5, None, None, None]}
    ranking = rank_samplers(pd.DataFrame(scores))
    assert ranking.datasets == 3
    assert ranking.ranks.to_dict() == pytest.approx({"b": 3.5 / 3, "a": 5.5 / 3})
