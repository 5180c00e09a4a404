"""The samplers that cover content: combinations of values, single values and clusters."""

from dataclasses import dataclass

import numpy as np

from sampler.checks import require_flag, require_number, require_whole
from sampler.errors import CapabilityError
from sampler.samplers.guided.base import GuidedSampler
from sampler.samplers.guided.choosers import most_novel, most_novel_connected
from sampler.samplers.guided.explorers import (
    MAX_NEIGHBORS,
    ByFinds,
    Walk,
    WithSearch,
    survey_everything,
)
from sampler.samplers.guided.survey import Survey
from sampler.sources.base import Source
from sampler.sources.meter import UNLIMITED


@dataclass
class Scout(GuidedSampler):
    """Explores where it finds new content, and keeps the nodes that cover the most of it.

    It spreads the budget given to `sample` over lists and profiles, so nothing needs tuning.

    Parameters
    ----------
    look_ahead
        Without a budget of lists, it buys `1 + look_ahead` of them for each sampled node.
    bonus
        The worth of covering combinations, where single values and clusters are worth 1 each.
    structure
        The weight of the number of links seen, as one more numeric attribute.
    max_neighbors
        The most profiles to read for each list, on average.
    connected
        Whether each node after the first must be a neighbor of an earlier one.

    Examples
    --------
    >>> import networkx as nx
    >>> star = nx.star_graph(50)
    >>> nx.set_node_attributes(star, {n: "rare" if n == 4 else "common" for n in star}, "kind")
    >>> 4 in Scout().sample(star, size=2).nodes
    True
    """

    name = "scout"

    look_ahead: float = 1.0
    bonus: float = 1.0
    structure: float = 0.0
    max_neighbors: int = MAX_NEIGHBORS
    connected: bool = False

    @property
    def link_trace(self) -> bool:  # type: ignore[override]
        return self.connected

    def check_params(self) -> None:
        require_number("look_ahead", self.look_ahead, 0, below=True)
        require_number("bonus", self.bonus, 0, 1e6)
        require_number("structure", self.structure, 0, 1e3)
        require_whole("max_neighbors", self.max_neighbors, 1)
        require_flag("connected", self.connected)

    def explore(self, survey: Survey) -> None:
        budget = min(survey.meter.max_neighbor_queries, survey.meter.max_queries)
        lists = budget if budget < UNLIMITED else (1 + self.look_ahead) * survey.size
        ByFinds(survey).explore(lists, self.max_neighbors)

    def choose(self, survey: Survey) -> tuple[np.ndarray, list[int]]:
        if self.connected:
            return most_novel_connected(survey, self.bonus, self.structure)
        return most_novel(survey, self.bonus, self.structure), []


class _Covering(GuidedSampler):
    def choose(self, survey: Survey) -> tuple[np.ndarray, list[int]]:
        return most_novel(survey), []


@dataclass
class ScoutStar(_Covering):
    """Scout's choice from the whole graph. It reads every profile, and no list.

    Examples
    --------
    >>> import networkx as nx
    >>> islands = nx.empty_graph(50)
    >>> nx.set_node_attributes(islands, {n: "abc"[n // 24] for n in islands}, "kind")
    >>> sorted(ScoutStar().sample(islands, size=3).to_frame()["kind"])
    ['a', 'b', 'c']
    """

    name = "scout_star"
    needs = frozenset({"attributes", "all_nodes"})

    def explore(self, survey: Survey) -> None:
        survey_everything(survey, links=False)


@dataclass
class WalkSelect(_Covering):
    """A random walk that reads its neighbors' profiles, and then scout's choice among them.

    Parameters
    ----------
    queries_per_node
        Neighbor queries for each sampled node.
    """

    name = "walk_select"

    queries_per_node: float = 2.0

    def check_params(self) -> None:
        require_number("queries_per_node", self.queries_per_node, 0, below=True)

    def explore(self, survey: Survey) -> None:
        Walk(survey).explore(self.queries_per_node * survey.size)


@dataclass
class SearchMix(_Covering):
    """Scout with a second way in: it searches by value while that finds more than lists do.

    A search asks for the next page of the value that the fewest nodes seen have.

    Parameters
    ----------
    queries_per_node
        Neighbor queries and search pages together, for each sampled node.
    half_life
        The number of queries after which a find counts half.
    search
        False gives the same sampler without searches, for comparison.
    """

    name = "search_mix"
    needs = frozenset({"attributes", "search"})

    queries_per_node: float = 2.0
    half_life: float = 20.0
    search: bool = True

    def check_params(self) -> None:
        require_number("queries_per_node", self.queries_per_node, 0, below=True)
        require_number("half_life", self.half_life, 1, below=True)
        require_flag("search", self.search)

    def check_source(self, source: Source) -> None:
        super().check_source(source)
        if not source.schema.discrete:
            raise CapabilityError("search_mix needs a categorical or tag column to search by.")

    def explore(self, survey: Survey) -> None:
        explorer = WithSearch(survey, self.half_life) if self.search else ByFinds(survey)
        explorer.explore(self.queries_per_node * survey.size)
