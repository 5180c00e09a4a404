"""Vectors with gaps, far from zero, or very wide."""

import json
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import sampler
from sampler.graph.folding import projections
from sampler.graph.scaling import Scaler
from sampler.learning.content import as_points
from sampler.plot.coordinates import attribute_axes
from sampler.sources.wrappers import Relay
from sampler.tasks import Classification, ClusterCoverage, NodeClassification
from sampler.tasks.wide import VectorScaler

N = 600
RNG = np.random.default_rng(0)
GROUP = RNG.integers(0, 3, N)
PLAIN = RNG.normal(size=(N, 12)) + 3 * RNG.normal(size=(3, 12))[GROUP]
GAPS = RNG.random(PLAIN.shape) < 0.005
HAS_GAP = GAPS.any(axis=1)
GAPPED = np.where(GAPS, np.nan, PLAIN + 100)
EDGES = np.array(nx.random_regular_graph(6, N, seed=0).edges)


def graph_of(matrix):
    return sampler.AttributedGraph.from_arrays(EDGES, matrix, GROUP)


@pytest.mark.parametrize("method", ["scout_star", "scout", "si", "si_star"])
def test_a_gap_does_not_attract_a_sampler(method):
    graph, chooser = graph_of(GAPPED), sampler.make_sampler(method)
    shares = [HAS_GAP[chooser.sample(graph, 40, seed=seed).mask()].mean() for seed in range(3)]
    assert np.mean(shares) < 3 * HAS_GAP.mean()


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_vectors_with_gaps_still_guide(form):
    matrix = GAPPED.copy()
    matrix[:6, :6] *= -1
    for seed in range(3):
        sample = sampler.make_sampler("scout_star").sample(graph_of(form(matrix)), 12, seed=seed)
        assert sample.mask()[:6].any()


def test_a_missing_vector_does_not_attract_a_sampler():
    graph = graph_of(np.where(HAS_GAP[:, None], np.nan, GAPPED))
    points = as_points(graph.features, np.arange(N), RNG)
    assert np.abs(points[HAS_GAP]).max() < 1e-5 < np.abs(points[~HAS_GAP]).max(axis=1).min()


@pytest.mark.parametrize("method", ["scout_star", "represent_star", "si"])
@pytest.mark.parametrize("unit", [1e-60, 1e-3, 1e6])
def test_the_unit_of_a_sparse_vector_changes_no_sample(method, unit):
    counts = sparse.csr_array(np.random.default_rng(1).poisson(0.1, (N, 90)))
    plain, scaled = (
        sampler.make_sampler(method).sample(graph_of(matrix), 15, seed=0).nodes
        for matrix in (counts, counts * unit)
    )
    assert plain == scaled


@pytest.mark.parametrize("method", ["scout", "represent", "si"])
def test_memory_and_remote_agree(method):
    source = sampler.GraphSource(graph_of(GAPPED))
    near, far = (
        sampler.make_sampler(method).sample(each, size=20, seed=1, start=0).nodes
        for each in (source, Relay(source))
    )
    assert near == far


@pytest.mark.parametrize("method", ["scout_star", "represent_star", "si"])
def test_a_shift_changes_no_sample(method):
    eighths = np.round(8 * PLAIN) / 8  # which the shift does not round
    near, far = (
        sampler.make_sampler(method).sample(graph_of(eighths + shift), 15, seed=0).nodes
        for shift in (0, 1.7e9)
    )
    assert near == far


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_gap_is_scaled_like_a_missing_number(form):
    column = GAPPED[:, [GAPS.sum(axis=0).argmax()]]
    matrix = form(np.column_stack([column, np.full(N, np.nan)]))
    scaled = sparse.csr_array(VectorScaler(matrix).transform(matrix)).toarray()
    expected = Scaler(column).transform(column)
    assert scaled - scaled.mean() == pytest.approx(expected / expected.std(), abs=1e-3)


