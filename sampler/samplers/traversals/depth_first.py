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
    """Goes to a uniform new neighbor, and backs up when there is none. `edges` is the search tree.

    Doerr and Blenn, "Metric convergence in social network sampling", HotPlanet 2013.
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
