"""What a study found, in sentences: the best sampler at equal size and at equal cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

import pandas as pd

from sampler.study.records.record import UNRANKED, Record
from sampler.study.report.tables import number_text, size_text
from sampler.study.running.conditions import conditions_in, plain_label
from sampler.study.statistics.comparison import at_common_size
from sampler.study.statistics.leads import Lead, at_equal_cost, lead_in
from sampler.study.statistics.ranks import FEWEST_DATASETS, Ranking, rank_samplers
from sampler.study.style.names import listed, readable, subject
from sampler.study.summary import BOTH_QUERIES, beyond_links

FEW_DATASETS = 3  # more than these are ranked and drawn together, and not described one by one
MOST_CONDITIONS = 4
QUERIES = {"neighbor_queries": "neighbor queries", BOTH_QUERIES: "neighbor plus attribute queries"}


@dataclass
class Finding:
    """`sentences` say who is best, and `notes` who was left out and what other metrics say."""

    task: str
    metric: str
    title: str
    setting: str  # the budget and noise, if the study has several
    sentences: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rankings: dict[str, Ranking] = field(default_factory=dict)  # by what is held equal
    dataset: str | None = None
    at_cost: dict[str, pd.Series] = field(default_factory=dict)  # the means, by cost in words


def lead_metric(rows: pd.DataFrame) -> str:
    """The metric with the most rows, and of those the first. One that ranks is preferred."""
    counts = rows.groupby("metric", sort=False).size()
    return str(counts.mask(counts.index.isin(UNRANKED), 0).idxmax())


def find(
    results: Record, compared: pd.DataFrame, queries: Sequence[str] = tuple(QUERIES)
) -> list[Finding]:
    """For each task's main metric, a finding over the datasets and, if they are few, on each."""
    findings, apart = [], beyond_links(compared, results.samplers)
    ranked = at_common_size(compared[~compared["metric"].isin(UNRANKED)].dropna(subset="mean"))
    scores = results.table
    for task, everything in ranked.groupby("task", sort=False):
        metric = lead_metric(everything)
        direction = -1 if metric in results.lower_is_better else 1
        trials = scores[(scores["task"] == task) & (scores["metric"] == metric)]
        trials = trials.assign(
            **{BOTH_QUERIES: trials["neighbor_queries"] + trials["attribute_queries"]}
        )
        for setting, rows in _by_setting(everything):
            headline = rows[rows["metric"] == metric]
            own = trials[trials["sampler"].isin(headline["sampler"])]
            contest = _Contest(headline, own, direction, apart, queries)
            datasets = list(headline["dataset"].unique())
            places: list[str | None] = [None] if len(datasets) > 1 else []
            for dataset in places + (datasets if len(datasets) <= FEW_DATASETS else []):
                title = subject(task, metric) + ", where lower is better," * (direction < 0)
                if len(results.datasets) > 1:
                    title += f" on {dataset}" if dataset else " over the datasets"
                title = (title + f" with {setting}" * bool(setting)).rstrip(",")
                findings.append(finding := Finding(task, metric, title, setting, dataset=dataset))
                if dataset is None:
                    contest.describe_all(finding)
                else:
                    contest.describe_one(finding, dataset)
                    others = rows[(rows["dataset"] == dataset) & (rows["metric"] != metric)]
                    finding.notes += _other_metrics(others, results)
    return findings


