"""Which columns count as content, and of what kind."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sampler.errors import ParameterError, unknown_name

Names = Iterable[str] | str | None


def as_names(names: Names) -> tuple[str, ...]:
    if names is None:
        return ()
    return (names,) if isinstance(names, str) else tuple(names)


def as_texts(values: Any) -> tuple[str, ...]:
    """One value or several, of any type, as text."""
    lone = values is not None and not isinstance(values, Iterable)
    return tuple(map(str, as_names([values] if lone else values)))


@dataclass(frozen=True, init=False)
class Schema:
    """Content columns by kind. Booleans are categorical and dates are numeric."""

    categorical: tuple[str, ...]
    numeric: tuple[str, ...]
    tags: tuple[str, ...]

    def __init__(self, categorical: Names = None, numeric: Names = None, tags: Names = None):
        object.__setattr__(self, "categorical", as_names(categorical))
        object.__setattr__(self, "numeric", as_names(numeric))
        object.__setattr__(self, "tags", as_names(tags))
        seen: set[str] = set()
        for name in self.columns:
            if name in seen:
                raise ParameterError(f"Column {name!r} is named twice. Give it one kind.")
            seen.add(name)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.categorical + self.numeric + self.tags

    @property
    def discrete(self) -> tuple[str, ...]:
        return self.categorical + self.tags

    def without(self, names: Names) -> "Schema":
        dropped = set(as_names(names))
        kinds = (self.categorical, self.numeric, self.tags)
        return Schema(*([name for name in kind if name not in dropped] for kind in kinds))

    def require(self, available: Iterable[str]) -> None:
        """Raise unless every column of the schema is available."""
        present = list(available)
        for name in self.columns:
            if name not in present:
                raise unknown_name("column", name, present)


@dataclass(frozen=True)
class Targets:
    """The columns that the prediction tasks predict unless told otherwise."""

    classification: str | None = None
    regression: str | None = None
