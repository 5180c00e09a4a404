"""Time `read_graph` on a CSV against pyarrow and a symmetric scipy CSR: loading.py [EDGES].

The times are CPU time, so that neither side gains from having more cores.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv
from scipy import sparse
from timing import report

from sampler import read_graph


def by_hand(path: Path) -> sparse.csr_array:
    heads, tails = (column.to_numpy() for column in csv.read_csv(path).columns)
    n = max(heads.max(), tails.max()) + 1
    both = np.concatenate([heads, tails]), np.concatenate([tails, heads])
    return sparse.coo_array((np.ones(2 * len(heads), bool), both), shape=(n, n)).tocsr()


def cpu_time(load: Callable[[Path], object], path: Path) -> float:
    began = time.process_time()
    load(path)
    return time.process_time() - began


def main(n_edges: int = 5_000_000) -> None:
    heads, tails = np.random.default_rng(0).integers(n_edges // 10, size=(2, n_edges))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        csv.write_csv(pa.table({"source": heads, "target": tails}), path)
        times = [[cpu_time(load, path) for load in (read_graph, by_hand)] for _ in range(3)]
    ours, theirs = np.median(times, axis=0)
    report(ours=ours, by_hand=theirs)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
