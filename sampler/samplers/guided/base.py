"""The base of the samplers that explore first and choose afterwards."""

import numpy as np

from sampler.errors import SourceExhausted
from sampler.samplers.base import Sampler
from sampler.samplers.guided.explorers import ALL_SEEN
from sampler.samplers.guided.survey import Survey
from sampler.samplers.sample import Cost, Sample
from sampler.sources.base import Source
from sampler.sources.meter import TRACE_COLUMNS, Stop, totals
from sampler.sources.request import Request


class GuidedSampler(Sampler):
    """A pairing of an explorer and a chooser. A limit shortens the exploring, not the sample."""

    needs = frozenset({"attributes"})
    link_trace = False
    nested = False

    def explore(self, survey: Survey) -> None:
        raise NotImplementedError

    def choose(self, survey: Survey) -> tuple[np.ndarray, list[int]]:
        """The nodes to keep and, for a connected sample, where each further piece begins."""
        raise NotImplementedError

    def _draw(self, source: Source, request: Request) -> Sample:
        survey, reason, is_cut_off = Survey(source, request), ALL_SEEN, False
        try:
            survey.begin()
            self.explore(survey)
        except (Stop, SourceExhausted) as stop:
            reason, is_cut_off = str(stop), isinstance(stop, SourceExhausted)
        chosen, pieces = self.choose(survey) if len(survey.candidates()) else (np.zeros(0, int), [])
        nodes = survey.backend.ids(survey.nodes["handle"][chosen])
        spent = totals(survey.meter)
        trace = np.tile(spent, (len(nodes), 1))
        if self.link_trace:
            restarts = np.searchsorted(pieces, np.arange(len(nodes)), side="right")
            trace[:, TRACE_COLUMNS.index("restarts")] = restarts
        return Sample(
            nodes,
            Cost(*spent[:4]),
            trace,
            survey.backend.graph_around(nodes),
            reason if is_cut_off or len(nodes) < request.size else None,
        )
