"""The samplers that find the members of a rare group."""

from dataclasses import dataclass

import numpy as np

from sampler.graph.group import Where, as_test, check_where
from sampler.samplers.guided.base import GuidedSampler
from sampler.samplers.guided.hunts import Hunt, LearningHunt
from sampler.samplers.guided.survey import Survey
from sampler.sources.base import Source


@dataclass
class MostMatching(GuidedSampler):
    """Find members of a group by turning to the node with the most neighbors in it.

    The sample holds only members. This fixed rule is the baseline for `Seek`, which learns.

    Parameters
    ----------
    where : dict or callable, optional
        The group. A dict maps columns to the value, or the list of values, that a member must have.
        A function takes a dict of a node's attributes and returns True or False. With None, every
        node matches.

    Examples
    --------
    With `size=None`, it returns every member that it can find.

    >>> import networkx as nx
    >>> from sampler.samplers import MostMatching
    >>> officers = MostMatching(where={"club": "Officer"})
    >>> len(officers.sample(nx.karate_club_graph(), size=None).nodes)
    17
    """

    name = "most_matching"
    size_is_optional = True
    _hunt = Hunt

    where: Where = None

    def check_source(self, source: Source) -> None:
        super().check_source(source)
        check_where(self.where, source.schema)

    def explore(self, survey: Survey) -> None:
        self._hunt(survey, self.where).run()

    def choose(self, survey: Survey) -> tuple[np.ndarray, list[int]]:
        nodes, test = survey.candidates(), as_test(self.where)
        nodes = nodes[~survey.nodes["is_barred"][nodes]]
        matches = nodes[[test(row) for row in survey.rows(nodes)]]
        return survey.rng.permutation(matches)[: survey.size], []


@dataclass
class Seek(MostMatching):
    """Find members of a rare group, and return only those.

    The sampler learns as it goes which neighbors and values predict a match. If the only limit is
    `max_neighbor_queries`, it takes attributes to be free and reads those of every node seen.
    Otherwise it reads only the promising nodes. With `size=None`, it returns every member that it
    finds.

    Parameters
    ----------
    where : dict or callable, optional
        The group. A dict maps columns to the value, or the list of values, that a member must have.
        A function takes a dict of a node's attributes and returns True or False. With None, every
        node matches.

    Examples
    --------
    >>> import networkx as nx
    >>> from sampler.samplers import Seek
    >>> caves = nx.connected_caveman_graph(6, 5)
    >>> nx.set_node_attributes(caves, {n: f"dorm {n // 5}" for n in caves}, "home")
    >>> sorted(Seek(where={"home": "dorm 2"}).sample(caves, size=5).nodes)
    [10, 11, 12, 13, 14]
    """

    name = "seek"
    _hunt = LearningHunt
