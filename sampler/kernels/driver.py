"""Runs a kernel over any source, until it stops."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sampler.errors import SourceExhausted
from sampler.kernels.compilation import new_record, new_table
from sampler.kernels.fetched import GROWTH, FetchedGraph, Replay
from sampler.kernels.known import Known, WholeGraph
from sampler.kernels.run import Outgrown, Run
from sampler.sources.base import Source
from sampler.sources.memory import GraphSource
from sampler.sources.meter import TRACE_COLUMNS, Stop
from sampler.sources.replies import Replies
from sampler.sources.request import Request

#: A kernel, then the arguments that follow the run.
Launch = tuple[Any, ...]


class Outcome(NamedTuple):
    known: Known
    run: Run
    arguments: Launch  # as the kernel left them
    drawn: np.ndarray
    totals: np.ndarray
    stop_reason: str | None

    def kept_edges(self) -> np.ndarray:
        """As in `Sample.kept_edges`."""
        log, places = self.run.edges[: self.run.state.n_edges], pd.Index(self.drawn)
        ends = np.column_stack([places.get_indexer(log[end]) for end in ("head", "tail")])
        size_needed = np.maximum(ends.max(axis=1, initial=0), log["drawn_before"]) + 1
        return np.column_stack([ends, size_needed])[(ends >= 0).all(axis=1)]


def drive(
    prepare: Callable[[Run], Launch],
    source: Source,
    request: Request,
    keeps_edges: bool,
    folds: bool,
) -> Outcome:
    """With `folds`, the kernel sees vectors and text as further tags and numbers."""
    # A subclass may answer differently from the arrays, so only the plain class is trusted.
    # The arrays are symmetric, so a directed graph answers list by list.
    known = (
        WholeGraph(source, folds)
        if type(source) is GraphSource and not source.directed
        else FetchedGraph(Replies(source, request.start), folds)
    )
    room = 1
    while True:
        run = _open_run(known, source, request, keeps_edges, room)
        kernel, *arguments = prepare(run)
        try:
            reason = _until_stopped(kernel, run, *arguments)
            complete, cut_short = known.finish(run.trace[: run.state.n_drawn, -1])
        except Replay:
            continue
        except Outgrown:
            room *= GROWTH
            continue
        trace = run.trace[:complete].copy()
        reason = (reason or cut_short) if complete < request.size else None
        return Outcome(known, run, tuple(arguments), trace[:, -1], trace[:, :-1], reason)


def node_array(run: Run, dtype: Any = np.int64) -> np.ndarray:
    """Zeros, with a row for each node that the run can meet."""
    return np.zeros(len(run.graph.marks), dtype)


def _open_run(known: Known, source: Source, request: Request, keeps_edges: bool, room: int) -> Run:
    start = known.number(request.start)
    view = known.open_view(new_record(**vars(request.new_meter())))
    state = new_record(
        wanted=request.size,
        start=start,
        can_restart="random_node" in source.capabilities,
        n_taken=0,
        n_drawn=0,  # taken and not excluded
        n_edges=0,
        n_visits=0,
        stall=0,  # steps since the last new node
        open_place=0,  # the cursor of `has_frontier`
        open_slot=0,
    )
    most_taken = known.most_taken(request.size)
    n_edges = len(view.links) + 1 if keeps_edges else 0
    return Run(
        view,
        np.array([request.stream], np.uint64),
        state,
        np.zeros(most_taken, np.int64),
        np.zeros((min(request.size, most_taken), len(TRACE_COLUMNS) + 1), np.int64),
        new_table(n_edges, head=np.int32, tail=np.int32, drawn_before=np.int32),
        np.zeros(n_edges, np.uint64),
        room,
    )


def _until_stopped(kernel: Callable[..., None], *arguments: Any) -> str | None:
    try:
        kernel(*arguments)
    except (Stop, SourceExhausted) as stop:
        return str(stop) or None
    raise AssertionError("A kernel ends only by raising Stop.")
