"""Explorers: which list, profile or search page to buy next, within the budget."""

from collections import Counter
from collections.abc import Hashable

import numpy as np

from sampler.graph.distinct import first_rows
from sampler.graph.features import as_tags
from sampler.samplers.guided.content import held_values
from sampler.samplers.guided.survey import Survey
from sampler.sources.meter import (
    FRONTIER_DRY,
    TRIES_PER_NODE,
    Stop,
    afford_rows,
    lists_bought,
    queries_left,
)

ALL_SEEN = "no other node that could join it was found in the whole source"

#: A round buys this share of the lists bought so far, so the rounds are few however long the run.
ROUND_SHARE = 0.125
#: Where lists and profiles are paid from one budget, the profiles to buy for each list.
PROFILES_PER_LIST = 7
#: The most profiles to read for each list, so that one hub cannot take over a crawl.
MAX_NEIGHBORS = 2000
#: Scout's opening lasts for so many lists for each node of the sample.
OPENING = 0.12
#: Random draws after which a run that has enough nodes stops looking for another component.
SPARE_TRIES = 8
#: Steps over known lists after which a walk is moved on.
WALK_PATIENCE = 100


class Explorer:
    """Buys lists and profiles in rounds, and spreads a budget of profiles evenly over the lists."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey

    def buy_lists(self, count: int) -> bool:
        """Buy from one to `count` lists. Returns False if there is none to buy."""
        if not len(nodes := self.survey.unqueried()):
            return False
        if count < len(nodes):
            nodes = draw(self.survey.rng, nodes, self.list_odds(nodes), count)
        self.survey.query(nodes)
        return True

    def list_odds(self, unqueried: np.ndarray) -> np.ndarray:
        return self.profile_odds(unqueried)

    def profile_odds(self, unread: np.ndarray) -> np.ndarray:
        return np.ones(len(unread))

    def explore(self, lists: float, max_neighbors: int = MAX_NEIGHBORS) -> None:
        """Buy so many lists, or fewer if a limit says so, or more if the sample needs them."""
        survey, meter = self.survey, self.survey.meter
        if survey.lists_left():
            survey.query(survey.starts)
            self._read(min(max_neighbors, PROFILES_PER_LIST) * len(survey.starts))
        while True:
            bought, lacking = lists_bought(meter), survey.size - survey.n_eligible()
            share = -(-max(queries_left(meter) - 1, 0) // (1 + PROFILES_PER_LIST))
            planned = int(min(lists - bought, survey.lists_left(), share))
            count = max(min(planned, int(ROUND_SHARE * bought)), 1)
            allowance = max_neighbors * max(bought, 1) - meter.attribute_queries
            if planned < 1 and self._read(max(allowance, lacking)):
                continue
            if lacking <= 0 and (planned < 1 or not survey.profiles_left()):
                return
            afford_rows(meter, 1)
            has_bought = self.buy_lists(count)
            planned = max(planned - (lists_bought(meter) - bought), 0)
            spare = min(survey.profiles_left(), queries_left(meter) - planned)
            quota = min(spare * count // (planned + count), allowance + max_neighbors * count)
            if not (self._read(max(quota, 1)) or has_bought or restart(survey, lacking > 0)):
                return

    def _read(self, count: int) -> bool:
        unread = self.survey.unread()
        count = min(count, self.survey.profiles_left())
        if count < 1 or not len(unread):
            return False
        if count < len(unread):
            unread = draw(self.survey.rng, unread, self.profile_odds(unread), count)
        self.survey.read(unread)
        return True


def restart(survey: Survey, is_needed: bool) -> bool:
    """Move to another component. If that fails and the sample lacks nodes, stop with the reason."""
    if survey.restart(TRIES_PER_NODE * survey.nodes.length if is_needed else SPARE_TRIES):
        return True
    if is_needed:
        raise Stop(ALL_SEEN if "random_node" in survey.source.capabilities else FRONTIER_DRY)
    return False


def draw(rng: np.random.Generator, nodes: np.ndarray, odds: np.ndarray, count: int) -> np.ndarray:
    """`count` of the nodes, without replacement, in the order drawn."""
    return nodes[smallest(rng.exponential(size=len(nodes)) / odds, count)]


def smallest(keys: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` smallest keys, in order."""
    places = np.argpartition(keys, count)[:count] if count < len(keys) else np.arange(len(keys))
    return places[np.argsort(keys[places], kind="stable")]


def survey_everything(survey: Survey, *, links: bool) -> None:
    nodes = survey.rng.permutation(np.sort(survey.reach(survey.backend.all_handles())))
    survey.read(nodes[~survey.nodes["is_read"][nodes]])
    if links:
        survey.query(np.flatnonzero(survey.nodes["is_read"] & survey.nodes["is_reached"]))
    survey.read(survey.unread())  # raises if a budget has left some out


