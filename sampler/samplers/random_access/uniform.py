"""Uniform node sampling."""

from dataclasses import dataclass

from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch
from sampler.kernels.run import Run, random_new_node, take
from sampler.samplers.compiled import CompiledSampler


@dataclass
class Uniform(CompiledSampler):
    """Uniform nodes, without replacement."""

    name = "uniform"
    needs = frozenset({"random_node"})
    link_trace = False

    def prepare(self, run: Run) -> Launch:
        return (_draw,)


@kernel
def _draw(run: Run) -> None:
    while True:
        take(run, random_new_node(run))
