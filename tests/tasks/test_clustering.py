import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from sampler.tasks import clustering
from sampler.tasks.clustering import content_clusters
from tests.tasks.graphs import ring

GROUPS = np.repeat(np.arange(4), [150, 80, 50, 20])


def planted(kind):
    rng = np.random.default_rng(0)
    if kind == "numbers":
        return {f"x{i}": 10.0**i * ((i == GROUPS) + rng.normal(0, 0.02, 300)) for i in range(4)}
    if kind == "categories":
        noisy = rng.integers(30, size=300)
        return {f"c{i}": [f"v{g}" for g in np.where(noisy == i, 9, GROUPS)] for i in range(8)}
    return {"tags": [[f"{g}-{t}" for t in rng.choice(6, 5, replace=False)] for g in GROUPS]}


@pytest.mark.parametrize("kinds", ["numbers", "categories", "tags", "numbers categories tags"])
@pytest.mark.parametrize("fit_rows", [20_000, 120])
def test_planted_clusters_are_found(kinds, fit_rows, monkeypatch):
    monkeypatch.setattr(clustering, "FIT_ROWS", fit_rows)
    monkeypatch.setattr(clustering, "CHUNK_CELLS", 256)
    columns = {name: cells for kind in kinds.split() for name, cells in planted(kind).items()}
    assert adjusted_rand_score(GROUPS, content_clusters(ring(columns).features, 4)) == 1


def test_k_means_is_about_as_tight_as_scikit_learns():
    points = np.random.default_rng(1).lognormal(size=(600, 2)).round(1)
    labels = content_clusters(ring({"a": points[:, 0], "b": points[:, 1]}).features, 8)
    scaled = (points - points.mean(axis=0)) / points.std(axis=0)
    inertia = sum(scaled[labels == c].var(axis=0).sum() * (labels == c).sum() for c in range(8))
    assert inertia < 1.1 * KMeans(8, n_init=10, random_state=0).fit(scaled).inertia_


def test_a_mode_is_the_heaviest_code_and_the_lowest_of_a_tie():
    codes, labels, weights = np.random.default_rng(0).integers(
        [[0], [0], [1]], [[4], [20], [3]], (3, 200)
    )
    totals = np.zeros((20, 4))
    np.add.at(totals, (labels, codes), weights)
    assert clustering._modes(codes, labels, weights).tolist() == totals.argmax(axis=1).tolist()


def test_constant_and_empty_columns_change_nothing():
    columns = planted("numbers")
    padded = columns | {"same": [0.1] * 300, "empty": [np.nan] * 300, "none": [None] * 300}
    plain, other = (content_clusters(ring(c).features, 9) for c in (columns, padded))
    assert (plain == other).all()


def test_a_missing_number_stands_at_the_mean():
    graph = ring({"x": [-10, -9, -0.1, 0.1, np.nan, 9, 10]})
    assert adjusted_rand_score([0, 0, 1, 1, 1, 2, 2], content_clusters(graph.features, 3)) == 1


def test_rows_that_differ_only_by_a_gap_at_the_mean_give_fewer_clusters():
    graph = ring({"x": [0, 1, np.nan, 2], "y": [5, np.nan, 5, 5]})
    assert adjusted_rand_score([0, 1, 1, 2], content_clusters(graph.features, 3)) == 1
