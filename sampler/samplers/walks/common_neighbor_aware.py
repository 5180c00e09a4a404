"""The common-neighbor-aware random walk (CNARW)."""

from dataclasses import dataclass

import numpy as np

from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch, node_array
from sampler.kernels.primitives import uniform
from sampler.kernels.run import (
    Run,
    start_node,
)
from sampler.samplers.walks.steps import arrive, common_neighbors, degree, random_neighbor
from sampler.samplers.walks.visits import Visits, WeightedWalk, new_visits, visit


@dataclass
class CommonNeighborAware(WeightedWalk):
    """Accepts a uniform neighbor with probability 1 - common neighbors / the smaller degree.

    Counting a rejection as a visit keeps the simple walk's stationary distribution, so weights are
    visits over degree.

    Li et al., "Walking with perception: efficient random walk sampling via common neighbor
    awareness", ICDE 2019.
    """

    name = "common_neighbor_aware"

    def prepare(self, run: Run) -> Launch:
        return _walk, new_visits(run), node_array(run, np.int32)


@kernel
def _walk(run: Run, visits: Visits, marked_by: np.ndarray) -> None:
    node = start_node(run)
    while True:
        visit(run, visits, node, 1 / max(degree(run, node), 1))
        detour = arrive(run, node)
        if detour >= 0:
            node = detour
            continue
        proposal = random_neighbor(run, node)
        smaller = min(degree(run, node), degree(run, proposal))
        common = common_neighbors(run, node, proposal, marked_by) if smaller > 1 else 0
        if uniform(run.rng) * smaller >= common:
            node = proposal
