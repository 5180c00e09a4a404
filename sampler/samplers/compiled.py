"""The base of samplers whose method is a kernel."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from sampler.kernels.compilation import running
from sampler.kernels.driver import Launch, drive
from sampler.kernels.run import Run
from sampler.samplers.base import Sampler
from sampler.samplers.sample import Cost, Sample, WeightParts
from sampler.sources.base import Source
from sampler.sources.meter import totals
from sampler.sources.request import Request

ASYMMETRIC = "links are not mutual in this source, so visits say nothing about a node's share"

SEVERAL_STARTS = "walks from several chosen starts lean toward those starts"


class CompiledSampler(Sampler):
    """A sampler whose method is a kernel."""

    #: Whether `weigh` gives weights. They hold only where links are mutual.
    weighted: ClassVar[bool] = False
    #: Whether the method defines a set of edges, other than the induced one.
    keeps_edges: ClassVar[bool] = False
    #: Whether the kernel calls `take_seeds`, to go on from all starts and given nodes at once.
    takes_seeds: ClassVar[bool] = False

    def prepare(self, run: Run) -> Launch:
        """The kernel and its further arguments, with any working arrays that it needs."""
        raise NotImplementedError

    def weigh(self, run: Run, arguments: Launch, drawn: np.ndarray) -> WeightParts:
        """The weights of the drawn nodes, from the kernel's arguments as it left them."""
        raise NotImplementedError

    def _draw(self, source: Source, request: Request) -> Sample:
        with running(self.name):
            folds = "attributes" in self.needs
            outcome = drive(
                self.prepare, source, request, self.keeps_edges, self.takes_seeds, folds
            )
            known, (run, arguments, _, reason) = outcome.known, outcome.legs[-1]
            nodes, cost = known.ids(outcome.drawn), Cost(*map(int, totals(run.graph.meter)[:4]))
            reason = reason if len(nodes) < request.size else None
            sample = Sample(nodes, cost, outcome.totals, known.graph_around(nodes), reason)
            if self.keeps_edges:
                sample = replace(sample, kept_edges=outcome.kept_edges())
            if not self.weighted:
                return sample
            if len(outcome.legs) > 1:
                return replace(sample, weights_withheld=SEVERAL_STARTS)
            if not known.is_symmetric():
                return replace(sample, weights_withheld=ASYMMETRIC)
            return replace(sample, weight_parts=self.weigh(run, arguments, outcome.drawn))
