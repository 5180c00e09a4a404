"""All that a worker needs to run the trials of one sampler."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from sampler.samplers.base import Sampler
from sampler.study.running.budgets import Budget
from sampler.study.running.noise import NoiseLevel
from sampler.study.running.plan import Scoring, Study
from sampler.tasks.base import Task


@dataclass(frozen=True)
class Curve:
    """Samples of several sizes under one budget, and the task that scores them."""

    task: str
    place: int  # of the task among those of the graph
    scoring: Scoring
    budget: Budget


@dataclass(frozen=True)
class TrialSetup:
    """What all trials of one sampler on one dataset, at one level of noise, have in common."""

    dataset: str
    label: str
    sampler: Sampler
    noise: NoiseLevel
    seed: int
    seed_name: str
    curves: list[Curve]

    def task_places(self) -> set[int]:
        return {curve.place for curve in self.curves}

    def budgets(self) -> list[str]:
        return list(dict.fromkeys(curve.budget.label for curve in self.curves))

    def under(self, *budgets: str) -> "TrialSetup":
        return replace(self, curves=[each for each in self.curves if each.budget.label in budgets])

    def conditions(self) -> list[dict[str, Any]]:
        """The results' `CONDITIONS`, for each budget."""
        return [{"budget": budget, **self.noise.columns} for budget in self.budgets()]


def plan_setups(studies: Sequence[Study]) -> tuple[list[TrialSetup], list[Task]]:
    """The setups and the distinct tasks of the studies of one dataset."""
    tasks = {id(task): task for study in studies for task in study.tasks.values()}
    places = {identity: place for place, identity in enumerate(tasks)}
    setups: dict[tuple[str, NoiseLevel], TrialSetup] = {}
    for study in studies:
        shared = study.seed, study.seed_name
        for noise, (label, names) in product(study.noise, study.crawls.items()):
            fresh = TrialSetup(study.dataset, label, study.samplers[label], noise, *shared, [])
            setups.setdefault((label, noise), fresh).curves.extend(
                Curve(name, places[id(study.tasks[name])], study.scorings[name], budget)
                for budget, name in product(study.budgets, names)
            )
    return list(setups.values()), list(tasks.values())