class ByFinds(Explorer):
    """Goes where new combinations and rare values were found, and away from the well trodden."""

    def list_odds(self, nodes: np.ndarray) -> np.ndarray:
        survey = self.survey
        read = np.flatnonzero(survey.nodes["is_read"])
        tuples, sightings = survey.tuples(read), np.maximum(survey.nodes["sightings"][nodes], 1)
        shares = self._shares_of_finds(read, tuples)[nodes]
        # Long lists pay while few nodes are known, and a node seen often is likely to have one.
        if lists_bought(survey.meter) < OPENING * survey.size and survey.rng.random() < 0.5:
            return shares**2 * sightings**3.0
        values = held_values(*survey.features(read))[0]
        rarity = (values @ (1 / values.sum(axis=0)) + 1e-9) / np.bincount(tuples)[tuples]
        return (shares * np.sqrt(rarity[np.searchsorted(read, nodes)]) / sightings) ** 3

    def profile_odds(self, unread: np.ndarray) -> np.ndarray:
        nodes = self.survey.nodes
        read = np.flatnonzero(nodes["is_read"])
        shares = self._shares_of_finds(read, self.survey.tuples(read))[unread]
        return (shares / np.maximum(nodes["sightings"][unread], 1)) ** 2

    def _shares_of_finds(self, read: np.ndarray, tuples: np.ndarray) -> np.ndarray:
        """For each node, the share of new combinations among those read from its first list."""
        shown_by, n_lists = self.survey.nodes["shown_by"], self.survey.lists.length
        finds = np.bincount(shown_by[read[first_rows(tuples)]], minlength=n_lists)
        return ((finds + 0.5) / (np.bincount(shown_by[read], minlength=n_lists) + 1))[shown_by]


class Outward(Explorer):
    """Heads away from the start along many paths, and leans against hubs and their crowds."""

    def profile_odds(self, unread: np.ndarray) -> np.ndarray:
        nodes, n_lists = self.survey.nodes, self.survey.lists.length
        shown_by = nodes["shown_by"]
        crowds = np.maximum(np.bincount(shown_by, minlength=n_lists), 1)
        followed = np.bincount(shown_by[nodes["is_queried"]], minlength=n_lists)
        recency = np.arange(1, n_lists + 1) / n_lists
        of_lists = recency**4 / (crowds * (1 + followed) ** 2)
        return of_lists[shown_by[unread]] / np.maximum(nodes["sightings"][unread], 1) ** 2.0


class Walk(Explorer):
    """A simple random walk."""

    node = 0

    def buy_lists(self, count: int) -> bool:
        survey, nodes, stall = self.survey, self.survey.nodes, 0
        before = lists_bought(survey.meter)
        while lists_bought(survey.meter) < before + count:
            if not nodes["is_queried"][self.node]:
                survey.query(np.array([self.node]))
                stall = 0
            if stall < WALK_PATIENCE and len(around := survey.neighbors(self.node)):
                self.node, stall = around[survey.rng.integers(len(around))], stall + 1
            elif len(left := np.flatnonzero(nodes["is_reached"] & ~nodes["is_queried"])):
                self.node = survey.rng.choice(left)
                survey.meter.jumps += 1
            else:
                break
        return lists_bought(survey.meter) > before


class WithSearch(ByFinds):
    """Buys lists or search pages, whichever kind has lately found more combinations per query."""

    def __init__(self, survey: Survey, half_life: float) -> None:
        super().__init__(survey)
        self.fade = 0.5 ** (1 / half_life)
        self.found, self.made = np.zeros(2), np.zeros(2)  # by lists, and by searches
        self.kind = self.n_tuples = 0
        self.counted = np.zeros(0, int)
        self.holders: Counter[tuple[str, Hashable]] = Counter()
        self.next_page: dict[tuple[str, Hashable], int] = {}

    def buy_lists(self, count: int) -> bool:
        self._count_finds()
        usable = np.array([len(self.survey.unqueried()), len(self.next_page)]) > 0
        if not usable.any():
            return False
        # One find is credited in advance, which is what brings an idle kind back.
        self.kind = int(np.argmax(usable * (self.found + 1) / (self.made + 1e-9)))
        # A kind that is tried again gets one query, not a whole round.
        count = min(count, 1 + int(self.made[self.kind]))
        self.found, self.made = self.found * self.fade**count, self.made * self.fade**count
        self.made[self.kind] += count
        return self._search(count) if self.kind else super().buy_lists(count)

    def _search(self, count: int) -> bool:
        """Ask for the next pages of the values that the fewest nodes have."""
        values = list(self.next_page)
        prices = np.array([self.holders[value] * (1 + self.next_page[value]) for value in values])
        for place in smallest(prices + self.survey.rng.random(len(values)), count):
            value = values[place]
            self.next_page[value] += 1
            if not self.survey.search(*value, self.next_page[value] - 1):
                del self.next_page[value]
        return True

    def _count_finds(self) -> None:
        read = np.flatnonzero(self.survey.nodes["is_read"])
        n_tuples = self.survey.tuples(read).max() + 1
        self.found[self.kind] += n_tuples - self.n_tuples
        for row in self.survey.rows(np.setdiff1d(read, self.counted, assume_unique=True)):
            for name in self.survey.source.schema.discrete:
                for value in ((name, tag) for tag in as_tags(row[name])):
                    if not self.holders[value]:
                        self.next_page[value] = 0
                    self.holders[value] += 1
        self.n_tuples, self.counted = n_tuples, read
