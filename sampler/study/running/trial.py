"""One trial of one sampler: a pure function from a graph, a setup and a number to rows."""

import hashlib
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from sampler.graph.attributed import AttributedGraph
from sampler.samplers.base import Sampler
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.sample import Sample
from sampler.sources.memory import GraphSource
from sampler.study.records.record import COSTS
from sampler.study.running.conditions import Conditions
from sampler.study.running.plan import Study
from sampler.tasks.base import Draw, Protocol, Scorer, Task, hold_out

COLUMNS = pa.schema(
    {"dataset": pa.string(), "sampler": pa.string(), "trial": pa.int64(), "size": pa.float64()}
    | {"task": pa.string(), "metric": pa.string(), "value": pa.float64(), "ceiling": pa.float64()}
    | dict.fromkeys(("size_nodes", "n_nodes", *COSTS), pa.int64())
    | {"seconds": pa.float64(), "note": pa.string()}
)


@dataclass(frozen=True)
class Curve:
    """Samples of several sizes, and the tasks that score them."""

    sizes: dict[float, int]
    tasks: dict[str, int]  # by label, the place of each among the tasks of the graph


@dataclass(frozen=True)
class TrialSetup:
    """What all trials of one sampler on one dataset have in common."""

    dataset: str
    label: str
    sampler: Sampler
    conditions: Conditions
    seed: int
    curves: dict[Protocol, list[Curve]]

    def task_places(self) -> set[int]:
        curves = (curve for each in self.curves.values() for curve in each)
        return {place for curve in curves for place in curve.tasks.values()}


def plan_setups(studies: Sequence[Study]) -> tuple[list[TrialSetup], list[Task]]:
    """The setups and the distinct tasks of the studies of one dataset."""
    tasks = {id(task): task for study in studies for task in study.tasks.values()}
    places = {identity: place for place, identity in enumerate(tasks)}
    setups: dict[str, TrialSetup] = {}
    for study in studies:
        for label, crawls in study.crawls.items():
            sampler, conditions = study.samplers[label], study.conditions[label]
            fresh = TrialSetup(study.dataset, label, sampler, conditions, study.seed, {})
            for protocol, names in crawls.items():
                curve = Curve(study.sizes, {name: places[id(study.tasks[name])] for name in names})
                setups.setdefault(label, fresh).curves.setdefault(protocol, []).append(curve)
    return list(setups.values()), list(tasks.values())


def derive_seed(*names: object) -> int:
    """A seed that depends on these names alone, in any process and on any machine."""
    digest = hashlib.sha256(json.dumps([str(name) for name in names]).encode()).digest()
    return int.from_bytes(digest[:4], "big")


def warm_up(graph: AttributedGraph, setup: TrialSetup) -> None:
    """Compile the sampler's kernels, or load them from disk."""
    if isinstance(setup.sampler, CompiledSampler):
        for protocol in setup.curves:
            source = GraphSource(graph, hide=protocol.hide)
            Sampler.sample(setup.sampler, source, size=min(2, graph.n_nodes))


def run_trial(
    graph: AttributedGraph, scorers: Mapping[int, Scorer], setup: TrialSetup, trial: int
) -> list[tuple]:
    """Rows of `COLUMNS`. What several curves ask for is crawled once and scored once."""

    def seed_of(*names: str) -> int:
        return derive_seed(setup.seed, setup.dataset, trial, *names)

    start = graph.ids[[np.random.default_rng(seed_of("start")).integers(graph.n_nodes)]].tolist()[0]
    shown = setup.conditions.shown(graph, seed_of("noise"))
    limits = setup.conditions.limits(graph.n_nodes)
    rows: dict[tuple, tuple] = {}
    for protocol, curves in setup.curves.items():
        held_out = None
        if protocol.holdout:
            held_out = hold_out(graph, protocol.holdout, seed=seed_of("holdout"), spare=start)
        source = GraphSource(shown, held_out=held_out, hide=protocol.hide)
        seed = seed_of("sampler", setup.sampler.name)
        crawls = _Crawls(setup.sampler, source, seed=seed, start=start, **limits)
        for curve in curves:
            crawls.crawl(max(curve.sizes.values()))
        for size, count, tasks in _by_size(curves):
            sample, seconds = crawls.of_size(count)
            positions = graph.positions(sample.nodes)
            draw = Draw(positions, sample.weights, held_out, seed_of("model"), sample)
            shortfall = ""
            if len(sample) < count:
                available = source.population
                shortfall = sample.stop_reason or f"Only {available:,} nodes are not held out."
            facts = (count, len(sample), *(getattr(sample.cost, name) for name in COSTS), seconds)
            for task, place in tasks:
                scores = scorers[place](draw)
                note = f"{shortfall} {scores.note}".strip()
                for metric, value in scores.values.items():
                    keys = (setup.dataset, setup.label, trial, size, task, str(metric))
                    ceiling = float(scores.ceilings.get(metric, np.nan))
                    rows.setdefault(keys, (*keys, float(value), ceiling, *facts, note))
    return list(rows.values())


def as_table(rows: list[tuple]) -> pa.Table:
    if not rows:
        return COLUMNS.empty_table()
    return pa.table(list(zip(*rows, strict=True)), schema=COLUMNS)


def _by_size(curves: list[Curve]) -> Iterator[tuple[float, int, list[tuple[str, int]]]]:
    tasks: dict[tuple[int, float], dict[tuple[str, int], None]] = {}
    for curve in curves:
        for size, count in curve.sizes.items():
            tasks.setdefault((count, float(size)), {}).update(dict.fromkeys(curve.tasks.items()))
    for count, size in sorted(tasks):
        yield size, count, list(tasks[count, size])


class _Crawls:
    """Samples of one source from one seed, each with the CPU seconds that its crawl took."""

    def __init__(self, sampler: Sampler, source: GraphSource, **arguments: Any) -> None:
        self.sampler, self.source, self.arguments = sampler, source, arguments
        self.crawled: dict[int, tuple[Sample, float]] = {}

    def crawl(self, count: int) -> tuple[Sample, float]:
        if count not in self.crawled:
            size = min(count, self.source.population or count)
            began = time.thread_time()
            sample = self.sampler.sample(self.source, size=size, **self.arguments)
            self.crawled[count] = sample, time.thread_time() - began
        return self.crawled[count]

    def of_size(self, count: int) -> tuple[Sample, float]:
        if count in self.crawled or not self.sampler.nested:
            return self.crawl(count)
        largest, _ = self.crawled[max(self.crawled)]
        return largest.head(count), np.nan
