"""Samplers by name."""

import inspect
from typing import Any

from sampler import samplers
from sampler.errors import unknown_name
from sampler.samplers.base import Sampler

_EXPORTED = [getattr(samplers, name) for name in samplers.__all__]
_CLASSES = {cls.name: cls for cls in _EXPORTED if Sampler in cls.__mro__[1:]}


def sampler_names() -> list[str]:
    return sorted(_CLASSES)


def make_sampler(name: str, **params: Any) -> Sampler:
    """The built-in sampler of this name, such as `make_sampler("forest_fire", p=0.7)`."""
    if name not in _CLASSES:
        raise unknown_name("sampler", name, sampler_names())
    accepted = inspect.signature(_CLASSES[name]).parameters
    for key in params:
        if key not in accepted:
            raise unknown_name(f"{name} parameter", key, accepted)
    return _CLASSES[name](**params)
