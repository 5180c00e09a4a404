"""A study: what is compared, on which graph, and what had to be left out."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sampler.checks import require_whole
from sampler.errors import CapabilityError, ParameterError
from sampler.graph.attributed import AttributedGraph
from sampler.samplers.base import Sampler, resolve_size
from sampler.sources.memory import GraphSource
from sampler.study.running.conditions import Conditions
from sampler.tasks.base import Protocol, Task


@dataclass(frozen=True)
class Study:
    """Checked and ready to run. Samplers and tasks are keyed by their labels in the results."""

    dataset: str
    graph: AttributedGraph
    samplers: dict[str, Sampler]
    tasks: dict[str, Task]
    crawls: dict[str, dict[Protocol, list[str]]]  # per sampler, the tasks that each crawl serves
    sizes: dict[float, int]  # each size as given, and as a node count
    trials: int
    seed: int
    skipped: list[str]
    conditions: dict[str, Conditions]  # per sampler


@dataclass(frozen=True)
class StudySet:
    """Studies that run as one, such as each part of an experiment on each of its datasets.

    They have the same trials and seed, and a label means the same thing in all of them.
    """

    studies: list[Study]
    exhibits: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # datasets
    config: str = ""
    inputs: list[Path] = field(default_factory=list)
    # Under "dataset", "sampler" and "task", the config behind each label.
    specs: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    parts: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # as in `Results`
    started: int = field(default_factory=time.time_ns)  # the jobs of a sweep share it
    code_version: str | None = None  # the user's word that their code is as it was under this name
    reference: str = ""  # as in `Results`

    def sampler_labels(self) -> list[str]:
        return list(dict.fromkeys(label for study in self.studies for label in study.samplers))

    def by_dataset(self) -> dict[str, list[Study]]:
        grouped: dict[str, list[Study]] = {}
        for study in self.studies:
            grouped.setdefault(study.dataset, []).append(study)
        return grouped

    def require_work(self) -> None:
        if not any(study.crawls for study in self.studies):
            reasons = [*self.skipped, *(each for study in self.studies for each in study.skipped)]
            listed = "".join(f"\n  {reason}" for reason in dict.fromkeys(reasons))
            datasets = ", ".join(self.by_dataset()) or "a dataset at hand"
            raise CapabilityError(f"Nothing in this study applies to {datasets}:{listed}")


def plan_study(
    dataset: str,
    graph: AttributedGraph,
    samplers: Mapping[str, Sampler],
    tasks: Mapping[str, Task],
    *,
    sizes: Sequence[float],
    trials: int,
    seed: int = 0,
    conditions: Mapping[str, Conditions] | None = None,
    advice: Mapping[str, str] | None = None,
) -> Study:
    """Plan a study of the graph's largest component, skipping what cannot apply to it.

    `conditions` has, by a sampler's label, its budget and the noise that it sees.
    `advice` has, by a task's name, a sentence to follow the reason if that task is skipped.
    """
    require_whole("trials", trials, 1)
    require_whole("seed", seed, 0)
    for key, given in (("samplers", samplers), ("tasks", tasks), ("sizes", sizes)):
        if not len(given):
            raise ParameterError(f"{key} is empty. Give at least one.")
    for sampler in samplers.values():
        sampler.check_params()
    graph = graph.largest_component()
    counts = _count_sizes(sizes, graph.n_nodes)

    skipped: list[str] = []
    served: dict[Protocol, list[str]] = {}
    for label, task in tasks.items():
        task.check_params()
        if reason := task.why_not(graph):
            skipped.append(f"{label}: {reason} {(advice or {}).get(task.name, '')}".strip())
        else:
            served.setdefault(task.protocol(graph), []).append(label)

    crawls: dict[str, dict[Protocol, list[str]]] = {}
    for label, sampler in samplers.items():
        for protocol, task_labels in served.items():
            try:
                sampler.check_source(GraphSource(graph, hide=protocol.hide))
            except CapabilityError as error:
                skipped.append(f"{label} on {', '.join(task_labels)}: {error}")
            else:
                crawls.setdefault(label, {})[protocol] = task_labels
    return Study(
        dataset,
        graph,
        {label: samplers[label] for label in crawls},
        {label: tasks[label] for labels in served.values() for label in labels},
        crawls,
        counts,
        trials,
        seed,
        skipped,
        {label: (conditions or {}).get(label, Conditions()) for label in crawls},
    )


def _count_sizes(sizes: Sequence[float], n_nodes: int) -> dict[float, int]:
    counts: dict[float, int] = {}
    for size in sizes:
        count = resolve_size(size, n_nodes)
        if counts.setdefault(size, count) != count:
            raise ParameterError(
                f"sizes holds both 1 node and the share 1.0. Use {n_nodes} for all."
            )
    return dict(sorted(counts.items(), key=lambda pair: pair[1]))
