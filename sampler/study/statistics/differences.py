"""Paired differences from a reference sampler, with simultaneous bootstrap intervals."""

import re
from collections.abc import Iterable
from functools import lru_cache
from math import ceil

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from sampler.errors import ParameterError
from sampler.graph.scaling import exponent_of, near_one
from sampler.study.running.conditions import plain_label

FAMILY = ["dataset", "task", "metric", "size", "size_nodes"]
ALPHA = 0.05
TAIL_RESAMPLES = 25  # beyond the corrected quantile, however large the family
SEED = 0

Floats = NDArray[np.float64]


def choose_reference(labels: Iterable[str]) -> str:
    """`si` if it is among the labels, else `si` under its first conditions, else the first."""
    preferred = sorted(labels, key=lambda label: (label != "si", plain_label(label) != "si"))
    return next(iter(preferred), "")


def resolve_reference(labels: Iterable[str], name: str) -> str:
    """The label that `name` means: itself, or else the only label of the sampler of that name."""
    labels = list(labels)
    if name in labels:
        return name
    variants = [label for label in labels if re.split(r"[(\[,]", label)[0].strip() == name]
    if len(variants) == 1:
        return variants[0]
    problem = "fits several samplers" if variants else "is not a sampler of this study"
    choices = "; ".join(variants or labels)
    raise ParameterError(f"The reference {name!r} {problem}. Choose one of: {choices}.")


def are_equal(first: ArrayLike, second: ArrayLike) -> NDArray[np.bool_]:
    """Equal but for the last bits, which depend on the order in which a score was summed."""
    return np.isclose(first, second, rtol=1e-12, atol=0)


def gaps_between(first: Floats, second: Floats) -> Floats:
    return np.where(are_equal(first, second) & np.isfinite(first), 0.0, first - second)


def paired_differences(table: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Each sampler's score minus the reference's, paired by trial, from `Results.table`.

    A family is all samplers at one dataset, task, metric and size. Its intervals hold together
    at 95%, by Bonferroni's correction for `comparisons`. `pairs` counts trials with both values,
    and `tie` says that the two are equal in each of them.
    """
    scores = table.set_index([*FAMILY, "sampler", "trial"])["value"].unstack("trial")
    is_reference = scores.index.get_level_values("sampler") == reference
    others = scores[~is_reference]
    base = scores[is_reference].droplevel("sampler").reindex(others.index.droplevel("sampler"))
    gaps = pd.DataFrame(gaps_between(others.to_numpy(float), base.to_numpy(float)), others.index)
    gaps = gaps.where(np.isfinite(gaps)).dropna(how="all")
    means, largest = gaps.mean(axis=1), gaps.abs().max(axis=1)
    means = means.mask(means.abs() <= 1e-12 * largest, 0.0)  # gaps that cancel leave a residue
    found = pd.DataFrame({"reference": reference, "difference": means})
    found["pairs"] = gaps.count(axis=1)
    found["comparisons"] = found.groupby(FAMILY)["pairs"].transform("size")
    values, half = gaps.to_numpy(), np.empty(len(found))
    for (pairs, comparisons), at in found.groupby(["pairs", "comparisons"]).indices.items():
        block = values[at]
        half[at] = half_widths(block[~np.isnan(block)].reshape(-1, pairs), ALPHA / comparisons)
    found.insert(2, "ci_low", found["difference"] - half)
    found.insert(3, "ci_high", found["difference"] + half)
    found["tie"] = largest == 0
    in_order = table[[*FAMILY, "sampler"]].drop_duplicates()
    return in_order.merge(found.reset_index(), on=[*FAMILY, "sampler"])


def resamples_for(alpha: float) -> int:
    return max(2000, ceil(TAIL_RESAMPLES / alpha))


def half_widths(gaps: Floats, alpha: float) -> Floats:
    """Half the symmetric bootstrap-t interval of each row's mean, at level 1 - alpha.

    It is never narrower than Student's, since few or tied values give too few distinct resamples.
    """
    pairs = gaps.shape[1]
    if pairs < 2:
        return np.full(len(gaps), np.nan)
    exponents, gaps = exponent_of(gaps.T), near_one(gaps.T).T
    spread = gaps.std(axis=1, ddof=1)
    varies = spread > 1e-12 * np.abs(gaps).max(axis=1)
    # Equal differences have no spread to resample. They count once a sign test would accept them.
    half = np.full(len(gaps), 0.0 if 2.0 ** (1 - pairs) <= alpha else np.nan)
    weights = _resample_weights(pairs, resamples_for(alpha))
    student = stdtrit(pairs - 1, 1 - alpha / 2)
    rows, batch = np.flatnonzero(varies), max(1, 500_000 // weights.shape[1])
    for at in (rows[start : start + batch] for start in range(0, len(rows), batch)):
        scaled = (gaps[at] - gaps[at].mean(axis=1, keepdims=True)) / spread[at, None]
        shift = (scaled @ weights) ** 2
        variance = (scaled**2 @ weights - shift) * pairs / (pairs - 1)
        variance[variance < 1e-9] = 1  # a resample of equal values borrows the sample's spread
        critical = np.sqrt(pairs * np.quantile(shift / variance, 1 - alpha, axis=1))
        half[at] = np.maximum(critical, student) * spread[at] / np.sqrt(pairs)
    return np.ldexp(half, exponents)


@lru_cache(maxsize=4)
def _resample_weights(pairs: int, resamples: int) -> Floats:
    """The share of each resample (a column) that each trial (a row) makes up."""
    counts = np.random.default_rng(SEED).multinomial(pairs, np.full(pairs, 1 / pairs), resamples)
    return counts.T / pairs
