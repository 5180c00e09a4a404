"""The random walk with restart."""

from dataclasses import dataclass

from sampler.checks import require_number
from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch
from sampler.kernels.primitives import uniform
from sampler.kernels.run import (
    Run,
    is_taken,
    start_node,
)
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.walks.steps import arrive, random_neighbor


@dataclass
class RestartWalk(CompiledSampler):
    """A walk that flies back to its start with probability `p` at each step.

    When it finds nothing new for long, its home moves on to a frontier node.

    Leskovec and Faloutsos, "Sampling from large graphs", KDD 2006.
    """

    name = "restart_walk"
    p: float = 0.15

    def check_params(self) -> None:
        require_number("p", self.p, 0, 1, below=True)

    def prepare(self, run: Run) -> Launch:
        return _walk, float(self.p)


@kernel
def _walk(run: Run, p: float) -> None:
    node = home = start_node(run)
    while True:
        detour = arrive(run, node)
        if detour < 0:
            node = home if uniform(run.rng) < p else random_neighbor(run, node)
            continue
        home = home if is_taken(run, detour) else detour
        node = detour
