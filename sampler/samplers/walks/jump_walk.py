"""The random walk with jumps."""

from dataclasses import dataclass

from sampler.checks import require_number
from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch
from sampler.kernels.primitives import uniform
from sampler.kernels.run import (
    Run,
    start_node,
)
from sampler.kernels.view import random_node
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.walks.steps import arrive, random_neighbor


@dataclass
class JumpWalk(CompiledSampler):
    """A walk that jumps to a uniform node with probability `p` at each step.

    Leskovec and Faloutsos, "Sampling from large graphs", KDD 2006.
    """

    name = "jump_walk"
    needs = frozenset({"random_node"})
    link_trace = False
    p: float = 0.15

    def check_params(self) -> None:
        require_number("p", self.p, 0, 1)

    def prepare(self, run: Run) -> Launch:
        return _walk, float(self.p)


@kernel
def _walk(run: Run, p: float) -> None:
    node = start_node(run)
    while True:
        detour = arrive(run, node)
        if detour >= 0:
            node = detour
        elif uniform(run.rng) < p:
            node = random_node(run.graph, uniform(run.rng))
        else:
            node = random_neighbor(run, node)
