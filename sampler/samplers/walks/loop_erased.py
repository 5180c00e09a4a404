"""Loop-erased random walks."""

from dataclasses import dataclass

import numpy as np

from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch, node_array
from sampler.kernels.run import (
    Run,
    frontier_node,
    is_taken,
    keep_edge,
    oldest_open_node,
    restart,
    start_node,
    take,
)
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.walks.steps import degree, random_neighbor
from sampler.sources.meter import PATIENCE


@dataclass
class LoopErased(CompiledSampler):
    """Walks from a frontier node until it meets the sample, and adds the path without its loops.

    This is Wilson's algorithm, so `edges` is part of a uniform spanning tree. The erased loops
    cost queries too. A walk that does not return in time gives way to its first node alone.

    Wilson, "Generating random spanning trees more quickly than the cover time", STOC 1996.
    """

    name = "loop_erased"
    keeps_edges = True

    def prepare(self, run: Run) -> Launch:
        return _grow, node_array(run), node_array(run)


@kernel
def _grow(run: Run, last_exit: np.ndarray, path: np.ndarray) -> None:
    take(run, start_node(run))
    while True:
        origin = node = frontier_node(run)
        if origin < 0:
            take(run, restart(run))
            continue
        for _ in range(PATIENCE):
            if is_taken(run, node) or not degree(run, node):
                break
            last_exit[node] = random_neighbor(run, node)
            node = last_exit[node]
        if not is_taken(run, node):
            run.graph.meter.jumps += 1
            last_exit[origin] = oldest_open_node(run)
        node, length = origin, 0
        while not is_taken(run, node):
            path[length], node, length = node, last_exit[node], length + 1
        for place in range(length - 1, -1, -1):
            keep_edge(run, last_exit[path[place]], path[place])
            take(run, path[place])
