"""Results as a notebook shows them: one figure, the finding and a few tables."""

from html import escape

import pandas as pd
from matplotlib import style
from matplotlib.figure import Figure

from sampler.errors import DataError, unknown_name
from sampler.plot.figure import NotebookFigure
from sampler.study.records.record import Record
from sampler.study.report.figures import cost_figure, dataset_grid
from sampler.study.report.findings import FEW_DATASETS, find, lead_metric
from sampler.study.report.tables import SCORE_LEGEND, score_table, size_text
from sampler.study.statistics.comparison import compare
from sampler.study.statistics.sweeps import samplers_in_order
from sampler.study.style.names import readable
from sampler.study.summary import summarize

MOST_METRICS = 6
MOST_REMARKS = 8


def results_figure(results: Record, metric: str | None, dataset: str | None) -> Figure:
    rows = summarize(results.scores)
    if dataset is not None:
        if dataset not in set(rows["dataset"]):
            raise unknown_name("dataset", dataset, rows["dataset"].unique())
        rows = rows[rows["dataset"] == dataset]
    if rows.empty:
        raise DataError("These results have no scores to draw. Their `failures` may say why.")
    if metric is None:
        rows = _leads(rows)
    else:
        column = "metric" if metric in set(rows["metric"]) else "task"
        if metric not in set(rows[column]):
            choices = dict.fromkeys([*rows["metric"].unique(), *rows["task"].unique()])
            raise unknown_name("metric or task", metric, choices)
        rows = rows[rows[column] == metric]
    shared = rows.groupby("metric")["task"].transform("nunique") > 1
    told_apart = rows["task"] + ": " + rows["metric"].map(readable)
    rows = rows.assign(metric=rows["metric"].mask(shared, told_apart))
    with style.context("default"):
        if rows["dataset"].nunique() == 1:
            figure = cost_figure(rows, samplers_in_order(results))
        else:
            first = rows[rows["metric"] == rows["metric"].iloc[0]]
            figure = dataset_grid(first, samplers_in_order(results), "size")
    figure.__class__ = NotebookFigure
    return figure


def _leads(rows: pd.DataFrame) -> pd.DataFrame:
    leads = {task: lead_metric(each) for task, each in rows.groupby("task")}
    return rows[rows["metric"] == rows["task"].map(leads)]


def results_html(results: Record) -> str:
    blocks = [f"<p><b>{escape(repr(results)[1:-1])}</b></p>"]
    headline = compare(results, summarize(results.scores))
    for finding in find(results, headline):
        items = "".join(f"<li>{escape(each)}</li>" for each in (*finding.sentences, *finding.notes))
        blocks.append(f"<p><b>{escape(finding.title)}</b></p><ul>{items}</ul>")
    places = headline.groupby(["dataset", "task", "size_nodes", "share"], sort=False)
    tables = []
    for (dataset, task, count, share), rows in places:
        shown = rows[rows["metric"].isin(rows["metric"].unique()[:MOST_METRICS])]
        title = f"{readable(task)} on {dataset} at {size_text(count, share)}"
        cells = score_table(shown).rename(columns=readable)
        with pd.option_context("display.max_colwidth", None):
            tables.append(_paragraph(title) + cells.to_html(border=0, index_names=False))
    blocks.append(
        f"<details{' open' * (len(results.datasets) <= FEW_DATASETS)}><summary>Scores</summary>"
        f"{''.join(tables)}{_paragraph(SCORE_LEGEND)}</details>"
    )
    remarks = [f"Skipped {reason}" for reason in results.skipped]
    remarks += [f"{name}: {each}" for name in results.datasets for each in results.remarks(name)]
    if len(remarks) > MOST_REMARKS:
        remarks[MOST_REMARKS:] = ["The report has more notes."]
    # The classes keep a notebook from reading text between dollar signs as mathematics.
    body = "".join([*blocks, *map(_paragraph, remarks)])
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"
