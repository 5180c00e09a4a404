"""The samplers that pick the nodes to label."""

from dataclasses import dataclass

import numpy as np

from sampler.checks import require_number
from sampler.samplers.guided.base import GuidedSampler
from sampler.samplers.guided.choosers import most_typical
from sampler.samplers.guided.explorers import Outward, survey_everything
from sampler.samplers.guided.survey import Survey


class _Representing(GuidedSampler):
    def choose(self, survey: Survey) -> tuple[np.ndarray, list[int]]:
        return most_typical(survey), []


@dataclass
class Represent(_Representing):
    """Pick nodes to label that are typical and spread out, without seeing any label.

    The sampler explores outward from its start. It then averages each node's content over two hops
    of the links seen, finds as many clusters as the sample has nodes, and takes a central node of
    each.

    Parameters
    ----------
    queries_per_node : float, default 10.0
        The number of neighbor queries to spend for each node of the sample.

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

    queries_per_node: float = 10.0

    def check_params(self) -> None:
        require_number("queries_per_node", self.queries_per_node, 0, below=True)

    def explore(self, survey: Survey) -> None:
        Outward(survey).explore(self.queries_per_node * survey.size)


@dataclass
class RepresentStar(_Representing):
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

    def explore(self, survey: Survey) -> None:
        survey_everything(survey, links=True)
