"""Edge sampling: uniform edges, edges of uniform nodes, and their hybrid."""

from dataclasses import dataclass

from sampler.checks import require_number
from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch
from sampler.kernels.primitives import uniform
from sampler.kernels.run import Run, keep_edge, n_taken, restart, take
from sampler.kernels.view import random_edge, random_node
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.walks.steps import degree, random_neighbor
from sampler.sources.meter import TRIES_PER_NODE


@dataclass
class Edge(CompiledSampler):
    """Both ends of uniform edges. Once edges give no new node, restarts reach the isolated ones.

    Leskovec and Faloutsos, "Sampling from large graphs", KDD 2006.
    """

    name = "edge"
    needs = frozenset({"random_edge"})
    link_trace = False
    keeps_edges = True

    def prepare(self, run: Run) -> Launch:
        return _draw, 0.0


class InducedEdge(Edge):
    """The nodes of `Edge`, with all edges among them (TIES).

    Ahmed, Neville and Kompella, "Network sampling: from static to streaming graphs", TKDD 2013.
    """

    name = "edge_induced"
    keeps_edges = False


class NodeEdge(Edge):
    """A uniform node, and a uniform edge of it (Leskovec and Faloutsos)."""

    name = "node_edge"
    needs = frozenset({"random_node"})

    def prepare(self, run: Run) -> Launch:
        return _draw, 1.0


@dataclass
class HybridNodeEdge(Edge):
    """A step of `NodeEdge` with probability `p`, and otherwise of `Edge`.

    Krishnamurthy et al., "Reducing large Internet topologies for faster simulations",
    Networking 2005.
    """

    name = "hybrid_node_edge"
    needs = frozenset({"random_node", "random_edge"})
    p: float = 0.8

    def check_params(self) -> None:
        require_number("p", self.p, 0, 1)

    def prepare(self, run: Run) -> Launch:
        return _draw, float(self.p)


@kernel
def _draw(run: Run, node_first: float) -> None:
    misses = 0
    while misses < TRIES_PER_NODE * (n_taken(run) + 1):
        if node_first and uniform(run.rng) < node_first:
            head = random_node(run.graph, uniform(run.rng))
            tail = random_neighbor(run, head) if degree(run, head) else -1
        else:
            head, tail = random_edge(run.graph, uniform(run.rng))
        before = n_taken(run)
        if tail >= 0:
            keep_edge(run, head, tail)
            take(run, head)
            take(run, tail)
        misses = misses + 1 if n_taken(run) == before else 0
    while True:
        take(run, restart(run))
