"""Shortest-path sampling."""

from dataclasses import dataclass

import numpy as np

from sampler.errors import CapabilityError
from sampler.kernels.compilation import Table, kernel, new_table, routine
from sampler.kernels.driver import Launch, node_array
from sampler.kernels.primitives import uniform
from sampler.kernels.run import (
    Run,
    keep_edge,
    random_new_node,
    take,
)
from sampler.kernels.view import link, neighbors, random_node
from sampler.samplers.compiled import CompiledSampler
from sampler.sources.base import Source


@dataclass
class ShortestPath(CompiledSampler):
    """Take the nodes on shortest paths between random pairs of nodes.

    The first node of a pair is new to the sample, and joins alone if there is no path. Among
    several shortest paths, one is drawn uniformly, and `Sample.edges` holds its edges. The search
    runs from both ends, and each neighbor list that it reads is a query. The source must offer
    random nodes, and its links must be mutual.

    The paper ranks the edges of many paths first, which would fix the size in advance. Here each
    path joins as it is found.

    Little Ball of Fur's counterpart is `ShortestPathSampler`.

    References
    ----------
    Rezvanian and Meybodi, "Sampling social networks using shortest paths", Physica A, 2015.

    Examples
    --------
    Every path between two leaves of a star leads through its center, node 0.

    >>> import networkx as nx
    >>> from sampler.samplers import ShortestPath
    >>> ShortestPath().sample(nx.star_graph(100), size=3).nodes[1]
    0
    """

    name = "shortest_path"
    needs = frozenset({"random_node"})
    link_trace = False
    keeps_edges = True

    def check_source(self, source: Source) -> None:
        super().check_source(source)
        if source.directed:
            raise CapabilityError("shortest_path needs mutual links. Use another sampler.")

    def prepare(self, run: Run) -> Launch:
        queues = np.zeros((2, len(run.graph.marks)), np.int64)
        # `visit` names the search, and the side, that reached the node.
        state = new_table(len(run.graph.marks), visit=np.int64, parent=np.int64)
        return _connect, state, node_array(run, np.float64), queues


@routine
def _meet(
    run: Run, state: Table, n_paths: np.ndarray, queues: np.ndarray, visit: int
) -> tuple[int, int]:
    """The ends of the edge at which the searches from `queues[:, 0]` meet, first side first."""
    side, done, length, other_done, other_length = 0, 0, 1, 0, 1
    while done < length and other_done < other_length:
        if length - done > other_length - other_done:
            side, done, length, other_done, other_length = (
                1 - side,
                other_done,
                other_length,
                done,
                length,
            )
        level_end, crossing, near, far = length, 0.0, -1, -1
        for node in queues[side, done:level_end]:
            low, high = neighbors(run.graph, node)
            for slot in range(low, high):
                other = link(run.graph, slot)
                if state[other].visit == visit + 1 - side:
                    crossing += n_paths[node] * n_paths[other]
                    if uniform(run.rng) * crossing < n_paths[node] * n_paths[other]:
                        near, far = node, other
                elif state[other].visit != visit + side:
                    # Negative until the level ends, to tell this level's nodes from older ones.
                    if state[other].visit != -visit:
                        state[other].visit, n_paths[other] = -visit, 0.0
                        queues[side, length] = other
                        length += 1
                    n_paths[other] += n_paths[node]
                    if uniform(run.rng) * n_paths[other] < n_paths[node]:
                        state[other].parent = node
        if near >= 0:
            return (far, near) if side else (near, far)
        # Scaled at each level, as the number of paths can pass the range of a float.
        most = 0.0
        for node in queues[side, level_end:length]:
            state[node].visit, most = visit + side, max(most, n_paths[node])
        for node in queues[side, level_end:length]:
            n_paths[node] = max(n_paths[node] / most, 1e-100)
        done = level_end
    return -1, -1


@kernel
def _connect(run: Run, state: Table, n_paths: np.ndarray, queues: np.ndarray) -> None:
    visit = 0
    while True:
        visit += 2
        origin, goal = random_new_node(run), random_node(run.graph, uniform(run.rng))
        take(run, origin)
        if origin == goal:
            continue
        for side, end in enumerate((origin, goal)):
            queues[side, 0] = end
            state[end].visit, state[end].parent, n_paths[end] = visit + side, -1, 1.0
        node, following = _meet(run, state, n_paths, queues, visit)
        if node < 0:
            continue
        while node >= 0:
            parent = state[node].parent
            state[node].parent, node, following = following, parent, node
        node = origin
        while node != goal:
            keep_edge(run, node, state[node].parent)
            node = state[node].parent
            take(run, node)
