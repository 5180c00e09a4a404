"""Uniform node sampling."""

from dataclasses import dataclass

from sampler.estimates.designs import Design, Even, Spoiled
from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch, Outcome
from sampler.kernels.run import Run, random_new_node, take
from sampler.samplers.chances import GIVEN
from sampler.samplers.compiled import CompiledSampler
from sampler.sources.base import Source
from sampler.sources.request import Request, n_available


@dataclass
class Uniform(CompiledSampler):
    """Uniform nodes, without replacement."""

    name = "uniform"
    needs = frozenset({"random_node"})
    link_trace = False

    def prepare(self, run: Run) -> Launch:
        return (_draw,)

    def design(self, outcome: Outcome, source: Source, request: Request) -> Design:
        return Spoiled(GIVEN) if request.given else Even(n_available(source, request.exclude))


@kernel
def _draw(run: Run) -> None:
    while True:
        take(run, random_new_node(run))
