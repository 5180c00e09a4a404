"""Whether the accounts of an API have the keys that its description takes for flags."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

#: Keys kept for a suggestion. An object that is keyed by ids would add more without end.
MOST_KEYS = 5_000
_EFFECTS = {"opt_out": "left out for opting out", "hidden": "taken by it to hide its list"}


class FlagWatch:
    """A mistyped path reads as false for every account, so only its absence gives it away."""

    def __init__(self, paths: Mapping[str, str]) -> None:
        self.unseen = {flag: path for flag, path in paths.items() if path}
        self._keys: set[str] = set()

    def see(self, account: dict[str, Any]) -> None:
        if self.unseen:
            held = set(_paths(account))
            for flag, path in list(self.unseen.items()):
                if tuple(filter(None, path.split("."))) in held:
                    del self.unseen[flag]
            if len(self._keys) < MOST_KEYS:
                self._keys.update(map(".".join, held))

    def warnings(self) -> dict[str, str]:
        """A message for each flag that no account had, if any account was seen."""
        return {
            flag: f"{flag} is {path!r}, but no account that this run fetched has that key, so none "
            f"was {_EFFECTS[flag]}. The nearest key seen is {self._nearest(path)!r}. If the path "
            "is mistyped, mend the description, delete this crawl's folder and crawl again."
            for flag, path in self.unseen.items()
            if self._keys
        }

    def _nearest(self, path: str) -> str:
        """The right name at another depth is likelier than another name."""
        moved = [key for key in self._keys if key.split(".")[-1] == path.split(".")[-1]]
        return get_close_matches(path, moved or self._keys, n=1, cutoff=0)[0]


def _paths(value: Any, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(value, list):
        for member in value:
            yield from _paths(member, above)
    elif isinstance(value, dict):
        for key, member in value.items():
            yield (*above, key)
            yield from _paths(member, (*above, key))
