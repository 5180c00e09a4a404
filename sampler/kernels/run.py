"""One run of a compiled sampler: the nodes taken, their trace, and restarts.

A kernel is an endless loop over these functions. They end it by raising `Stop`.
"""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import Record, Table, inlined, routine
from sampler.kernels.digests import absorb, table_place
from sampler.kernels.primitives import below, uniform
from sampler.kernels.view import (
    EXCLUDED,
    TAKEN,
    View,
    count_work,
    link,
    neighbors,
    random_node,
    read,
    receive,
)
from sampler.sources.meter import NO_NEW_NODE, TRIES_PER_NODE, Stop, count_restart, totals

#: Sampled nodes whose attributes are fetched together when nothing needs them sooner.
READ_BATCH = 25
#: What choosing a node is taken to cost, in links scanned.
WORK_PER_NODE = 1024


class Outgrown(Exception):
    """A log is full. The run starts again with more `room`."""


class Run(NamedTuple):
    graph: View
    rng: np.ndarray
    state: Record
    order: np.ndarray  # nodes as taken, excluded ones among them
    trace: np.ndarray  # per drawn node: `TRACE_COLUMNS`, then the node
    edges: Table  # if the sampler keeps its own
    edge_digests: np.ndarray
    room: int  # a factor on the length of logs that have no bound


@inlined
def start_node(run: Run) -> int:
    return run.state.start


@inlined
def n_taken(run: Run) -> int:
    return run.state.n_taken


@inlined
def taken_at(run: Run, place: int) -> int:
    return run.order[place]


@inlined
def is_taken(run: Run, node: int) -> bool:
    return run.graph.marks[node] & TAKEN != 0


@inlined
def take(run: Run, node: int) -> None:
    """Add the node, unless it is in already. A sample's own attributes are part of its cost."""
    view, state = run.graph, run.state
    if view.marks[node] & TAKEN:
        return
    count_work(view, WORK_PER_NODE)
    read(view, node)
    if view.hooks.n_pending >= READ_BATCH:
        receive(view)
    view.marks[node] |= TAKEN
    run.order[state.n_taken] = node
    state.n_taken += 1
    if not view.marks[node] & EXCLUDED:
        for column, total in enumerate(totals(view.meter)):
            run.trace[state.n_drawn, column] = total
        run.trace[state.n_drawn, -1] = node
        state.n_drawn += 1
        if state.n_drawn == state.wanted:
            raise Stop


@inlined
def take_seeds(run: Run) -> None:
    """Take the nodes that the user holds already, and then every start."""
    for place in range(run.state.n_seeds):
        take(run, taken_at(run, place))


@inlined
def keep_edge(run: Run, head: int, tail: int) -> None:
    """Record an edge, once, for a sampler that keeps its own. Call it before taking the ends."""
    if not len(run.edges):
        return
    ends = np.uint64(min(head, tail)) << np.uint64(32) | np.uint64(max(head, tail))
    digest = absorb(np.uint64(0), ends)
    if table_place(run.edge_digests, digest)[1]:
        edge = run.edges[run.state.n_edges]
        edge.head, edge.tail, edge.drawn_before = head, tail, run.state.n_drawn
        run.state.n_edges += 1


@routine
def random_new_node(run: Run) -> int:
    for _ in range(TRIES_PER_NODE * (n_taken(run) + 1)):
        node = random_node(run.graph, uniform(run.rng))
        if not is_taken(run, node):
            return node
    raise Stop(NO_NEW_NODE)


@inlined
def restart(run: Run) -> int:
    """A new node to go on from when the frontier is dry."""
    count_restart(run.graph.meter, run.state.can_restart)
    return random_new_node(run)


@inlined
def random_taken(run: Run) -> int:
    return taken_at(run, below(run.rng, n_taken(run)))


@inlined
def oldest_open_node(run: Run) -> int:
    """The first sampled node with a neighbor outside the sample, as of `has_frontier`."""
    return taken_at(run, run.state.open_place)


@inlined
def has_frontier(run: Run) -> bool:
    """Whether a sampled node has a neighbor outside. Its cursor never goes back, so it is cheap."""
    state = run.state
    while state.open_place < state.n_taken:
        low, high = neighbors(run.graph, taken_at(run, state.open_place))
        while low + state.open_slot < high:
            if not is_taken(run, link(run.graph, low + state.open_slot)):
                return True
            state.open_slot += 1
        state.open_place += 1
        state.open_slot = 0
    return False


@routine
def frontier_node(run: Run) -> int:
    """A uniform new neighbor of `oldest_open_node`, or -1 if the frontier is dry."""
    if not has_frontier(run):
        return -1
    low, high = neighbors(run.graph, oldest_open_node(run))
    while True:
        node = link(run.graph, low + below(run.rng, high - low))
        if not is_taken(run, node):
            return node
