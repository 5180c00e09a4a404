import itertools

import networkx as nx
import numpy as np
import pytest

from sampler import ContractError, GraphSource, Guided, ParameterError, make_sampler, parts
from sampler.samplers.guided.clusters import ranks_within
from sampler.testing import StrictSource, check_sampler
from tests.graphs import attributed


@pytest.fixture(scope="module")
def graph():
    return attributed(nx.random_regular_graph(6, 2000, seed=0), kind=list("abcd" * 500))


class Part:
    def __init__(self, work):
        self.explore = self.choose = work


@pytest.mark.parametrize(
    "name", ["scout", "represent", "walk_select", "thinned_walk", "search_mix"]
)
def test_a_limit_on_lists_is_spent_by_every_explorer(graph, name):
    sample = make_sampler(name).sample(graph, 20, max_neighbor_queries=1000)
    assert (len(sample), sample.cost.neighbor_queries + sample.cost.search_queries) == (20, 1000)


@pytest.mark.parametrize("name", ["scout", "represent", "walk_select", "thinned_walk"])
def test_no_random_node_is_drawn_once_a_small_graph_is_seen(name):
    sample = make_sampler(name).sample(nx.karate_club_graph(), 10, max_neighbor_queries=100)
    assert (len(sample), sample.cost.random_queries) == (10, 0)


def test_nothing_is_charged_twice(graph):
    def repeat(survey):
        for _ in range(2):
            survey.query(np.repeat(survey.starts, 3))
            survey.read(np.tile(survey.neighbors(survey.starts[0]), 2))

    source = StrictSource(GraphSource(graph), 0)
    cost = Guided(Part(repeat), parts.AtRandom()).sample(source, 5, start=0).cost
    assert (cost.neighbor_queries, cost.attribute_queries) == (1, 7)


def test_size_and_exclusion_hold_whatever_the_chooser_names(graph):
    endless = Part(lambda survey: itertools.cycle(np.argsort(survey.ids(range(2000))).repeat(2)))
    source = GraphSource(graph, held_out=graph.ids == 4)
    sample = Guided(parts.Everything(), endless).sample(source, 4, exclude=[0, 1], given=[3])
    assert sample.nodes == [2, 5, 6, 7]


def test_a_chooser_that_keeps_few_is_named_as_the_cause(graph):
    sample = Guided(parts.Outward(), Part(lambda survey: survey.candidates()[:2])).sample(graph, 5)
    assert (len(sample), sample.stop_reason) == (2, "the chooser kept no more")


@pytest.mark.parametrize(
    ("explore", "choose", "message"),
    [
        (lambda s: s.rows(s.neighbors(0)), None, "were not read"),
        (lambda s: s.query([1500]), None, "not nodes that the survey has seen"),
        (lambda s: s.all_nodes(), None, "Add 'all_nodes'"),
        (lambda s: s.search("kind", "a", 0), None, "Add 'search'"),
        (lambda s: s.query([0]), lambda s: s.unread(), "was not read"),
        (lambda s: s.query([0]), lambda s: s.read(s.unread()), "may not buy"),
        (lambda s: None, lambda s: ["ann"], "neither ids nor a mask"),
        (lambda s: None, lambda s: np.ones(1, bool), "neither ids nor a mask"),
        (lambda s: None, lambda s: None, "Return or yield"),
    ],
)
def test_what_was_not_bought_cannot_be_used(graph, explore, choose, message):
    with pytest.raises(ContractError, match=message):
        Guided(Part(explore), Part(choose or list)).sample(graph, 5)


def test_parts_in_the_wrong_order_or_not_made_are_refused():
    for pair in ((parts.MostNovel(), parts.Outward()), (parts.Outward, parts.MostNovel())):
        with pytest.raises(ParameterError, match="is no explorer"):
            Guided(*pair)


@pytest.mark.parametrize(
    ("name", "explorer", "chooser"),
    [
        ("scout", parts.ByFinds(), parts.MostNovel()),
        ("represent", parts.Outward(), parts.MostTelling()),
        ("seek", parts.LearningHunt(), parts.Matching()),
    ],
)
def test_our_samplers_are_their_parts(graph, name, explorer, chooser):
    ours, paired = make_sampler(name).sample(graph, 9), Guided(explorer, chooser).sample(graph, 9)
    assert (ours.nodes, ours.cost) == (paired.nodes, paired.cost)


def test_a_new_pairing_keeps_the_contract():
    check_sampler(Guided(parts.Walk(), parts.Distinct()))


def test_a_thinned_walk_keeps_evenly_spaced_nodes_within_one_budget():
    ring = attributed(nx.cycle_graph(500), kind=list("ab" * 250))
    sample = make_sampler("thinned_walk").sample(ring, 5, start=250, max_queries=46)
    assert sorted(abs(node - 250) for node in sample.nodes) == [0, 10, 20, 30, 40]


def test_drop_duplicates_draws_each_combination_alike():
    graph = attributed(nx.empty_graph(100), kind=["common"] * 97 + list("xyz"))
    draws = [make_sampler("drop_duplicates").sample(graph, 2, seed).nodes for seed in range(200)]
    assert all(sum(node < 97 for node in nodes) <= 1 for nodes in draws)
    assert sum(min(nodes) < 97 for nodes in draws) == pytest.approx(100, abs=25)


def test_ranks_within_groups_are_those_of_counting():
    rng = np.random.default_rng(0)
    groups, keys = rng.integers(-1, 5, 60), rng.random(60)
    counted = ((groups == groups[:, None]) & (keys < keys[:, None])).sum(axis=1)
    assert ranks_within(groups, keys).tolist() == counted.tolist()
