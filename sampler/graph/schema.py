"""Which columns count as content, and of what kind."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sampler.errors import ParameterError, unknown_name

if TYPE_CHECKING:
    import pandas as pd

Names = Iterable[str] | str | None
KINDS = ("categorical", "numeric", "tags", "vectors", "text")
_MOST_LISTED = 12


def as_names(names: Names) -> tuple[str, ...]:
    if names is None:
        return ()
    return (names,) if isinstance(names, str) else tuple(names)


def as_texts(values: Any) -> tuple[str, ...]:
    """One value or several, of any type, as text."""
    lone = values is not None and not isinstance(values, Iterable)
    return tuple(map(str, as_names([values] if lone else values)))


def listing(names: Iterable[str]) -> str:
    """The names with commas between them or, if they are many, the first few and a count."""
    every = list(names)
    if len(every) <= _MOST_LISTED:
        return ", ".join(every)
    return f"{', '.join(every[:3])} and {len(every) - 3:,} more"


@dataclass(frozen=True, init=False, repr=False)
class Schema:
    """Content columns by kind. Booleans are categorical and dates are numeric."""

    categorical: tuple[str, ...]
    numeric: tuple[str, ...]
    tags: tuple[str, ...]
    vectors: tuple[str, ...]
    text: tuple[str, ...]

    def __init__(
        self,
        categorical: Names = None,
        numeric: Names = None,
        tags: Names = None,
        vectors: Names = None,
        text: Names = None,
    ):
        for kind, names in zip(KINDS, (categorical, numeric, tags, vectors, text), strict=True):
            object.__setattr__(self, kind, as_names(names))
        seen: set[str] = set()
        for name in self.columns:
            if name in seen:
                raise ParameterError(f"Column {name!r} is named twice. Give it one kind.")
            seen.add(name)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.categorical + self.numeric + self.tags + self.wide

    @property
    def wide(self) -> tuple[str, ...]:
        """The columns that have a matrix in `Features.vectors`."""
        return self.vectors + self.text

    @property
    def discrete(self) -> tuple[str, ...]:
        return self.categorical + self.tags

    def without(self, names: Names) -> "Schema":
        dropped = set(as_names(names))
        kinds = (getattr(self, kind) for kind in KINDS)
        return Schema(*([name for name in kind if name not in dropped] for kind in kinds))

    def require(self, available: Iterable[str]) -> None:
        """Raise unless every column of the schema is available."""
        present = list(available)
        for name in self.columns:
            if name not in present:
                raise unknown_name("column", name, present)

    def __repr__(self) -> str:
        kinds = {kind: getattr(self, kind) for kind in KINDS}
        shown = (
            f"{kind}={names if len(names) <= _MOST_LISTED else f'({listing(map(repr, names))})'}"
            for kind, names in kinds.items()
            if names or kind in KINDS[:3]
        )
        return f"Schema({', '.join(shown)})"


@dataclass(frozen=True)
class Targets:
    """The columns that the prediction tasks predict unless told otherwise."""

    classification: str | None = None
    regression: str | None = None

    @classmethod
    def of(cls, column: "pd.Series") -> "Targets":
        """The column as the target of regression if it has fractions, else of classification."""
        name = str(column.name)
        fractions = column.dtype.kind == "f" and (column % 1 > 0).any()
        return cls(regression=name) if fractions else cls(classification=name)
