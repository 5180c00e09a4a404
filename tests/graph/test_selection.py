import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from sampler import AttributedGraph, DataError, ParameterError
from sampler.graph.selection import selected_ids

ROWS = pd.RangeIndex(30)


@pytest.mark.parametrize("codes", [np.arange(30) % 2 * 255, np.arange(30) % 3])
def test_a_code_for_each_node_is_not_taken_for_ids(codes):
    with pytest.raises(ParameterError, match="neither a mask nor ids"):
        selected_ids("exclude", codes, ROWS)


def test_a_sparse_row_is_a_mask():
    assert selected_ids("exclude", sparse.csr_matrix(ROWS < 2), ROWS) == (0, 1)


@pytest.mark.parametrize("stray", ["n/a", 1.5])
def test_a_stray_cell_among_vectors_is_named(stray):
    path, vectors = nx.path_graph(50), np.random.default_rng(0).normal(size=(50, 6)).tolist()
    nx.set_node_attributes(path, dict(enumerate(vectors)) | {7: stray}, "v")
    with pytest.raises(DataError, match="node 7"):
        AttributedGraph.from_networkx(path)
