"""The YAML file that describes a JSON API, checked."""

import math
import re
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from sampler.checks import require_whole
from sampler.errors import ParameterError, unknown_name

VERSION = 1
#: The descriptions that come with the package, by name.
SHIPPED = {"openalex": Path(__file__).with_name("openalex.yaml")}
#: The keys that each kind of paging needs.
PAGING = {
    "none": (),
    "link": (),
    "cursor": ("next", "parameter"),
    "url": ("next",),
    "page": ("parameter",),
    "offset": ("parameter",),
}
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_WORDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}
Section = TypeVar("Section")


@dataclass(frozen=True)
class Paged:
    url: str
    paging: str
    items: str = ""
    next: str = ""
    parameter: str = ""
    first_page: int = 1
    has_attributes: bool = False
    #: If set, a shorter page is the last.
    page_size: int = 0

    @property
    def first(self) -> int | None:
        """The parameter's first value, if pages are counted."""
        return {"page": self.first_page, "offset": 0}.get(self.paging)


@dataclass(frozen=True)
class Search(Paged):
    columns: list[str] = field(default_factory=list)
    max_pages: int = 5


@dataclass(frozen=True)
class Accounts:
    url: str
    items: str = ""
    batch: int = 25
    separator: str = ","


@dataclass(frozen=True)
class Counts:
    """Where a node's profile has the length of each list."""

    neighbors: str
    incoming: str


@dataclass(frozen=True)
class Token:
    env: str
    header: str = "Authorization"
    prefix: str = "Bearer "


@dataclass(frozen=True)
class Description:
    server: str
    neighbors: Paged
    version: int = VERSION
    incoming: Paged | None = None
    counts: Counts | None = None
    nodes: Accounts | None = None
    search: Search | None = None
    random: Paged | None = None
    token: Token | None = None
    rate: float = 1.0
    longest_wait: float = math.inf
    directed: bool = True
    both_ways: bool = False
    noun: str = "accounts"
    id: str = "id"
    id_prefix: str = ""
    integer_ids: bool = False
    categorical: dict[str, str] = field(default_factory=dict)
    numeric: dict[str, str] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)
    vectors: dict[str, str] = field(default_factory=dict)
    text: dict[str, str] = field(default_factory=dict)
    opt_out: str = ""
    hidden: str = ""
    gone_status: list[int] = field(default_factory=lambda: [404, 410])
    hidden_status: list[int] = field(default_factory=list)

    @property
    def lists(self) -> dict[str, Paged]:
        names = ("neighbors", "incoming", "search", "random")
        return {name: each for name in names if (each := getattr(self, name))}

    @property
    def lists_have_attributes(self) -> bool:
        return all(each.has_attributes for each in self.lists.values())


def read_description(path: Path) -> Description:
    try:
        # Unlike PyYAML alone, OmegaConf refuses a key that is given twice.
        description = _section(Description, OmegaConf.to_container(OmegaConf.load(path)), "")
        _check(description)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ParameterError(
            f"{path}, line {line}: {error.problem}. Mend the YAML; a value with braces or a colon "
            "may need quotes."
        ) from None
    except (ParameterError, yaml.YAMLError, OmegaConfBaseException, UnicodeError) as error:
        raise ParameterError(f"{path}: {error}") from None
    return description


def _section(cls: type[Section], given: Any, place: str) -> Section:
    types = get_type_hints(cls)
    if not isinstance(given, Mapping):
        raise ParameterError(f"{place[:-1] or 'The file'} must have keys: {', '.join(types)}.")
    for key in given.keys() - types.keys():
        raise unknown_name("key", f"{place}{key}", (place + name for name in types))
    for each in fields(cls):  # type: ignore[arg-type]
        if each.default is each.default_factory is MISSING and each.name not in given:
            raise ParameterError(f"{place}{each.name} is missing. Add it.")
    return cls(**{key: _value(types[key], value, place + key) for key, value in given.items()})


