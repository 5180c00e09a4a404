"""Random node-neighbor sampling."""

from dataclasses import dataclass

import numpy as np

from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch, node_array
from sampler.kernels.primitives import uniform
from sampler.kernels.run import Run, is_taken, keep_edge, n_taken, take
from sampler.kernels.view import link, neighbors, random_node
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.traversals.spreading import EVERY_NEIGHBOR, take_neighbors
from sampler.sources.meter import NO_NEW_NODE, TRIES_PER_NODE, Stop


@dataclass
class NodeNeighbor(CompiledSampler):
    """Draw nodes uniformly, and take each with all of its neighbors.

    `Sample.edges` holds the edges from each node drawn to its neighbors. The last neighborhood is
    cut short to fit the size. The source must offer random nodes.

    Little Ball of Fur's counterpart is `RandomNodeNeighborSampler`.

    References
    ----------
    Leskovec and Faloutsos, "Sampling from large graphs", KDD 2006.

    Examples
    --------
    In a graph of separate cliques of four, eight nodes are two whole cliques.

    >>> import networkx as nx
    >>> from sampler.samplers import NodeNeighbor
    >>> sample = NodeNeighbor().sample(nx.caveman_graph(10, 4), size=8)
    >>> [len(part) for part in nx.connected_components(sample.to_networkx())]
    [4, 4]
    """

    name = "node_neighbor"
    needs = frozenset({"random_node"})
    link_trace = False
    keeps_edges = True

    def prepare(self, run: Run) -> Launch:
        return _draw, node_array(run, np.uint32)


@kernel
def _draw(run: Run, scratch: np.ndarray) -> None:
    misses = 0
    while misses < TRIES_PER_NODE * (n_taken(run) + 1):
        node, before = random_node(run.graph, uniform(run.rng)), n_taken(run)
        take(run, node)
        low, high = neighbors(run.graph, node)
        for slot in range(low, high):
            if is_taken(run, link(run.graph, slot)):
                keep_edge(run, node, link(run.graph, slot))
        take_neighbors(run, node, EVERY_NEIGHBOR, scratch)
        misses = misses + 1 if n_taken(run) == before else 0
    raise Stop(NO_NEW_NODE)
