"""Metrics and tasks as a reader would write them."""

import re
from collections.abc import Sequence

_NAMES = {
    "weighted_f1": "Weighted F1",
    "macro_f1": "Macro F1",
    "r2": "R²",
    "pearson_r2": "Squared Pearson r",
}
CLUSTER_COVERAGE = re.compile(r"cluster_coverage_k(\d+)(?:_f(.+))?")


def readable(name: str) -> str:
    """`tuple_coverage` as "Tuple coverage". Text that is no plain identifier stays as it is."""
    if name in _NAMES:
        return _NAMES[name]
    if match := CLUSTER_COVERAGE.fullmatch(name):
        return f"Cluster coverage (k={match[1]}" + (f", f={match[2]})" if match[2] else ")")
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        return name
    words = " ".join("K-S" if word == "ks" else word for word in name.split("_"))
    return words[0].upper() + words[1:]


def subject(task: str, metric: str) -> str:
    """A metric with its task, unless its name says the task already."""
    is_enough = file_stem(task, metric) == metric
    return readable(metric) if is_enough else f"{readable(task)}: {readable(metric)}"


def file_stem(task: str, metric: str) -> str:
    return metric if f"{metric}_".startswith(f"{task}_") else f"{task}_{metric}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """As in "a, b and c". Of a long list, the rest is only counted."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
