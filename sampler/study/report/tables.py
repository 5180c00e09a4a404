"""Tables as text, for the terminal, the page and LaTeX."""

import pandas as pd

from sampler.study.names import readable
from sampler.study.statistics.comparison import VERDICTS, standings
from sampler.study.summary import COSTS, random_access

SCORE_LEGEND = "Mean ± half the 95% interval over trials. Queries are means per sample."
_BOUNDS = {"about": "", "at most": "≤ ", "more than": "> "}


def score_text(mean: float, high: float) -> str:
    if pd.isna(mean):
        return "none"
    return f"{mean:.3f}" if pd.isna(high) else f"{mean:.3f} ± {high - mean:.3f}"


def size_text(nodes: int, share: float) -> str:
    return f"{nodes:,} nodes ({100 * share:.3g}%)"


def score_table(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each sampler and a column for each metric and cost, at one size of one task."""
    cells = rows.assign(cell=list(map(score_text, rows["mean"], rows["ci_high"])))
    scores = cells.pivot(index="sampler", columns="metric", values="cell")
    costs = rows.drop_duplicates("sampler").set_index("sampler")[COSTS]
    costs = costs.loc[:, costs.any() | (costs.columns == COSTS[0])].map("{:,.0f}".format)
    costs.columns = costs.columns.str.replace("_", " ")
    table = pd.concat([scores.loc[costs.index, rows["metric"].unique()], costs], axis="columns")
    ceilings = rows.groupby("metric")["ceiling"].max().dropna()
    if len(ceilings):
        table.loc["(ceiling)"] = ceilings.map("{:.3f}".format)
    return table.fillna("")


def comparison_table(compared: pd.DataFrame, reference: str) -> pd.DataFrame:
    """A group of rows for each metric and size in these rows of `compare`, with its ceiling."""
    jumping = random_access(compared)
    lines: dict[tuple[str, str], dict[str, str]] = {}
    for (metric, nodes, share), rows in compared.groupby(
        ["metric", "size_nodes", "share"], sort=False
    ):
        group = f"{readable(metric)} at {size_text(nodes, share)}"
        for row in rows.itertuples():
            label = f"{row.sampler} (random access)" if row.sampler in jumping else row.sampler
            line = lines[group, label] = {
                "Score": score_text(row.mean, row.ci_high),
                "Neighbor queries": f"{row.neighbor_queries:,.0f}",
                "Attribute queries": f"{row.attribute_queries:,.0f}",
            }
            if row.verdict:
                interval = f" [{row.difference_low:+.3f}, {row.difference_high:+.3f}]"
                known = pd.notna(row.difference_low)
                line[f"Difference from {reference}"] = f"{row.difference:+.3f}" + interval * known
                line["Verdict"] = row.verdict
            if pd.notna(row.bound):
                sign = _BOUNDS[row.bound]
                line["Nodes to match"] = f"{sign}{row.match_nodes:,.0f}"
                queries = row.match_neighbor_queries
                line["Neighbor queries to match"] = f"{sign}{queries:,.0f}" if queries else "0"
        if rows["ceiling"].notna().any():
            lines[group, "(ceiling)"] = {"Score": f"{rows['ceiling'].max():.3f}"}
    index = pd.MultiIndex.from_tuples(lines, names=["Metric", "Sampler"])
    return pd.DataFrame(list(lines.values()), index).fillna("")


def standings_table(compared: pd.DataFrame) -> pd.DataFrame:
    """Cells such as "3/2/20", with a row for each task and metric and a column for each sampler."""
    better, unclear, worse = (standings(compared)[verdict].astype(str) for verdict in VERDICTS)
    return (better + "/" + unclear + "/" + worse).unstack("sampler", sort=False).fillna("")


def flatten(table: pd.DataFrame) -> pd.DataFrame:
    """With the index as columns, unless it numbers the rows, and with one line of headings."""
    numbered = table.index.names == [None] and table.index.dtype.kind == "i"
    headings = [] if numbered else [name or "" for name in table.index.names]
    for column in table.columns:
        headings.append(" ".join(map(str, column)) if isinstance(column, tuple) else column)
    flat = table.reset_index(drop=numbered, allow_duplicates=True)
    return flat.set_axis([str(heading) for heading in headings], axis="columns")


def text_groups(table: pd.DataFrame) -> tuple[list[str], dict[str, list[list[str]]]]:
    """The headings, and the rows under each value of the index's outer level, if it has several."""
    flat, grouped = flatten(table), table.index.nlevels > 1
    groups: dict[str, list[list[str]]] = {}
    for row in flat.itertuples(index=False, name=None):
        cells = [_cell_text(cell) for cell in row]
        groups.setdefault(cells.pop(0) if grouped else "", []).append(cells)
    return list(flat.columns[int(grouped) :]), groups


def _cell_text(cell: object) -> str:
    if pd.isna(cell) is True:
        return ""
    if isinstance(cell, float):
        return f"{cell:,.0f}" if abs(cell) >= 1000 else f"{cell:.3f}"
    return str(cell)
