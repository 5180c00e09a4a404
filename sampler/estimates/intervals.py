"""95% intervals from the influence that each stretch of a sample has on an estimate."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

#: The slow waves whose power gives a walk's variance. Few of them are robust to a long memory.
WAVES = 8
UPPER = 0.975


class Spread(NamedTuple):
    """Estimates, their variances, and the standard errors that a 95% margin takes."""

    estimate: np.ndarray
    variance: np.ndarray
    multiple: float
    #: What each stretch adds to each estimate. Shares, which may be many, keep no rows of it.
    influence: np.ndarray

    def shrunk(self, factor: float) -> "Spread":
        return self._replace(variance=self.variance * factor, influence=self.influence * factor)


def leaving_out(sums: np.ndarray) -> np.ndarray:
    """From a row for each stretch: their total, and then the total without each in turn."""
    total = sums.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - sums])


def jackknife(replicates: np.ndarray, is_walk: bool) -> Spread:
    """`replicates` has a statistic of each row of `leaving_out`.

    For a walk, the variance is the power of the slowest cosine waves in the stretches' influence
    (Lazarus, Lewis, Stock and Watson 2018), and never less than if they were independent.
    """
    estimate = replicates[0].copy()
    influence = np.nan_to_num(estimate - replicates[1:], posinf=0, neginf=0)
    n = len(influence)
    variance, freedom = (influence**2).sum(axis=0), max(n - 1, 1)
    if is_walk:
        waves = np.cos(np.pi * np.outer(np.arange(1, WAVES + 1), (np.arange(n) + 0.5) / n))
        variance, freedom = np.maximum(variance, 2 * ((waves @ influence) ** 2).mean(axis=0)), WAVES
    multiple = float(stdtrit(freedom, UPPER))
    return Spread(estimate, variance, multiple, influence)


def share_bounds(spread: Spread, one_node: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Beta quantiles, as if a node of weight `one_node` had come up on the far side of each.

    That node keeps the interval open for a value that few nodes showed (Fay and Feuer 1997).
    With equal weights these are nearly the bounds of Clopper and Pearson.
    """
    share = spread.estimate.clip(0, 1)
    variance = spread.variance * (spread.multiple / ndtri(UPPER)) ** 2

    def upper(share: np.ndarray) -> np.ndarray:
        mean = (share + one_node) / (1 + one_node)
        widened = variance + (one_node * (1 - share)) ** 2
        with np.errstate(divide="ignore", invalid="ignore"):
            trials = mean * (1 - mean) / widened
            bound = betaincinv(mean * trials, (1 - mean) * trials, UPPER)
        return np.fmax(bound, share)

    return 1 - upper(1 - share), upper(share)


def mean_bounds(spread: Spread) -> tuple[np.ndarray, np.ndarray]:
    """Student's bounds, each moved out by half the largest pull to its side, for a skewed tail."""
    margin = spread.multiple * np.sqrt(spread.variance)
    return (
        spread.estimate - margin + spread.influence.min(axis=0) / 2,
        spread.estimate + margin + spread.influence.max(axis=0) / 2,
    )


def tail_weight(sizes: np.ndarray) -> float:
    """Hill's estimate of 1 / the tail's exponent. From 1/2 on, no variance exists."""
    largest = np.sort(sizes[sizes > 0])[::-1][: int(np.sqrt(len(sizes))) + 1]
    return float(np.log(largest[:-1] / largest[-1]).mean()) if len(largest) > 2 else 0.0
