import pytest

from sampler.errors import ParameterError
from sampler.tasks import ClusterCoverage, cluster_coverage
from tests.tasks.graphs import ring

GRAPH = ring({"kind": ["a"] * 10 + ["b"] * 4 + ["c"] * 2})


def test_hand_worked_thresholds():
    scores = ClusterCoverage(k=[1, 3], f=[0, 0.3, 0.5]).score(GRAPH, [0, 1, 2, 10, 11])
    assert scores == {
        "cluster_coverage_k1": 1,
        "cluster_coverage_k1_f0.3": 1,
        "cluster_coverage_k1_f0.5": 0,
        "cluster_coverage_k3": 2 / 3,
        "cluster_coverage_k3_f0.3": 2 / 3,
        "cluster_coverage_k3_f0.5": 1 / 3,
    }


def test_fewer_distinct_rows_than_clusters_can_still_be_covered():
    with pytest.warns(UserWarning, match="3 of the 32 clusters"):
        assert ClusterCoverage().score(GRAPH, [0, 10, 15]) == {"cluster_coverage_k32": 1}


def test_a_graph_is_clustered_once_for_each_k(monkeypatch):
    calls, cluster = [], cluster_coverage.content_clusters

    def counted(features, k, seed):
        calls.append(k)
        return cluster(features, k, seed)

    monkeypatch.setattr(cluster_coverage, "content_clusters", counted)
    graph, task = ring({"x": [0.5, 1.5, 2.5, 3.5]}), ClusterCoverage(k=2, f=[0, 0.5])
    task.score(graph, [0])
    task.score(graph, [1])
    task.k = 3
    task.score(graph, [1])
    ClusterCoverage(k=[2, 3]).score(graph, [1])
    assert calls == [2, 3]
    ClusterCoverage(k=2, seed=1).score(graph, [1])
    task.score(ring({"x": [0.5, 1.5, 2.5, 9.5]}), [1])
    assert calls == [2, 3, 2, 3]


@pytest.mark.parametrize("params", [{"k": 0}, {"k": 2.5}, {"k": []}, {"f": 2}, {"f": "half"}])
def test_bad_parameters(params):
    with pytest.raises(ParameterError, match=f"^{next(iter(params))}=.*: give a"):
        ClusterCoverage(**params).check_params()
