"""A sampler that mixes searches with neighbor queries."""

import heapq
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from sampler.checks import require_number
from sampler.errors import CapabilityError
from sampler.graph.features import as_tags
from sampler.samplers.base import Sampler
from sampler.samplers.plain import Access
from sampler.sources.base import Source
from sampler.streams.reservoir import WeightedReservoir

Value = tuple[str, Hashable]


@dataclass
class SearchMix(Sampler):
    """Collects new combinations of discrete values, by whichever kind of query lately finds more.

    A neighbor query goes to a node drawn with a preference for new combinations. A search asks for
    the next page of the value that the fewest nodes seen have. Each kind's yield is its number of
    new combinations per query, fading with every query, so a kind left idle is tried again.

    Parameters
    ----------
    queries_per_node
        Neighbor queries and search pages together, per sampled node.
    half_life
        The number of queries after which a find counts half.
    search
        False gives the same sampler without searches, for comparison.
    """

    name = "search_mix"
    needs = frozenset({"attributes", "search"})
    link_trace = False

    queries_per_node: float = 2.0
    half_life: float = 20.0
    search: bool = True

    def check_params(self) -> None:
        require_number("queries_per_node", self.queries_per_node, 0, below=True)
        require_number("half_life", self.half_life, 1, below=True)

    def check_source(self, source: Source) -> None:
        super().check_source(source)
        if not source.schema.discrete:
            raise CapabilityError("search_mix needs a categorical or tag column to search by.")

    def pick(self, access: Access) -> Iterator[Hashable]:
        finds, asked = _Finds(access), 0
        kinds = (finds.ask_neighbors, finds.ask_search)
        found, made, fade = [0.0, 0.0], [0.0, 0.0], 0.5 ** (1 / self.half_life)
        finds.see([access.start])
        for drawn, node in enumerate(iter(finds.best, None), 1):
            yield node
            while asked + 1 <= self.queries_per_node * drawn or not finds.waiting:
                usable = [bool(finds.unqueried), self.search and bool(finds.next_page)]
                if not any(usable):
                    break
                # One find is credited in advance, which is what brings an idle kind back.
                rates = [usable[kind] * (found[kind] + 1) / (made[kind] + 1e-9) for kind in (0, 1)]
                kind = int(rates[1] > rates[0])
                found, made = [n * fade for n in found], [n * fade for n in made]
                found[kind] += kinds[kind]()
                made[kind] += 1
                asked += 1


class _Finds:
    """The nodes seen, and the queries that they make possible."""

    #: How many times likelier a node with a new combination is to be asked about.
    NEW_TUPLE_WEIGHT = 10.0

    def __init__(self, access: Access) -> None:
        self.access = access
        self.seen: set[Hashable] = set(access.taken)
        self.tuples: Counter[tuple] = Counter()
        self.holders: Counter[Value] = Counter()
        self.next_page: dict[Value, int] = {}
        self.unqueried: WeightedReservoir[Hashable] = WeightedReservoir(None, access.rng)
        # By how many nodes of the same combination came before, then at random.
        self.waiting: list[tuple[int, float, int, Hashable]] = []

    def best(self) -> Hashable:
        return heapq.heappop(self.waiting)[-1] if self.waiting else None

    def ask_neighbors(self) -> int:
        return self.see(self.access.neighbors(self.unqueried.pop()))

    def ask_search(self) -> int:
        price = {value: self.holders[value] * (1 + page) for value, page in self.next_page.items()}
        lowest = min(price.values())
        cheapest = [value for value in price if price[value] == lowest]
        value = cheapest[self.access.rng.integers(len(cheapest))]
        nodes, more = self.access.search(*value, self.next_page[value])
        self.next_page[value] += 1
        if not more:
            del self.next_page[value]
        return self.see(nodes)

    def see(self, nodes: list[Hashable]) -> int:
        """Read the new ones among these nodes. Returns the number of new combinations."""
        new = [node for node in nodes if node not in self.seen]
        self.access.rng.shuffle(new)  # or the first listed would be the first of each combination
        before, columns = len(self.tuples), self.access.schema.discrete
        for node, row in zip(new, self.access.attributes(new), strict=True):
            self.seen.add(node)
            cells = tuple(tuple(as_tags(row[name])) for name in columns)
            earlier = self.tuples[cells]
            self.tuples[cells] += 1
            heapq.heappush(self.waiting, (earlier, self.access.rng.random(), len(self.seen), node))
            self.unqueried.add(node, 1.0 if earlier else self.NEW_TUPLE_WEIGHT)
            for value in (
                (name, v) for name, cell in zip(columns, cells, strict=True) for v in cell
            ):
                if not self.holders[value]:
                    self.next_page[value] = 0
                self.holders[value] += 1
        return len(self.tuples) - before
