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
    """Draw edges uniformly, and take both ends of each.

    This favors nodes of high degree. The size counts nodes, and `Sample.edges` holds the edges
    drawn. Once edges give no new node, random nodes fill the sample, which is how isolated ones are
    reached. The source must offer random edges.

    Little Ball of Fur's counterpart is `RandomEdgeSampler`.

    References
    ----------
    Leskovec and Faloutsos, "Sampling from large graphs", KDD 2006.

    Examples
    --------
    All 45 pairs of these ten nodes are linked, but the sample keeps only the edges drawn.

    >>> import networkx as nx
    >>> from sampler.samplers import Edge
    >>> sample = Edge().sample(nx.complete_graph(100), size=10)
    >>> len(sample.nodes), len(sample.edges) < 10
    (10, True)
    """

    name = "edge"
    needs = frozenset({"random_edge"})
    link_trace = False
    keeps_edges = True

    def prepare(self, run: Run) -> Launch:
        return _draw, 0.0


class InducedEdge(Edge):
    """Draw the nodes of `Edge`, and keep all edges among them.

    The method is known as totally induced edge sampling (TIES). The source must offer random edges.

    Little Ball of Fur's counterpart is `RandomEdgeSamplerWithInduction`.

    References
    ----------
    Ahmed, Neville and Kompella, "Network sampling: from static to streaming graphs", TKDD 2013.

    Examples
    --------
    >>> import networkx as nx
    >>> from sampler.samplers import Edge, InducedEdge
    >>> graph = nx.complete_graph(100)
    >>> sample = InducedEdge().sample(graph, size=10)
    >>> sample.nodes == Edge().sample(graph, size=10).nodes, len(sample.edges)
    (True, 45)
    """

    name = "edge_induced"
    keeps_edges = False


class NodeEdge(Edge):
    """Draw a node uniformly and then one of its edges, and take both ends.

    This favors the dense parts of a graph less than `Edge` does. `Sample.edges` holds the edges
    drawn. The source must offer random nodes.

    Little Ball of Fur's counterpart is `RandomNodeEdgeSampler`.

    References
    ----------
    Leskovec and Faloutsos, "Sampling from large graphs", KDD 2006.

    Examples
    --------
    The path has half of this graph's nodes, but only 2% of its edges.

    >>> import networkx as nx
    >>> from sampler.samplers import Edge, NodeEdge
    >>> graph = nx.lollipop_graph(100, 100)
    >>> def on_path(method):
    ...     return sum(node >= 100 for node in method.sample(graph, size=60).nodes)
    >>> on_path(NodeEdge()) > 15 > on_path(Edge())
    True
    """

    name = "node_edge"
    needs = frozenset({"random_node"})

    def prepare(self, run: Run) -> Launch:
        return _draw, 1.0


@dataclass
class HybridNodeEdge(Edge):
    """Mix the steps of `NodeEdge` and `Edge` at random.

    `Sample.edges` holds the edges drawn. The source must offer random nodes and random edges.

    Little Ball of Fur's counterpart is `HybridNodeEdgeSampler`.

    Parameters
    ----------
    p : float, default 0.8
        The probability, from 0 to 1, that a step draws an edge of a uniform node. Otherwise it
        draws a uniform edge.

    References
    ----------
    Krishnamurthy et al., "Reducing large Internet topologies for faster simulations", Networking
    2005.

    Examples
    --------
    A higher `p` takes more nodes from the sparse half of this graph.

    >>> import networkx as nx
    >>> from sampler.samplers import HybridNodeEdge
    >>> graph = nx.lollipop_graph(100, 100)
    >>> def on_path(p):
    ...     return sum(node >= 100 for node in HybridNodeEdge(p).sample(graph, size=60).nodes)
    >>> on_path(0.9) > on_path(0.1)
    True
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
