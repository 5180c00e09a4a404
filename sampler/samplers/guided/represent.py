"""The samplers that pick the nodes to label."""

from dataclasses import dataclass

from sampler.samplers.guided.choosers import MostTypical
from sampler.samplers.guided.explorers import (
    Everything,
    Outward,
)
from sampler.samplers.guided.pairing import Chooser, Explorer, Guided


@dataclass
class Represent(Guided):
    """Pick nodes to label that are typical and spread out, without seeing any label.

    The sampler explores outward from its start. It then averages each node's content over two hops
    of the links seen, finds as many clusters as the sample has nodes, and takes a central node of
    each.

    Parameters
    ----------
    queries_per_node : float, default 10.0
        The neighbor queries to spend for each node of the sample, unless a limit says how many.

    Examples
    --------
    Three labels go to three different communities.

    >>> import networkx as nx
    >>> from sampler.samplers import Represent
    >>> caves = nx.connected_caveman_graph(3, 8)
    >>> nx.set_node_attributes(caves, {n: "abc"[n // 8] for n in caves}, "topic")
    >>> sorted(Represent().sample(caves, size=3).to_frame()["topic"])
    ['a', 'b', 'c']
    """

    name = "represent"
    needs = frozenset({"attributes"})

    queries_per_node: float = 10.0

    def _parts(self) -> tuple[Explorer, Chooser]:
        return Outward(self.queries_per_node), MostTypical()


@dataclass
class RepresentStar(Guided):
    """Pick nodes to label from the whole graph, by the rule of `Represent`.

    Use it when the graph is in memory. The source must list all nodes, and every node's attributes
    and neighbors are read.

    Examples
    --------
    It finds each community, though no link joins them.

    >>> import networkx as nx
    >>> from sampler.samplers import RepresentStar
    >>> caves = nx.caveman_graph(3, 8)
    >>> nx.set_node_attributes(caves, {n: "abc"[n // 8] for n in caves}, "topic")
    >>> sorted(RepresentStar().sample(caves, size=3).to_frame()["topic"])
    ['a', 'b', 'c']
    """

    name = "represent_star"
    needs = frozenset({"attributes", "all_nodes"})

    def _parts(self) -> tuple[Explorer, Chooser]:
        return Everything(links=True), MostTypical()
