"""Expansion sampling (XS)."""

from dataclasses import dataclass

from sampler.kernels.compilation import inlined, kernel
from sampler.kernels.driver import Launch
from sampler.kernels.heap import Heap, heap_drop, heap_put, heap_top, new_heap, priority_at
from sampler.kernels.primitives import uniform
from sampler.kernels.run import Run, restart, start_node, take
from sampler.kernels.view import FRONTIER, TAKEN, View, link, neighbors
from sampler.samplers.compiled import CompiledSampler


@dataclass
class Expansion(CompiledSampler):
    """Add the neighbor of the sample that brings the most unseen nodes into view.

    A node is unseen if it is neither in the sample nor next to it. This rule tends to cross into
    new communities. It costs a neighbor query for every neighbor of the sample.

    Little Ball of Fur's counterpart is `CommunityStructureExpansionSampler`.

    References
    ----------
    Maiya and Berger-Wolf, "Sampling community structure", WWW 2010.

    Examples
    --------
    Node 2 opens the way to two more nodes, and node 1 to only one.

    >>> import networkx as nx
    >>> from sampler.samplers import Expansion
    >>> graph = nx.Graph([(0, 1), (0, 2), (1, 3), (2, 4), (2, 5)])
    >>> Expansion().sample(graph, size=2, start=0).nodes
    [0, 2]
    """

    name = "expansion"

    def prepare(self, run: Run) -> Launch:
        return _expand, new_heap(len(run.graph.marks))


@inlined
def _gain(view: View, node: int) -> float:
    low, high = neighbors(view, node)
    gain = 0
    for slot in range(low, high):
        gain += view.marks[link(view, slot)] & (TAKEN | FRONTIER) == 0
    return float(gain)


@kernel
def _expand(run: Run, heap: Heap) -> None:
    view = run.graph
    node = start_node(run)
    while True:
        take(run, node)
        heap_drop(heap, node)
        low, high = neighbors(view, node)
        for slot in range(low, high):
            other = link(view, slot)
            if not view.marks[other] & (TAKEN | FRONTIER):
                view.marks[other] |= FRONTIER
                first, last = neighbors(view, other)
                heap_put(heap, other, (float(last - first), 0.0, uniform(run.rng)))
        # Gains only fall, so a top node whose stored gain still holds is the best.
        while heap_top(heap) >= 0:
            node = heap_top(heap)
            stored, _, tie_break = priority_at(heap, 1)
            gain = _gain(view, node)
            if gain == stored:
                break
            heap_put(heap, node, (gain, 0.0, tie_break))
        if heap_top(heap) < 0:
            node = restart(run)
