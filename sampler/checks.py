"""Range checks for parameters."""

import math
from numbers import Integral, Real
from typing import Any

from sampler.errors import ParameterError


def require_whole(name: str, value: Any, least: int, most: float = math.inf) -> None:
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not (is_whole and least <= value <= most):
        upper = "" if most == math.inf else f" and at most {most}"
        raise ParameterError(f"{name}={value!r}: give a whole number, at least {least}{upper}.")


def require_number(
    name: str,
    value: Any,
    least: float,
    most: float = math.inf,
    *,
    above: bool = False,
    below: bool = False,
) -> None:
    """Raise unless `least <= value <= most`. `above` rules out `least`, and `below` `most`."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    within = is_number and least <= value <= most
    if not within or (above and value == least) or (below and value == most):
        lower = f"{'above' if above else 'at least'} {least:g}"
        upper = "" if most == math.inf else f" and {'below' if below else 'at most'} {most:g}"
        raise ParameterError(f"{name}={value!r}: give a number, {lower}{upper}.")


def require_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool):
        raise ParameterError(f"{name}={value!r}: give true or false.")
