"""Friendships among Deezer users, with the genres that each likes."""

import json
from pathlib import Path

import pandas as pd

from sampler.graph.attributed import AttributedGraph


def read(edges: Path, genres: Path) -> AttributedGraph:
    liked = {int(user): names for user, names in json.loads(genres.read_bytes()).items()}
    nodes = pd.Series(liked).sort_index().to_frame("genres")
    return AttributedGraph.from_frames(pd.read_csv(edges), nodes, tags="genres", infer=False)