def test_a_gap_hides_only_one_projection():
    row = np.arange(1.0, 21)[None]
    row[0, 11] = np.nan
    assert np.flatnonzero(np.isnan(projections(row))).tolist() == [3]


SPOILED = {"gaps": GAPPED, "far": PLAIN + 1.7e9, "tiny": PLAIN * 1e-60}


@pytest.mark.parametrize("name", SPOILED)
def test_tasks_and_the_plot_see_the_groups(name):
    graph, rows = graph_of(SPOILED[name]), np.arange(N)
    assert Classification().score(graph, range(60), held_out=rows >= 300)["macro_f1"] > 0.97
    one_each = [np.flatnonzero(group == GROUP)[0] for group in range(3)]
    assert ClusterCoverage(3).score(graph, one_each)["cluster_coverage_k3"] == 1
    found, clean = (attribute_axes(each, rows, RNG)[0].values for each in (graph, graph_of(PLAIN)))
    assert abs(np.corrcoef(found, clean)[0, 1]) > 0.99


@pytest.mark.parametrize("name", SPOILED)
def test_node_classification_sees_the_groups(name):
    edges = np.column_stack([(order := np.argsort(GROUP))[1:], order[:-1]])
    graph = sampler.AttributedGraph.from_arrays(edges, SPOILED[name], GROUP)
    assert NodeClassification().score(graph, range(60))["accuracy"] > 0.95


@pytest.mark.parametrize("suffix", ["graph", "csv", "parquet", "graphml", "json"])
def test_vectors_come_back_exactly(tmp_path, suffix):
    matrix, path = GAPPED + 1.7e9, tmp_path / f"g.{suffix}"
    graph = graph_of(matrix)
    if suffix == "graph":
        graph.save(path)
    elif suffix == "json":
        nodes = [{"id": node, "x": row} for node, row in enumerate(matrix.tolist())]
        links = [{"source": 0, "target": 1}]
        path.write_text(json.dumps({"nodes": nodes, "links": links}).replace("NaN", "null"))
    else:
        edges = None if suffix == "graphml" else tmp_path / "edges.csv"
        sampler.write_sample(
            sampler.make_sampler("uniform").sample(graph, N, seed=0), path, edges=edges
        )
    tables = [tmp_path / "edges.csv"] * (suffix in ("csv", "parquet"))
    again = sampler.read_graph(*tables, path)
    np.testing.assert_array_equal(again.features.vectors[0][again.positions(range(N))], matrix)


@pytest.mark.parametrize("gap", ["", "nan", "null", "NA", "None"])
@pytest.mark.parametrize("layout", ["{}", "[{}]"])
def test_a_gap_may_be_written_in_many_ways(tmp_path, gap, layout):
    matrix = GAPPED[:30].copy()
    matrix[0, 0] = matrix[1, -1] = matrix[2, 3:7] = np.nan
    cells = (layout.format(",".join(map(str, row)).replace("nan", gap)) for row in matrix.tolist())
    (tmp_path / "e.csv").write_text("source,target\n0,1\n")
    (tmp_path / "n.csv").write_text("id,x\n" + "".join(f'{n},"{c}"\n' for n, c in enumerate(cells)))
    graph = sampler.read_graph(tmp_path / "e.csv", tmp_path / "n.csv")
    np.testing.assert_array_equal(graph.features.vectors[0], matrix)


def test_a_masked_entry_is_a_gap():
    graph = graph_of(np.ma.array(PLAIN + 100, mask=GAPS))
    np.testing.assert_array_equal(graph.features.vectors[0], GAPPED)


def test_unused_dimensions_cost_nothing():
    cells = np.ones(N), (np.arange(N), GROUP * 10**7)
    graph = graph_of(sparse.csr_array(cells, shape=(N, 10**8)))
    tracemalloc.start()
    first, _ = attribute_axes(graph, np.arange(N), RNG)
    score = Classification().score(graph, range(60), held_out=np.arange(N) >= 300)["macro_f1"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(np.unique(first.values.round(4))), score) == (3, 1)
    assert peak < 10**8
