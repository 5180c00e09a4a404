"""Poll on one-way links and round closed nodes, without a server."""

import pickle
import sqlite3
from contextlib import closing

import networkx as nx
import numpy as np
import pytest

import sampler
from sampler.sources.wrappers import Relay

POLL = sampler.make_sampler("poll")


def as_graph(shape):
    nx.set_node_attributes(shape, {node: "ab"[node % 2] for node in shape}, "kind")
    return sampler.AttributedGraph.from_networkx(shape, directed=shape.is_directed())


@pytest.fixture(scope="module")
def shape():
    return nx.gnp_random_graph(300, 0.02, seed=0, directed=True)


def test_a_shorter_run_and_a_pickle_have_the_same_weights(shape):
    graph = as_graph(shape)
    short, head = POLL.sample(graph, 60), POLL.sample(graph, 90).head(60)
    for other in (head, pickle.loads(pickle.dumps(head))):
        assert (other.nodes, other.cost) == (short.nodes, short.cost)
        assert other.weights == pytest.approx(short.weights)
        assert other.estimate("kind").equals(short.estimate("kind"))
    assert short.estimate()["estimate"].isna().all()


@pytest.mark.parametrize("limit", [0, 1, 30, 70])
def test_budgets_hold(shape, limit):
    cost = POLL.sample(as_graph(shape), None, max_queries=limit).cost
    assert cost.neighbor_queries + cost.attribute_queries == limit


def test_a_small_graph_in_pieces_is_taken_whole():
    shape = nx.DiGraph([(0, 1), (2, 1), (3, 4)])
    shape.add_node(5)
    for seed in range(2):
        sample = POLL.sample(as_graph(shape), 6, seed)
        assert sorted(sample.nodes) == list(range(6)) and "restarted" in sample.weights_withheld


def test_a_directed_database_gives_the_sample_of_its_graph(shape):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(
            """create table edges (source integer, target integer);
            create index forth on edges (source, target);
            create index back on edges (target, source);"""
        )
        database.executemany("insert into edges values (?, ?)", shape.edges)
        source = sampler.SQLSource(database, nodes=None, directed=True)
        ours, theirs = (POLL.sample(each, 50, start=0) for each in (source, as_graph(shape)))
    assert ours.nodes == theirs.nodes and ours.weights == pytest.approx(theirs.weights)


class Hiding(Relay):
    """Every third node hides its list."""

    has_partial_lists = True

    def is_closed(self, node):
        return node % 3 == 0

    def neighbors(self, node):
        return [] if self.is_closed(node) else self.inner.neighbors(node)


def test_mutual_links_give_the_share_among_the_open_nodes():
    shape = nx.barabasi_albert_graph(1500, 5, seed=0)
    # A walk that merely skipped the closed nodes would miscount those who have many of them.
    marks = {node: np.mean([other % 3 == 0 for other in shape[node]]) > 0.35 for node in shape}
    nx.set_node_attributes(shape, marks, "near")
    source = Hiding(sampler.GraphSource(as_graph(shape)))
    samples = [POLL.sample(source, 300, seed, start=1) for seed in range(12)]
    assert all(node % 3 for sample in samples for node in sample.nodes)
    assert "nodes with whole lists" in samples[0].describes
    found = [np.average([marks[n] for n in each.nodes], weights=each.weights) for each in samples]
    assert np.mean(found) == pytest.approx(np.mean([marks[n] for n in shape if n % 3]), abs=0.03)
