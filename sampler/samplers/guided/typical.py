"""Choosing the nodes that stand for the rest."""

import numpy as np

from sampler.samplers.guided.content import as_points, clusters, ranks_within, unit_rows
from sampler.samplers.guided.explorers import smallest
from sampler.samplers.guided.survey import Survey

UNASKED_PER_LIST = 2
#: A graph is dense if most nodes have more neighbors than this.
DENSE_DEGREE = 16


def most_typical(survey: Survey) -> np.ndarray:
    """The node at the heart of each cluster of content, once it is averaged over two hops."""
    nodes, rng = survey.shown(), survey.rng
    points, links = as_points(*survey.features(nodes), rng), survey.adjacency(nodes)
    degrees = np.diff(links.indptr)
    for _ in range(2):
        points = (links @ points + points) / (degrees[:, None] + 1).astype(np.float32)
    is_given, is_barred = survey.nodes["is_given"][nodes], survey.nodes["is_barred"][nodes]
    # Of the nodes never asked about, a few for each list, or one long list would outvote the rest.
    is_known = survey.nodes["is_queried"][nodes] | is_given
    lists = np.where(is_known, -1, survey.nodes["shown_by"][nodes])
    is_known |= ranks_within(lists, rng.random(len(nodes))) < UNASKED_PER_LIST
    if np.count_nonzero(is_known & ~is_barred) >= survey.size:
        nodes, points, degrees, is_given, is_barred = (
            column[is_known] for column in (nodes, points, degrees, is_given, is_barred)
        )
    points = unit_rows(points - points.mean(axis=0))
    cluster, gaps = clusters(points, survey.size + int(is_given.sum()), rng)
    sizes = np.bincount(cluster)
    centrality = ranks_within(cluster, gaps + 1e-6 * rng.random(len(nodes))) / sizes[cluster]
    keys = centrality + 0.4 * _hubness(degrees, survey.nodes["is_queried"][nodes])
    kept = np.flatnonzero(is_given | ~is_barred)
    turns = ranks_within(cluster[kept], np.where(is_given, -1, keys)[kept])
    # Every cluster gets one node, the largest first. Further nodes go by the clusters' sizes.
    mass = sizes[cluster[kept]] + 1e-6 * rng.random(len(kept))
    places = np.where(turns, (turns + 1) / mass, -mass)
    is_open = ~is_barred[kept]
    return nodes[kept[is_open][smallest(places[is_open], survey.size)]]


def _hubness(degrees: np.ndarray, is_exact: np.ndarray) -> np.ndarray:
    """From 0 to 1. A hub's average blurs several kinds of node, and so teaches a model little.

    In a dense graph every average is blurred, and only the largest hubs stand out.
    """
    is_dense = 2 * np.count_nonzero(degrees[is_exact] > DENSE_DEGREE) > is_exact.sum()
    ordinary = 0.85 if is_dense else 0.5
    ranks = np.searchsorted(np.sort(degrees), degrees) / len(degrees)
    return np.maximum(ranks - ordinary, 0) / (1 - ordinary)
