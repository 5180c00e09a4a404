"""Depth-first search."""

from dataclasses import dataclass

import numpy as np

from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch, node_array
from sampler.kernels.run import (
    Run,
    n_taken,
    restart,
    start_node,
    take,
    taken_at,
)
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.traversals.spreading import take_neighbors


@dataclass
class DepthFirst(CompiledSampler):
    """Search depth-first, in random order.

    The search goes on to a uniform neighbor that is new, and backs up when there is none.
    `Sample.edges` holds the search tree.

    Little Ball of Fur's counterpart is `DepthFirstSearchSampler`.

    References
    ----------
    Doerr and Blenn, "Metric convergence in social network sampling", HotPlanet 2013.

    Examples
    --------
    From the root of a tree, it goes straight down to a leaf.

    >>> import networkx as nx
    >>> from sampler.samplers import DepthFirst
    >>> tree = nx.balanced_tree(2, 4)
    >>> depth = nx.shortest_path_length(tree, 0)
    >>> [depth[node] for node in DepthFirst().sample(tree, size=5, start=0).nodes]
    [0, 1, 2, 3, 4]
    """

    name = "depth_first"
    keeps_edges = True

    def prepare(self, run: Run) -> Launch:
        return _search, np.zeros_like(run.order), node_array(run, np.uint32)


@kernel
def _search(run: Run, stack: np.ndarray, scratch: np.ndarray) -> None:
    take(run, start_node(run))
    depth = 0
    while True:
        stack[depth] = taken_at(run, n_taken(run) - 1)
        while depth >= 0 and not take_neighbors(run, stack[depth], 1, scratch):
            depth -= 1
        if depth < 0:
            take(run, restart(run))
        depth += 1
