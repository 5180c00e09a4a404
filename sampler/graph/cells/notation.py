"""The options on how cells are written, which files and databases share."""

from dataclasses import dataclass

from sampler.errors import unknown_name

DECIMAL_MARKS = (".", ",")
DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class Notation:
    """What the user says about how cells are written. Unset means guess."""

    decimal: str | None = None
    date_order: str | None = None
    tag_separator: str | None = None
    missing: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in (("decimal", DECIMAL_MARKS), ("date_order", DATE_ORDERS)):
            if getattr(self, name) not in (None, *choices):
                raise unknown_name(name, getattr(self, name), choices)
