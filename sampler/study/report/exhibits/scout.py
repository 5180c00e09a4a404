"""The evidence on scout: its scores beside those of its rivals and variants."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from sampler.study.curves import add_legend, draw_curves, style_axes
from sampler.study.records.record import Record
from sampler.study.report.exhibit import Exhibit
from sampler.study.report.exhibits.pooled import CLUSTERS, DISTANCE, TUPLES, NoRows, select
from sampler.study.running.conditions import conditions_in, plain_label
from sampler.study.statistics.differences import paired_differences
from sampler.study.style.names import readable
from sampler.study.summary import summarize

SCOUT = "scout"
PREDICTION = ("weighted_f1", "r2")
SCORES = (TUPLES, CLUSTERS, DISTANCE, *PREDICTION)
TIME, NEIGHBORS, ATTRIBUTES = (
    "CPU time (ms)",
    "Neighbor queries per node",
    "Attribute queries per node",
)
RIVALS = dict.fromkeys((TUPLES, CLUSTERS, TIME, NEIGHBORS, ATTRIBUTES), "si")
RIVALS |= dict.fromkeys((*PREDICTION, DISTANCE), "random_walk")


def against_rivals(rows: pd.DataFrame, results: Record) -> pd.DataFrame:
    """A row for each measure and graph: every sampler's mean, and scout's gap from the rival."""
    rows = pd.concat([rows, _costs(rows)])
    lower = {*results.lower_is_better, TIME, NEIGHBORS, ATTRIBUTES}
    blocks = {}
    for metric, rival in RIVALS.items():
        scores = rows[rows["metric"] == metric]
        pair = scores[scores["sampler"].isin([SCOUT, rival])]
        if pair["sampler"].nunique() < 2:
            continue
        table = scores.pivot_table("value", "dataset", "sampler", sort=False).map("{:z.3f}".format)
        gaps = paired_differences(pair, rival).set_index("dataset")
        margins = (gaps["ci_high"] - gaps["difference"]).map(" ± {:.3f}".format)
        table["difference"] = gaps["difference"].map("{:+z.3f}".format) + margins.where(
            gaps["ci_high"].notna(), ""
        )
        side = _side(gaps) * (-1 if metric in lower else 1)
        table["scout is"] = side.map({1: "better", 0: "unclear", -1: "worse"}).mask(
            gaps["tie"], "tie"
        )
        blocks[f"{readable(metric)}, against {rival}"] = table
    if not blocks:
        raise NoRows
    return pd.concat(blocks, names=["measure"]).rename_axis(columns=None).fillna("")


def variants(rows: pd.DataFrame, results: Record) -> pd.DataFrame:
    """A column for each sampler, and a row for each metric and graph."""
    metrics = [*SCORES, "degree_ks", "clustering_ks", "path_length_ks"]
    cells = _marked_means(select(rows, metrics, results.samplers), SCOUT)
    table = cells.pivot_table("cell", ["metric", "dataset"], "sampler", "first", sort=False)
    table = table.loc[[metric for metric in metrics if metric in set(cells["metric"])]]
    return table.rename(index=readable, level="metric").rename_axis(columns=None)


def _costs(rows: pd.DataFrame) -> pd.DataFrame:
    """The cost of each crawl of the whole graph, as further metrics."""
    crawls = rows[rows["metric"] == CLUSTERS]
    costs = {
        TIME: 1000 * crawls["seconds"],
        NEIGHBORS: crawls["neighbor_queries"] / crawls["n_nodes"],
        ATTRIBUTES: crawls["attribute_queries"] / crawls["n_nodes"],
    }
    return pd.concat(crawls.assign(metric=name, value=cost) for name, cost in costs.items())


def _side(gaps: pd.DataFrame) -> pd.Series:
    return (gaps["ci_low"] > 0).astype(int) - (gaps["ci_high"] < 0)


def _marked_means(rows: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Means as text, with a * where the paired interval from the reference excludes 0."""
    if reference not in set(rows["sampler"]) or rows["sampler"].nunique() < 2:
        raise NoRows
    keys = ["dataset", "task", "metric", "sampler"]
    means = rows.groupby(keys, sort=False)["value"].mean()
    clear = _side(paired_differences(rows, reference).set_index(keys)) != 0
    marks = clear.reindex(means.index, fill_value=False).map({True: "*", False: ""})
    return (means.map("{:z.3f}".format) + marks).reset_index(name="cell")


