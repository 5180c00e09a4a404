"""Which sampler leads on one dataset, at equal size or at equal query cost."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sampler.study.statistics.differences import ALPHA, are_equal, gaps_between, half_widths


@dataclass(frozen=True)
class Lead:
    """`means` has the best first. `gap` ± `margin` is its paired lead over the runner-up."""

    means: pd.Series
    tied: list[str]  # those with the best mean
    gap: float
    margin: float  # NaN if there are too few trials

    @property
    def is_clear(self) -> bool:
        return len(self.tied) == 1 and self.gap > self.margin


def lead_in(rows: pd.DataFrame, direction: int) -> Lead | None:
    """From a `value` for each `sampler` and `trial`. `direction` is -1 if lower is better.

    The interval is corrected for the leader's comparisons with all the others.
    """
    scores = rows.pivot_table("value", "trial", "sampler", sort=False)
    if scores.shape[1] < 2:
        return None
    means = scores.mean().sort_values(ascending=direction < 0, kind="stable")
    gaps = direction * gaps_between(*scores[means.index[:2]].to_numpy().T)
    gaps = gaps[np.isfinite(gaps)]
    tied = list(means.index[are_equal(means.to_numpy(), means.iloc[0])])
    margin = half_widths(gaps[None], ALPHA / (len(means) - 1))[0]
    return Lead(means, tied, gaps.mean() if len(gaps) else np.nan, margin)


def at_equal_cost(rows: pd.DataFrame, queries: str) -> tuple[int, pd.DataFrame]:
    """A cost, and each trial's `value` there, from the trials of one dataset and metric.

    The cost is the highest that lies within every trial's curve for as many samplers as possible.
    The other samplers are left out, so nothing is extrapolated. It is 0 if no two share a cost.
    """
    rows = rows.dropna(subset="value")
    if rows.empty:
        return 0, rows
    samplers, labels = pd.factorize(rows["sampler"])
    trials, costs, values = (rows[name].to_numpy() for name in ("trial", queries, "value"))
    order = np.lexsort((rows["size_nodes"], costs, trials, samplers))
    samplers, trials, costs, values = (each[order] for each in (samplers, trials, costs, values))
    starts = np.flatnonzero(np.diff(samplers, prepend=-1) | np.diff(trials, prepend=-1))
    firsts = np.flatnonzero(np.diff(samplers[starts], prepend=-1))
    least = np.maximum.reduceat(costs[starts], firsts)
    most = np.minimum.reduceat(np.maximum.reduceat(costs, starts), firsts)
    cost = max(most, key=lambda each: (((least <= each) & (each <= most)).sum(), each))
    reaches = (least <= cost) & (cost <= most)
    if reaches.sum() < 2 or cost == 0:
        return 0, rows[:0]
    # Of several sizes at one cost, the largest counts.
    before = starts + np.add.reduceat(costs <= cost, starts, dtype=int) - 1
    before = before[reaches[samplers[starts]]]
    after = before + (costs[before] < cost)
    share = (cost - costs[before]) / np.maximum(costs[after] - costs[before], 1)
    found = values[before] + share * (values[after] - values[before])
    return int(cost), pd.DataFrame(
        {"sampler": labels[samplers[before]], "trial": trials[before], "value": found}
    )
