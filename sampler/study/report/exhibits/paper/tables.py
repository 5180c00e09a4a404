"""Tables 2 to 4, and the check of SI's default `refresh`."""

import pandas as pd

from sampler.study.report.exhibits.pooled import (
    CLUSTERS,
    DISTANCE,
    EVERY_STEP,
    SHARE,
    TUPLES,
    NoRows,
    Pooled,
    select,
)
from sampler.study.statistics.differences import choose_reference, paired_differences
from sampler.study.style.names import readable
from sampler.study.summary import summarize
from sampler.tasks.structure import Structure

HEADLINE_METRICS = (CLUSTERS, TUPLES, DISTANCE, "weighted_f1", "r2", "pearson_r2")


def relative_to_si(pooled: Pooled) -> pd.DataFrame:
    rows = select(pooled.table, HEADLINE_METRICS, pooled.compared, SHARE)
    reference = choose_reference(rows["sampler"].unique())
    base = rows[rows["sampler"] == reference].groupby(["dataset", "metric"], as_index=False)
    base = base["value"].mean()
    cells = [base.assign(sampler=reference, cell=base["value"].map("{:z.3f}".format))]
    if rows["sampler"].nunique() > 1:
        gaps = paired_differences(rows, reference).merge(base)
        change = (gaps["difference"] / gaps["value"].abs()).map("{:+z.0%}".format)
        marks = ((gaps["ci_low"] > 0) | (gaps["ci_high"] < 0)).map({True: "*", False: ""})
        cells.append(gaps.assign(cell=(change + marks).where(gaps["value"] != 0, "")))
    return _by_sampler(pd.concat(cells), HEADLINE_METRICS)


def structure(pooled: Pooled) -> pd.DataFrame:
    rows = select(pooled.summary, Structure.lower_is_better, pooled.compared, SHARE)
    cells = rows.assign(cell=rows["mean"].map("{:z.2f}".format))
    return _by_sampler(cells, Structure.lower_is_better)


def thresholds(pooled: Pooled) -> pd.DataFrame:
    prefix = f"{CLUSTERS}_f"
    metrics = [metric for metric in pooled.summary["metric"].unique() if metric.startswith(prefix)]
    rows = select(pooled.summary, metrics, pooled.compared)
    rows = rows.assign(threshold=rows["metric"].str.removeprefix(prefix))
    keys = ["dataset", "threshold"]
    table = rows.pivot_table("mean", keys, "sampler", sort=False)
    table["ceiling"] = rows.groupby(keys)["ceiling"].max()
    return table.map("{:z.3f}".format).rename_axis(columns=None)


def refresh(pooled: Pooled) -> pd.DataFrame:
    rows = select(pooled.graphs, [CLUSTERS, TUPLES], ["si", EVERY_STEP], SHARE)
    if rows["sampler"].nunique() < 2:
        raise NoRows
    keys = ["dataset", "metric"]
    gaps = paired_differences(rows, EVERY_STEP).set_index(keys).sort_index()
    means = summarize(rows).set_index(["sampler", *keys])
    default, exact = (means.loc[label].loc[gaps.index] for label in ("si", EVERY_STEP))
    inside = default["mean"].between(exact["ci_low"], exact["ci_high"])
    table = {
        "default": default["mean"].map("{:z.3f}".format),
        "refresh=1": _with_margin(exact["mean"], exact["ci_high"]),
        "inside its band": inside.map({True: "yes", False: "no"}),
        "paired difference": _with_margin(gaps["difference"], gaps["ci_high"]),
    }
    return pd.DataFrame(table).rename(index=readable, level="metric")


def _with_margin(middle: pd.Series, high: pd.Series) -> pd.Series:
    margin = (high - middle).map(" ± {:z.3f}".format).where(high.notna(), "")
    return middle.map("{:z.3f}".format) + margin


def _by_sampler(cells: pd.DataFrame, metrics: tuple[str, ...]) -> pd.DataFrame:
    """A row for each metric and dataset, and a column for each sampler."""
    table = cells.pivot(index=["metric", "dataset"], columns="sampler", values="cell")
    table = table.loc[[metric for metric in metrics if metric in set(cells["metric"])]]
    table = table[cells["sampler"].unique()].rename(index=readable, level="metric")
    return table.fillna("").rename_axis(columns=None)
