"""The metered interface for samplers written in plain Python."""

from collections.abc import Callable, Hashable, Iterable, Iterator

import numpy as np

from sampler.errors import ContractError, SourceExhausted
from sampler.graph.features import is_missing
from sampler.graph.schema import Schema
from sampler.samplers.request import Request
from sampler.samplers.run import FRONTIER_DRY, NO_NEW_NODE, PATIENCE, TRIES_PER_NODE
from sampler.samplers.sample import TRACE_COLUMNS, Cost, Sample
from sampler.sources.base import Page, Row, Source
from sampler.sources.known import WholeGraph
from sampler.sources.memory import GraphSource
from sampler.sources.replies import Replies
from sampler.sources.view import ATTRIBUTE_BUDGET_SPENT, BUDGET_SPENT, NEIGHBOR_BUDGET_SPENT, Stop


class Crawl:
    """All that a sampler may know: `start`, `schema`, `rng`, `taken` and the replies to queries."""

    def __init__(self, source: Source, request: Request, needs: frozenset[str]) -> None:
        self.start: Hashable = request.start
        self.schema: Schema = source.schema
        self.rng = np.random.default_rng(request.stream)
        #: The nodes yielded so far, in order, as the keys of a dict.
        self.taken: dict[Hashable, None] = {}
        self._source = source
        self._request = request
        self._needs = needs
        self._replies = Replies(source, request.start)
        self._pages: dict[tuple[str, Hashable, int], Page] = {}
        self._shown = {request.start}
        self._totals = dict.fromkeys(TRACE_COLUMNS, 0)

    def neighbors(self, node: Hashable) -> list[Hashable]:
        """The node's neighbors, in id order."""
        if node not in self._replies.lists:
            self._require_shown([node])
            self._afford(neighbors=1)
            self._shown.update(self._replies.neighbors(node))
            self._totals["neighbor_queries"] += 1
        return list(self._replies.lists[node])

    def attributes(self, nodes: Iterable[Hashable]) -> list[Row]:
        """A dict for each node, with None for a missing value."""
        asked = list(nodes)
        self._require_shown(asked)
        new = len({node for node in asked if node not in self._replies.rows})
        new = new if self.schema.columns else 0
        self._afford(attributes=new)
        rows = self._replies.attributes(asked)
        self._totals["attribute_queries"] += new
        return [
            {name: None if is_missing(row.get(name)) else row[name] for name in self.schema.columns}
            for row in rows
        ]

    def random_node(self) -> Hashable:
        self._require_declared("random_node")
        return self._random_node()

    def random_edge(self) -> tuple[Hashable, Hashable] | None:
        self._require_declared("random_edge")
        self._totals["random_queries"] += 1
        ends = self._replies.random_edge(self.rng.random())
        self._shown.update(ends or ())
        return ends

    def all_nodes(self) -> list[Hashable]:
        self._require_declared("all_nodes")
        self._shown.update(self._replies.all_nodes())
        return list(self._replies.all_nodes())

    def search(self, column: str, value: Hashable, page: int) -> Page:
        """A page of the nodes that have a category or tag, and whether another may follow."""
        self._require_declared("search")
        if (column, value, page) not in self._pages:
            self._afford(neighbors=1)
            self._pages[column, value, page] = self._source.search(column, value, page)
            self._totals["search_queries"] += 1
        nodes, more = self._pages[column, value, page]
        self._shown.update(nodes)
        return list(nodes), more

    def _afford(self, neighbors: int = 0, attributes: int = 0) -> None:
        # A page of search results is a list too, and is paid for like a list of neighbors.
        neighbors += self._totals["neighbor_queries"] + self._totals["search_queries"]
        attributes += self._totals["attribute_queries"]
        if neighbors > self._request.max_neighbor_queries:
            raise Stop(NEIGHBOR_BUDGET_SPENT)
        if attributes > self._request.max_attribute_queries:
            raise Stop(ATTRIBUTE_BUDGET_SPENT)
        if neighbors + attributes > self._request.max_queries:
            raise Stop(BUDGET_SPENT)

    def _random_node(self) -> Hashable:
        self._totals["random_queries"] += 1
        node = self._source.random_node(self.rng.random())
        self._shown.add(node)
        return node

    def _restart(self) -> None:
        if "random_node" not in self._source.capabilities:
            raise Stop(FRONTIER_DRY)
        for _ in range(TRIES_PER_NODE * (len(self.taken) + 1)):
            self.start = self._random_node()
            if self.start not in self.taken:
                self._totals["restarts"] += 1
                return
        raise Stop(NO_NEW_NODE)

    def _require_shown(self, nodes: Iterable[Hashable]) -> None:
        for node in nodes:
            if node not in self._shown:
                raise ContractError(
                    f"The sampler used node {node!r}, which no reply has shown it. Use only "
                    "crawl.start and the nodes that queries return."
                )

    def _require_declared(self, capability: str) -> None:
        if capability not in self._needs:
            raise ContractError(f"Add {capability!r} to the sampler's `needs` to use it.")


def draw_in_python(
    pick: Callable[[Crawl], Iterator[Hashable]],
    source: Source,
    request: Request,
    needs: frozenset[str],
) -> Sample:
    crawl = Crawl(source, request, needs)
    drawn: dict[Hashable, list[int]] = {}
    reason = None
    try:
        for node in _new_nodes(pick, crawl):
            crawl.attributes([node])
            crawl.taken[node] = None
            if not source.is_excluded(node):
                drawn[node] = list(crawl._totals.values())
            if len(drawn) == request.size:
                # A later query may have shown an earlier node to be gone.
                drawn = {key: row for key, row in drawn.items() if not source.is_excluded(key)}
                if len(drawn) == request.size:
                    break
    except (Stop, SourceExhausted) as stop:
        reason = str(stop)
        drawn = {key: row for key, row in drawn.items() if not source.is_excluded(key)}
    totals = np.array(list(drawn.values()), np.int64).reshape(-1, len(TRACE_COLUMNS))
    nodes = list(drawn)
    if isinstance(source, GraphSource):
        graph = WholeGraph(source).graph_around(nodes)
    else:
        graph = crawl._replies.subgraph(nodes)
    cost = Cost(*list(crawl._totals.values())[:4])
    return Sample(nodes, cost, totals, graph, reason)


def _new_nodes(pick: Callable[[Crawl], Iterator[Hashable]], crawl: Crawl) -> Iterator[Hashable]:
    """Each node once, starting `pick` again whenever it ends or only repeats itself."""
    while True:
        before, repeats = len(crawl.taken), 0
        for node in pick(crawl):
            crawl._require_shown([node])
            repeats = repeats + 1 if node in crawl.taken else 0
            if not repeats:
                yield node
            elif repeats == PATIENCE:
                break
        if len(crawl.taken) == before:
            raise Stop("the sampler yielded no new node")
        crawl._restart()
