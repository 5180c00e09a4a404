"""Telling a request that always fails from a server that is down."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from sampler.errors import FetchError
from sampler.sources.web.cache import ReplyCache
from sampler.sources.web.client import Client, Refused, Reply

#: A request that worked before, and what reads its reply.
Probe = tuple[str, Callable[[Reply], Any]]
# More than one, since a request that worked before may have gone bad as well.
MOST_PROBES = 3
_NOTE = "failed requests"


class Detours:
    """What was given up stays so until the crawl ends, so that continuing it makes headway."""

    def __init__(self, client: Client, cache: ReplyCache) -> None:
        self._client, self._cache = client, cache
        self.given_up: set[str] = set(cache.note(_NOTE) or ())
        #: The lists that this invocation began again, by their first page.
        self.reread: set[str] = set()

    def fetch(self, url: str, reduce: Callable[[Reply], Any], probes: Iterable[Probe]) -> Any:
        """As `Client.fetch`, or None if this request fails while others of its kind work."""
        try:
            return self._client.fetch(url, reduce)
        except Refused:
            if not any(self._works(*probe) for probe in islice(probes, MOST_PROBES)):
                raise
        # An outage may have ended just before the probe.
        try:
            return self._client.fetch(url, reduce, attempts=1)
        except Refused as error:
            return error.meaning

    def give_up(self, url: str) -> None:
        self.given_up.add(url)
        self._cache.set_note(_NOTE, sorted(self.given_up))

    def try_again_next_time(self) -> None:
        self._cache.set_note(_NOTE, [])

    def _works(self, url: str, reduce: Callable[[Reply], Any]) -> bool:
        try:
            self._client.check(url, reduce)
        except FetchError:
            return False
        return True
