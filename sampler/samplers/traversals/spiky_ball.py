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
    """Grows layer by layer, following the share `p` of the edges that lead to new nodes.

    An edge's weight is (its source's edges to new nodes) ** `alpha` times (its target's edges from
    the layer) ** `gamma`. Both at 0 give the uniform edge ball; `alpha > 0` is the hubball and
    `gamma > 0` the coreball. A ball that dies goes on from a node that still has new neighbors.

    Ricaud, Aspert and Miz, "Spikyball sampling: exploring large networks via an inhomogeneous
    filtered diffusion", Algorithms, 2020.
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
