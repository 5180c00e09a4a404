"""One run of a compiled sampler: the nodes taken, their trace, and restarts.

A kernel is an endless loop over these functions. They end it by raising `Stop`.
"""

from typing import NamedTuple

import numpy as np

from sampler.compiled import below, inlined, routine, uniform
from sampler.samplers.digests import absorb, table_place
from sampler.sources.view import (
    EXCLUDED,
    N_PENDING,
    TAKEN,
    Stop,
    View,
    count_work,
    link,
    neighbors,
    random_node,
    read,
    receive,
)

# Cells of `Run.state`.
N_TAKEN, N_DRAWN, SIZE, START, CAN_RESTART, RESTARTS, JUMPS, STALL, OPEN_PLACE, OPEN_SLOT = range(
    10
)
N_EDGES, N_VISITS, STATE_CELLS = 10, 11, 12

#: Steps without a new node after which a walk is moved on.
PATIENCE = 50_000
#: Random draws per node taken, after which a source is taken to have no other node.
TRIES_PER_NODE = 64
#: Sampled nodes whose attributes are fetched together when nothing needs them sooner.
READ_BATCH = 25
#: What choosing a node is taken to cost, in links scanned.
WORK_PER_NODE = 1024

FRONTIER_DRY = "the frontier ran dry and the source has no random node to restart from"
NO_NEW_NODE = "the source's random nodes are all in the sample already"


class Outgrown(Exception):
    """A log is full. The run starts again with more `room`."""


class Run(NamedTuple):
    graph: View
    rng: np.ndarray
    state: np.ndarray
    order: np.ndarray  # nodes as taken, excluded ones among them
    trace: np.ndarray  # per drawn node: `TRACE_COLUMNS`, then the node
    edges: np.ndarray  # if the sampler keeps its own: both ends, and the nodes drawn before it
    edge_digests: np.ndarray
    room: int  # a factor on the length of logs that have no bound


@inlined
def start_node(run: Run) -> int:
    return run.state[START]


@inlined
def n_taken(run: Run) -> int:
    return run.state[N_TAKEN]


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
    if view.meter[N_PENDING] >= READ_BATCH:
        receive(view)
    view.marks[node] |= TAKEN
    run.order[state[N_TAKEN]] = node
    state[N_TAKEN] += 1
    if not view.marks[node] & EXCLUDED:
        row = state[N_DRAWN]
        for column in range(3):
            run.trace[row, column] = view.meter[column]
        run.trace[row, 4], run.trace[row, 5], run.trace[row, 6] = (
            state[RESTARTS],
            state[JUMPS],
            node,
        )
        state[N_DRAWN] += 1
        if state[N_DRAWN] == state[SIZE]:
            raise Stop


@inlined
def keep_edge(run: Run, head: int, tail: int) -> None:
    """Record an edge, once, for a sampler that keeps its own. Call it before taking the ends."""
    if not len(run.edges):
        return
    digest = absorb(np.uint64(0), np.uint64(min(head, tail) << 32 | max(head, tail)))
    if table_place(run.edge_digests, digest)[1]:
        row = run.state[N_EDGES]
        run.edges[row, 0], run.edges[row, 1], run.edges[row, 2] = head, tail, run.state[N_DRAWN]
        run.state[N_EDGES] += 1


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
    if not run.state[CAN_RESTART]:
        raise Stop(FRONTIER_DRY)
    run.state[RESTARTS] += 1
    return random_new_node(run)


@inlined
def random_taken(run: Run) -> int:
    return taken_at(run, below(run.rng, n_taken(run)))


@inlined
def oldest_open_node(run: Run) -> int:
    """The first sampled node with a neighbor outside the sample, as of `has_frontier`."""
    return taken_at(run, run.state[OPEN_PLACE])


@inlined
def has_frontier(run: Run) -> bool:
    """Whether a sampled node has a neighbor outside. Its cursor never goes back, so it is cheap."""
    state = run.state
    while state[OPEN_PLACE] < state[N_TAKEN]:
        low, high = neighbors(run.graph, taken_at(run, state[OPEN_PLACE]))
        while low + state[OPEN_SLOT] < high:
            if not is_taken(run, link(run.graph, low + state[OPEN_SLOT])):
                return True
            state[OPEN_SLOT] += 1
        state[OPEN_PLACE] += 1
        state[OPEN_SLOT] = 0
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
