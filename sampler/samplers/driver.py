"""Runs a sampler's kernel over any source."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from sampler.errors import SourceExhausted
from sampler.samplers import run as r
from sampler.samplers.base import Sampler
from sampler.samplers.request import Request
from sampler.samplers.sample import TRACE_COLUMNS, Cost, Sample, WeightParts
from sampler.sources.base import Source
from sampler.sources.fetched import GROWTH, FetchedGraph, Replay
from sampler.sources.known import Known, WholeGraph
from sampler.sources.memory import GraphSource
from sampler.sources.replies import Replies
from sampler.sources.view import ATTRIBUTE_LIMIT, NEIGHBOR_LIMIT, PAUSER, TOTAL_LIMIT, Stop, pause

#: A kernel, then the arguments that follow the run.
Launch = tuple[Any, ...]

ASYMMETRIC = "links are not mutual in this source, so visits say nothing about a node's share"


class CompiledSampler(Sampler):
    """A sampler whose method is a kernel."""

    #: Whether `weigh` gives weights, and whether they hold only where links are mutual.
    weighted: ClassVar[bool] = False
    weights_need_symmetry: ClassVar[bool] = True
    #: Whether the method defines a set of edges, other than the induced one.
    keeps_edges: ClassVar[bool] = False

    def prepare(self, run: r.Run) -> Launch:
        """The kernel and its further arguments, with any working arrays that it needs."""
        raise NotImplementedError

    def weigh(self, run: r.Run, arguments: Launch, drawn: np.ndarray) -> WeightParts:
        """The weights of the drawn nodes, from the kernel's arguments as it left them."""
        raise NotImplementedError

    def _draw(self, source: Source, request: Request) -> Sample:
        # A subclass may answer differently from the arrays, so only the plain class is trusted.
        if type(source) is GraphSource:
            return self._draw_from(WholeGraph(source), source, request)
        return self._draw_from(FetchedGraph(Replies(source, request.start)), source, request)

    def _draw_from(self, known: Known, source: Source, request: Request) -> Sample:
        room = 1
        while True:
            run = _open_run(known, source, request, self.keeps_edges, room)
            kernel, *arguments = self.prepare(run)
            try:
                reason = _until_stopped(kernel, run, *arguments)
                trace = run.trace[: run.state[r.N_DRAWN]]
                complete, cut_short = known.finish(trace[:, -1])
                break
            except Replay:
                continue
            except r.Outgrown:
                room *= GROWTH
        drawn, totals = trace[:complete, -1], trace[:complete, :-1]
        cost = Cost(*run.graph.meter[:3].tolist())
        reason = (reason or cut_short) if complete < request.size else None
        nodes = known.ids(drawn)
        sample = Sample(nodes, cost, totals.copy(), known.graph_around(nodes), reason)
        if self.keeps_edges:
            sample = replace(sample, kept_edges=_kept_edges(run, drawn))
        if not self.weighted:
            return sample
        if self.weights_need_symmetry and not known.is_symmetric():
            return replace(sample, weights_withheld=ASYMMETRIC)
        return replace(sample, weight_parts=self.weigh(run, tuple(arguments), drawn))


def node_array(run: r.Run, dtype: Any = np.int64, *columns: int) -> np.ndarray:
    """Zeros, with a row for each node that the run can meet."""
    return np.zeros((len(run.graph.marks), *columns), dtype)


def _open_run(
    known: Known, source: Source, request: Request, keeps_edges: bool, room: int
) -> r.Run:
    start = known.number(request.start)
    view = known.open_view()
    view.meter[NEIGHBOR_LIMIT] = request.max_neighbor_queries
    view.meter[ATTRIBUTE_LIMIT] = request.max_attribute_queries
    view.meter[PAUSER] = id(pause)
    view.meter[TOTAL_LIMIT] = request.max_queries
    state = np.zeros(r.STATE_CELLS, np.int64)
    state[r.SIZE], state[r.START] = request.size, start
    state[r.CAN_RESTART] = "random_node" in source.capabilities
    most_taken = known.most_taken(request.size)
    order = np.zeros(most_taken, np.int64)
    trace = np.zeros((min(request.size, most_taken), len(TRACE_COLUMNS) + 1), np.int64)
    n_edges = len(view.links) + 1 if keeps_edges else 0
    edges, digests = np.zeros((n_edges, 3), np.int32), np.zeros(n_edges, np.uint64)
    return r.Run(
        view, np.array([request.stream], np.uint64), state, order, trace, edges, digests, room
    )


def _kept_edges(run: r.Run, drawn: np.ndarray) -> np.ndarray:
    log = run.edges[: run.state[r.N_EDGES]]
    ends = pd.Index(drawn).get_indexer(log[:, :2].ravel()).reshape(-1, 2)
    size_needed = np.maximum(ends.max(axis=1, initial=0), log[:, 2]) + 1
    return np.column_stack([ends, size_needed])[(ends >= 0).all(axis=1)]


def _until_stopped(kernel: Callable[..., None], *arguments: Any) -> str | None:
    try:
        kernel(*arguments)
    except (Stop, SourceExhausted) as stop:
        return str(stop) or None
    raise AssertionError("A kernel ends only by raising Stop.")
