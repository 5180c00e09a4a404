"""The figure of a graph's distributions beside those of its miniature."""

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from sampler.graph.infer import is_date
from sampler.plot.figure import OTHER, SAMPLED
from sampler.tasks.distances import Reference
from sampler.tasks.side_by_side import SideBySide

MOST_COLUMNS = 2
MOST_BARS = 8
MOST_LETTERS = 24
STYLES = (OTHER, "graph"), (SAMPLED, "sample")


@rc_context({"text.parse_math": False, "text.usetex": False})
def distributions_figure(pair: SideBySide, title: str) -> Figure:
    """The structure, then the assortativities and the first categories and numbers."""
    schema = pair.graph.schema
    names = (*schema.categorical, *schema.numeric)[:MOST_COLUMNS]
    n_rows, n_columns = (2, 3) if names else (1, 4)
    figure = Figure(figsize=(12, 3.5 * n_rows), layout="constrained")
    panels = [figure.add_subplot(n_rows, n_columns, 1 + place) for place in range(4 + len(names))]
    for axes, name in zip(panels[:3], pair.whole.distributions, strict=True):
        _curves(axes, pair.whole.distributions[name], pair.part.distributions[name])
        axes.set_title(f"{name} (distance {pair.distance(name):.2f})")
    panels[0].set_xscale("symlog", linthresh=1, linscale=0.3)
    panels[0].set_xlim(0, max(pair.graph.degrees.max(), 1) * 1.2)
    panels[0].xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    panels[2].xaxis.set_major_locator(MaxNLocator(integer=True))
    panels[0].legend(frameon=False, loc="best")
    values = pair.whole.assortativities, pair.part.assortativities
    _bars(panels[3], ["degree", *pair.columns], *values)
    panels[3].set(title="assortativity", xlabel="how alike linked nodes are")
    for axes, name in zip(panels[4:], names, strict=True):
        (_categories if name in schema.categorical else _numbers)(axes, pair, name)
        axes.set_title(_short(name))
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(title)
    return figure


def _curves(axes: Axes, whole: Reference, part: Reference) -> None:
    for steps, (color, label), width in zip((whole, part), STYLES, (3.5, 1.5), strict=True):
        if len(steps.values):
            values, counts = np.unique(steps.values, return_counts=True)
            shares = steps.shares[np.r_[0, counts.cumsum()]]
            axes.step(
                np.r_[values[0], values], shares, where="post", lw=width, color=color, label=label
            )
    axes.set(ylim=(0, 1.02), ylabel="share at or below")


def _numbers(axes: Axes, pair: SideBySide, name: str) -> None:
    numbers = pair.graph.features.numbers[:, pair.graph.schema.numeric.index(name)]
    _curves(axes, Reference(numbers), Reference(numbers[pair.rows]))
    if is_date(column := pair.graph.attributes[name]) and not np.isnan(numbers).all():
        ends = [int(np.nanargmin(numbers)), int(np.nanargmax(numbers))]
        axes.set_xticks(numbers[ends], [str(day)[:10] for day in column.iloc[ends]])


def _categories(axes: Axes, pair: SideBySide, name: str) -> None:
    column = pair.graph.attributes[name].dropna().astype(str).reindex(pair.graph.attributes.index)
    whole = column.value_counts(normalize=True)
    part = column.iloc[pair.rows].value_counts(normalize=True).reindex(whole.index, fill_value=0)
    _bars(axes, whole.index.tolist(), whole.to_numpy(), part.to_numpy())
    axes.set_xlabel("share" + (f" (commonest of {len(whole):,})" if len(whole) > MOST_BARS else ""))


def _bars(axes: Axes, names: list[str], whole: np.ndarray, part: np.ndarray) -> None:
    places = np.arange(min(len(names), MOST_BARS))
    for values, (color, _), shift in zip((whole, part), STYLES, (-0.2, 0.2), strict=True):
        axes.barh(places + shift, values[:MOST_BARS], 0.4, color=color)
    axes.set_yticks(places, [_short(name) for name in names[:MOST_BARS]])
    axes.invert_yaxis()


def _short(name: object) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    return text if len(text) <= MOST_LETTERS else text[: MOST_LETTERS - 1] + "…"
