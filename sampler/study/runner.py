"""Run the trials of a study."""

from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from sampler.study.engines.base import Engine
from sampler.study.engines.local import LocalEngine
from sampler.study.fingerprint import (
    content_digest,
    fingerprint,
    has_user_code,
    last_edit,
    local_modules,
)
from sampler.study.ledger import Ledger, Observer
from sampler.study.plan import Agenda, Study
from sampler.study.results import RUN, Results
from sampler.study.scheduler import Scheduler, Stage
from sampler.study.store import Store
from sampler.study.trial import plan_series
from sampler.study.versions import versions_text


def run_study(
    study: Study | Agenda,
    engine: Engine | None = None,
    store: Store | None = None,
    observer: Observer | None = None,
    code_version: str | None = None,
) -> Results:
    """Run every trial that the store lacks, by default in this process.

    A trial that raises does not stop the others. It is listed in the results' `failures`.
    Trials that run your own code are stored and reused only under a `code_version`.
    """
    agenda = study if isinstance(study, Agenda) else Agenda([study])
    agenda.require_work()
    if code_version is not None:
        agenda = replace(agenda, code_version=code_version)
    versions, edited = versions_text(), last_edit()
    members = _members(agenda)
    variants = {
        group: agenda.specs.get(group)
        or {label: {"digest": _digest(member)} for label, member in labeled.items()}
        for group, labeled in members.items()
    }
    users = {group: [k for k in each if has_user_code(each[k])] for group, each in members.items()}
    observer = observer or Observer()
    datasets = {label: _facts(studies, agenda) for label, studies in agenda.by_dataset().items()}
    stages = [
        _stage(studies, (datasets[label]["digest"], versions), store, agenda.code_version)
        for label, studies in agenda.by_dataset().items()
    ]
    ledgers = [ledger for stage in stages for ledger in stage.ledgers]
    observer.begin(sum(len(x.finished) for x in ledgers), sum(x.n_trials for x in ledgers))
    if unstored := {each.series.label: None for each in ledgers if store and not each.store}:
        observer.unstored(list(unstored))
    if any(ledger.missing() for ledger in ledgers):
        modules = list(local_modules()) if any(users.values()) else []
        _run_missing(stages, engine, store, observer, modules)
    code = f"code_version={agenda.code_version}"
    if agenda.code_version is None:
        code = f"{RUN}{agenda.started}, {edited}, {last_edit()}"
    tasks = [task for stage in stages for task in stage.tasks]
    return Results(
        pa.concat_tables(ledger.table() for ledger in ledgers).to_pandas(),
        datasets=datasets,
        samplers={ledger.series.label: ledger.series.sampler.name for ledger in ledgers},
        exhibits=agenda.exhibits,
        parts=agenda.parts,
        failures=[
            {"dataset": x.series.dataset, "sampler": x.series.label, "trial": trial, "error": error}
            for x in ledgers
            for trial, error in sorted(x.errors.items())
        ],
        skipped=agenda.skipped,
        lower_is_better=sorted({metric for task in tasks for metric in task.lower_is_better}),
        config=agenda.config,
        versions=versions,
        variants=variants,
        series={ledger.key: ledger.n_trials for ledger in ledgers if ledger.store},
        user_code={group: dict.fromkeys(labels, code) for group, labels in users.items() if labels},
    )


def _members(agenda: Agenda) -> dict[str, dict[str, Any]]:
    return {
        "sampler": {k: v for study in agenda.studies for k, v in study.samplers.items()},
        "task": {k: v for study in agenda.studies for k, v in study.tasks.items()},
    }


def _digest(member: Any) -> str:
    """Stands in for the config that a study from Python lacks."""
    return "user" if has_user_code(member) else fingerprint(member)[:8]


def _stage(
    studies: list[Study], setting: tuple[str, str], store: Store | None, code_version: str | None
) -> Stage:
    """`setting` is the graph's digest and the versions."""
    all_series, tasks = plan_series(studies)
    ledgers = []
    for series in all_series:
        parts = series, {place: tasks[place] for place in sorted(series.task_places())}
        code = code_version if has_user_code(parts) else ""
        key = fingerprint((setting, parts, code)) if store and code is not None else ""
        ledgers.append(Ledger(series, int(studies[0].trials), store if key else None, key))
        ledgers[-1].restore()
    return Stage(studies[0].graph, tasks, ledgers)


def _run_missing(
    stages: list[Stage],
    engine: Engine | None,
    store: Store | None,
    observer: Observer,
    modules: list[str],
) -> None:
    with ExitStack() as stack:
        if store:
            scratch = stack.enter_context(store.scratch())
        else:
            scratch = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        pool = stack.enter_context((engine or LocalEngine(1)).start(scratch, modules))
        Scheduler(stages, pool, observer).run()


def _facts(studies: list[Study], agenda: Agenda) -> dict[str, Any]:
    graph = studies[0].graph
    facts = {
        "nodes": graph.n_nodes,
        "edges": graph.n_edges,
        "schema": asdict(graph.schema),
        "skipped": list(dict.fromkeys(reason for study in studies for reason in study.skipped)),
        "seed": int(studies[0].seed),
        "parameters": agenda.specs.get("dataset", {}).get(studies[0].dataset, {}),
        "digest": content_digest(graph),
    }
    return facts | ({"achieved": graph.achieved} if hasattr(graph, "achieved") else {})
