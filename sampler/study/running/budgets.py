"""The most queries that a study lets a crawl make."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from numbers import Integral, Real
from typing import Any

from sampler.checks import require_number, require_whole
from sampler.errors import ParameterError, unknown_name

PER_NODE = "_per_node"
_KINDS = ("neighbor_queries", "attribute_queries", "queries")
BUDGET_KEYS = (*_KINDS, *(kind + PER_NODE for kind in _KINDS))


@dataclass(frozen=True)
class Budget:
    """Counts (int), shares of the node count (float), or queries for each node asked for."""

    given: Mapping[str, float]

    def __post_init__(self) -> None:
        for key, value in self.given.items():
            if key not in BUDGET_KEYS:
                raise unknown_name("key of budget", key, BUDGET_KEYS)
            if key.endswith(PER_NODE):
                require_number(f"budget.{key}", value, 0, above=True)
            elif isinstance(value, Real) and not isinstance(value, Integral) and value <= 1:
                require_number(f"budget.{key}", value, 0, 1)
            else:
                require_whole(f"budget.{key}", value, 0)

    @property
    def label(self) -> str:
        """As in the results. 1 and 1.0 differ, except for each node."""
        shown = {k: int(v) if PER_NODE in k and v == int(v) else v for k, v in self.given.items()}
        return ", ".join(f"{key}={shown[key]}" for key in BUDGET_KEYS if key in shown)

    def limits(self, n_nodes: int, n_wanted: int) -> dict[str, int]:
        """Arguments of `Sampler.sample`. Of two limits on one kind, the tighter holds."""
        limits: dict[str, int] = {}
        for key, value in self.given.items():
            if key.endswith(PER_NODE):
                count = max(round(value * n_wanted), 1)
            else:
                count = int(value) if isinstance(value, Integral) else round(value * n_nodes)
            name = f"max_{key.removesuffix(PER_NODE)}"
            limits[name] = min(count, limits.get(name, count))
        return limits


NO_BUDGET = Budget({})


def budgets_of(entries: Iterable[Any]) -> list[Budget]:
    """An entry is None for no limit, or a mapping in which a value may be a list."""
    budgets: dict[str, Budget] = {}
    for entry in entries:
        if not isinstance(entry, Mapping | None):
            raise ParameterError(
                f"budgets holds {entry!r}. Give null for no limit, or keys with their values, as "
                "in budgets=[null,{neighbor_queries:50}]."
            )
        for budget in map(Budget, combinations("budget", entry or {})):
            budgets.setdefault(budget.label, budget)
    if not budgets:
        raise ParameterError("budgets is empty. Give at least one, or [null] for no limit.")
    return list(budgets.values())


def combinations(group: str, settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each way to choose one of every key's values. A key whose value is None is left out."""
    choices = {key: each if isinstance(each, list) else [each] for key, each in settings.items()}
    for key, values in choices.items():
        if not values:
            raise ParameterError(f"{group}.{key} is empty. Give at least one value.")
    return [
        {key: value for key, value in zip(choices, values, strict=True) if value is not None}
        for values in product(*choices.values())
    ]
