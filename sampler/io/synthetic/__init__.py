"""Synthetic attributed graphs: LFR structure with content clusters."""

import warnings

import numpy as np
import pandas as pd

from sampler.checks import require_number, require_whole
from sampler.graph.attributed import AttributedGraph, Targets
from sampler.graph.building import simple_adjacency
from sampler.io.synthetic.content import (
    SCHEMA,
    assortativity_of,
    cluster_sizes,
    draw_content,
    place_clusters,
    skew_of,
)
from sampler.io.synthetic.lfr import lfr_edges

__all__ = ["SyntheticGraph", "synthetic_graph"]

TOLERANCE = 0.05


class SyntheticGraph(AttributedGraph):
    """A generated graph. What was planted is kept out of `attributes`, where it would leak."""

    achieved: dict[str, float]  # mixing, skew, purity and assortativity, as measured
    clusters: np.ndarray  # the content cluster of each node; 0 is the largest
    communities: np.ndarray  # the LFR community of each node
    centers: np.ndarray  # one row of (x, y, z) per cluster


def synthetic_graph(
    n_nodes: int = 1000,
    mixing: float = 0.1,
    skew: float = 0.2,
    purity: float = 0.9,
    assortativity: float = 0.5,
    n_clusters: int = 32,
    mean_degree: float = 10,
    seed: int = 0,
) -> SyntheticGraph:
    """A connected LFR graph whose nodes belong to content clusters.

    - `mixing`: the share of edges that join two communities.
    - `skew`: `1 - H / ln(n_clusters)`, where `H` is the entropy of the cluster sizes.
    - `purity`: the share of nodes whose numbers lie nearest to their own cluster's center.
    - `assortativity`: Newman's coefficient of the clusters over the edges.

    The content is `color`, `shape` (categorical), `x`, `y`, `z` (numeric) and the targets `label`
    and `score`. `achieved` holds the four controls as measured. A value out of reach gives the
    nearest graph found, and a warning.

    >>> round(synthetic_graph(skew=0.4).achieved["skew"], 2)
    0.4
    """
    asked = {"mixing": mixing, "skew": skew, "purity": purity, "assortativity": assortativity}
    for name, value in asked.items():
        require_number(name, value, 0, 1)
    require_whole("n_nodes", n_nodes, 20)
    require_whole("n_clusters", n_clusters, 2, n_nodes)
    require_number("mean_degree", mean_degree, 2, n_nodes / 5)
    require_whole("seed", seed, 0)

    # One stream each, so that changing one control leaves the other draws alone.
    wiring, placing, drawing = np.random.default_rng(seed).spawn(3)
    heads, tails, communities = lfr_edges(n_nodes, mixing, mean_degree, wiring)
    sizes = cluster_sizes(n_nodes, n_clusters, skew)
    clusters = place_clusters(heads, tails, communities, sizes, assortativity, placing)
    table, centers, achieved_purity = draw_content(clusters, purity, drawing)

    table.index = pd.RangeIndex(n_nodes, name="id")
    indptr, indices, report = simple_adjacency(table.index, heads, tails)
    targets = Targets(classification="label", regression="score")
    graph = SyntheticGraph(indptr, indices, table, SCHEMA, targets=targets, report=report)
    graph.clusters, graph.communities, graph.centers = clusters, communities, centers
    graph.achieved = {
        "mixing": float(np.mean(communities[heads] != communities[tails])),
        "skew": skew_of(sizes),
        "purity": achieved_purity,
        "assortativity": assortativity_of(clusters, heads, tails),
    }
    for name, value in graph.achieved.items():
        if abs(value - asked[name]) > TOLERANCE:
            message = f"{name}={asked[name]} is out of reach here; the graph has {value:.2f}."
            warnings.warn(message, stacklevel=2)
    return graph
