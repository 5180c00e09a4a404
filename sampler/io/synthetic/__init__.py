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
    """Generate a connected graph whose nodes belong to content clusters.

    The links are those of an LFR benchmark graph, which has communities and unequal degrees. The
    content is `color` and `shape` (categorical), and `x`, `y` and `z` (numeric). The targets are
    `label` and `score`. Four controls, each from 0 to 1, shape the graph. A value that is out of
    reach gives the nearest graph found, and a warning.

    Parameters
    ----------
    n_nodes
        The number of nodes, at least 20.
    mixing
        The share of edges that join two communities.
    skew
        How unequal the clusters are: `1 - H / ln(n_clusters)`, where `H` is the entropy of their
        sizes.
    purity
        The share of nodes whose numbers lie nearest to their own cluster's center.
    assortativity
        How much linked nodes share a cluster, as Newman's coefficient over the edges.
    n_clusters
        The number of content clusters, from 2 to `n_nodes`.
    mean_degree
        The mean number of neighbors, from 2 to a fifth of `n_nodes`.
    seed
        The same seed gives the same graph.

    Returns
    -------
    AttributedGraph
        The graph also has `achieved`, a dict of the four controls as measured. What was planted is
        in the arrays `clusters` and `communities`, by node, and `centers`, by cluster.

    Examples
    --------
    >>> graph = synthetic_graph(skew=0.4)
    >>> graph.n_nodes, round(graph.achieved["skew"], 2)
    (1000, 0.4)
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
