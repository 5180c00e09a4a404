"""Mutual likes among Facebook pages, with the words that describe each."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.graph.attributed import AttributedGraph, Targets
from sampler.graph.vectors import as_cells


def read(edges: Path, words: Path, pages: Path) -> AttributedGraph:
    nodes = pd.read_csv(pages, index_col="id", keep_default_na=False)[["page_name", "page_type"]]
    listed = json.loads(words.read_bytes())
    used = [np.unique(np.array(listed[str(page)], np.int32)) for page in nodes.index]
    columns, starts = np.concatenate(used), np.cumsum([0, *map(len, used)])
    present = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts))
    nodes["features"] = as_cells(present)
    return AttributedGraph.from_frames(
        pd.read_csv(edges),
        nodes,
        vectors="features",
        infer=False,
        targets=Targets(classification="page_type"),
    )
