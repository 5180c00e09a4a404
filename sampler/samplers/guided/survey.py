"""All that a guided sampler has seen, and the metered queries that add to it."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.graph.features import Features
from sampler.samplers.guided.backends import Fetched, InMemory
from sampler.sources.base import Row, Source
from sampler.sources.memory import GraphSource
from sampler.sources.meter import afford_list, afford_rows, lists_bought, queries_left
from sampler.sources.replies import Replies
from sampler.sources.request import Request

_NODE = {
    "handle": np.int64,
    "is_read": bool,
    "is_queried": bool,
    "is_reached": bool,  # a given node is not, until a reply shows that it is still there
    "is_given": bool,
    "is_barred": bool,  # excluded or given
    "is_match": bool,  # in the group that a hunt looks for
    "sightings": np.int32,  # the lists that hold it
    "shown_by": np.int32,  # the first of those, or 0 for none
    "list": np.int32,  # its own, or 0
}


class Columns:
    """Named arrays of one length, which grows."""

    def __init__(self, **dtypes: type) -> None:
        self.length = 0
        self._arrays: dict[str, np.ndarray] = {key: np.zeros(64, dtypes[key]) for key in dtypes}

    def __getitem__(self, name: str) -> np.ndarray:
        return self._arrays[name][: self.length]

    def append(self, **values: np.ndarray) -> np.ndarray:
        """Add rows, with zeros in the other columns. Returns their numbers."""
        old = self.length
        self.length += len(next(iter(values.values())))
        for name, array in self._arrays.items():
            if self.length > len(array):
                self._arrays[name] = np.pad(array, (0, self.length))
        for name, cells in values.items():
            self[name][old:] = cells
        return np.arange(old, self.length)


class Survey:
    """Nodes are numbered as they are seen, so every kind of source gives the same numbers.

    Lists are numbered from 1. A page of search results is a list whose owner is -1.
    """

    def __init__(self, source: Source, request: Request) -> None:
        # A subclass may answer differently from the arrays, so only the plain class is trusted.
        kind = InMemory if type(source) is GraphSource else Fetched
        self.backend = kind(Replies(source, request))
        self.source, self.request, self.size = source, request, request.size
        self.rng, self.meter = np.random.default_rng(request.stream), request.new_meter()
        self.nodes = Columns(**_NODE)
        self.lists = Columns(owner=np.int64, end=np.int64)
        self.lists.append(owner=np.array([-1]))
        self._links = Columns(node=np.int32)
        self._number_of = np.zeros(0, np.int32)  # by handle, counting from 1
        self._open, self._n_opened = np.zeros(0, int), 0
        self._n_eligible = 0
        self._excluded = self.backend.handles(request.exclude)

    def begin(self) -> None:
        """Read the nodes to start from, and those that the user holds already."""
        self.starts = self.reach(self.backend.handles(self.request.starts))
        self.read(self.starts)
        given = self._number(self.backend.handles(self.request.given))
        self._n_eligible -= np.count_nonzero(self._is_eligible(given))
        self.nodes["is_given"][given] = self.nodes["is_barred"][given] = True
        self.read(given[~self.nodes["is_read"][given]])

    def lists_left(self) -> int:
        meter = self.meter
        return min(meter.max_neighbor_queries - lists_bought(meter), queries_left(meter))

    def profiles_left(self) -> int:
        meter = self.meter
        return min(meter.max_attribute_queries - meter.attribute_queries, queries_left(meter))

    def unread(self) -> np.ndarray:
        nodes = self._frontier()
        return nodes[~self.nodes["is_read"][nodes]]

    def unqueried(self) -> np.ndarray:
        """The nodes whose profile is known and whose list is not."""
        nodes = self._frontier()
        return nodes[self.nodes["is_read"][nodes]]

    def _frontier(self) -> np.ndarray:
        """The nodes with something left to buy, in a time that does not grow with the others."""
        table, nodes = self.nodes, np.r_[self._open, np.arange(self._n_opened, self.nodes.length)]
        self._open = nodes = nodes[~(table["is_read"][nodes] & table["is_queried"][nodes])]
        self._n_opened = table.length
        return nodes[table["is_reached"][nodes]]

    def _is_eligible(self, nodes: np.ndarray) -> np.ndarray:
        return self.nodes["is_read"][nodes] & ~self.nodes["is_barred"][nodes]

    def n_eligible(self) -> int:
        return int(self._n_eligible)

    def query(self, nodes: np.ndarray) -> None:
        """Buy these nodes' lists, or as many as the budget allows."""
        afford_list(self.meter)
        for batch in _batches(nodes[: self.lists_left()], self.backend.list_batch):
            lengths, handles = self.backend.lists(self.nodes["handle"][batch])
            self.meter.neighbor_queries += len(batch)
            lists = self._add_lists(batch, lengths, handles)
            self.nodes["is_queried"][batch], self.nodes["list"][batch] = True, lists

    def search(self, column: str, value: Hashable, page: int) -> bool:
        """Buy a page of the nodes that have a value. Returns whether another may follow."""
        afford_list(self.meter)
        found, more = self.source.search(column, value, page)
        self.meter.search_queries += 1
        handles = pd.unique(self.backend.handles(found))
        self._add_lists(np.array([-1]), np.array([len(handles)]), handles)
        return more

    def read(self, nodes: np.ndarray) -> None:
        """Buy these nodes' profiles, or as many as the budget allows."""
        if is_charged := bool(self.source.schema.columns):
            afford_rows(self.meter, min(len(nodes), 1))
            nodes = nodes[: self.profiles_left()]
        for batch in _batches(nodes, self.backend.profile_batch):
            handles = self.nodes["handle"][batch]
            self.backend.read(handles)
            self.meter.attribute_queries += len(batch) * is_charged
            self.nodes["is_read"][batch] = True
            self.nodes["is_barred"][batch] |= self.backend.is_excluded(handles)
            self._n_eligible += np.count_nonzero(self._is_eligible(batch))

    def restart(self, tries: int) -> bool:
        """Look for a random node that was not seen yet. Returns whether there was one."""
        tries, batch = tries * ("random_node" in self.source.capabilities), 1
        while tries:
            draws = self.rng.random(min(batch, tries))
            for part in _batches(draws, self.backend.list_batch):
                handles = self.backend.random_handles(part)
                numbers = self._numbers_so_far(handles)
                new = np.flatnonzero((numbers < 0) | ~self.nodes["is_reached"][numbers])[:1]
                self.meter.random_queries += int(new[0]) + 1 if len(new) else len(part)
                if len(new):
                    self.meter.restarts += 1
                    self.reach(handles[new])
                    return True
            tries, batch = tries - len(draws), min(4 * batch, 2**20)
        return False

    def reach(self, handles: np.ndarray) -> np.ndarray:
        nodes = self._number(handles)
        self.nodes["is_reached"][nodes] = True
        return nodes

    def neighbors(self, node: int) -> np.ndarray:
        own, ends = self.nodes["list"][node], self.lists["end"]
        return self._links["node"][ends[own - 1] : ends[own]]

    def members(self) -> sparse.csr_array:
        """A 0/1 matrix of lists by nodes."""
        links = self._links["node"]
        arrays = np.ones(len(links), np.float32), links.copy(), np.r_[0, self.lists["end"]]
        return sparse.csr_array(arrays, shape=(self.lists.length, self.nodes.length))

    def adjacency(self, nodes: np.ndarray) -> sparse.csr_array:
        """The links seen among these nodes, as a symmetric 0/1 matrix."""
        listed = self.members()[self.nodes["list"][nodes]][:, nodes]
        return listed.maximum(listed.T).tocsr()

    def features(self, nodes: np.ndarray) -> tuple[Features, np.ndarray]:
        return self.backend.features(self.nodes["handle"][nodes])

    def tuples(self, nodes: np.ndarray) -> np.ndarray:
        """Each node's combination of discrete values, numbered by first appearance."""
        return pd.factorize(self.backend.tuples(self.nodes["handle"][nodes]))[0]

    def twins(self, nodes: np.ndarray) -> np.ndarray:
        """Each node's whole row of content, numbered by first appearance."""
        return pd.factorize(self.backend.twins(self.nodes["handle"][nodes]))[0]

    def rows(self, nodes: np.ndarray) -> list[Row]:
        """A dict for each of these nodes, which were read, with None for a missing value."""
        return self.backend.rows(self.nodes["handle"][nodes])

    def candidates(self) -> np.ndarray:
        """The nodes read that the source does not hide. A late reply may have hidden one."""
        read = np.flatnonzero(self.nodes["is_read"])
        return read[~self.backend.is_excluded(self.nodes["handle"][read])]

    def _add_lists(self, owners: np.ndarray, sizes: np.ndarray, handles: np.ndarray) -> np.ndarray:
        lists = self.lists.append(owner=owners, end=self._links.length + sizes.cumsum())
        members = self.reach(handles)
        self._links.append(node=members)
        shown_by, is_first = self.nodes["shown_by"], self.nodes["sightings"][members] == 0
        firsts = members[is_first]
        shown_by[firsts] = lists[-1]
        np.minimum.at(shown_by, firsts, np.repeat(lists.astype(np.int32), sizes)[is_first])
        np.add.at(self.nodes["sightings"], members, np.int32(1))
        return lists

    def _numbers_so_far(self, handles: np.ndarray) -> np.ndarray:
        """-1 for a node that has none yet."""
        if (needed := handles.max(initial=-1) + 1) > len(self._number_of):
            self._number_of = np.pad(self._number_of, (0, needed))
        return self._number_of[handles] - 1

    def _number(self, handles: np.ndarray) -> np.ndarray:
        if len(new := pd.unique(handles[self._numbers_so_far(handles) < 0])):
            is_barred = np.isin(new, self._excluded)
            self._number_of[new] = self.nodes.append(handle=new, is_barred=is_barred) + 1
        return self._number_of[handles] - 1


def _batches(nodes: np.ndarray, size: int) -> Iterator[np.ndarray]:
    return (nodes[first : first + size] for first in range(0, len(nodes), size))
