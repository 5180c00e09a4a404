import json
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import sampler
from sampler.graph.schema import Schema


@pytest.mark.parametrize("named", [{}, {"vectors": "embedding", "text": "bio"}])
def test_same_sample_as_in_memory(named):
    rng = np.random.default_rng(0)
    edges = pd.DataFrame(rng.integers(0, 80, (300, 2)), columns=["source", "target"])
    bios = [" ".join(rng.choice(list("abcdefghijklmnop"), 5)) for _ in range(80)]
    nodes = pd.DataFrame({"embedding": rng.normal(size=(80, 12)).tolist(), "bio": bios})
    graph = sampler.AttributedGraph.from_frames(edges, nodes)
    with closing(sqlite3.connect(":memory:")) as database:
        edges.to_sql("edges", database, index=False)
        stored = nodes.assign(embedding=nodes["embedding"].map(json.dumps))
        stored.to_sql("nodes", database, index_label="id")
        database.executescript("CREATE INDEX a ON edges(source); CREATE INDEX b ON edges(target)")
        source = sampler.SQLSource(database, **named)
        assert source.schema == graph.schema == Schema(vectors="embedding", text="bio")
        near, far = (sampler.SI().sample(each, size=20, start=0) for each in (graph, source))
    assert near.nodes == far.nodes
