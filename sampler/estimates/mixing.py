"""Whether a walk has forgotten where it was, and the size of the network that it wandered in."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtrit

from sampler.estimates.intervals import UPPER

#: The parts of a walk whose lists are compared to tell a network's size.
PARTS = 12
#: Fewer nodes than this, seen in parts far apart, tell no size.
FEWEST_MEETINGS = 20
#: Each limit is a constant, and an allowance for noise that is divided by the sample's size.
MOST_CORRELATION, MOST_EXCESS = (0.15, 6), (0.5, 12)
#: The share of the overlap between successive nodes that may be left within the horizon.
MOST_LEFT = 0.06
FEWEST_DEPARTURES = 4
#: Values this alike from step to step form tight groups, and a walk must pass through many.
TIGHT_CORRELATION, FEWEST_CHANGES = 0.6, 150


def horizon(n: int) -> int:
    """The number of nodes within which a walk of `n` must forget where it was."""
    return 6 + n // 25


def is_sticky(values: sparse.csr_array) -> bool:
    """Whether a node's values are too much like those of the nodes drawn soon after it."""
    n = values.shape[0]
    chance = float((values.mean(axis=0) ** 2).sum())
    variance = float((values.data**2).sum()) / n - chance
    if variance < 1e-12:
        return False
    products = _Products(values)
    close, later = ((products.mean(1, last) - chance) / variance for last in (2, horizon(n)))
    changes_seldom = close > TIGHT_CORRELATION and n * (1 - close) < FEWEST_CHANGES
    return changes_seldom or later > _allowed(MOST_CORRELATION, n)


def keeps_to_one_value(cells: pd.Series) -> bool:
    """Whether the walk met other values too seldom to show how soon it comes back from them."""
    codes = pd.factorize(cells, use_na_sentinel=False)[0]
    is_other = (codes != np.bincount(codes).argmax()).astype(int)
    return bool(
        (np.diff(is_other, prepend=0) > 0).sum() < FEWEST_DEPARTURES and is_other.mean() < 0.5
    )


def lingers(lists: sparse.csr_array) -> bool:
    """Whether the lists of nodes drawn within the horizon overlap much more than far ones."""
    n = lists.shape[0]
    # A hub, and a long list, overlap with everything.
    by_row, by_column = (np.maximum(lists.sum(axis=axis), 1) ** -0.5 for axis in (1, 0))
    overlap = _Products(sparse.diags_array(by_row) @ lists @ sparse.diags_array(by_column))
    close, later, far = (
        overlap.mean(*lags) for lags in ((1, 2), (3, horizon(n) + 2), (n // 4 + 1, n))
    )
    # In a big network far lists hardly overlap at all, so the excess must also fade slowly.
    return later - far > max(_allowed(MOST_EXCESS, n) * far, MOST_LEFT * (close - far))


def _allowed(limit: tuple[float, float], n: int) -> float:
    return limit[0] + limit[1] / n


def network_size(
    visits: sparse.csr_array, lists: sparse.csr_array
) -> tuple[float, float, float] | None:
    """An estimate and its bounds, from the nodes that parts far apart both list.

    `visits` has the weight of each sampled node in each part (Hardiman and Katzir 2013).
    """
    seen, weight = visits @ lists, visits.sum(axis=1)
    squares = visits @ lists.sum(axis=1) ** 2
    parts = np.arange(len(weight))
    apart = abs(parts[:, None] - parts) > 1
    listed = (seen > 0).astype(float)
    if ((listed @ listed.T).toarray() * apart).sum() < 2 * FEWEST_MEETINGS:
        return None
    met, pairs = (seen @ seen.T).toarray() * apart, np.outer(weight, weight) * apart

    def log_size(kept: np.ndarray) -> float:
        return np.log(
            kept @ squares / (kept @ weight) * (kept @ pairs @ kept) / (kept @ met @ kept)
        )

    with np.errstate(divide="ignore", invalid="ignore"):
        without = np.array([log_size(parts != part) for part in parts])
        margin = stdtrit(len(parts) - 1, UPPER) * np.sqrt((len(parts) - 1) * without.var())
        whole = log_size(parts >= 0)
    # Nodes of low degree are rare and count for much, so an estimate is more often too small.
    low, high = whole - margin, whole + margin + abs(whole - without).max()
    return (np.exp(whole), np.exp(low), np.exp(high)) if margin < 10 else None


class _Products:
    """Inner products of a matrix's rows, by how far apart the rows are."""

    def __init__(self, rows: sparse.csr_array) -> None:
        by_column = sparse.csc_array(rows).sorted_indices()
        self.n, self.cells = rows.shape[0], by_column.data
        columns = np.repeat(np.arange(rows.shape[1]), np.diff(by_column.indptr))
        self.keys = columns * 3 * self.n + by_column.indices
        self.running = np.append(0, self.cells.cumsum())

    def mean(self, nearest: int, farthest: int) -> float:
        first, last = (
            np.searchsorted(self.keys, self.keys + lag) for lag in (nearest, farthest + 1)
        )
        pairs = (self.n - np.arange(nearest, farthest + 1)).clip(0).sum()
        return float(self.cells @ (self.running[last] - self.running[first]) / max(pairs, 1))
