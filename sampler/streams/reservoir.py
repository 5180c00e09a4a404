"""Weighted reservoir sampling.

Efraimidis and Spirakis, "Weighted random sampling with a reservoir", Information Processing
Letters, 2006.
"""

import heapq
import math
from collections.abc import Iterable
from itertools import count
from typing import Generic, TypeVar

import numpy as np

from sampler.checks import require_number, require_whole
from sampler.errors import ParameterError

Item = TypeVar("Item")


def reservoir_key(draw: float, weight: float) -> float:
    """-ln(u) / w for a uniform `draw` u. The smallest key wins, with odds in proportion to w."""
    return -math.log(draw) / weight


class WeightedReservoir(Generic[Item]):
    """A weighted sample of a stream, without replacement and in bounded memory.

    An item of weight `w` gets the key `-ln(u) / w` for a uniform `u`, and the `k` smallest keys are
    kept. A key is fixed when its item arrives, so later arrivals never reorder earlier ones.

    Parameters
    ----------
    k
        The size of the sample. None keeps every item.
    seed
        A number, or a NumPy generator to draw from. With None, every run differs.

    References
    ----------
    Efraimidis and Spirakis, "Weighted random sampling with a reservoir", Information Processing
    Letters, 2006.

    Examples
    --------
    >>> reservoir = WeightedReservoir(k=1, seed=0)
    >>> reservoir.extend([("light", 1e-9), ("heavy", 1e9), ("never", 0)])
    >>> reservoir.items()
    ['heavy']
    """

    def __init__(self, k: int | None, seed: int | np.random.Generator | None = None) -> None:
        if k is not None:
            require_whole("k", k, 1)
        self.k = k
        self._rng = np.random.default_rng(seed)
        self._streams = {repr(self._rng.bit_generator.state)}
        self._arrivals = count()
        # Ordered by key, best first; the arrival number keeps items from being compared.
        self._kept: list[tuple[float, int, Item]] = []

    def __len__(self) -> int:
        return min(len(self._kept), self.k or len(self._kept))

    def add(self, item: Item, weight: float = 1.0) -> None:
        """Offer an item.

        Parameters
        ----------
        item
            Any value.
        weight
            Its odds against the other items. An item of weight 0 is never kept.
        """
        require_number("weight", weight, 0, below=True)
        draw = 1.0 - self._rng.random()
        if weight > 0:
            heapq.heappush(self._kept, (reservoir_key(draw, weight), next(self._arrivals), item))
            if self.k and len(self._kept) >= 2 * self.k:
                self._trim()

    def extend(self, weighted_items: Iterable[tuple[Item, float]]) -> None:
        """Offer several items.

        Parameters
        ----------
        weighted_items
            Pairs of an item and its weight.
        """
        for item, weight in weighted_items:
            self.add(item, weight)

    def items(self) -> list[Item]:
        """List the sample.

        Returns
        -------
        list
            The items with the best key first, which is the order of successive weighted draws.
        """
        self._trim()
        return [item for _, _, item in self._kept]

    def pop(self) -> Item:
        """Remove the item with the best key.

        Returns
        -------
        object
            That item. An empty reservoir raises `IndexError`.
        """
        if self.k:
            self._trim()
        return heapq.heappop(self._kept)[2]

    def merge(self, other: "WeightedReservoir[Item]") -> None:
        """Take in a reservoir of another stream, as if its items had been offered here.

        Parameters
        ----------
        other
            A reservoir with a different seed, and a `k` at least as large. It is left as it is.
        """
        if self._streams & other._streams:
            raise ParameterError(
                "These reservoirs share a seed, so their keys are not independent. "
                "Give each stream its own seed."
            )
        if other.k and other.k < (self.k or math.inf):
            raise ParameterError(f"A reservoir of {other.k} cannot fill a larger one. Use one k.")
        self._streams |= other._streams
        self._kept += [(key, next(self._arrivals), item) for key, _, item in other._kept]
        self._trim()

    def _trim(self) -> None:
        self._kept = sorted(self._kept)[: self.k]
