import networkx as nx
import numpy as np
import pytest

from sampler import ParameterError, tasks
from tests.graphs import attributed

GRAPH = attributed(nx.cycle_graph(30), word=list("abc" * 10), label=list("xy" * 15))
HELD = np.arange(30) >= 20


@pytest.mark.parametrize(
    "task",
    [
        tasks.NodeClassification("label"),
        tasks.Recall({"label": "x"}),
        tasks.AttributeCoverage(),
        tasks.Structure(),
    ],
)
def test_every_task_checks_the_held_out_nodes(task):
    with pytest.raises(ParameterError, match="contains held-out nodes"):
        task.score(GRAPH, [0, 1, 25], held_out=HELD)
    with pytest.raises(ParameterError, match="mask of 29 values"):
        task.score(GRAPH, [0, 1], held_out=HELD[1:])


def test_recall_counts_the_members_that_can_be_found():
    assert tasks.Recall({"label": "x"}).score(GRAPH, [0, 2], held_out=HELD) == {"recall": 0.2}


def test_a_sample_can_be_a_mask():
    assert tasks.Recall({"label": "x"}).score(GRAPH, HELD * 1) == {"recall": 5 / 15}
