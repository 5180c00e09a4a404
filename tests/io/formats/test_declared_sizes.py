"""A small file that declares a huge graph is refused."""

import gzip

import numpy as np
import pytest
from scipy import sparse

import sampler
from sampler.io import limits
from sampler.io.formats import read_graph_file

MANY = 900_000
BANNER = "%%MatrixMarket matrix coordinate pattern general\n"
EDGE = np.array([[0], [1]])
WRITERS = {
    "declared.mtx": lambda p: p.write_text(f"{BANNER}{MANY} {MANY} 1\n1 2\n"),
    "padded.mtx.gz": lambda p: p.write_bytes(
        gzip.compress(f"{BANNER}%{' ' * MANY}\n{MANY} {MANY} 1\n1 2\n".encode())
    ),
    "declared.net": lambda p: p.write_text(f"*Vertices {MANY}\n"),
    "no_width.npz": lambda p: np.savez(p, edge_index=EDGE, x=np.zeros((MANY, 0))),
    "zeros.npz": lambda p: np.savez_compressed(p, edge_index=EDGE, y=np.zeros(MANY, np.int8)),
    "loops.npz": lambda p: np.savez_compressed(p, edges=np.zeros((5 * MANY, 2), np.int8)),
    "ones.npz": lambda p: np.savez_compressed(p, A=np.ones((2100, 2100), bool)),
    "sparse.npz": lambda p: sparse.save_npz(p, sparse.coo_array((MANY, MANY))),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_size_without_data_is_refused(tmp_path, name):
    WRITERS[name](tmp_path / name)
    with pytest.raises(sampler.DataError, match=f"{name}.*exceed the limit"):
        read_graph_file(tmp_path / name)


def test_a_gzipped_file_is_held_to_the_ratio(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ANY_RATIO_BYTES", 1000)
    (tmp_path / "g.net.gz").write_bytes(gzip.compress(b"*Vertices 2\n" + b" " * MANY))
    with pytest.raises(sampler.DataError, match="limit"):
        read_graph_file(tmp_path / "g.net.gz")


def test_large_ids_are_no_row_numbers():
    with pytest.raises(sampler.DataError, match="from_frames"):
        sampler.AttributedGraph.from_arrays([[0], [MANY]])


def test_a_large_graph_with_its_data_is_read(tmp_path):
    sparse.save_npz(tmp_path / "g.npz", sparse.eye_array(MANY, k=1, format="csr"))
    edges, nodes = read_graph_file(tmp_path / "g.npz")
    assert (len(edges), len(nodes)) == (MANY - 1, MANY)
