"""What a report shows, and in which order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from sampler.study.records.record import Record
from sampler.study.report.exhibit import Exhibit
from sampler.study.report.figures import cost_figure, dataset_grid, rank_diagram, sweep_figure
from sampler.study.report.findings import FEW_DATASETS, QUERIES, Finding, find, lead_metric
from sampler.study.report.tables import (
    STANDINGS,
    comparison_table,
    number_text,
    paper_table,
    size_phrase,
    standings_table,
)
from sampler.study.running.conditions import conditions_in
from sampler.study.statistics.comparison import at_common_size, reference_of
from sampler.study.statistics.ranks import FEWEST_DATASETS
from sampler.study.statistics.sweeps import find_sweeps, samplers_in_order
from sampler.study.style.names import file_stem, readable, subject
from sampler.study.summary import BOTH_QUERIES, COSTS

MOST_CURVES = 24


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: list[str]
    exhibits: list[Exhibit]
    folded: bool = False
    findings: list[Finding] = field(default_factory=list)


def build_sections(
    results: Record, summary: pd.DataFrame, compared: pd.DataFrame, first: Sequence[Section] = ()
) -> list[Section]:
    """The finding, the sections given as `first`, then those that every study has.

    Experiments that bring their own sections draw their own sweeps.
    """
    reference, methods = reference_of(results), samplers_in_order(results)
    many = summary["dataset"].nunique() > FEW_DATASETS
    findings = find(results, compared)
    overview = list(_standings(compared, reference))
    if many:
        overview += _overview_figures(results, _legible(summary), methods)
    general = [
        Section("Finding", [], [], findings=findings),
        Section("Mean ranks", [], list(_rank_diagrams(findings))),
        *first,
        Section("Sweeps", [], [] if first else list(_sweeps(results, compared, methods))),
        Section("Across datasets", [], overview),
    ]
    sections = [section for section in general if section.exhibits or section.findings]
    if tables := list(_paper_tables(results, compared, reference)):
        note = "Each of these is in the folder tables/ as LaTeX, with its caption."
        sections.append(Section("Tables for a paper", [note], tables, folded=True))
    for dataset, facts in results.datasets.items():
        exhibits, prefix = [], f"{dataset}_" * (len(results.datasets) > 1)
        curves = summary[summary["dataset"] == dataset]
        for task, headline in compared[compared["dataset"] == dataset].groupby("task", sort=False):
            drawn = curves[:0] if many else _legible(curves[curves["task"] == task])
            for metric, rows in drawn.groupby("metric", sort=False):
                name = f"{prefix}{file_stem(task, metric)}_by_size_and_queries"
                figure = cost_figure(rows, _without_hidden(methods, rows))
                exhibits.append(Exhibit(name, subject(task, metric), _means(rows, results), figure))
            exhibits.append(
                Exhibit.of(
                    f"{prefix}{task}_comparison",
                    f"{readable(task)}: comparison with {reference}",
                    _means(headline, results),
                    comparison_table(headline, reference),
                )
            )
        exhibits += [
            _at_equal_cost(each, prefix)
            for each in findings
            if each.dataset == dataset and each.at_cost
        ]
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


def _without_hidden(methods: Mapping[str, str], rows: pd.DataFrame) -> dict[str, str]:
    """Runs under a budget or noise that are not drawn take no place on a color scale."""
    drawn = set(rows["sampler"])
    return {
        label: name for label, name in methods.items() if label in drawn or not conditions_in(label)
    }


def _standings(compared: pd.DataFrame, reference: str) -> Iterator[Exhibit]:
    if compared["dataset"].nunique() > 1 and (compared["verdict"] != "").any():
        table = standings_table(compared).rename(index=readable)
        caption = f"Datasets with each verdict against {reference}: {STANDINGS}."
        yield Exhibit("standings", "Standings", caption, table=table)


def _at_equal_cost(finding: Finding, prefix: str) -> Exhibit:
    table = pd.DataFrame(finding.at_cost).map(number_text, na_action="ignore").fillna("")
    return Exhibit(
        f"{prefix}{file_stem(finding.task, finding.metric)}_at_equal_cost_{finding.setting}",
        f"{finding.title}, at equal cost",
        "Means of the trials' curves, interpolated at that cost. A cell is empty if the sizes run "
        "do not span it.",
        table=table.rename_axis("sampler"),
    )


def _rank_diagrams(findings: Sequence[Finding]) -> Iterator[Exhibit]:
    for finding in findings:
        for equal, ranking in finding.rankings.items():
            if equal == BOTH_QUERIES:
                continue
            caption = f"Mean ranks on {ranking.datasets} datasets, where 1 is best. " + (
                "These are too few to tell any samplers apart."
                if ranking.datasets < FEWEST_DATASETS
                else f"Friedman's test gives p = {ranking.p_value:.2g}. A bar joins samplers "
                "that the tests of Friedman and Nemenyi cannot tell apart at 95%."
            )
            stem = file_stem(finding.task, finding.metric)
            yield Exhibit(
                f"{stem}_ranks_at_equal_{equal}_{finding.setting}",
                f"{finding.title}, at equal {QUERIES.get(equal, equal)}",
                caption,
                rank_diagram(ranking),
            )


def _sweeps(
    results: Record, compared: pd.DataFrame, methods: Mapping[str, str]
) -> Iterator[Exhibit]:
    for sweep in find_sweeps(results):
        labels = compared[sweep.column]
        rows = compared.assign(level=labels.map(sweep.levels).astype(float))
        rows[sweep.column] = labels.map(sweep.series).fillna(labels)
        named = dict(methods)
        if sweep.column == "sampler":  # the others stay, as level lines
            named = {sweep.series.get(label, label): method for label, method in methods.items()}
        else:
            rows = rows.dropna(subset="level")
        for (task, metric), shown in rows.groupby(["task", "metric"], sort=False):
            if shown["level"].nunique() < 2:
                continue
            caption = f"Scores {size_phrase(shown)}. {_means(shown, results)}"
            if shown["level"].isna().any():
                caption += f" A level line is a sampler whose {sweep.key} was not varied."
            yield Exhibit(
                f"{file_stem(task, metric)}_by_{sweep.column}_{sweep.key}".replace(
                    "_by_metric_", "_by_task_"
                ),
                f"{subject(task, metric)} against {sweep.key}",
                caption,
                sweep_figure(shown, named, sweep.key),
            )


def _paper_tables(results: Record, compared: pd.DataFrame, reference: str) -> Iterator[Exhibit]:
    scored = at_common_size(compared.dropna(subset="mean"))
    for (task, metric), rows in scored.groupby(["task", "metric"], sort=False):
        table, bold, legend = paper_table(rows, results, reference)
        title = subject(task, metric)
        caption = f"{title} {size_phrase(rows)}. {_trials(rows)}. {legend}"
        name = f"{file_stem(task, metric)}_samplers_by_datasets"
        yield Exhibit(name, title, caption, table=table, bold=bold)


def _overview_figures(
    results: Record, summary: pd.DataFrame, methods: Mapping[str, str]
) -> Iterator[Exhibit]:
    means, methods = mean_over_datasets(summary), _without_hidden(methods, summary)
    for task, rows in summary.groupby("task", sort=False):
        for metric, curves in means[means["task"] == task].groupby("metric", sort=False):
            yield Exhibit(
                f"mean_{file_stem(task, metric)}_by_size_and_queries",
                f"{subject(task, metric)}, mean over datasets",
                "Means over the datasets that have this score, for the samplers and sizes run on "
                "all of them. Queries are geometric means." + _direction(curves, results),
                cost_figure(curves, methods),
            )
        lead = rows[rows["metric"] == (metric := lead_metric(rows))]
        yield Exhibit(
            f"{file_stem(task, metric)}_by_neighbor_queries_on_each_dataset",
            f"{subject(task, metric)}, each dataset by query cost",
            _means(lead, results),
            dataset_grid(lead, methods, "neighbor_queries"),
        )


def _trials(rows: pd.DataFrame) -> str:
    least, most = rows["trials"].min(), rows["trials"].max()
    if most <= 1:
        return "One trial" if most else "No trial gave a value"
    return f"Means of {most if least == most else f'{least} to {most}'} trials"


def _means(rows: pd.DataFrame, results: Record) -> str:
    intervals = ", with 95% intervals" if rows["trials"].max() > 1 else ""
    return f"{_trials(rows)}{intervals}.{_direction(rows, results)}"


def _direction(rows: pd.DataFrame, results: Record) -> str:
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