def _by_setting(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Samplers compete under one budget and noise. A single sampler competes with itself."""
    labels = rows["sampler"].unique()
    if len(set(map(plain_label, labels))) == 1:
        yield "", rows
        return
    settings = {
        label: ", ".join(f"{key}={value:g}" for key, value in conditions_in(label).items())
        for label in labels
    }
    distinct = sorted(dict.fromkeys(settings.values()), key=bool)
    for setting in distinct if len(distinct) <= MOST_CONDITIONS else distinct[:1]:
        name = setting or "no budget or noise" * (len(distinct) > 1)
        yield name, rows[rows["sampler"].map(settings) == setting]


@dataclass(frozen=True)
class _Contest:
    """The rows of `compare` and the trials, for one metric under one budget and noise."""

    headline: pd.DataFrame
    trials: pd.DataFrame
    direction: int
    apart: set[str]
    queries: Sequence[str]

    def describe_one(self, finding: Finding, dataset: str) -> None:
        headline = self.headline[self.headline["dataset"] == dataset]
        trials, point = self.trials[self.trials["dataset"] == dataset], headline.iloc[0]
        sized = trials[trials["size_nodes"] == point["size_nodes"]]
        size = size_text(point["size_nodes"], point["share"])
        if not (lead := lead_in(sized, self.direction)):
            only = f"{plain_label(point['sampler'])} scores {number_text(point['mean'])}"
            finding.sentences.append(f"At {size}, {only}. No other sampler has a score.")
            return
        finding.sentences.append(f"At an equal size of {size}, {_lead_text(lead, finding)}")
        if set(lead.tied) <= self.apart and (
            lead := lead_in(self._crawlers(sized), self.direction)
        ):
            finding.sentences.append(
                f"Of those that only follow links, {_lead_text(lead, finding)}"
            )
        if short := list(headline.loc[headline["n_nodes"] < headline["size_nodes"], "sampler"]):
            finding.notes.append(f"Samples by {_names(short, finding)} fell short of that size.")
        crawls = self._crawlers(trials)
        for queries in self.queries if crawls["sampler"].nunique() > 1 else ():
            cost, values = at_equal_cost(crawls, queries)
            if not (lead := lead_in(values, self.direction)):
                finding.sentences.append(_no_common_cost(queries))
                continue
            finding.at_cost[f"At {cost:,} {QUERIES[queries]}"] = lead.means
            text = f"At an equal cost of {cost:,} {QUERIES[queries]}, {_lead_text(lead, finding)}"
            if absent := [each for each in crawls["sampler"].unique() if each not in lead.means]:
                text += f" The sizes run do not span that cost for {_names(absent, finding)}."
            finding.sentences.append(text)
        self._note_apart(finding, headline)

    def describe_all(self, finding: Finding) -> None:
        means = self.headline.pivot_table("mean", "dataset", "sampler", sort=False)
        if not (ranking := rank_samplers(self.direction * means)):
            finding.sentences.append("No two samplers share two datasets, so none is ranked.")
            return
        finding.rankings["size"] = ranking
        text = _rank_text(ranking, list(means), finding)
        finding.sentences.append(f"At equal size (the one nearest to 5% of each graph), {text}")
        crawls = self._crawlers(self.trials)
        for queries in self.queries if crawls["sampler"].nunique() > 1 else ():
            found = [at_equal_cost(rows, queries) for _, rows in crawls.groupby("dataset")]
            means = pd.DataFrame([rows.groupby("sampler")["value"].mean() for _, rows in found])
            if not (ranking := rank_samplers(self.direction * means)):
                finding.sentences.append(_no_common_cost(queries))
                continue
            finding.rankings[queries] = ranking
            is_ranked = means[ranking.ranks.index].notna().all(axis="columns")
            costs = [cost for cost, _ in compress(found, is_ranked)]
            span = " to ".join(dict.fromkeys(f"{cost:,}" for cost in (min(costs), max(costs))))
            text = _rank_text(ranking, list(crawls["sampler"].unique()), finding)
            finding.sentences.append(f"At equal cost ({span} {QUERIES[queries]} a graph), {text}")
        self._note_apart(finding, self.headline)

    def _crawlers(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[~rows["sampler"].isin(self.apart)]

    def _note_apart(self, finding: Finding, rows: pd.DataFrame) -> None:
        if apart := [label for label in rows["sampler"].unique() if label in self.apart]:
            finding.notes.append(
                f"Equal cost leaves out {_names(apart, finding)}: random access, search and the "
                "whole graph are not free, but these queries do not count them."
            )


def _no_common_cost(queries: str) -> str:
    return (
        f"The samplers share no cost in {QUERIES[queries]} at which to compare them. Run a wider "
        "range of sizes."
    )


def _names(labels: Sequence[str], finding: Finding) -> str:
    """Without the budget and noise, if the title has them."""
    return listed([plain_label(label) if finding.setting else label for label in labels])


def _lead_text(lead: Lead, finding: Finding) -> str:
    best, second = (_names([label], finding) for label in lead.means.index[:2])
    top, next_best = map(number_text, lead.means.iloc[:2])
    if len(lead.tied) > 1:
        return f"{_names(lead.tied, finding)} tie for the best score, {top}."
    text = f"{best} is best with {top}. Its lead over {second} ({next_best}) is "
    if pd.isna(lead.margin):
        return text + "unclear, because there are too few trials."
    verdict = "clear" if lead.is_clear else "unclear"
    return text + f"{verdict}: {number_text(lead.gap)} ± {number_text(lead.margin)}."


def _rank_text(ranking: Ranking, entrants: list[str], finding: Finding) -> str:
    ranks = ranking.ranks
    tied = list(ranks.index[ranks == ranks.iloc[0]])
    verb = "tie for" if len(tied) > 1 else "has"
    text = f"{_names(tied, finding)} {verb} the best mean rank on {ranking.datasets} datasets, "
    text += f"{ranks.iloc[0]:.2f} among {len(ranks)} samplers."
    behind = ranking.clearly_behind(tied[0])
    if ranking.datasets < FEWEST_DATASETS:
        text += f" These are too few datasets to tell; the rank tests need {FEWEST_DATASETS}."
    elif len(tied) == 1:
        verdict = "clear" if ranks.index[1] in behind else "unclear"
        text += f" Its lead over {_names([ranks.index[1]], finding)} ({ranks.iloc[1]:.2f}) is "
        text += verdict
        partly = 0 < len(behind) < len(ranks) - 1
        text += f", but it is clearly ahead of {len(behind)} of the others." if partly else "."
    if absent := [label for label in entrants if label not in ranks]:
        text += f" Some datasets have no score at that point for {_names(absent, finding)}."
    return text


def _other_metrics(rows: pd.DataFrame, results: Record) -> Iterator[str]:
    for metric, means in rows.groupby("metric", sort=False):
        direction = -1 if metric in results.lower_is_better else 1
        if lead := lead_in(means.assign(value=means["mean"], trial=0), direction):
            best = listed(lead.tied)
            yield f"At equal size, the best mean of “{readable(metric)}” goes to {best}."
