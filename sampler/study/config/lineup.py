"""The samplers and tasks of each part of a study, under labels that hold for all parts."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from omegaconf import DictConfig, OmegaConf

from sampler.errors import ParameterError
from sampler.samplers.base import Sampler
from sampler.study.config.components import build, listed, option, plain, resolved, split_entry
from sampler.study.records.specs import Spec, defaults_of, label_of
from sampler.study.running.conditions import Conditions
from sampler.tasks.base import Task

# The metrics' names spell these out, so two tasks that differ only in them can share a label.
IN_METRIC_NAMES = {"sampler.tasks.ClusterCoverage": ("k", "f")}


@dataclass(frozen=True)
class BuiltEntry:
    """An entry of `samplers` or `tasks`, with the object that it describes."""

    built: Any
    spec: Spec
    conditions: Conditions = field(default_factory=Conditions)

    @property
    def label(self) -> str:
        return self.conditions.label(label_of(self.built.name, self.spec))

    @property
    def variant(self) -> Spec:
        """What gives its rows their meaning."""
        spelled = IN_METRIC_NAMES.get(self.spec["_target_"], ())
        full = defaults_of(self.spec) | self.spec | self.conditions.given
        return {key: value for key, value in full.items() if key not in spelled}

    @property
    def variant_label(self) -> str:
        return label_of(self.built.name, self.variant)


def line_up(
    group: str, lists: list[Any], params: dict[str, Spec], config: DictConfig
) -> list[dict[str, BuiltEntry]]:
    """For each list of entries of the group "sampler" or "task", its members by label."""
    built: dict[str, BuiltEntry] = {}
    parts = []
    for entries in lists:
        for entry in listed(entries):
            if repr(entry) not in built:
                built[repr(entry)] = _member(group, entry, params, config)
        parts.append([built[repr(entry)] for entry in listed(entries)])
        for label, uses in Counter(member.label for member in parts[-1]).items():
            if uses > 1:
                raise ParameterError(f"{group}s lists {label} twice. Remove one.")
    everyone = list(built.values())
    labeled = [
        {(m.label if group == "sampler" else _task_label(m, part, everyone)): m for m in part}
        for part in parts
    ]
    meanings: dict[str, Spec] = {}
    for label, member in (pair for part in labeled for pair in part.items()):
        if meanings.setdefault(label, member.variant) != member.variant:
            raise ParameterError(f"Two {group}s are called {label}. Give one another `name`.")
    return labeled


def under_conditions(
    samplers: dict[str, BuiltEntry], every: list[Conditions]
) -> dict[str, BuiltEntry]:
    """Each sampler under each of the conditions, by label."""
    members = (replace(member, conditions=each) for each in every for member in samplers.values())
    return {member.label: member for member in members}


def _task_label(task: BuiltEntry, part: list[BuiltEntry], everyone: list[BuiltEntry]) -> str:
    """Each task has its own figure, so its name is label enough unless there is another."""
    name = task.built.name
    if sum(other.built.name == name for other in part) > 1:
        return task.label
    variants = {other.variant_label for other in everyone if other.built.name == name}
    return name if len(variants) == 1 else task.variant_label


def _member(group: str, entry: Any, params: dict[str, Spec], config: DictConfig) -> BuiltEntry:
    if isinstance(entry, dict) and "_target_" in entry:
        spec = entry
    else:
        name, given = split_entry(group, entry)
        spec = resolved(option(group, name), given, config)
    built, base = build(spec), Sampler if group == "sampler" else Task
    if not isinstance(built, Sampler if group == "sampler" else Task):
        raise ParameterError(f"{spec['_target_']} is not a subclass of {base.__name__}.")
    if built.name in params:
        spec = plain(OmegaConf.merge(spec, params[built.name]))
        built = build(spec)
    return BuiltEntry(built, spec)
