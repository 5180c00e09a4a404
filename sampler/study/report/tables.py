"""Tables as text, for the terminal, the page and LaTeX."""

import pandas as pd

from sampler.study.records.record import UNRANKED, Record
from sampler.study.statistics.comparison import VERDICTS, standings
from sampler.study.statistics.differences import are_equal
from sampler.study.statistics.sweeps import samplers_in_order
from sampler.study.style.names import readable
from sampler.study.summary import COSTS, beyond_links, random_access

SCORE_LEGEND = "Mean ± half the 95% interval over trials. Queries are means per sample."
STANDINGS = " / ".join(VERDICTS)
MARKS = {"better": "*", "worse": "†"}
_BOUNDS = {"about": "", "at most": "≤ ", "more than": "> "}


def number_text(number: float, sign: str = "") -> str:
    """Three decimals, or the first digit of a number that they would show as zero."""
    return format(number, f"{sign}.1g" if 1e-12 < abs(number) < 0.0005 else f"{sign}z.3f")


def score_text(mean: float, high: float) -> str:
    if pd.isna(mean):
        return "none"
    return f"{mean:z.3f}" if pd.isna(high) else f"{mean:z.3f} ± {high - mean:z.3f}"


def size_text(nodes: int, share: float) -> str:
    return f"{nodes:,} nodes ({100 * share:.3g}%)"


def size_phrase(rows: pd.DataFrame) -> str:
    """The size of these rows of `compare`, as exactly as holds for all of them."""
    first = rows.iloc[0]
    if rows["size_nodes"].nunique() == rows["share"].nunique() == 1:
        return f"at {size_text(first['size_nodes'], first['share'])}"
    if rows["size"].nunique() > 1:
        return "at the size nearest to 5% of each graph"
    if first["size"] == first["size_nodes"]:
        return f"at {first['size_nodes']:,} nodes"
    return f"at {100 * first['size']:g}% of each graph's nodes"


def paper_table(
    rows: pd.DataFrame, results: Record, reference: str
) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    """Samplers by datasets for one metric of `compare`: the cells, which are best, and a legend."""
    metric, is_single = rows["metric"].iloc[0], rows["dataset"].nunique() == 1
    highs = rows["ci_high"] if is_single else [float("nan")] * len(rows)
    marks = [MARKS.get(verdict, "") for verdict in rows["verdict"]]
    cells = [
        score_text(*score) + mark for *score, mark in zip(rows["mean"], highs, marks, strict=True)
    ]
    by_dataset = rows.groupby("dataset")["mean"]
    is_lower = metric in results.lower_is_better
    best = are_equal(rows["mean"], by_dataset.transform("min" if is_lower else "max"))
    apart, scored = beyond_links(rows, results.samplers), set(rows["sampler"])
    labels = [label for label in samplers_in_order(results) if label in scored]
    names = pd.Index([label + " ‡" * (label in apart) for label in labels], name="Sampler")
    rows = rows.assign(cell=cells, best=best & (metric not in UNRANKED))
    table, bold = (
        rows.pivot(index="sampler", columns="dataset", values=values)
        .loc[labels, rows["dataset"].unique()]
        .set_axis(names)
        for values in ("cell", "best")
    )
    legend = ["± gives half the 95% interval."] if pd.notna(highs).any() else []
    if metric in UNRANKED:
        legend.append("Neither the highest nor the lowest value is best, so none is in bold.")
    else:
        legend.append(f"{'Lower' if is_lower else 'Higher'} is better, and the best is in bold.")
    if (rows["verdict"] != "").any():
        legend.append(
            f"* marks a score that is significantly better than that of {reference}, and † one "
            "that is significantly worse (paired bootstrap-t intervals at 95%, with Bonferroni's "
            "correction within a column)."
        )
    if apart:
        legend.append("‡ marks a sampler that uses random access, search or the whole graph.")
    if table.isna().any(axis=None):
        legend.append("An empty cell has no score.")
    return table.fillna(""), bold.eq(True), " ".join(legend)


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
        table.loc["(ceiling)"] = ceilings.map("{:z.3f}".format)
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
                gap, low, high = (
                    number_text(each, "+")
                    for each in (row.difference, row.difference_low, row.difference_high)
                )
                interval = f" [{low}, {high}]" if pd.notna(row.difference_low) else ""
                text = "0" if row.verdict == "tie" else gap + interval
                line[f"Difference from {reference}"] = text
                line["Verdict"] = row.verdict
            if pd.notna(row.bound):
                sign = _BOUNDS[row.bound]
                line["Nodes to match"] = f"{sign}{row.match_nodes:,.0f}"
                queries = row.match_neighbor_queries
                line["Neighbor queries to match"] = f"{sign}{queries:,.0f}" if queries else "0"
        if rows["ceiling"].notna().any():
            lines[group, "(ceiling)"] = {"Score": f"{rows['ceiling'].max():z.3f}"}
    index = pd.MultiIndex.from_tuples(lines, names=["Metric", "Sampler"])
    return pd.DataFrame(list(lines.values()), index).fillna("")


def standings_table(compared: pd.DataFrame) -> pd.DataFrame:
    """Cells such as "3/0/2/20", in a row for each task and metric and a column for each sampler."""
    first, *rest = (counts.astype(str) for _, counts in standings(compared).items())
    return first.str.cat(rest, sep="/").unstack("sampler", sort=False).fillna("")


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
        return f"{cell:,.0f}" if abs(cell) >= 1000 else f"{cell:z.3f}"
    return str(cell)
