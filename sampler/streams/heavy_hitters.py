"""The most frequent items of a stream.

Misra and Gries, "Finding repeated elements", Science of Computer Programming, 1982; merged as in
Agarwal et al., "Mergeable summaries", PODS 2012.
"""

import heapq
import math
from collections.abc import Hashable

from sampler.checks import require_number, require_whole
from sampler.errors import ParameterError

# Stored counts may grow to 2**this under decay before they are brought back to the present.
MOST_DOUBLINGS = 64


class HeavyHitters:
    """The most frequent items of a stream, counted in bounded memory.

    This is the summary of Misra and Gries. Its counts never exceed the truth, and fall short of it
    by at most `error`, which is at most `total / (k + 1)`.

    Parameters
    ----------
    k
        The most counters that are kept.
    half_life
        The time in which every weight halves. Counts and the total are then as of the latest time
        given, and the same bounds hold for them. With None, nothing fades.

    References
    ----------
    Misra and Gries, "Finding repeated elements", Science of Computer Programming, 1982.

    Agarwal et al., "Mergeable summaries", PODS 2012.

    Examples
    --------
    >>> letters = HeavyHitters(k=2)
    >>> for letter in "abacabad":
    ...     letters.add(letter)
    >>> letters.top(1), letters.error
    ([('a', 2.0)], 2.0)
    >>> recent = HeavyHitters(k=10, half_life=60)
    >>> recent.add("old", time=0)
    >>> recent.add("new", time=60)
    >>> recent.top()
    [('new', 1.0), ('old', 0.5)]
    """

    def __init__(self, k: int, half_life: float | None = None) -> None:
        require_whole("k", k, 1)
        if half_life is not None:
            require_number("half_life", half_life, math.ulp(0), below=True)
        self.k = k
        self.half_life = half_life
        self._counts: dict[Hashable, float] = {}
        self._total = self._error = 0.0
        # Weights are stored as of `_origin`, so that time passing touches no counter.
        self._origin = self._now = -math.inf

    def __len__(self) -> int:
        return len(self._counts)

    @property
    def total(self) -> float:
        """The weight of the whole stream so far."""
        return self._total / self._growth(self._now)

    @property
    def error(self) -> float:
        """The most by which any count, that of an absent item too, is below the truth."""
        return self._error / self._growth(self._now)

    def add(self, item: Hashable, weight: float = 1.0, time: float | None = None) -> None:
        """Count an item.

        Parameters
        ----------
        item
            Any hashable value.
        weight
            How much it counts, at least 0.
        time
            When it came, in the unit of `half_life`. It may lie in the past. The default is the
            latest time so far.
        """
        require_number("weight", weight, 0, below=True)
        if time is None:
            time = self._now if math.isfinite(self._now) else 0.0
        self._advance(time)
        self._absorb({item: weight}, weight, 0.0, self._growth(time))

    def merge(self, other: "HeavyHitters") -> None:
        """Take in the summary of another stream. The bounds then hold for the two together.

        Parameters
        ----------
        other
            A summary with the same `k` and `half_life`. It is left as it is.
        """
        if (other.k, other.half_life) != (self.k, self.half_life):
            raise ParameterError("Only summaries with the same k and half_life can be merged.")
        if math.isfinite(other._now):
            self._advance(other._now)
            scale = self._growth(other._origin)
            self._absorb(dict(other._counts), other._total, other._error, scale)

    def count(self, item: Hashable) -> float:
        """Look up an item's count.

        Parameters
        ----------
        item
            Any hashable value. One without a counter has the count 0.

        Returns
        -------
        float
            A lower bound. The truth is at most `error` higher.
        """
        return self._counts.get(item, 0.0) / self._growth(self._now)

    def top(self, n: int | None = None) -> list[tuple[Hashable, float]]:
        """List the items with the highest counts.

        Parameters
        ----------
        n
            The most items to list. The default is all that have a counter.

        Returns
        -------
        list of tuple
            Each item with its count, the highest first.
        """
        ranked = sorted(self._counts, key=self._counts.__getitem__, reverse=True)
        return [(item, self.count(item)) for item in ranked[:n]]

    def at_least(self, share: float) -> list[Hashable]:
        """List every item that may hold a share of the total.

        Parameters
        ----------
        share
            A share from 0 to 1. One so small that an item without a counter could reach it raises
            `ParameterError`.

        Returns
        -------
        list
            The items, the highest count first. None that reaches the share is left out.
        """
        require_number("share", share, 0, 1)
        needed = share * self.total * (1 - 1e-12)
        if self.error and needed <= self.error:
            raise ParameterError(
                f"An item without a counter may hold a share of {share:g}. "
                f"Ask for more than {self.error / self.total:.3g}, or raise k."
            )
        return [item for item, count in self.top() if count + self.error >= needed]

    def _growth(self, time: float) -> float:
        if self.half_life is None or not math.isfinite(time):
            return 1.0
        return 2.0 ** ((time - self._origin) / self.half_life)

    def _advance(self, time: float) -> None:
        if not math.isfinite(time):
            raise ParameterError(f"time={time!r}: give a finite number.")
        self._now = max(self._now, time)
        if self.half_life and self._now - self._origin > MOST_DOUBLINGS * self.half_life:
            shrink = 2.0 ** ((self._origin - self._now) / self.half_life)
            self._counts = {item: count * shrink for item, count in self._counts.items()}
            self._total, self._error = self._total * shrink, self._error * shrink
            self._origin = self._now

    def _absorb(
        self, counts: dict[Hashable, float], total: float, error: float, scale: float
    ) -> None:
        self._total += total * scale
        self._error += error * scale
        for item, count in counts.items():
            if count:
                self._counts[item] = self._counts.get(item, 0.0) + count * scale
        if len(self._counts) > self.k:
            cut = heapq.nsmallest(len(self._counts) - self.k, self._counts.values())[-1]
            self._counts = {item: n - cut for item, n in self._counts.items() if n > cut}
            self._error += cut
