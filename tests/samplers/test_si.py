from collections import Counter
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from sampler import SI, AttributedGraph, FunctionSource, make_sampler
from tests.graphs import attributed, random_graph
from tests.reference import ReferenceSI

MIXES = ["c", "ccc", "n", "nni", "i", "t", "ct", "cn", "ci", "tn", "ccnitt"]


def assert_every_pick_is_optimal(graph, nodes, reference):
    rows = graph.positions(nodes)
    for step in range(1, len(rows)):
        reference.add(rows[step - 1])
        assert reference.is_optimal(rows[step]), f"pick {step}"


@pytest.mark.parametrize("refresh", [1, 1.25])
@pytest.mark.parametrize("missing", [0, 0.3])
@pytest.mark.parametrize("kinds", MIXES)
def test_each_pick_is_the_maximum_or_undominated(kinds, missing, refresh):
    for seed in range(2):
        graph = random_graph(seed, kinds, missing)
        nodes = SI(refresh=refresh).sample(graph, 70, seed=seed).nodes
        assert_every_pick_is_optimal(graph, nodes, ReferenceSI(graph, refresh))


@pytest.mark.parametrize("aggregate", ["max", "min"])
@pytest.mark.parametrize("kinds", ["nn", "i", "cn"])
def test_other_aggregates(kinds, aggregate):
    graph = random_graph(3, kinds, 0.1)
    nodes = SI(aggregate=aggregate).sample(graph, 80).nodes
    assert_every_pick_is_optimal(graph, nodes, ReferenceSI(graph, 1.25, aggregate))


@pytest.mark.parametrize("kinds", ["cc", "nnn", "ccnn", "n" * 20])
def test_long_epochs_on_a_larger_graph(kinds):
    graph = random_graph(4, kinds, 0.05, n=700)
    nodes = SI(refresh=3).sample(graph, 250).nodes
    assert_every_pick_is_optimal(graph, nodes, ReferenceSI(graph, 3))


@pytest.mark.parametrize("kinds", ["c", "ci", "nt"])
@pytest.mark.parametrize("name", ["bal", "si_star"])
def test_variants_that_score_a_node_alone(name, kinds):
    graph = random_graph(5, kinds, 0.1)
    reference = ReferenceSI(graph, 1.25, look_ahead=False, all_nodes=name == "si_star")
    assert_every_pick_is_optimal(graph, make_sampler(name).sample(graph, 90).nodes, reference)


@pytest.mark.parametrize("kinds", ["cc", "n", "cnt"])
def test_si_delta_adds_the_whole_winning_neighborhood(kinds):
    graph = random_graph(6, kinds, 0.1)
    nodes = make_sampler("si_delta").sample(graph, graph.n_nodes).nodes
    reference, step = ReferenceSI(graph, 1.25), 1
    reference.add(nodes[0])
    while step < len(nodes):
        assert reference.is_optimal(nodes[step])
        group = {nodes[step], *graph.neighbors(nodes[step])} - set(nodes[:step])
        assert set(nodes[step : step + len(group)]) == group
        reference.add(*group)
        step += len(group)


def test_the_reference_rejects_a_blind_walk():
    graph = random_graph(0, "cn")
    nodes = make_sampler("random_walk").sample(graph, 40).nodes
    with pytest.raises(AssertionError, match="pick"):
        assert_every_pick_is_optimal(graph, nodes, ReferenceSI(graph))


def test_look_ahead_by_hand():
    # Node 1 is common but leads to two unseen values (2/3); node 2 is the one unseen in four.
    shape = nx.Graph([(0, 1), (0, 2), (1, 3), (1, 4), (2, 5), (2, 6), (2, 7)])
    graph = attributed(shape, kind=list("aabcdaaa"))
    assert SI().sample(graph, 2, start=0).nodes == [0, 1]
    assert make_sampler("bal").sample(graph, 2, start=0).nodes == [0, 2]


def test_a_missing_value_is_no_discovery():
    graph = attributed(nx.star_graph(3), kind=["a", None, None, "b"])
    assert {SI().sample(graph, 2, seed=seed, start=0).nodes[1] for seed in range(10)} == {3}


def test_ties_are_broken_uniformly():
    graph = attributed(nx.star_graph(4), kind=list("abbbb"))
    orders = Counter(tuple(SI().sample(graph, 3, s, start=0).nodes) for s in range(1200))
    assert len(orders) == 12
    assert min(orders.values()) > 65


