"""Friendships among the Twitch streamers of one language."""

from pathlib import Path

import pandas as pd

from sampler.graph.attributed import AttributedGraph, Targets

CATEGORICAL = ["mature", "partner"]
NUMERIC = ["days", "views"]


def read(edges: Path, streamers: Path) -> AttributedGraph:
    # The French table lists two streamers twice, one with view counts that differ by 1.
    nodes = pd.read_csv(streamers).drop_duplicates("new_id").set_index("new_id").sort_index()
    return AttributedGraph.from_frames(
        pd.read_csv(edges),
        nodes[CATEGORICAL + NUMERIC],
        categorical=CATEGORICAL,
        numeric=NUMERIC,
        infer=False,
        targets=Targets(classification="mature", regression="days"),
    )
