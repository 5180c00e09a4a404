"""How well a sample estimates the shares or the mean of a column."""

import re

import numpy as np
import pandas as pd

from sampler.errors import CapabilityError, unknown_name
from sampler.estimates.values import declared_kind, indicators, resolve_kind
from sampler.graph.attributed import AttributedGraph
from sampler.graph.features import as_numbers
from sampler.tasks.base import Draw, Scorer, Scores, Task

#: Rarer values are left out, as they would hide the error in the common ones.
LEAST_SHARE = 0.02


class Estimation(Task):
    """Score the estimates that a sample gives for a column against the truth.

    The task compares `Sample.estimate` with the column's mean, or with the share of each value that
    at least 2% of the nodes have. A sample that gives no estimates is scored on its plain shares,
    with a note.

    `estimation_error` is the mean absolute error, and `estimation_bias` is the signed error for the
    commonest value. `intervals_given` is the share of the estimates that have an interval,
    `interval_coverage` is the share of those that hold the truth, and `interval_width` is their
    mean width. The errors and widths of a mean are in standard deviations.

    Parameters
    ----------
    column : str, optional
        The column to estimate. The default is the graph's classification target, or else its first
        column of categories, tags or numbers.

    Examples
    --------
    A sample of every node makes no error.

    >>> import networkx as nx
    >>> import sampler
    >>> from sampler.tasks import Estimation
    >>> club = sampler.AttributedGraph.from_networkx(nx.karate_club_graph())
    >>> everyone = sampler.make_sampler("uniform").sample(club, size=1.0)
    >>> Estimation("club").score(club, everyone)["estimation_error"]
    0.0
    """

    name = "estimation"
    lower_is_better = ("estimation_error", "interval_width")

    def __init__(self, column: str | None = None) -> None:
        self.column = column

    def why_not(self, graph: AttributedGraph) -> str | None:
        if (name := self._name(graph)) is None:
            return "The graph has no categories, tags or numbers to estimate."
        if name not in graph.attributes:
            return str(unknown_name("column", name, graph.attributes.columns))
        return None if graph.attributes[name].notna().any() else f"{name} has no values."

    def prepare(self, graph: AttributedGraph) -> Scorer:
        name = self._name(graph) or ""
        cells = graph.attributes[name]
        kind = resolve_kind(cells, None, declared_kind(graph, name))
        truth = _plain(cells, kind).sort_values(ascending=False, kind="stable")
        truth = truth.iloc[: max((truth >= LEAST_SHARE).sum(), 1)]
        unit = (np.nanstd(as_numbers(cells)) or 1.0) if kind == "numeric" else 1.0
        is_guess = self.column is None and len({name, *graph.schema.columns}) > 1
        choice = f"The column {name} was estimated; `column` names another." * is_guess

        def score(draw: Draw) -> Scores:
            table, note = _estimated(draw, name, kind)
            if table is None:
                table = _plain(cells.iloc[draw.rows], kind).to_frame("estimate")
            seen = table[table.index.isin(truth.index)].reindex(columns=["estimate", "low", "high"])
            found = seen["estimate"].reindex(truth.index)
            errors = ((found if kind == "numeric" else found.fillna(0)) - truth.to_numpy()) / unit
            given = seen.dropna()
            slack = 1e-9 * unit  # a whole graph's interval is a point, up to rounding
            true = truth.reindex(given.index).to_numpy()
            holds = (given["low"] - slack <= true) & (given["high"] + slack >= true)
            values = {
                "estimation_error": errors.abs().mean(),
                "estimation_bias": errors.iloc[0],
                "intervals_given": len(given) / max(len(seen), 1),
                "interval_coverage": holds.mean(),
                "interval_width": (given["high"] - given["low"]).mean() / unit,
            }
            note = f"{choice} {note}".strip()
            return Scores({metric: float(value) for metric, value in values.items()}, note)

        return score

    def _name(self, graph: AttributedGraph) -> str | None:
        schema = graph.schema
        names = self.column, graph.targets.classification, *schema.discrete, *schema.numeric
        return next(filter(None, names), None)


def _estimated(draw: Draw, name: str, kind: str) -> tuple[pd.DataFrame | None, str]:
    try:
        table = draw.sample.estimate(name, kind) if draw.sample else None
    except CapabilityError:
        table = None
    if table is None or table["estimate"].isna().all():
        return None, "The sample gives no estimates, so its plain shares were scored."
    if table["low"].notna().any():
        return table, ""
    # Without the walk's own count, so that a report can list equal reasons once.
    reason = re.sub(r"about [\d,]+ of ", "", table["note"].iloc[0].removeprefix("cannot tell: "))
    return table, f"No interval: {reason}."


def _plain(cells: pd.Series, kind: str) -> pd.Series:
    if kind == "numeric":
        return pd.Series({"mean": pd.Series(as_numbers(cells)).mean()})
    matrix, labels = indicators(cells, kind)
    shares = matrix.sum(axis=0) / max(len(cells), 1)
    return pd.Series(shares, pd.Index(labels, dtype=object, tupleize_cols=False))
