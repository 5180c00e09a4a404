"""All that is known about each sampler at the size nearest to 5%."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from sampler.study.records.record import UNRANKED, Record
from sampler.study.statistics.differences import FAMILY, choose_reference, paired_differences
from sampler.study.summary import BOTH_QUERIES, CURVE, headline_rows

VERDICTS = ["better", "tie", "unclear", "worse"]
AMOUNTS = ["size_nodes", "neighbor_queries", BOTH_QUERIES]
MATCH_COLUMNS = ["match_nodes", "match_neighbor_queries", f"match_{BOTH_QUERIES}"]


def reference_of(results: Record) -> str:
    scored = set(results.scores["sampler"].unique())
    if results.reference in scored:
        return results.reference
    return choose_reference(label for label in results.samplers if label in scored)


def compare(
    results: Record, summary: pd.DataFrame, differences: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Headline rows with the difference from the reference, its `verdict` and the size to match.

    `differences` saves the bootstrap where the caller has them already.
    """
    reference = reference_of(results)
    rows = headline_rows(summary, {name: each["nodes"] for name, each in results.datasets.items()})
    if differences is None:
        trials = results.scores.merge(rows[FAMILY].drop_duplicates())
        differences = paired_differences(trials, reference)
    matches = sizes_to_match(summary, rows[rows["sampler"] == reference], results.lower_is_better)
    gaps = differences.rename(columns={"ci_low": "difference_low", "ci_high": "difference_high"})
    rows = rows.merge(gaps, "left", [*FAMILY, "sampler"]).merge(matches, "left", CURVE)
    direction = np.where(rows["metric"].isin(results.lower_is_better), -1, 1)
    side = (rows["difference_low"] > 0).astype(int) - (rows["difference_high"] < 0)
    verdicts = (direction * side).map({1: "better", 0: "unclear", -1: "worse"})
    verdicts = verdicts.mask(rows.pop("tie").eq(True), "tie")
    is_judged = rows["difference"].notna() & ~rows["metric"].isin(UNRANKED)
    return rows.assign(verdict=verdicts.where(is_judged, ""))


def at_common_size(compared: pd.DataFrame) -> pd.DataFrame:
    """For each dataset, task and metric, the rows at the size that most samplers have."""
    keys = ["dataset", "task", "metric"]
    sizes = compared.value_counts([*keys, "size_nodes"]).reset_index().drop_duplicates(keys)
    return compared.merge(sizes[[*keys, "size_nodes"]])


def standings(compared: pd.DataFrame) -> pd.DataFrame:
    """By task, metric and sampler, the number of datasets with each verdict."""
    judged = compared[compared["verdict"] != ""]
    flags = judged.assign(**{verdict: judged["verdict"] == verdict for verdict in VERDICTS})
    return flags.groupby(["task", "metric", "sampler"], sort=False)[VERDICTS].sum()


def sizes_to_match(
    summary: pd.DataFrame, targets: pd.DataFrame, lower_is_better: Collection[str]
) -> pd.DataFrame:
    """Where each other sampler's mean first reaches `targets`, the reference's summary rows.

    Nothing is extrapolated: `bound` is "about" between two sizes, "at most" if the smallest size
    is enough, and "more than" if the largest is not.
    """
    targets = targets[~targets["metric"].isin(UNRANKED)]
    goals = targets[CURVE[:-1]].assign(target=targets["mean"]).dropna()
    others = summary[~summary["sampler"].isin(targets["sampler"])].dropna(subset="mean")
    rows = others.merge(goals, on=CURVE[:-1]).sort_values("size_nodes")
    direction = np.where(rows["metric"].isin(lower_is_better), -1, 1)
    # Rounded, because equal means can differ in their last bits.
    leads = (direction * (rows["mean"] - rows["target"])).round(12).to_numpy()
    amounts, target = rows[AMOUNTS].to_numpy(float), rows["target"].to_numpy()
    found = [
        (*key, target[at[0]], *_crossing(leads[at], amounts[at]))
        for key, at in rows.groupby(CURVE, sort=False).indices.items()
    ]
    return pd.DataFrame(found, columns=[*CURVE, "target", "bound", *MATCH_COLUMNS])


def _crossing(leads: np.ndarray, amounts: np.ndarray) -> tuple[str | float, ...]:
    reached = np.flatnonzero(leads >= 0)
    if not len(reached):
        return "more than", *amounts[-1]
    after = reached[0]
    if after == 0:
        return "at most", *amounts[0]
    overshoot = leads[after] / (leads[after] - leads[after - 1])
    return "about", *(amounts[after] - overshoot * (amounts[after] - amounts[after - 1]))
