"""Datasets that are one `.npz` or `.mat` file, which declares its content."""

from pathlib import Path

from sampler.graph.attributed import AttributedGraph, Targets
from sampler.io.formats import read_graph_file


def read(path: Path, target: str = "label") -> AttributedGraph:
    edges, nodes = read_graph_file(path)
    return AttributedGraph.from_frames(
        edges,
        nodes,
        categorical=nodes.attrs.get("categorical", []),
        vectors=nodes.attrs.get("vectors", []),
        infer=False,
        targets=Targets(classification=target),
    )
