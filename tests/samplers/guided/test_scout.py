import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from sampler import AttributedGraph, FunctionSource, Scout, SourceExhausted, make_sampler
from sampler.samplers.guided.choosers import Coverage, most_novel
from sampler.samplers.guided.explorers import survey_everything
from sampler.samplers.guided.survey import Survey
from sampler.sources.memory import GraphSource
from sampler.sources.meter import UNLIMITED
from sampler.sources.request import Request
from tests.graphs import attributed, random_graph


def whole_survey(graph, size):
    survey = Survey(GraphSource(graph), Request(size, 0, (graph.ids[0],), *[UNLIMITED] * 3))
    survey_everything(survey, links=False)
    return survey


@pytest.mark.parametrize("seed", range(3))
def test_the_lazy_choice_is_a_best_one_at_every_step(seed):
    rng = np.random.default_rng(seed)
    tags = [rng.zipf(1.5, 3).tolist() for _ in range(900)]
    graph = attributed(nx.empty_graph(900), topics=tags, x=rng.normal(size=900))
    chosen, twin = most_novel(whole_survey(graph, 60)), whole_survey(graph, 60)
    coverage = Coverage(twin, twin.candidates(), 1.0, 0.0)
    for node in chosen:
        assert coverage.gain(node) == pytest.approx((coverage.holds @ coverage.worth).max())
        coverage.add(node)


def test_every_combination_is_taken_before_any_twice():
    graph = attributed(nx.star_graph(199), a=list("xy" * 100), b=["p"] * 196 + list("qqrr"))
    for name in ("scout", "scout_star", "walk_select"):
        assert not make_sampler(name).sample(graph, 6).to_frame().duplicated().any()


def test_a_small_far_cluster_is_reached_whatever_the_unit():
    x = np.r_[np.random.default_rng(0).normal(size=298), 50, 51]
    for scale, shift in ((1, 0), (1e200, 0), (1e-200, 0), (1, 1e9)):
        graph = attributed(nx.star_graph(299), x=x * scale + shift)
        assert max(Scout().sample(graph, 5).nodes) >= 298


@pytest.mark.parametrize(
    ("limits", "lists"),
    [({}, 80), ({"max_neighbor_queries": 4}, 4), ({"max_neighbor_queries": 200}, 200)],
)
def test_it_spends_the_budget_of_lists_and_fills_the_sample(limits, lists):
    graph = attributed(nx.random_regular_graph(20, 2000, seed=0), kind=list("abcd" * 500))
    sample = Scout().sample(graph, 40, **limits)
    assert (len(sample), sample.cost.neighbor_queries) == (40, lists)


@pytest.mark.parametrize("limit", ["max_queries", "max_attribute_queries"])
def test_a_budget_of_profiles_is_spread_over_many_lists(limit):
    graph = attributed(nx.random_regular_graph(100, 1000, seed=0), kind=list("abcd" * 250))
    sample = Scout().sample(graph, 40, **{limit: 80})
    assert len(sample) == 40
    assert sample.cost.neighbor_queries >= 8
    assert 65 <= sample.cost.attribute_queries <= 80


def test_one_hub_does_not_take_over_a_crawl():
    graph = attributed(nx.star_graph(999), kind=list("ab" * 500))
    cost = Scout(max_neighbors=3).sample(graph, 10, start=0).cost
    assert cost.attribute_queries <= 3 * cost.neighbor_queries


def test_a_connected_sample_is_connected_and_passes_a_dull_node_for_a_rare_one():
    spider = nx.star_graph(20)
    spider.add_edge(7, 21)
    graph = attributed(spider, kind=["dull"] * 21 + ["rare"])
    sample = Scout(connected=True).sample(graph, 3, start=0, max_neighbor_queries=30)
    assert sample.nodes == [0, 7, 21]
    larger = Scout(connected=True).sample(random_graph(0).largest_component(), 30)
    assert nx.is_connected(larger.to_networkx())


def test_what_was_read_is_kept_when_the_source_gives_out():
    def neighbors(node):
        if node > 5:
            raise SourceExhausted("no more requests")
        return [node + 1]

    source = FunctionSource(neighbors, lambda ids: [{"x": n} for n in ids], numeric="x")
    sample = Scout().sample(source, 20, start=0)
    assert (sorted(sample.nodes), sample.stop_reason) == ([*range(7)], "no more requests")


def test_weights_are_withheld_with_the_reason():
    sample = Scout().sample(random_graph(0), 10)
    assert sample.weights is None
    assert "unknown amounts" in sample.weights_withheld


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_the_words_of_a_bag_are_covered(form):
    bags = np.zeros((200, 100), np.float32)
    bags[:, 0] = bags[17, 1:40] = bags[99, 40:70] = bags[150, 30:50] = 1
    graph = AttributedGraph.from_arrays(np.array(nx.star_graph(199).edges), form(bags))
    assert sorted(Scout().sample(graph, 2).nodes) == [17, 99]
