"""The simple random walk, re-weighted."""

from dataclasses import dataclass

from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch
from sampler.kernels.run import Run, start_node
from sampler.samplers.walks.steps import arrive, degree, random_neighbor
from sampler.samplers.walks.visits import Visits, WeightedWalk, new_visits, visit


@dataclass
class RandomWalk(WeightedWalk):
    """Steps to a uniform neighbor. A node's weight is its visits over its degree.

    Gjoka, Kurant, Butts and Markopoulou, "Walking in Facebook", INFOCOM 2010.
    """

    name = "random_walk"

    def prepare(self, run: Run) -> Launch:
        return _walk, new_visits(run)


@kernel
def _walk(run: Run, visits: Visits) -> None:
    node = start_node(run)
    while True:
        visit(run, visits, node, 1 / max(degree(run, node), 1))
        detour = arrive(run, node)
        node = detour if detour >= 0 else random_neighbor(run, node)
