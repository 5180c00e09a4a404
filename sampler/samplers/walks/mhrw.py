"""The Metropolis-Hastings random walk."""

from dataclasses import dataclass

from sampler.checks import require_number
from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch
from sampler.kernels.primitives import uniform
from sampler.kernels.run import Run, start_node
from sampler.samplers.walks.steps import arrive, degree, random_neighbor
from sampler.samplers.walks.visits import Visits, WeightedWalk, new_visits, visit


@dataclass
class MHRW(WeightedWalk):
    """Moves from v to a uniform neighbor u with probability min(1, deg v / deg u) ** alpha.

    At `alpha=1` its stationary distribution is uniform, so weights are visit counts. Below that it
    rejects less, and visits are divided by degree ** (1 - alpha). Learning the degree of a rejected
    proposal costs a neighbor query too.

    Gjoka, Kurant, Butts and Markopoulou, "Walking in Facebook", INFOCOM 2010; for `alpha`,
    Li et al., "On random walk based graph sampling", ICDE 2015.
    """

    name = "mhrw"
    alpha: float = 1.0

    def check_params(self) -> None:
        require_number("alpha", self.alpha, 0, 1)

    def prepare(self, run: Run) -> Launch:
        return _walk, new_visits(run), float(self.alpha)


@kernel
def _walk(run: Run, visits: Visits, alpha: float) -> None:
    node = start_node(run)
    while True:
        own_degree = degree(run, node)
        visit(run, visits, node, 1.0 if alpha == 1 else max(own_degree, 1) ** (alpha - 1))
        detour = arrive(run, node)
        if detour >= 0:
            node = detour
            continue
        proposal = random_neighbor(run, node)
        ratio = own_degree / degree(run, proposal)
        if uniform(run.rng) < (ratio if alpha == 1 else ratio**alpha):
            node = proposal
