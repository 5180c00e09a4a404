"""The accounts that were seen to opt out, and taking back what the cache held of them."""

import json
from collections import defaultdict
from collections.abc import Hashable, Mapping
from hashlib import sha256
from typing import Any

from sampler.sources.web.cache import ReplyCache


class OptOuts:
    """Every reply is stored through `keep`, so that an account's attributes can be found again."""

    def __init__(self, cache: ReplyCache) -> None:
        self._cache = cache
        self._places: dict[Hashable, list[str]] = defaultdict(list)
        for key, reply in cache.items():
            self._index(key, reply)

    def __contains__(self, node: Hashable) -> bool:
        return bool(self._cache.note(_mark(node)))

    def keep(self, replies: Mapping[str, Any]) -> None:
        self._cache.put(replies)
        for key, reply in replies.items():
            self._index(key, reply)

    def add(self, node: Hashable, list_url: str) -> bool:
        """Erase the account's attributes and its list. True if the cache had either."""
        changes: dict[str, Any] = dict.fromkeys(self.pages_of(list_url))
        for key in set(self._places.pop(node, ())) - changes.keys():
            if "accounts" in (reply := self._cache.get(key) or {}):
                others = [each for each in reply["accounts"] if each["id"] != node]
                count = reply["opted_out"] + len(reply["accounts"]) - len(others)
                changes[key] = reply | {"accounts": others, "opted_out": count}
            else:
                changes[key] = None
        if changes or node not in self:
            self._cache.erase(changes, note=_mark(node))
        return bool(changes)

    def pages_of(self, url: str | None) -> list[str]:
        """The keys of a list's cached pages."""
        keys: list[str] = []
        while url and url not in keys and (page := self._cache.get(url)):
            keys.append(url)
            url = page.get("next")
        return keys

    def _index(self, key: str, reply: dict[str, Any]) -> None:
        for account in reply.get("accounts", [reply]):
            if "row" in account:
                self._places[account["id"]].append(key)


def _mark(node: Hashable) -> str:
    """A digest, so that the cache does not list who opted out."""
    return f"opted out {sha256(json.dumps(node).encode()).hexdigest()}"
