import networkx as nx
import numpy as np
import pandas as pd
import pytest

import sampler
from sampler import ContractError, Guided, Sampler, make_sampler
from sampler.parts import Everything
from sampler.tasks import NodeClassification

PATH = nx.path_graph(12)


class Asking(Sampler):
    def __init__(self, ahead=0):
        self.ahead, self.heard = ahead, []

    def pick(self, access):
        node = access.start
        while True:
            yield node
            following = max(access.neighbors(node))
            self.heard += access.labels([following if self.ahead else node])
            node = following


class AskingChooser:
    def __init__(self, ahead=0):
        self.ahead, self.heard = ahead, []

    def choose(self, survey):
        nodes = np.argsort(survey.ids(np.arange(12)))
        for place, node in enumerate(nodes):
            yield node
            self.heard.extend(survey.labels([nodes[place + self.ahead]]))


def both(ahead):
    plain, chooser = Asking(ahead), AskingChooser(ahead)
    return [(plain, plain.heard), (Guided(Everything(), chooser), chooser.heard)]


def squares(nodes):
    return [node**2 for node in nodes]


def test_a_sampler_learns_the_labels_of_its_own_nodes_and_of_those_given():
    for method, heard in both(0):
        sample = method.sample(PATH, 4, start=0, labels={1: "one"}, oracle=squares)
        assert sample.nodes == [0, 2, 3, 4]
        assert sorted(heard, key=str) == [0, 4, 9, "one"]


@pytest.mark.parametrize(("ahead", "exclude"), [(1, None), (0, [2])])
def test_it_never_learns_another_nodes_label(ahead, exclude):
    for method, heard in both(ahead):
        with pytest.raises(ContractError, match="not in its sample"):
            method.sample(PATH, 6, start=0, exclude=exclude, oracle=squares)
        assert 4 not in heard


@pytest.mark.parametrize("name", ["represent", "represent_star", "margin"])
def test_rounds_ask_once_about_each_batch_but_the_last(name):
    asked = []

    def oracle(nodes):
        asked.append(nodes)
        return {node: node // 8 for node in nodes}

    sample = make_sampler(name, rounds=3).sample(nx.connected_caveman_graph(4, 8), 9, oracle=oracle)
    assert asked == [sample.nodes[:3], sample.nodes[3:6]]


def test_labels_draw_the_picks_to_the_border_between_classes():
    x = np.linspace(-1, 1, 400)
    graph = sampler.AttributedGraph.from_arrays(np.empty((2, 0), int), x[:, None])
    known, method = pd.Series(x > 0.5)[::20], make_sampler("represent_star")
    informed, blind = (
        abs(x[method.sample(graph, 10, **held).nodes] - 0.5).mean()
        for held in ({"labels": known}, {"given": known.index})
    )
    assert informed < 0.2 < blind


def test_a_study_gives_the_labels_of_taken_nodes_and_tests_on_the_graphs_own_mask():
    ring = nx.cycle_graph(40)
    for node, row in ring.nodes(data=True):
        row |= {"y": "ab"[node // 20], "test_mask": node % 4 == 0}
    graph = sampler.AttributedGraph.from_networkx(ring, ignore=["y", "test_mask"])
    picks = {}

    class Noting(Sampler):
        needs = frozenset({"all_nodes"})

        def pick(self, access):
            for node in access.all_nodes():
                yield node
                if node % 4:
                    picks[node] = access.labels([node])[0]

    task = NodeClassification("y")
    found = sampler.compare(graph, Noting(), task, sizes=20, trials=1).table
    assert picks == {node: "ab"[node // 20] for node in range(26) if node % 4}
    by_hand = task.score(graph, [*picks, 26], held_out=range(0, 40, 4))
    assert dict(zip(found["metric"], found["value"], strict=True)) == by_hand


@pytest.mark.parametrize("oracle", [lambda ids: {str(i): 1 for i in ids}, lambda ids: [], len])
def test_answers_that_do_not_fit_the_question_are_refused(oracle):
    with pytest.raises(sampler.ParameterError, match="The oracle was asked"):
        make_sampler("represent_star").sample(PATH, 4, oracle=oracle)
