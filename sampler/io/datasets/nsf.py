"""The NSF collaboration graphs, published as Python 2 pickles of igraph graphs."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sampler.errors import DataError
from sampler.graph.attributed import AttributedGraph, Targets

CATEGORICAL = ["awad", "pi", "copi"]
NUMERIC = ["amt", "dur"]


class _PickledGraph:
    """Takes the arguments of `igraph.Graph`, so that igraph is not needed."""

    def __init__(self, n: int, edges: list, _directed: bool, _graph: dict, nodes: dict, _: dict):
        self.edges = pd.DataFrame(edges)
        self.nodes = pd.DataFrame(nodes, index=range(n))


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        match module, name:
            case "igraph", "Graph":
                return _PickledGraph
            case "numpy", "dtype":
                return np.dtype
            case "numpy.core.multiarray", "scalar":
                return np.float64().__reduce__()[0]  # its module is private in numpy 2
        raise DataError(f"The pickle names {module}.{name}, which no NSF graph does.")


def read(path: Path) -> AttributedGraph:
    """Read a file whose checksum has been verified."""
    with path.open("rb") as stream:
        graph = _Unpickler(stream, encoding="latin-1").load()
    return AttributedGraph.from_frames(
        graph.edges,
        graph.nodes[CATEGORICAL + NUMERIC],
        categorical=CATEGORICAL,
        numeric=NUMERIC,
        infer=False,
        targets=Targets(regression="dur"),
    )
