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
    """The baseline for `Seek`: it always turns to the node with the most matching neighbors.

    Parameters
    ----------
    where
        The group, as for `Seek`.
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
    """Finds members of a rare group, and returns only those.

    It learns as it goes which neighbors and values predict a match. Under `max_neighbor_queries`
    alone it takes profiles to be free and reads all. Otherwise it reads only the promising ones.

    Parameters
    ----------
    where
        A dict of columns and the value, or list of values, that each must have. Or a function
        from a dict of a node's attributes to True or False. With None, every node matches.

    Examples
    --------
    >>> import networkx as nx
    >>> caves = nx.connected_caveman_graph(6, 5)
    >>> nx.set_node_attributes(caves, {n: f"dorm {n // 5}" for n in caves}, "home")
    >>> sorted(Seek(where={"home": "dorm 2"}).sample(caves, size=5).nodes)
    [10, 11, 12, 13, 14]
    """

    name = "seek"
    _hunt = LearningHunt
