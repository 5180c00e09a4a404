"""The one score of a study that an optimizing sweeper is told."""

from dataclasses import dataclass
from itertools import chain
from math import isnan
from typing import Any

from sampler.errors import DataError, ParameterError, unknown_name
from sampler.graph.attributed import AttributedGraph
from sampler.samplers.registry import make_sampler
from sampler.sources.memory import GraphSource
from sampler.study.records.record import Record
from sampler.study.running.plan import Scoring, StudySet
from sampler.tasks.base import Draw, Task, hold_out

SHARE = 0.05


@dataclass(frozen=True)
class Objective:
    sampler: str
    metric: str
    lower_is_better: bool
    conditions: dict[str, Any]

    def value(self, results: Record) -> float:
        """The mean over trials at the size nearest to 5%, under the first budget and noise."""
        wanted = {"sampler": self.sampler, "metric": self.metric} | self.conditions
        rows = results.scores
        rows = rows[(rows[list(wanted)] == list(wanted.values())).all(axis="columns")]
        (nodes,) = (results.datasets[name]["nodes"] for name in results.datasets)
        counts = sorted(rows["size_nodes"].unique())
        nearest = min(counts, key=lambda n: round(abs(n / nodes - SHARE), 12), default=0)
        if isnan(value := float(rows.loc[rows["size_nodes"] == nearest, "value"].mean())):
            raise DataError(
                f"No trial of {self.sampler} gave the objective {self.metric} a value. "
                "The notes in the report say why."
            )
        return value


def find_objective(study_set: StudySet, metric: str) -> Objective:
    """Raises unless the study gives this metric for one dataset, sampler and task."""
    if len(datasets := study_set.by_dataset()) > 1:
        raise ParameterError(
            f"objective={metric} is one score, but the study has the datasets "
            f"{', '.join(datasets)}. Choose one with dataset=NAME."
        )
    sampler, *others = [study_set.reference] if study_set.reference else study_set.sampler_labels()
    if others:
        raise ParameterError(
            f"objective={metric} is one score, but the study has the samplers "
            f"{', '.join([sampler, *others])}. Run one with sampler=NAME, "
            "or name the one to score with reference=NAME."
        )
    studies = {k: study for study in study_set.studies[::-1] for k in study.crawls.get(sampler, ())}
    metrics = {k: _metrics(x.tasks[k], x.graph, x.scorings[k]) for k, x in studies.items()}
    givers = [label for label in studies if metric in metrics[label]]
    if not givers:
        raise unknown_name("objective", metric, dict.fromkeys(chain(*metrics.values())))
    if len(givers) > 1:
        raise ParameterError(
            f"objective={metric} is one score, but the tasks {', '.join(givers)} all give it. "
            "Choose one with task=NAME."
        )
    study = studies[givers[0]]
    first = {"budget": study.budgets[0].label, **study.noise[0].columns}
    return Objective(sampler, metric, metric in study.tasks[givers[0]].lower_is_better, first)


def _metrics(task: Task, graph: AttributedGraph, scoring: Scoring) -> list[str]:
    """A task names its metrics only as it scores, so it is shown some nodes drawn at random."""
    share, size = scoring.protocol.holdout, min(scoring.sizes.values())
    held_out = hold_out(graph, share) if share else None
    source = GraphSource(graph, held_out=held_out)
    sample = make_sampler("uniform").sample(source, size=min(size, source.population or size))
    group = next(iter(scoring.groups), None)
    draw = Draw(graph.positions(sample.nodes), sample.weights, held_out, 0, sample, group)
    return [str(metric) for metric in task.prepare(graph)(draw).values]
