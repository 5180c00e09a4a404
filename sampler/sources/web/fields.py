"""From an account as a service writes it to the cells and hashtags that are kept."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from typing import Any

from sampler.errors import FetchError


@dataclass(frozen=True)
class Attribute:
    #: One of the schema's kinds, or name, which is kept but is not content.
    kind: str
    #: Where it is in an account, and what to make of the value there.
    path: str
    convert: Callable[[Any], Any] = lambda value: value

    def cell(self, account: Any) -> Any:
        value = at(account, self.path)
        value = None if value is None else self.convert(value)
        if self.kind == "tags":
            tags = _leaves(value)
            return list(dict.fromkeys(self._plain(tag) for tag in tags if tag not in (None, "")))
        if self.kind == "text" and isinstance(value, dict):
            value = self._in_order(value)
        if value in (None, ""):
            return None
        if self.kind == "vectors":
            if not isinstance(value, list):
                raise FetchError(f"{self.path} is not a list of numbers. Give it another kind.")
            return [None if member is None else self._number(member) for member in value] or None
        return self._number(value) if self.kind == "numeric" else self._plain(value)

    def _in_order(self, index: dict[str, Any]) -> Any:
        """The text that is stored as each word's positions. Any other object stays as it is."""
        if not all(
            isinstance(each, list) and {*map(type, each)} <= {int} for each in index.values()
        ):
            return index
        placed = sorted((place, word) for word, places in index.items() for place in places)
        return " ".join(word for _, word in placed)

    def _plain(self, value: Any) -> Any:
        if isinstance(value, list | dict):
            raise FetchError(
                f"{self.path} holds a list or an object. Point to one value, or make it tags."
            )
        # JSON can hold half of a surrogate pair, and UTF-8 cannot.
        return value.encode(errors="replace").decode() if isinstance(value, str) else value

    def _number(self, value: Any) -> float | None:
        try:
            number = float(value)
        except (ValueError, TypeError, OverflowError):
            raise FetchError(f"{self.path} is not a number. Give it another kind.") from None
        return (value if type(value) is int else number) if math.isfinite(number) else None


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for member in value:
            yield from _leaves(member)
    else:
        yield value


def at(value: Any, path: str) -> Any:
    """The value at a dotted path, or None. In a list, the path goes on in every member."""
    for step in filter(None, path.split(".")):
        if isinstance(value, list):
            value = list(_leaves([at(member, step) for member in value]))
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def lacks(value: Any, path: str) -> bool:
    """Whether a key on the path is absent. A null or an empty list on the way leaves that open."""
    step, _, rest = path.partition(".")
    if value is None or not path:
        return False
    if isinstance(value, list):
        return bool(value) and all(lacks(member, path) for member in value)
    return not isinstance(value, dict) or step not in value or lacks(value[step], rest)


def is_set(flag: Any) -> bool:
    """Some APIs write a flag as text. A path through a list gives a flag for each member."""
    if isinstance(flag, list):
        return any(map(is_set, flag))
    return flag.lower() not in ("", "false", "0") if isinstance(flag, str) else bool(flag)


def list_at(body: Any, path: str) -> list[Any]:
    if not isinstance(items := at(body, path), list):
        raise FetchError(
            f"A reply has no list at {path or 'its top'}. Check the server and its description."
        )
    return items


def year(text: str) -> float | None:
    """An ISO 8601 moment as a year with a fraction. Services write year 1 for unknown."""
    try:
        moment = datetime.fromisoformat(text)
    except (ValueError, TypeError):
        return None
    fraction = (moment.timetuple().tm_yday - 1) / 366
    return round(moment.year + fraction, 3) if moment.year > 1970 else None


# Mastodon allows these inside a tag: two middle dots and the two joiners.
_SEPARATORS = "\u00b7\u30fb\u200c\u200d"
_BLUESKY_TAG = re.compile(r"(?<!\S)[#\uff03](?!\ufe0f)([^\s\u00ad\u2060\u200b-\u200d\u20e2]+)")
_LONGEST_BLUESKY_TAG = 64


def mastodon_hashtags(text: str) -> list[str]:
    """Letters, digits and combining marks, but not digits alone."""
    runs = re.findall(r"(?<![\w/])[#\uff03](\w[^\s#\uff03]*)", text)
    tags = ("".join(takewhile(_continues_a_word, run)).rstrip(_SEPARATORS) for run in runs)
    return [_folded(tag) for tag in tags if any(map(str.isalpha, tag))]


def bluesky_hashtags(text: str) -> list[str]:
    """All up to a space, less final punctuation, but not digits and punctuation alone."""
    runs = _BLUESKY_TAG.findall(str(text))
    tags = (run.rstrip("".join(filter(_is_punctuation, run))) for run in runs)
    return [
        _folded(tag)
        for tag in tags
        if len(tag) <= _LONGEST_BLUESKY_TAG
        and not all(each.isdecimal() or _is_punctuation(each) for each in tag)
    ]


def _continues_a_word(letter: str) -> bool:
    return unicodedata.category(letter)[0] in "LMN" or letter in "_" + _SEPARATORS


def _is_punctuation(letter: str) -> bool:
    return unicodedata.category(letter)[0] == "P"


def _folded(tag: str) -> str:
    """One spelling, whatever the case, the width and the way in which accents were typed."""
    return unicodedata.normalize("NFKC", tag).casefold()
