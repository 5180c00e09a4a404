"""Grids of curves and rank diagrams, as wide as a page of a paper."""

from collections.abc import Mapping
from math import ceil
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from sampler.study.curves import FONT_SIZE, QUERY_AXES, add_legend, draw_curves, style_axes
from sampler.study.statistics.ranks import FEWEST_DATASETS, Ranking
from sampler.study.style.looks import Look, sampler_looks
from sampler.study.style.names import readable

WIDTH = 7.2  # inches
DATASETS_PER_ROW = 4


def cost_figure(rows: pd.DataFrame, methods: Mapping[str, str]) -> Figure:
    """A row for each metric in these summary rows: against size, then against each query count."""
    by_metric = rows.groupby("metric", sort=False)
    figure = _page(rows, methods, len(by_metric), 3, panel_height=1.55)
    for line, (metric, curves) in enumerate(by_metric):
        panels = figure.axes[3 * line : 3 * line + 3]
        for axes, x in zip(panels, ("size", *QUERY_AXES), strict=True):
            _draw(axes, curves, methods, x)
        panels[0].set_ylabel(fill(readable(metric), 28))
    figure.subplots_adjust(wspace=0.24)
    return figure


def dataset_grid(rows: pd.DataFrame, methods: Mapping[str, str], x: str) -> Figure:
    """A panel for each dataset in the summary rows of one metric."""
    if x in QUERY_AXES:
        rows = rows.assign(ceiling=float("nan"))  # not drawn, so not in the legend
    by_dataset = rows.groupby("dataset", sort=False)
    titles = {dataset: fill(dataset, 30) for dataset in rows["dataset"].unique()}
    title_height = 0.12 * max(len(title.splitlines()) for title in titles.values())
    columns = min(len(by_dataset), DATASETS_PER_ROW)
    figure = _page(rows, methods, ceil(len(by_dataset) / columns), columns, 1.1, title_height)
    for spare in figure.axes[len(by_dataset) :]:
        spare.remove()
    for place, (axes, (dataset, curves)) in enumerate(zip(figure.axes, by_dataset, strict=True)):
        _draw(axes, curves, methods, x)
        axes.set_title(titles[dataset], fontsize=FONT_SIZE - 1, pad=3, y=1)
        if place % columns == 0:
            axes.set_ylabel(fill(readable(rows["metric"].iloc[0]), 20))
        if place < len(by_dataset) - columns:
            axes.set_xlabel("")
        axes.xaxis.label.set_fontsize(FONT_SIZE - 1)
    figure.subplots_adjust(wspace=0.3)
    return figure


def sweep_figure(rows: pd.DataFrame, methods: Mapping[str, str], key: str) -> Figure:
    """Scores against the column `level`, for each dataset. Rows without one give level lines."""
    rows, looks = rows.assign(ceiling=float("nan")), sampler_looks(methods)
    by_dataset = rows.groupby("dataset", sort=False)
    columns, is_single = min(len(by_dataset), 3), len(by_dataset) == 1
    lines = ceil(len(by_dataset) / columns)
    figure = _page(rows, methods, lines, columns, 2.1 if is_single else 1.5, 0.25 * (not is_single))
    for spare in figure.axes[len(by_dataset) :]:
        spare.remove()
    levels = sorted(rows["level"].dropna().unique())
    for axes, (dataset, points) in zip(figure.axes, by_dataset, strict=True):
        draw_curves(axes, points.dropna(subset="level"), methods, "level")
        for row in points[points["level"].isna()].itertuples():
            axes.plot([levels[0], levels[-1]], [row.mean] * 2, **looks[row.sampler])
        if levels[0] > 0 and levels[-1] >= 10 * levels[0]:
            axes.set_xscale("log")
            axes.xaxis.set_minor_locator(NullLocator())
        if len(levels) <= 8:
            axes.set_xticks(levels, [f"{level:g}" for level in levels])
        axes.set(xlabel=key, title="" if is_single else fill(dataset, 34))
        axes.set_ylabel(fill(readable(rows["metric"].iloc[0]), 28))
        axes.yaxis.label.set_visible(figure.axes.index(axes) % columns == 0)
        style_axes(axes)
    figure.subplots_adjust(wspace=0.24, **({"left": 0.22, "right": 0.82} if is_single else {}))
    return figure


