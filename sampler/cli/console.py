"""What a study shows in the terminal."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from rich.console import Console
from rich.table import Table

from sampler.cli.terminal import counted, plain_console, plain_table
from sampler.study.records.record import Record
from sampler.study.report.findings import FEW_DATASETS, Finding, find, lead_metric
from sampler.study.report.tables import (
    SCORE_LEGEND,
    STANDINGS,
    score_table,
    size_text,
    standings_table,
)
from sampler.study.statistics.comparison import compare, reference_of
from sampler.study.style.names import listed
from sampler.study.summary import beyond_links, summarize

MAX_METRICS = 6
MAX_REMARKS = 8


def print_results(results: Record, folder: Path) -> None:
    """Scores for a few datasets, or standings against the reference for more. Then the finding."""
    console, compared = plain_console(), compare(results, summarize(results.scores))
    if compared["dataset"].nunique() > FEW_DATASETS:
        _print_standings(compared, reference_of(results), console)
    else:
        _print_scores(compared, console)
    remarks = [f"Skipped {reason}" for reason in results.skipped]
    for dataset in results.datasets:
        prefix = f"{dataset}: " if len(results.datasets) > 1 else ""
        remarks += [prefix + remark for remark in results.remarks(dataset)]
    for remark in remarks[:MAX_REMARKS]:
        console.print(remark)
    if len(remarks) > MAX_REMARKS:
        console.print(f"The report has {counted(len(remarks) - MAX_REMARKS, 'more note')}.")
    _print_findings(results, compared, console)
    console.print(f"Record, figures and report.html are in {folder}", soft_wrap=True)


def _print_findings(results: Record, compared: pd.DataFrame, console: Console) -> None:
    """Each task's first finding, with cost in neighbor queries only."""
    firsts: dict[str, Finding] = {}
    for finding in find(results, compared, ["neighbor_queries"]):
        firsts.setdefault(finding.task, finding)
    for finding in firsts.values():
        console.print(f"\n{finding.title}", style="bold")
        console.print(" ".join(finding.sentences))
    if apart := sorted(beyond_links(compared, results.samplers)):
        console.print(f"\nEqual cost leaves out {listed(apart)}, whose access is not free.")
    console.print()


def _print_scores(compared: pd.DataFrame, console: Console) -> None:
    for (dataset, task), scores in compared.groupby(["dataset", "task"], sort=False):
        metrics = scores["metric"].unique()
        shown = scores[scores["metric"].isin(metrics[:MAX_METRICS])]
        place = f" on {dataset}" if compared["dataset"].nunique() > 1 else ""
        for (nodes, share), rows in shown.groupby(["size_nodes", "share"], sort=False):
            _print_table(f"{task}{place} at {size_text(nodes, share)}", score_table(rows), console)
        if len(metrics) > MAX_METRICS:
            console.print(f"The report has {counted(len(metrics) - MAX_METRICS, 'more metric')}.")
    console.print(f"\n{SCORE_LEGEND}")


def _print_standings(compared: pd.DataFrame, reference: str, console: Console) -> None:
    leads = [
        rows[rows["metric"] == lead_metric(rows)]
        for _, rows in compared.groupby("task", sort=False)
    ]
    if (cells := standings_table(pd.concat(leads))).empty:
        return
    cells.index = [metric.replace("_", " ") for _, metric in cells.index]
    title = f"Datasets with each verdict against {reference}: {STANDINGS}"
    _print_table(title, cells.T, console)
    console.print("\nOne metric of each task, at the size nearest to 5%. The report has them all.")


def _print_table(title: str, cells: pd.DataFrame, console: Console) -> None:
    console.print(f"\n{title}", style="bold")
    for part in _fitted(cells, console):
        console.print(_table(part))


def _fitted(cells: pd.DataFrame, console: Console) -> Iterator[pd.DataFrame]:
    """Runs of columns that fit the terminal, so that no number is cut."""
    unbounded = console.options.update_width(10_000)
    start = 0
    for end in range(1, cells.shape[1]):
        wider = _table(cells.iloc[:, start : end + 1])
        if console.measure(wider, options=unbounded).maximum > console.width:
            yield cells.iloc[:, start:end]
            start = end
    yield cells.iloc[:, start:]


def _table(cells: pd.DataFrame) -> Table:
    table = plain_table()
    table.add_column("sampler", overflow="fold", max_width=30)
    for name in cells.columns:
        table.add_column(name.replace(" ", "\n"), justify="right", no_wrap=True)
    for row in cells.itertuples(name=None):
        table.add_row(*row)
    return table
