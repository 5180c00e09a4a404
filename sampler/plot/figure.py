"""The figure of a graph, with or without a sample."""

from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy import sparse

from sampler.graph.attributed import AttributedGraph
from sampler.graph.selection import selected_ids
from sampler.plot.coordinates import Axis, attribute_axes, excerpt, force_layout

MAX_OTHER_POINTS = 15_000
MAX_SAMPLED_POINTS = 2_500  # more would hide the others
MAX_LINES = 20_000
SAMPLED, OTHER = "#D55E00", "#8FA3B3"


class NotebookFigure(Figure):
    """Jupyter draws a plain `Figure` only once pyplot has been used. This one draws itself."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := BytesIO(), format="png")
        return image.getvalue()


@rc_context({"text.parse_math": False, "text.usetex": False})
def sample_figure(graph: AttributedGraph, sample: Any, title: str) -> Figure:
    """The sample over the attribute space, if the graph has one, and over the graph.

    `sample` is a `Sample` or a list of ids, which may be empty.
    """
    rng = np.random.default_rng(0)
    sampled = graph.positions(selected_ids("sample", sample, graph.ids))
    taken = np.zeros(graph.n_nodes, bool)
    taken[sampled] = True
    groups = (np.flatnonzero(~taken), MAX_OTHER_POINTS), (sampled, MAX_SAMPLED_POINTS)
    rows = np.concatenate([rng.permutation(group)[:most] for group, most in groups])
    space = attribute_axes(graph, rows, rng)

    figure = NotebookFigure(figsize=(12 if space else 7, 6), layout="constrained")
    panels = figure.subplots(1, 2 if space else 1, squeeze=False)[0]
    if space:
        _space_panel(panels[0], *space, taken[rows], graph.n_nodes)
    _graph_panel(panels[-1], graph, sampled, taken, rng)
    marks = [
        Line2D([], [], ls="", marker="o", color=SAMPLED, label="sampled"),
        Line2D([], [], ls="", marker=".", color=OTHER, label="not sampled"),
        Line2D([], [], ls="", marker="*", ms=12, color="black", label="first node"),
    ]
    if taken.all():
        del marks[1]
    if taken.any():
        figure.legend(handles=marks, loc="outside lower center", ncols=3, frameon=False)
    figure.suptitle(title)
    return figure


def _space_panel(axes: Axes, x: Axis, y: Axis, taken: np.ndarray, n_nodes: int) -> None:
    known = pd.notna(x.values) & pd.notna(y.values)
    _scatter(axes, x.values[known], y.values[known], taken[known])
    for axis, side, turn in ((x, axes.xaxis, 40), (y, axes.yaxis, 0)):
        side.set_label_text(axis.label)
        if axis.ticks:
            side.set_ticks(range(len(axis.ticks)), axis.ticks, rotation=turn, ha="right")
    notes = []
    if len(taken) < n_nodes:
        both = f"{taken.sum():,} sampled and {(~taken).sum():,} other"
        notes.append(f"a random {both if taken.any() else f'{len(taken):,}'} nodes")
    if not known.all():
        notes.append(f"{(~known).sum():,} with a missing value not drawn")
    axes.set_title("\n".join(["Attribute space", *notes]), fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)


def _graph_panel(
    axes: Axes,
    graph: AttributedGraph,
    sampled: np.ndarray,
    taken: np.ndarray,
    rng: np.random.Generator,
) -> None:
    rows = excerpt(graph, sampled, rng)
    adjacency = graph.adjacency()[rows][:, rows]
    points, inside = force_layout(adjacency, rng), taken[rows]
    edges = np.column_stack(sparse.triu(adjacency).nonzero())
    induced = inside[edges].all(axis=1)
    for chosen, color, width in ((edges[~induced], OTHER, 0.4), (edges[induced], SAMPLED, 0.9)):
        lines = points[rng.permutation(chosen)[:MAX_LINES]]
        alpha = float(np.clip(12 / np.sqrt(len(lines) + 1), 0.12, 0.7))
        drawn = LineCollection(list(lines), colors=color, lw=width, alpha=alpha, zorder=1)
        axes.add_collection(drawn)
    _scatter(axes, points[:, 0], points[:, 1], inside)
    axes.plot(
        *points[np.isin(rows, sampled[:1])].T, "*", ms=13, color="black", mec="white", zorder=4
    )
    where = "the start of the sample and its neighbors" if len(sampled) else "around one node"
    part = f"\n{where}: {len(rows):,} of the nodes"
    axes.set_title("Graph" + (part if len(rows) < graph.n_nodes else ""), fontsize=11)
    axes.set_axis_off()


def _scatter(axes: Axes, x: np.ndarray, y: np.ndarray, taken: np.ndarray) -> None:
    other, chosen = (float(np.sqrt(mask.sum() + 1)) for mask in (~taken, taken))
    area = np.clip(250 / other, 2, 16)
    axes.scatter(x[~taken], y[~taken], area, OTHER, alpha=0.7, lw=0, zorder=2)
    area = np.clip(250 / chosen, 3, 40)
    axes.scatter(x[taken], y[taken], area, SAMPLED, edgecolors="white", lw=area / 60, zorder=3)
