import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from sampler import AttributedGraph
from sampler.graph.schema import Schema
from sampler.graph.vectors import as_cells
from sampler.tasks import (
    AttributeCoverage,
    Classification,
    ClusterCoverage,
    Distribution,
    Regression,
    Structure,
)
from sampler.tasks.wide import VectorScaler

RNG = np.random.default_rng(0)
GROUP = np.arange(300) // 100
BAGS = (RNG.random((300, 900)) < 0.2) & (np.arange(900) // 300 == GROUP[:, None])
COLUMNS = {
    "dense": (
        "vectors",
        as_cells(RNG.normal(size=(300, 40)) + 5 * RNG.normal(size=(3, 40))[GROUP]),
    ),
    "binary": ("vectors", as_cells(BAGS)),
    "sparse": ("vectors", as_cells(sparse.csr_array(BAGS))),
    "text": ("text", [" ".join(f"w{word}" for word in np.flatnonzero(row)) for row in BAGS]),
}


def path_of_three_groups(form):
    kind, cells = COLUMNS[form]
    path = AttributedGraph.from_frames(pd.DataFrame({"a": range(299), "b": range(1, 300)}))
    table = pd.DataFrame({"x": cells, "group": GROUP, "level": GROUP * 1.5}, path.ids)
    return AttributedGraph(path.indptr, path.indices, table, Schema(**{kind: "x"}))


@pytest.mark.parametrize("form", COLUMNS)
def test_every_task_sees_the_groups(form):
    graph = path_of_three_groups(form)
    one, spread, held_out = range(60), range(0, 300, 5), np.arange(300) % 5 == 1
    assert Classification("group").score(graph, spread, held_out=held_out)["macro_f1"] == 1
    assert Regression("level").score(graph, spread, held_out=held_out)["r2"] > 0.5
    clusters = [ClusterCoverage(3).score(graph, s)["cluster_coverage_k3"] for s in (one, spread)]
    assert clusters == [1 / 3, 1]
    far, near, none = (
        Distribution().score(graph, s)["distribution_distance"] for s in (one, spread, range(300))
    )
    assert far > 2 * near > none == pytest.approx(0)
    part, whole = (
        Structure().score(graph, s)["attribute_assortativity_error"] for s in (one, range(300))
    )
    assert part > 0.05 > whole == 0


@pytest.mark.parametrize("form", ["binary", "sparse", "text"])
def test_words_and_set_dimensions_are_values_to_cover(form):
    covered = AttributeCoverage().score(path_of_three_groups(form), range(3))["value_coverage"]
    assert covered == pytest.approx(BAGS[:3].any(axis=0).sum() / BAGS.any(axis=0).sum(), abs=0.005)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_a_column_has_the_variance_of_one_attribute(form, unit):
    matrix = form((BAGS * unit).astype(np.float32))
    scaled = sparse.csr_array(VectorScaler(matrix).transform(matrix)).toarray()
    assert scaled.var(axis=0).sum() == pytest.approx(1, rel=1e-4)
