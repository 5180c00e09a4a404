from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import sampler
from sampler.errors import CapabilityError
from sampler.parts import Everything, Matching
from sampler.samplers import Seek
from sampler.tasks import Recall
from tests.tasks.graphs import ring

# Only a and b are rare: c has too few members, and d too many.
DORMS = ["a"] * 20 + ["b"] * 32 + ["c"] * 19 + ["d"] * 329
GRAPH = ring(pd.DataFrame({"side": ["x", "y"] * 200, "dorm": DORMS}))


def test_samplers_share_each_trials_rare_group_and_start_at_a_member():
    calls = []

    @dataclass(frozen=True)
    class Spy(sampler.Sampler):
        where: object = None

        def pick(self, access):
            calls.append((self.where["dorm"], DORMS[access.start], access.start))
            yield access.start

    results = sampler.compare(GRAPH, {"1": Spy(), "2": Spy({"dorm": "d"})}, "recall", sizes=1)
    assert calls[:30] == calls[30:]
    assert {call[:2] for call in calls} == {("a", "a"), ("b", "b")}
    assert results.table["value"].tolist() == [1 / DORMS.count(call[0]) for call in calls]


def test_a_budget_per_node_counts_the_members_or_the_size_if_that_is_less():
    budget = {"neighbor_queries_per_node": 0.25}
    table = sampler.compare(GRAPH, "seek", "recall", sizes=[8, 1.0], trials=9, budget=budget).table
    assert table.groupby("size")["max_neighbor_queries"].agg(set).to_dict() == {1: {5, 8}, 8: {2}}


def test_a_fixed_group_reaches_the_parts_of_a_pairing_and_spares_a_samplers_own():
    pairing = sampler.Guided(Everything(), Matching())
    samplers = [pairing, Seek(), Seek({"dorm": "b"})]
    table = sampler.compare(GRAPH, samplers, Recall({"dorm": "a"}), sizes=20, trials=1).table
    assert table["value"].tolist() == [1, 1, 0]
    assert pairing.chooser.where is None


def test_the_first_column_that_the_graph_has_is_used():
    for column in (None, "dorm", ["absent", "dorm", "side"], ["absent", None]):
        groups = Recall(column=column).groups(GRAPH)
        assert [each.where for each in groups] == [{"dorm": "a"}, {"dorm": "b"}]
        assert np.array_equal(groups[1].members, np.arange(20, 52))
    assert "No value of side" in Recall(column=["side", "dorm"]).why_not(GRAPH)
    assert "no column 'absent'" in Recall(column="absent").why_not(GRAPH)
    with pytest.raises(CapabilityError, match="only a study draws one"):
        Recall().score(GRAPH, [0])
