"""Content is read, refused or named as left out."""

import networkx as nx
import numpy as np
import pytest
import scipy.io
from scipy import sparse

import sampler

A, X = np.eye(30, k=1), np.random.default_rng(0).normal(size=(30, 4))
Y = np.arange(30) % 3


def read_arrays(folder, suffix, **arrays):
    path = folder / f"g.{suffix}"
    np.savez(path, **arrays) if suffix == "npz" else scipy.io.savemat(path, arrays)
    return sampler.read_graph(path)


@pytest.mark.parametrize("suffix", ["npz", "mat"])
@pytest.mark.parametrize(
    ("x", "y"), [("node_feat", "node_label"), ("fea", "gnd"), ("Feats", "Y"), ("node_attr", "y")]
)
def test_the_usual_names_are_read(tmp_path, caplog, suffix, x, y):
    graph = read_arrays(tmp_path, suffix, A=A, **{x: X, y: Y})
    assert (graph.features.vectors[0] == X).all()
    assert (graph.attributes[graph.targets.classification] == Y).all()
    assert not caplog.text


def test_several_arrays_of_vectors_are_all_read(tmp_path):
    graph = read_arrays(tmp_path, "npz", A=A, x=X, X=2 * X, emb=3 * X)
    assert graph.schema.vectors == ("x", "X", "emb")


@pytest.mark.parametrize("suffix", ["npz", "mat"])
def test_unread_arrays_are_named(tmp_path, caplog, suffix):
    read_arrays(tmp_path, suffix, A=A, x=X, income=Y, edge_weight=Y)
    assert "not read: 'income', 'edge_weight'." in caplog.text


def test_a_sparse_matrix_alone_has_nothing_unread(tmp_path, caplog):
    sparse.save_npz(tmp_path / "g.npz", sparse.csr_array(A))
    assert sampler.read_graph(tmp_path / "g.npz").n_edges == 29
    assert not caplog.text


def path_with(cells):
    graph = nx.path_graph(len(cells))
    nx.set_node_attributes(graph, dict(enumerate(cells)), "x")
    return graph


@pytest.mark.parametrize("read", [sampler.AttributedGraph.from_networkx, sampler.read_graph])
@pytest.mark.parametrize("matrix", [X, (X > 0).astype(int)])
@pytest.mark.parametrize("first_odd", [15, 29])
def test_vectors_of_two_widths_are_refused(read, matrix, first_odd):
    cells = [*matrix[:first_odd].tolist(), *matrix[first_odd:, :3].tolist()]
    with pytest.raises(sampler.DataError, match=f"node {first_odd}.*of 3 after .* of 4"):
        read(path_with(cells))


def test_written_vectors_of_two_widths_are_refused(tmp_path):
    rows = [*X[:20].tolist(), *X[20:, :3].tolist()]
    (tmp_path / "e.csv").write_text("source,target\n0,1\n")
    (tmp_path / "n.csv").write_text("id,x\n" + "".join(f'{n},"{r}"\n' for n, r in enumerate(rows)))
    with pytest.raises(sampler.DataError, match=r"of 3 after .* of 4"):
        sampler.read_graph(tmp_path / "e.csv", tmp_path / "n.csv")


def test_rows_of_a_sparse_matrix_are_vectors():
    rows = sparse.csr_matrix(X)
    graph = sampler.AttributedGraph.from_networkx(path_with(list(rows)))
    assert (graph.features.vectors[0].toarray() == X).all()


@pytest.mark.parametrize(
    "cells",
    [
        [row[: 1 + n % 4] for n, row in enumerate(X.tolist())],
        list(X.reshape(30, 2, 2)),
        [{"a": row[0]} for row in X],
    ],
)
def test_data_that_fits_no_kind_is_named(caplog, cells):
    assert not sampler.AttributedGraph.from_networkx(path_with(cells)).schema.columns
    assert "'x' is left out" in caplog.text
