"""Spiky ball sampling."""

from dataclasses import dataclass

import numpy as np

from sampler.checks import require_number
from sampler.kernels.compilation import kernel, routine
from sampler.kernels.driver import Launch, node_array
from sampler.kernels.heap import Heap, heap_clear, heap_drop, heap_put, heap_top, new_heap
from sampler.kernels.primitives import reservoir_key, uniform
from sampler.kernels.run import (
    Run,
    has_frontier,
    is_taken,
    n_taken,
    restart,
    start_node,
    take,
)
from sampler.kernels.view import link, neighbors
from sampler.samplers.compiled import CompiledSampler


@dataclass
class SpikyBall(CompiledSampler):
    """Grow layer by layer, following a random share of the edges that lead to new nodes.

    An edge is drawn with the weight `s ** alpha * t ** gamma`, where s counts its source's edges to
    new nodes and t counts its target's edges from the current layer. With both exponents at 0, this
    is the paper's uniform edge ball. A ball that dies goes on from a sampled node that still has
    new neighbors.

    Little Ball of Fur's counterpart is `SpikyBallSampler`.

    Parameters
    ----------
    p : float, default 0.2
        The share of each layer's outward edges to follow, from 0 to 1. At least one is followed.
    alpha : float, default 0.0
        The exponent for an edge's source, from -10 to 10. A positive value favors the edges of hubs
        (the hubball), and -1 gives each source the same total weight (the fireball).
    gamma : float, default 0.0
        The exponent for an edge's target, from -10 to 10. A positive value favors nodes with many
        links from the layer (the coreball).

    Notes
    -----
    Little Ball of Fur 2.3.1 has other defaults. It uses the fireball, which is `alpha=-1` here, and
    begins at a tenth as many uniform nodes as the sample is to have.

    References
    ----------
    Ricaud, Aspert and Miz, "Spikyball sampling: exploring large networks via an inhomogeneous
    filtered diffusion", Algorithms, 2020.

    Examples
    --------
    In this tree it takes 2 of the root's 10 children, and then 4 of their 20.

    >>> import networkx as nx
    >>> from sampler.samplers import SpikyBall
    >>> tree = nx.balanced_tree(10, 3)
    >>> depth = nx.shortest_path_length(tree, 0)
    >>> [depth[node] for node in SpikyBall(p=0.2).sample(tree, size=8, start=0).nodes]
    [0, 1, 1, 2, 2, 2, 2, 3]
    """

    name = "spiky_ball"
    p: float = 0.2
    alpha: float = 0.0
    gamma: float = 0.0

    def check_params(self) -> None:
        require_number("p", self.p, 0, 1)
        require_number("alpha", self.alpha, -10, 10)
        require_number("gamma", self.gamma, -10, 10)

    def prepare(self, run: Run) -> Launch:
        numbers = float(self.p), float(self.alpha), float(self.gamma)
        return _grow, *numbers, new_heap(len(run.graph.links)), node_array(run)


@routine
def _count_edges(run: Run, layer: np.ndarray, arriving: np.ndarray, change: int) -> None:
    for node in layer:
        low, high = neighbors(run.graph, node)
        for slot in range(low, high):
            arriving[link(run.graph, slot)] += change


@kernel
def _grow(
    run: Run, p: float, alpha: float, gamma: float, slots: Heap, arriving: np.ndarray
) -> None:
    take(run, start_node(run))
    first, last = 0, 1
    while True:
        _count_edges(run, run.order[first:last], arriving, 1)
        for node in run.order[first:last]:
            low, high = neighbors(run.graph, node)
            leaving = 0.0
            for slot in range(low, high):
                leaving += not is_taken(run, link(run.graph, slot))
            for slot in range(low, high):
                if not is_taken(run, link(run.graph, slot)):
                    weight = leaving**alpha * float(arriving[link(run.graph, slot)]) ** gamma
                    heap_put(slots, slot, (-reservoir_key(uniform(run.rng), weight), 0.0, 0.0))
        _count_edges(run, run.order[first:last], arriving, -1)
        before = n_taken(run)
        for _ in range(min(max(round(p * slots.length[0]), 1), slots.length[0])):
            take(run, link(run.graph, heap_top(slots)))
            heap_drop(slots, heap_top(slots))
        heap_clear(slots)
        if n_taken(run) == before and has_frontier(run):
            first, last = run.state.open_place, run.state.open_place + 1
            continue
        if n_taken(run) == before:
            take(run, restart(run))
        first, last = before, n_taken(run)