def _value(kind: Any, value: Any, place: str) -> Any:
    shape, inner = get_origin(kind), get_args(kind)
    if kind in _WORDS:
        if type(value) is not kind and (kind, type(value)) != (float, int):
            raise ParameterError(f"{place} must be {_WORDS[kind]}.")
        return value
    if shape not in (list, dict):
        return _section(inner[0] if inner else kind, value, f"{place}.")
    if not isinstance(value, shape):
        raise ParameterError(
            f"{place} must be like {'[a, b]' if shape is list else '{name: path}'}."
        )
    if isinstance(value, list):
        return [_value(inner[0], member, f"Each of {place}") for member in value]
    return {str(key): _value(str, path, f"{place}.{key}") for key, path in value.items()}


def _check(api: Description) -> None:
    if api.version != VERSION:
        raise ParameterError(f"version is {api.version}, and this sampler reads {VERSION}.")
    names = [*api.categorical, *api.numeric, *api.tags, *api.vectors, *api.text]
    for name in (name for name in names if names.count(name) > 1):
        raise ParameterError(f"Attribute {name!r} is named twice. Give it one kind.")
    _check_paged("neighbors", api.neighbors, [{"id"}])
    if api.incoming:
        _check_paged("incoming", api.incoming, [{"id"}])
        if not api.directed:
            raise ParameterError("Mutual links need one list. Leave out incoming or directed.")
    elif api.counts or api.both_ways:
        raise ParameterError("counts and both_ways need both directions. Add incoming.")
    if api.random:
        _check_paged("random", api.random, [{"seed"}])
        if api.random.paging != "none":
            raise ParameterError("Each seed gives one page. Set random.paging to none.")
    if api.nodes:
        _check_url("nodes", api.nodes.url, [{"id"}, {"ids"}])
        require_whole("nodes.batch", api.nodes.batch, 1)
        if not api.nodes.separator:
            raise ParameterError("nodes.separator is empty. Give the text between two ids.")
    elif (names or api.opt_out or api.hidden or api.counts) and not api.lists_have_attributes:
        raise ParameterError("No reply has the attributes. Add nodes, or has_attributes: true.")
    if api.search:
        _check_paged("search", api.search, [{"column", "value"}, {"value"}])
        require_whole("search.max_pages", api.search.max_pages, 1)
        discrete = [*api.categorical, *api.tags]
        for name in set(api.search.columns) - set(discrete):
            raise unknown_name("search column", name, discrete)
        if "{column}" not in api.search.url and len(api.search.columns or discrete) > 1:
            raise ParameterError("search.url has no {column}. Add it, or name one in columns.")
    if api.token and not re.fullmatch(
        r"[\w-]+ [ -~]*", f"{api.token.header} {api.token.prefix}", re.A
    ):
        raise ParameterError("token.header or token.prefix cannot stand in an HTTP header.")
    for status in api.gone_status + api.hidden_status:
        if not 400 <= status < 500 or status in (401, 408, 429):
            raise ParameterError(f"Status {status} says nothing about an account. Leave it out.")


def _check_paged(name: str, paged: Paged, placeholders: list[set[str]]) -> None:
    _check_url(name, paged.url, placeholders)
    require_whole(f"{name}.page_size", paged.page_size, 0)
    if paged.paging not in PAGING:
        raise unknown_name(f"{name}.paging", paged.paging, PAGING)
    for key in ("next", "parameter"):
        if bool(getattr(paged, key)) != (needed := key in PAGING[paged.paging]):
            verb = "needs" if needed else "does not use"
            raise ParameterError(f"paging: {paged.paging} {verb} {name}.{key}.")


def _check_url(name: str, url: str, placeholders: list[set[str]]) -> None:
    if not re.fullmatch(r"/[^\s#]*", url) or set(PLACEHOLDER.findall(url)) not in placeholders:
        wanted = " or ".join(" and ".join(f"{{{n}}}" for n in sorted(p)) for p in placeholders)
        raise ParameterError(f"{name}.url must start with /, have no spaces, and hold {wanted}.")
