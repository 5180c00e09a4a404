"""The one score of a study that an optimizing sweeper is told."""

from dataclasses import dataclass
from itertools import chain
from math import isnan

from sampler.errors import DataError, ParameterError, unknown_name
from sampler.graph.attributed import AttributedGraph
from sampler.samplers.registry import make_sampler
from sampler.sources.memory import GraphSource
from sampler.study.records.record import Record
from sampler.study.running.plan import StudySet
from sampler.study.summary import headline_rows, summarize
from sampler.tasks.base import Draw, Task, hold_out


@dataclass(frozen=True)
class Objective:
    sampler: str
    metric: str
    lower_is_better: bool

    def value(self, results: Record) -> float:
        """The mean over trials at the size nearest to 5%."""
        nodes = {name: facts["nodes"] for name, facts in results.datasets.items()}
        rows = headline_rows(summarize(results.scores), nodes)
        chosen = rows[(rows["sampler"] == self.sampler) & (rows["metric"] == self.metric)]
        if isnan(value := float(chosen["mean"].mean())):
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
            f"{', '.join([sampler, *others])}. Run one with sampler=NAME and one budget and "
            "noise, or name the one to score with reference=NAME."
        )
    tasks = {
        label: study.tasks[label]
        for study in study_set.studies
        for labels in study.crawls.get(sampler, {}).values()
        for label in labels
    }
    first = study_set.studies[0]
    metrics = {
        k: _metrics(task, first.graph, min(first.sizes.values())) for k, task in tasks.items()
    }
    givers = [label for label in tasks if metric in metrics[label]]
    if not givers:
        raise unknown_name("objective", metric, dict.fromkeys(chain(*metrics.values())))
    if len(givers) > 1:
        raise ParameterError(
            f"objective={metric} is one score, but the tasks {', '.join(givers)} all give it. "
            "Choose one with task=NAME."
        )
    return Objective(sampler, metric, metric in tasks[givers[0]].lower_is_better)


def _metrics(task: Task, graph: AttributedGraph, size: int) -> list[str]:
    """A task names its metrics only as it scores, so it is shown some nodes drawn at random."""
    share = task.protocol(graph).holdout
    held_out = hold_out(graph, share) if share else None
    source = GraphSource(graph, held_out=held_out)
    sample = make_sampler("uniform").sample(source, size=min(size, source.population or size))
    draw = Draw(graph.positions(sample.nodes), sample.weights, held_out, 0, sample)
    return [str(metric) for metric in task.prepare(graph)(draw).values]
