"""Find the options of Hydra's groups and build them, refusing what is mistyped."""

import inspect
from functools import cache
from typing import Any, cast

from hydra import compose
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import InstantiationException
from hydra.utils import instantiate
from omegaconf import DictConfig, OmegaConf

from sampler.errors import ParameterError, SamplerError, unknown_name
from sampler.study.records.specs import Spec, locate, parameters_of


def build(spec: Spec) -> Any:
    """Instantiate a spec, with its errors as this package's own."""
    _check_names(spec)
    try:
        return instantiate(spec, _convert_="all")
    except InstantiationException as error:
        if isinstance(error.__cause__, SamplerError):
            raise error.__cause__ from None
        raise ParameterError(str(error)) from None


def _check_names(spec: Spec) -> None:
    target = locate(spec.get("_target_"))
    accepted = inspect.signature(target).parameters
    open_ended = any(each.kind is each.VAR_KEYWORD for each in accepted.values())
    for key, value in parameters_of(spec).items():
        if key not in accepted and not open_ended:
            raise unknown_name(f"{spec['_target_'].rpartition('.')[2]} parameter", key, accepted)
        if isinstance(value, dict) and "_target_" in value:
            _check_names(value)


def split_entry(group: str, entry: Any) -> tuple[str, Spec]:
    """The option that an entry names, and the keys that it sets."""
    given = dict(entry) if isinstance(entry, dict) else {"name": entry}
    if "name" not in given:
        raise ParameterError(
            f"The {group} {given} has no name. Choose one with {group}=NAME, or give its _target_."
        )
    return str(given.pop("name")), given


@cache
def option(group: str, name: str) -> Spec:
    options = GlobalHydra.instance().config_loader().get_group_options(group)
    if name not in options:
        raise unknown_name(group, name, options)
    return cast(Spec, OmegaConf.to_container(compose(f"{group}/{name}")[group]))


def resolved(base: Spec, given: Spec, config: DictConfig) -> Spec:
    """Merged inside the study's config, so that an option may refer to keys such as ${seed}."""
    return plain(DictConfig(cast(DictConfig, OmegaConf.merge(base, given)), parent=config))


def plain(config: Any) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
