"""Turn a composed Hydra config into the studies that it asks for."""

from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import DictConfig, OmegaConf

from sampler.errors import ParameterError, unknown_name
from sampler.study.config.components import build, listed, plain, split_entry
from sampler.study.config.datasets import Dataset, dataset_of, keys_to_set, load_graphs
from sampler.study.config.lineup import BuiltEntry, line_up, under_conditions
from sampler.study.config.sweepers import is_grid
from sampler.study.running.conditions import GROUPS, every_combination
from sampler.study.running.engines.base import Engine
from sampler.study.running.plan import StudySet, plan_study
from sampler.study.statistics.differences import resolve_reference

PART_KEYS = ("datasets", "samplers", "tasks", "sizes")
KEYS = (
    *PART_KEYS,
    *GROUPS,
    *("dataset", "sampler", "task", "params", "parts", "trials", "seed", "code_version"),
    *("engine", "workers", "data_dir", "output_dir", "reference", "objective"),
)
OPTIONAL_KEYS = {"sampler", "task", "reference", "objective"}

Part = dict[str, Any]


def study_set_from_config(config: DictConfig, hydra: Any) -> StudySet:
    """`hydra` is the job's own Hydra config, which tells what the command line chose."""
    settings = _settings(config)
    typed = _typed_keys(hydra.overrides.task)
    parts = _parts(settings, typed)
    chosen = hydra.runtime.choices.get("dataset")
    if "dataset" in typed:
        parts = _narrowed(parts, chosen)
    params = settings.pop("params")
    samplers = line_up("sampler", [part["samplers"] for part in parts.values()], params, config)
    tasks = line_up("task", [part["tasks"] for part in parts.values()], params, config)
    names = dict.fromkeys(m.built.name for each in (*samplers, *tasks) for m in each.values())
    for name in params.keys() - names.keys():
        raise unknown_name("sampler or task of this study", name, names)
    datasets, skipped = _find_datasets(parts.values(), config, chosen, "dataset" in typed)
    graphs = load_graphs(list(datasets.values()))

    studies, entrants = [], []
    for part, its_samplers, its_tasks in zip(parts.values(), samplers, tasks, strict=True):
        entrants.append(under_conditions(its_samplers, every_combination(part)))
        for label in part["datasets"]:
            study = plan_study(
                label,
                graphs[label],
                {label: member.built for label, member in entrants[-1].items()},
                {label: member.built for label, member in its_tasks.items()},
                sizes=listed(part["sizes"]),
                trials=settings["trials"],
                seed=settings["seed"],
                conditions={label: member.conditions for label, member in entrants[-1].items()},
                advice=keys_to_set(graphs[label]) if "edges" in datasets[label].spec else {},
            )
            studies.append(study)
        part["samplers"] = [member.spec for member in its_samplers.values()]
        part["tasks"] = [member.spec for member in its_tasks.values()]
    study_set = StudySet(
        studies,
        exhibits=list(parts) if settings["parts"] else [],
        parts={
            name: {"dataset": part["datasets"], "sampler": list(crawlers), "task": list(scores)}
            for (name, part), crawlers, scores in zip(parts.items(), entrants, tasks, strict=True)
        },
        skipped=skipped,
        code_version=None if settings["code_version"] is None else str(settings["code_version"]),
        config=_written_out(settings, parts, datasets),
        inputs=[path for dataset in datasets.values() for path in dataset.files],
        specs={
            "dataset": {label: dataset.parameters for label, dataset in datasets.items()},
            "sampler": _variants(entrants),
            "task": _variants(tasks),
        },
    )
    if settings.get("reference") is None or not (labels := study_set.sampler_labels()):
        return study_set
    # In a grid, the reference may run in another job. The whole grid is checked at its start.
    with suppress(ParameterError) if is_grid(hydra) else nullcontext():
        return replace(study_set, reference=resolve_reference(labels, str(settings["reference"])))
    return study_set


def engine_from_config(config: DictConfig) -> Engine:
    spec = _settings(config)["engine"]
    if not isinstance(spec, dict) or not isinstance(engine := build(spec), Engine):
        raise ParameterError("The engine is not one. Use engine=local or engine=dask.")
    return engine


