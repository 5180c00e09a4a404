"""Whether an API's replies have the keys that its description names."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from sampler.sources.web.fields import lacks

#: Keys kept for a suggestion. An object that is keyed by ids would add more without end.
MOST_KEYS = 5_000
#: A key that is spelled so much like a path is taken to be what was meant.
LIKENESS = 0.75


class PathWatch:
    """A mistyped path reads as empty in every reply, so only its absence gives it away."""

    def __init__(self, paths: Mapping[str, str], doubts: Mapping[str, str | None]) -> None:
        """`paths` are by their place in the description. `doubts` are those of an earlier run."""
        self.unseen = {place: path for place, path in paths.items() if path}
        self._doubts = {place: doubts[place] for place in self.unseen if place in doubts}
        self._keys: set[str] = set()

    def see(self, value: Any) -> None:
        if self.unseen:
            held = set(_paths(value))
            for place, path in list(self.unseen.items()):
                if tuple(filter(None, path.split("."))) in held:
                    self.prove(place)
                elif lacks(value, path):
                    self._doubts.setdefault(place, None)
            if len(self._keys) < MOST_KEYS:
                self._keys.update(map(".".join, held))

    def prove(self, place: str) -> None:
        self.unseen.pop(place, None)
        self._doubts.pop(place, None)

    def doubts(self) -> dict[str, str | None]:
        """The places whose key was missed and never seen, with any key that was likely meant."""
        return {
            place: self._meant(self.unseen[place]) or was for place, was in self._doubts.items()
        }

    def _meant(self, path: str) -> str | None:
        """The right name at another depth is likelier than another name."""
        keys = sorted(key for key in self._keys if not path.startswith(f"{key}."))
        above, _, name = path.rpartition(".")
        moved = [key for key in keys if key.rpartition(".")[2] == name]
        if above:  # what two paths share says nothing of a slip in the rest
            siblings = [key[len(above) + 1 :] for key in keys if key.startswith(f"{above}.")]
            keys = [key for key in keys if not key.startswith(f"{above}.")]
            moved += [f"{above}.{key}" for key in get_close_matches(name, siblings, 1, LIKENESS)]
        found = get_close_matches(path, moved or keys, 1, 0 if moved else LIKENESS)
        return found[0] if found else None


def _paths(value: Any, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(value, list):
        for member in value:
            yield from _paths(member, above)
    elif isinstance(value, dict):
        for key, member in value.items():
            yield (*above, key)
            yield from _paths(member, (*above, key))
