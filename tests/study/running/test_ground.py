import networkx as nx
import numpy as np
import pytest

import sampler
from sampler.errors import ParameterError
from sampler.tasks import Classification, NodeClassification, Regression, Scores


def two_pieces():
    """Nodes 0 to 9 lie apart from the other 50. Every fifth node is for testing."""
    pieces = nx.disjoint_union(nx.path_graph(10), nx.cycle_graph(50))
    for node, row in pieces.nodes(data=True):
        row.update(x=node / 7, kind="abc"[node % 3], is_test=node % 5 == 0)
    return sampler.AttributedGraph.from_networkx(pieces)


@pytest.mark.parametrize(("largest", "nodes"), [(True, 50), (False, 60)])
def test_the_whole_graph_or_its_largest_component(largest, nodes):
    options = {"sizes": 1.0, "trials": 1, "largest_component": largest}
    results = sampler.compare(two_pieces(), "snowball", "attribute_coverage", **options)
    assert set(results.table["n_nodes"]) == {nodes}


@pytest.mark.parametrize("test_set", ["is_test", range(0, 60, 5), np.arange(60) % 5 == 0])
@pytest.mark.parametrize(
    "task", [Classification("kind"), Regression("x"), NodeClassification("kind")]
)
def test_a_fixed_test_set_is_scored_on_and_never_sampled(task, test_set, monkeypatch):
    seen = []

    def prepare(self, graph):
        def score(draw):
            seen.append((set(graph.ids[draw.rows]), set(graph.ids[draw.held_out])))
            return Scores({"reads_split": "is_test" in graph.schema.columns})

        return score

    monkeypatch.setattr(type(task), "prepare", prepare)
    options = {"sizes": 1.0, "trials": 3, "test_set": test_set}
    results = sampler.compare(two_pieces(), ["uniform", "snowball"], task, **options)
    test = set(range(10, 60, 5))
    assert seen == [(set(range(10, 60)) - test, test)] * 6
    assert set(results.table["value"]) == {not isinstance(test_set, str)}


@pytest.mark.parametrize(
    ("test_set", "message"),
    [("kind", "true or false"), ("is_tset", "is_test"), ([3, 4], "holds 0"), ([99], "99")],
)
def test_a_test_set_that_cannot_serve_is_refused(test_set, message):
    with pytest.raises(ParameterError, match=message):
        sampler.compare(two_pieces(), "uniform", Regression("x"), test_set=test_set)


def test_labels_a_class_count_the_tasks_classes_and_are_skipped_without_any():
    tasks = [NodeClassification("kind"), Regression("x")]
    results = sampler.compare(two_pieces(), "uniform", tasks, sizes=[5, "5/class"], trials=1)
    sizes = results.table[["task", "size", "size_unit", "n_nodes"]].drop_duplicates()
    assert sizes.to_numpy().tolist() == [
        ["node_classification", 5, "nodes", 5],
        ["node_classification", 5, "per_class", 15],
        ["regression", 5, "nodes", 5],
    ]
    assert "regression at 5/class: The graph has no classes" in results.remarks("graph")[0]