def test_both_ends_and_the_inside_of_the_front_are_drawn():
    # Node 2 lies below the line between the ends, where no weighted sum would find it.
    graph = attributed(
        nx.star_graph(4),
        first=list("abbaa"),
        second=list("abaaa"),
        amount=[0.0, 1.0, 2.0, 9.0, 1.5],
    )
    picks = Counter(SI().sample(graph, 2, seed, start=0).nodes[1] for seed in range(300))
    assert set(picks) == {1, 2, 3}
    assert min(picks.values()) > 60


@pytest.mark.parametrize(
    ("kinds", "name", "aggregate"),
    [
        ("ccnnn", "si", "mean"),
        ("ctin", "si", "mean"),
        ("ccnn", "si", "min"),
        ("ccnn", "bal", "mean"),
    ],
)
def test_the_draw_is_uniform_over_the_true_front(kinds, name, aggregate):
    rng, places = np.random.default_rng(0), []
    for seed in range(6):
        graph = random_graph(seed, kinds, 0.1, n=400)
        nodes = make_sampler(name, refresh=3, aggregate=aggregate).sample(graph, 120, seed).nodes
        reference = ReferenceSI(graph, 3, aggregate, look_ahead=name == "si")
        for before, row in pairwise(graph.positions(nodes)):
            reference.add(before)
            distance = dict(zip(reference.frontier, reference.scores()[2], strict=True))
            front = np.array([distance[point] for point in reference.front()])
            if len(front) > 1:
                # Spread over its own step, a uniform place is uniform between 0 and 1.
                place = np.abs(front - distance[row]).argmin()
                places.append((place + rng.random()) / len(front))
    assert len(places) > 400
    assert stats.kstest(places, "uniform").pvalue > 0.001


@pytest.mark.parametrize("kinds", ["nn", "ii", "cin"])
@pytest.mark.parametrize(("unit", "origin"), [(0.3048, 273.15), (-1e-200, 0), (1e200, 0)])
def test_unit_and_origin_do_not_matter(kinds, unit, origin):
    for seed in range(5):
        graph = random_graph(seed, kinds, 0.1)
        table, column = graph.attributes.copy(), f"{kinds[1]}1"
        table[column] = table[column] * unit + origin
        moved = AttributedGraph(graph.indptr, graph.indices, table, graph.schema)
        assert SI().sample(moved, 60, seed).nodes == SI().sample(graph, 60, seed).nodes


@pytest.mark.parametrize("kinds", ["cc", "nn", "cnt"])
def test_picks_are_exact_when_links_are_one_way(kinds):
    graph = random_graph(7, kinds, 0.1)
    rng = np.random.default_rng(0)
    out = {n: [m for m in graph.neighbors(n) if rng.random() < 0.85] for n in graph.ids}
    source = FunctionSource(out.get, lambda ids: graph.attributes.loc[ids], **vars(graph.schema))
    nodes = SI().sample(source, 50, start=0).nodes
    reference = ReferenceSI(graph, 1.25)
    reference.links = nx.to_scipy_sparse_array(nx.DiGraph(out), list(graph.ids)).T
    reference.members = (reference.links.T + reference.members.multiply(np.eye(90))).tocsr()
    assert len(nodes) == 50
    assert_every_pick_is_optimal(graph, nodes, reference)


def test_cost_is_the_frontier_and_its_neighbors():
    graph = random_graph(8, "c", n=400)
    sample = SI().sample(graph, 8, start=399)
    shape = graph.to_networkx()
    one_hop = set(sample.nodes[:-1]) | nx.node_boundary(shape, sample.nodes[:-1])
    assert sample.cost.neighbor_queries == len(one_hop)
    assert sample.cost.attribute_queries == len(one_hop | nx.node_boundary(shape, one_hop))


@pytest.mark.parametrize("missing", [0, 0.2])
def test_balanced_attributes_whose_scores_sink_together(missing):
    rng = np.random.default_rng(0)
    sides = {
        name: [None if rng.random() < missing else rng.choice(list(values)) for _ in range(900)]
        for name, values in {"two": "ab", "three": "abc", "many": "abcdefghijklmnop"}.items()
    }
    graph = attributed(nx.barabasi_albert_graph(900, 4, seed=0), **sides)
    assert_every_pick_is_optimal(graph, SI().sample(graph, 400).nodes, ReferenceSI(graph, 1.25))