def against_condition(key: str, title: str, rows: pd.DataFrame, results: Record) -> Figure:
    """A row of panels for each metric and a column for each graph. `key` is the one that varies."""
    unset = 0 if key.startswith("noise") else None
    levels = {label: conditions_in(label).get(key, unset) for label in results.samplers}
    summary = select(summarize(rows), SCORES, results.samplers)
    summary = summary.assign(
        level=summary["sampler"].map(levels),
        sampler=summary["sampler"].map(plain_label),
        ceiling=float("nan"),
    ).dropna(subset="level")
    if summary.empty:
        raise NoRows
    methods = {plain_label(label): results.samplers[label] for label in rows["sampler"].unique()}
    metrics, datasets = (list(summary[column].unique()) for column in ("metric", "dataset"))
    figure = Figure(figsize=(7.2, 1.55 * len(metrics) + 0.8), layout="constrained")
    panels = figure.subplots(len(metrics), len(datasets), sharex=True, squeeze=False)
    for (metric, dataset), curves in summary.groupby(["metric", "dataset"]):
        line, column = metrics.index(metric), datasets.index(dataset)
        axes = panels[line, column]
        draw_curves(axes, curves, methods, x="level")
        axes.set(xlabel="", title="" if line else dataset)
        axes.yaxis.label.set_visible(column == 0)
        style_axes(axes)
    for axes in panels[-1]:
        axes.set_xlabel(title)
    add_legend(figure, summary, methods)
    return figure


PAIRED = "Means, then scout minus the rival with its 95% interval, paired by trial."
MARKED = "Means. * marks a paired interval from scout that excludes 0, at 95% over the row."
BANDS = "Means with 95% bands. For the distribution distance, lower is better."
BUDGETS = f"A crawl ends at the sample size or at the budget, whichever comes first. {BANDS}"
NOISE = f"Samplers see the damage, and are scored on the clean graph. {BANDS}"

EXHIBITS: dict[str, tuple[Callable[[pd.DataFrame, Record], Figure | pd.DataFrame], str, str]] = {
    "scout_tuned": (against_rivals, "The graphs on which the defaults were chosen", PAIRED),
    "scout_apart": (against_rivals, "The other graphs", PAIRED),
    "scout_ablation": (variants, "Ablation", MARKED),
    "scout_free": (
        partial(against_condition, "budget.neighbor_queries", "Neighbor budget / nodes"),
        "Equal cost, with attributes free",
        BUDGETS,
    ),
    "scout_charged": (
        partial(against_condition, "budget.queries", "Total budget / nodes"),
        "Equal cost, with attributes charged",
        BUDGETS,
    ),
    "scout_blank": (
        partial(against_condition, "noise.blank", "Share of cells blank"),
        "Missing attributes",
        NOISE,
    ),
    "scout_corrupt": (
        partial(against_condition, "noise.corrupt", "Share of cells corrupt"),
        "Corrupt attributes",
        NOISE,
    ),
    "scout_structure": (
        variants,
        "Structure as content",
        f"{MARKED} For K-S distances, lower is better.",
    ),
}


def scout_exhibits(results: Record) -> list[Exhibit]:
    built = []
    for name, (build, title, caption) in EXHIBITS.items():
        rows = results.rows_of(name)
        if rows.empty:
            continue
        try:
            built.append(Exhibit.of(name, title, caption, build(rows, results)))
        except NoRows:
            continue
    return built
