"""Citations among machine-learning papers, with the abstract of each."""

from pathlib import Path

import pandas as pd

from sampler.graph.attributed import AttributedGraph, Targets


def read(citations: Path, abstracts: Path, classes: Path) -> AttributedGraph:
    nodes = pd.DataFrame({"abstract": _lines(abstracts)})
    # Some lines are empty, and the last paper has none.
    nodes["label"] = pd.Series([line or None for line in _lines(classes)])
    return AttributedGraph.from_frames(
        pd.read_csv(citations, sep="\t", names=["source", "target"]),
        nodes,
        text="abstract",
        infer=False,
        targets=Targets(classification="label"),
    )


def _lines(path: Path) -> list[str]:
    return [line.decode().strip() for line in path.read_bytes().splitlines()]