def rank_diagram(ranking: Ranking) -> Figure:
    """Demšar's critical-difference diagram, with the best sampler on the left."""
    ranks, groups = ranking.ranks, ranking.groups()
    count, half = len(ranks), ceil(len(ranks) / 2)
    names = [fill(f"{label} ({rank:.2f})", 36) for label, rank in ranks.items()]
    # Heights are in inches below the axis of ranks.
    step = 0.04 + 0.13 * max(len(name.splitlines()) for name in names)
    top = 0.2 + 0.07 * len(groups)
    bottom = top + step * half
    margin = 0.3 + 0.068 * max(len(line) for name in names for line in name.splitlines())
    figure = Figure(figsize=(WIDTH, bottom + 0.6))
    axes = figure.add_axes((margin / WIDTH, 0, 1 - 2 * margin / WIDTH, bottom / (bottom + 0.6)))
    axes.set(xlim=(1, count), ylim=(bottom, 0), yticks=[])
    axes.set_xticks(range(1, count + 1, ceil(count / 16)))
    axes.tick_params(top=True, labeltop=True, bottom=False, labelbottom=False, labelsize=FONT_SIZE)
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    line: Look = {"color": "black", "clip_on": False, "solid_capstyle": "round"}
    text: Look = {"fontsize": FONT_SIZE, "va": "center", "parse_math": False}
    pad = 0.03 * (count - 1)
    for place, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        is_left = place < half
        y = top + step * (place if is_left else count - 1 - place)
        end, beyond = (1 - pad, -pad / 2) if is_left else (count + pad, pad / 2)
        axes.plot([rank, rank, end], [0, y, y], lw=0.7, **line)
        axes.text(end + beyond, y, name, ha="right" if is_left else "left", **text)
    for place, ends in enumerate(groups):
        reach = ranks.iloc[list(ends)].to_numpy() + np.array([-pad, pad]) / 4
        axes.plot(reach, [0.1 + 0.07 * place] * 2, lw=2.5, **line)
    if ranking.datasets < FEWEST_DATASETS:
        axes.text(1, -0.4, "Mean rank (too few datasets to tell samplers apart)", **text)
    else:
        critical = ranking.critical_difference
        axes.plot([1, 1 + critical], [-0.33] * 2, lw=1, marker="|", **line)
        axes.text(1, -0.47, f"Critical difference in mean rank: {critical:.2f}", **text)
    return figure


def _draw(axes: Axes, rows: pd.DataFrame, methods: Mapping[str, str], x: str) -> None:
    draw_curves(axes, rows, methods, x)
    axes.set_ylabel("")
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    # The band of a few trials can be so wide that it would flatten every curve.
    low, high = axes.get_ylim()
    shown = rows["mean"] if x in QUERY_AXES else pd.concat([rows["mean"], rows["ceiling"]])
    if (room := 0.3 * (shown.max() - shown.min())) > 0:
        axes.set_ylim(max(low, shown.min() - room), min(high, shown.max() + room))


def _page(
    rows: pd.DataFrame,
    methods: Mapping[str, str],
    lines: int,
    columns: int,
    panel_height: float,
    title_height: float = 0,
) -> Figure:
    """Empty panels above a legend. Fixed margins draw much faster than a layout engine."""
    figure = Figure(figsize=(WIDTH, 1))
    legend = add_legend(figure, rows, methods).get_window_extent()
    below, above, gap = (
        legend.height / figure.dpi + 0.5,
        0.1 + title_height,
        max(0.5, 0.35 + title_height),
    )
    height = lines * (panel_height + gap) - gap + below + above
    figure.set_size_inches(max(WIDTH, legend.width / figure.dpi), height)
    margins = {"left": 0.1, "right": 0.98, "bottom": below / height, "top": 1 - above / height}
    figure.subplots(lines, columns)
    figure.subplots_adjust(**margins, hspace=gap / panel_height)
    return figure
