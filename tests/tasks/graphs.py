import numpy as np
import pandas as pd

from sampler.graph.attributed import AttributedGraph, Targets


def ring(columns, targets=None, **kinds):
    """A ring with chords whose node i holds row i of the columns."""
    nodes = pd.DataFrame(columns)
    ids = np.arange(len(nodes))
    edges = pd.DataFrame({0: np.r_[ids, ids], 1: np.r_[ids + 1, ids * 7 + 3] % len(ids)})
    return AttributedGraph.from_frames(edges, nodes, targets=targets, **kinds, infer=not kinds)


def mixed_columns(n=200, seed=0, n_tags=6):
    """Every kind of column, with gaps, and two targets that depend on the rest."""
    rng = np.random.default_rng(seed)
    x, color = rng.normal(size=n), rng.choice(["red", "green", "blue"], n)
    return {
        "x": np.where(rng.random(n) < 0.1, np.nan, x),
        "color": np.where(rng.random(n) < 0.1, None, color),
        "topics": [[f"t{t}" for t in rng.choice(n_tags, rng.integers(4))] for _ in range(n)],
        "label": np.where(x + (color == "red") + rng.normal(0, 0.5, n) > 0.5, "yes", "no"),
        "amount": 500 + 100 * x + 50 * (color == "blue") + rng.normal(0, 20, n),
    }


def mixed_graph(columns=None):
    return ring(columns or mixed_columns(), Targets("label", "amount"))
