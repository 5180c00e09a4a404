"""What a report shows, and in which order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from sampler.study.conditions import conditions_in
from sampler.study.names import readable
from sampler.study.report.exhibit import Exhibit
from sampler.study.report.figures import cost_figure, dataset_grid
from sampler.study.report.tables import comparison_table, standings_table
from sampler.study.results import Results
from sampler.study.statistics.comparison import reference_of
from sampler.study.summary import BOTH_QUERIES, COSTS

FEW_DATASETS = 3  # more than these are drawn together, and their sections start folded
METRICS_PER_EXHIBIT = 4
MOST_CURVES = 24


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: list[str]
    exhibits: list[Exhibit]
    folded: bool = False


def build_sections(
    results: Results, summary: pd.DataFrame, compared: pd.DataFrame, first: Sequence[Section] = ()
) -> list[Section]:
    """The sections given as `first`, then those that every study has."""
    reference, sections = reference_of(results), list(first)
    many = summary["dataset"].nunique() > FEW_DATASETS
    overview = list(_standings(compared, reference))
    if many:
        overview += _overview_figures(results, _legible(summary))
    if overview:
        sections.append(Section("Across datasets", [], overview))
    for dataset, facts in results.datasets.items():
        exhibits = []
        headline = compared[compared["dataset"] == dataset]
        for task, name, rows in _by_task(summary[summary["dataset"] == dataset]):
            shown = headline[(headline["task"] == task) & headline["metric"].isin(rows["metric"])]
            exhibits.append(
                Exhibit(
                    name if len(results.datasets) == 1 else f"{dataset}_{name}",
                    readable(task),
                    _trials(rows) + _direction(rows, results),
                    None if many else cost_figure(_legible(rows), results.samplers),
                    comparison_table(shown, reference),
                )
            )
        paragraphs = [_describe(facts), *results.remarks(dataset)]
        sections.append(Section(dataset, paragraphs, exhibits, folded=many))
    return sections


def mean_over_datasets(summary: pd.DataFrame) -> pd.DataFrame:
    """Summary rows for the points that every dataset with that metric has, so that curves compare.

    Queries are averaged geometrically, since graphs differ in size by orders of magnitude.
    """
    scored = summary.dropna(subset="mean")
    keys = ["task", "metric", "sampler", "size"]
    everywhere = scored.groupby(keys[:2])["dataset"].transform("nunique")
    shared = scored[scored.groupby(keys)["dataset"].transform("size") == everywhere]
    points = shared.groupby(keys, sort=False)
    means = points[["mean", "ceiling", "size_nodes", "n_nodes", *COSTS]].mean(skipna=False)
    roots = shared[["neighbor_queries", BOTH_QUERIES]].pow(1 / everywhere[shared.index], axis=0)
    means[list(roots)] = roots.groupby([shared[key] for key in keys]).prod()
    return means.assign(ci_low=means["mean"], ci_high=means["mean"]).reset_index()


def _legible(rows: pd.DataFrame) -> pd.DataFrame:
    """Where curves would be too many, only those without a budget or noise. Tables hold all."""
    labels = rows["sampler"].unique()
    plain = [label for label in labels if not conditions_in(label)]
    return rows[rows["sampler"].isin(plain)] if plain and len(labels) > MOST_CURVES else rows


def _standings(compared: pd.DataFrame, reference: str) -> Iterator[Exhibit]:
    if compared["dataset"].nunique() > 1 and (compared["verdict"] != "").any():
        table = standings_table(compared).rename(index=readable)
        caption = f"Datasets on which a sampler is better than {reference} / unclear / worse."
        yield Exhibit("standings", "Standings", caption, table=table)


def _overview_figures(results: Results, summary: pd.DataFrame) -> Iterator[Exhibit]:
    means = mean_over_datasets(summary)
    for task, rows in summary.groupby("task", sort=False):
        for _, name, chunk in _by_task(means[means["task"] == task]):
            yield Exhibit(
                f"mean_{name}",
                f"{readable(task)}: mean over datasets",
                "Means over the datasets that have each score, for the samplers and sizes run on "
                "all of them. Queries are geometric means." + _direction(chunk, results),
                cost_figure(chunk, results.samplers),
            )
        lead = rows[rows["metric"] == lead_metric(rows)]
        yield Exhibit(
            f"{task}_by_dataset",
            f"{readable(task)}: each dataset by query cost",
            _trials(lead) + _direction(lead, results),
            dataset_grid(lead, results.samplers, "neighbor_queries"),
        )


def lead_metric(rows: pd.DataFrame) -> str:
    """The metric with the most rows, and of those the first."""
    return str(rows.groupby("metric", sort=False).size().idxmax())


def _by_task(summary: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each task with a name and rows, in as many parts as it takes to fit a page."""
    for task, rows in summary.groupby("task", sort=False):
        for part, chunk in rows.groupby(rows["metric"].factorize()[0] // METRICS_PER_EXHIBIT):
            yield task, f"{task}_{part + 1}" if part else task, chunk


def _trials(rows: pd.DataFrame) -> str:
    least, most = rows["trials"].min(), rows["trials"].max()
    if most <= 1:
        return "One trial." if most else "No trial gave a value."
    return f"Means of {most if least == most else f'{least} to {most}'} trials, with 95% intervals."


def _direction(rows: pd.DataFrame, results: Results) -> str:
    lower = [readable(name) for name in rows["metric"].unique() if name in results.lower_is_better]
    return f" Lower is better: {', '.join(lower)}." if lower else ""


def _describe(facts: dict) -> str:
    text = f"Largest component: {facts['nodes']:,} nodes, {facts['edges']:,} edges."
    for kind, names in facts["schema"].items():
        if names:
            text += f" {kind.capitalize()}: {', '.join(map(str, names))}."
    if achieved := facts.get("achieved"):
        reached = (f"{name} {value:.3g}" for name, value in achieved.items())
        text += f" Achieved: {', '.join(reached)}."
    return text
