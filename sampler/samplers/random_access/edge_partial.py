"""Partially induced edge sampling (PIES)."""

from dataclasses import dataclass

import numpy as np

from sampler.kernels.compilation import kernel, routine
from sampler.kernels.driver import Launch, node_array
from sampler.kernels.primitives import below, uniform
from sampler.kernels.run import (
    Run,
    keep_edge,
    restart,
    take,
)
from sampler.kernels.view import EXCLUDED, link, neighbors
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.random_access.weighted_nodes import list_nodes


@dataclass
class PartiallyInducedEdge(CompiledSampler):
    """Pass once over all edges in random order, holding a reservoir of nodes.

    The method is known as partially induced edge sampling (PIES). The first m edges fill the
    reservoir. After that, the ends of edge number t replace uniform nodes with probability m / t.
    `Sample.edges` holds each edge that arrived while both ends were in, as long as they stay.

    The size shapes the whole pass, so a smaller sample is not the beginning of a larger one. The
    source must list all nodes and offer random ones, and every node is queried.

    Little Ball of Fur's counterpart is `RandomEdgeSamplerWithPartialInduction`.

    References
    ----------
    Ahmed, Neville and Kompella, "Network sampling: from static to streaming graphs", TKDD 2013.

    Examples
    --------
    Edges that passed before their ends were in the reservoir are lost.

    >>> import networkx as nx
    >>> from sampler.samplers import PartiallyInducedEdge
    >>> sample = PartiallyInducedEdge().sample(nx.complete_graph(30), size=10)
    >>> 0 < len(sample.edges) < sample.to_networkx().number_of_edges()
    True
    """

    name = "edge_partial"
    needs = frozenset({"all_nodes", "random_node"})
    link_trace = False
    nested = False
    keeps_edges = True

    def prepare(self, run: Run) -> Launch:
        stream = np.zeros((len(run.graph.links), 2), np.int64)
        return _pass, node_array(run), node_array(run), stream


@routine
def _shuffle_edges(run: Run, nodes: np.ndarray, listed: np.ndarray, stream: np.ndarray) -> int:
    view, count = run.graph, 0
    for node in nodes:
        listed[node] = -1
        low, high = neighbors(view, node)
        for slot in range(low, high):
            other = link(view, slot)
            if not listed[other] and not (view.marks[node] | view.marks[other]) & EXCLUDED:
                place = below(run.rng, count + 1)
                stream[count, 0], stream[count, 1] = stream[place, 0], stream[place, 1]
                stream[place, 0], stream[place, 1] = node, other
                count += 1
    return count


@kernel
def _pass(run: Run, reservoir: np.ndarray, in_since: np.ndarray, stream: np.ndarray) -> None:
    n_edges = _shuffle_edges(run, reservoir[: list_nodes(run, reservoir)], in_since, stream)
    size, held, first_edges = run.state.wanted, 0, 0
    for time in range(1, n_edges + 1):
        first_edges += held < size
        if uniform(run.rng) * time >= first_edges:
            continue
        for side in range(2):
            node, partner = stream[time - 1, side], stream[time - 1, 1 - side]
            if in_since[node] > 0:
                continue
            place = held if held < size else below(run.rng, size)
            while held == size > 1 and reservoir[place] == partner:
                place = below(run.rng, size)
            if held == size:
                in_since[reservoir[place]] = 0
            reservoir[place], in_since[node], held = node, time, min(held + 1, size)
    for time in range(1, n_edges + 1):
        head, tail = stream[time - 1, 0], stream[time - 1, 1]
        if 0 < in_since[head] <= time and 0 < in_since[tail] <= time:
            keep_edge(run, head, tail)
    for node in reservoir[:held]:
        take(run, node)
    while True:
        take(run, restart(run))