def _settings(config: DictConfig) -> dict[str, Any]:
    settings = plain(config)
    for key in settings.keys() - set(KEYS):
        raise unknown_name("key", key, KEYS)
    for key in set(KEYS) - settings.keys() - OPTIONAL_KEYS:
        raise ParameterError(f"The config lacks the key {key!r}. Set it, and do not delete it.")
    for key, example in (("params", "+params.si.refresh=1"), ("parts", "+parts.small.sizes=[20]")):
        named = settings[key]
        if not isinstance(named, dict) or not all(isinstance(p, dict) for p in named.values()):
            raise ParameterError(f"{key} takes a name and a key, as in {example}.")
    return settings


def _typed_keys(overrides: Iterable[str]) -> set[str]:
    parsed = OverridesParser.create().parse_overrides(list(overrides))
    keys = {override.key_or_group for override in parsed if not override.is_delete()}
    for group in ("dataset", "sampler", "task"):
        if {group, f"{group}s"} <= keys:
            raise ParameterError(f"{group}= takes the place of {group}s=. Give one of them.")
    return keys


def _parts(settings: dict[str, Any], typed: set[str]) -> dict[str, Part]:
    """Each part with all its keys: from the command line, else its own, else the top level's."""
    commanded = {key: settings[key] for key in PART_KEYS if key in typed}
    for group in ("sampler", "task"):
        if (alone := settings.pop(group, None)) is not None:
            commanded[f"{group}s"] = alone
    top = {key: settings.pop(key) for key in PART_KEYS}
    shared = {group: _group(group, settings.pop(group)) for group in GROUPS}
    parts = {}
    for name, own in (settings["parts"] or {"": {}}).items():
        for key in own.keys() - {*PART_KEYS, *GROUPS}:
            raise unknown_name(f"key of the part {name}", key, (*PART_KEYS, *GROUPS))
        part = top | own | commanded
        for group, values in shared.items():
            forced = {key: values[key] for key in values if {group, f"{group}.{key}"} & typed}
            part[group] = values | _group(group, own.get(group, {})) | forced
        parts[str(name)] = part | {"datasets": listed(part["datasets"] or [None])}
    return parts


def _group(group: str, values: Any) -> dict[str, Any]:
    if not isinstance(values, dict):
        raise ParameterError(f"{group} takes a key, as in {group}.{GROUPS[group][0]}=0.1.")
    for key in values.keys() - set(GROUPS[group]):
        raise unknown_name(f"key of {group}", key, GROUPS[group])
    return values


def _narrowed(parts: dict[str, Part], chosen: str) -> dict[str, Part]:
    """The parts that list the chosen dataset, on it alone. If none does, all parts run on it."""

    def is_chosen(entry: Any) -> bool:
        return entry is None or split_entry("dataset", entry)[0] == chosen

    kept = {name: list(filter(is_chosen, part["datasets"])) for name, part in parts.items()}
    if not any(kept.values()):
        kept = {name: [None] for name in parts}
    return {name: parts[name] | {"datasets": each} for name, each in kept.items() if each}


def _find_datasets(
    parts: Iterable[Part], config: DictConfig, chosen: str | None, download: bool
) -> tuple[dict[str, Dataset], list[str]]:
    """The datasets at hand, and why the others are not. Labels replace each part's entries."""
    datasets: dict[str, Dataset] = {}
    skipped = {}
    for part in parts:
        labels = []
        for entry in part["datasets"]:
            dataset = dataset_of(entry, config, chosen)
            if entry is not None and not download and (reason := dataset.why_absent()):
                skipped[dataset.label] = reason
            elif datasets.setdefault(dataset.label, dataset).spec != dataset.spec:
                raise ParameterError(f"Two datasets are called {dataset.label}. Give one a label.")
            else:
                labels.append(dataset.label)
        part["datasets"] = list(dict.fromkeys(labels))
    return datasets, list(skipped.values())


def _variants(parts: list[dict[str, BuiltEntry]]) -> dict[str, dict[str, Any]]:
    return {label: member.variant for part in parts for label, member in part.items()}


def _written_out(
    settings: dict[str, Any], parts: dict[str, Part], datasets: dict[str, Dataset]
) -> str:
    """The config as YAML, with every dataset, sampler and task in full."""
    rest = {key: value for key, value in settings.items() if key not in ("dataset", "parts")}
    body = {"parts": parts} if settings["parts"] else parts[""]
    specs = {label: dataset.spec for label, dataset in datasets.items()}
    return OmegaConf.to_yaml(rest | body | {"datasets": specs})
