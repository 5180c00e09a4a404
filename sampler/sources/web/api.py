"""Any JSON API that a YAML file describes."""

import warnings
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from sampler.errors import FetchError, ParameterError
from sampler.graph.column_names import name_hint
from sampler.graph.schema import Names
from sampler.sources.base import Page
from sampler.sources.web.address import quoted, with_parameter
from sampler.sources.web.base import WebSource
from sampler.sources.web.client import Reply
from sampler.sources.web.description import PLACEHOLDER, Paged, read_description
from sampler.sources.web.fields import Attribute, at, is_set, list_at
from sampler.sources.web.flags import FlagWatch
from sampler.sources.web.listing import GONE, HIDDEN, OPTED_OUT, KeptPage, Listing


def _kind(declared: str, name: str) -> str:
    """Text that is called a name or an id is kept, but is not content."""
    return "name" if declared == "text" and name_hint(name) in ("name", "id") else declared


class ApiSource(WebSource):
    """Any JSON API that a YAML file describes.

    The file gives the URLs of an account's neighbors and attributes, how lists are paged, and where
    in an account each attribute is. The guide to crawling lists its keys. Sample the source with
    `crawl`, which gives it a cache. That warns if no account has the key at the file's `opt_out` or
    `hidden` path.

    Parameters
    ----------
    path
        The YAML file. Read one that someone else wrote before you run it, because it names the
        variable whose value is sent as a token, and the server that gets it.
    server
        The API's address, in place of the file's.
    attributes
        The file's attributes to use and store. The default is all of them.
    **options
        The keywords that `BlueskySource` describes. `rate` and `token_env` override the file.

    Examples
    --------
    >>> import pathlib, sampler, tempfile
    >>> description = '''
    ... server: https://api.example.org
    ... neighbors: {url: "/users/{id}/following", paging: link}
    ... nodes: {url: "/users/{id}"}
    ... categorical: {country: profile.country}
    ... opt_out: settings.private
    ... '''
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "api.yaml")
    ...     _ = path.write_text(description)
    ...     source = ApiSource(path, max_requests=200)
    >>> source.schema.columns
    ('country',)
    >>> result = sampler.crawl(source, "1234", "people", size=500)  # doctest: +SKIP
    """

    service = "api"

    def __init__(
        self, path: str | Path, server: str | None = None, attributes: Names = None, **options: Any
    ) -> None:
        self.api = api = read_description(Path(path).expanduser())
        offered = {
            name: Attribute(_kind(kind, name), place)
            for kind in ("text", "categorical", "numeric", "tags", "vectors")
            for name, place in getattr(api, kind).items()
        }
        options = {"rate": api.rate, "token_env": api.token and api.token.env, **options}
        asked = offered if attributes is None else attributes
        super().__init__(server or api.server, offered, asked, **options)
        if api.opt_out and not (self.columns or api.lists_have_attributes):
            raise ParameterError(
                "opt_out is read along with attributes, and none is asked for. Ask for one, or "
                "set has_attributes: true if the lists hold whole accounts."
            )
        self.directed = api.directed
        self._batched = bool(api.nodes and "{ids}" in api.nodes.url)
        self.batch = 0 if not api.nodes else api.nodes.batch if self._batched else 1
        if api.token:
            self.token_form = api.token.header, api.token.prefix
        if api.search:
            self.capabilities |= {"search"}
        if api.incoming:
            self.capabilities |= {"incoming"}
        if api.counts:
            self.count_paths = api.counts.neighbors, api.counts.incoming

    def identity(self) -> dict[str, Any]:
        unread = ("server", "token", "rate", "directed")
        described = {key: value for key, value in asdict(self.api).items() if key not in unread}
        # None equals the absent key of a stored crawl that names no vectors.
        return super().identity() | described | {"vectors": self.api.vectors or None}

    @contextmanager
    def opened(self, cache_path: Path) -> Iterator[None]:
        self._flags = FlagWatch({"opt_out": self.api.opt_out, "hidden": self.api.hidden})
        with super().opened(cache_path):
            yield
        # Cached accounts keep no keys, but one that a flag was set for proves its path.
        proven = {
            "opt_out": self.tally.opted_out,
            "hidden": self.tally.hidden_lists and not self.api.hidden_status,
        }
        for flag, message in self._flags.warnings().items():
            if not proven[flag]:
                warnings.warn(message, stacklevel=5)

    def begin_run(self, starts: list[Hashable], replies: float) -> list[Hashable]:
        self._searches: dict[str, Listing] = {}
        return super().begin_run(starts, replies)

    def node_id(self, written: Hashable) -> Hashable:
        try:
            return self._as_id(written)
        except FetchError:
            raise ParameterError(f"The node {written} is not a whole number, as ids are.") from None

    def _start_id(self, start: Hashable) -> Hashable:
        return super()._start_id(self.node_id(start))

    def _listed(self, node: Hashable, incoming: bool, wanted: int) -> list[Hashable]:
        if self.api.opt_out or self.api.hidden:
            # The account says whether its list may be read, so it comes first.
            self.attributes([node])
        return super()._listed(node, incoming, wanted)

    def search(self, column: str, value: Hashable, page: int) -> Page:
        search = self.api.search
        assert search is not None
        if search.columns and column not in search.columns:
            return [], False
        url = self._first_url(search, column=quoted(column), value=quoted(value))
        if page == 0:
            self._searches[url] = Listing(url, partial(self._read_page, search), self._connection)
        listing = self._searches[url]
        worked = (each.urls[0] for each in reversed(self._searches.values()) if each.has_read)
        probes = ((each, partial(self._read_page, search)) for each in worked)
        found = self._take_in(listing.read_page(probes))
        self.tally.failed_searches += listing.failed
        return found, listing.next_url is not None and page + 1 < search.max_pages

    def _find_start(self, start: Hashable) -> dict[str, Any]:
        return super()._find_start(start) if self.api.nodes else {"id": start}

    def _paged(self, incoming: bool) -> Paged:
        return self.api.incoming if incoming and self.api.incoming else self.api.neighbors

    def _list_url(self, node: Hashable, incoming: bool) -> str:
        return self._first_url(self._paged(incoming), id=quoted(node))

    def _read_list(self, incoming: bool, reply: Reply) -> KeptPage:
        paged = self._paged(incoming)
        if reply.status in self.api.gone_status and not _is_past_the_end(paged, reply):
            return reply.taken_as({"state": GONE})
        if reply.status in self.api.hidden_status:
            return reply.taken_as({"state": HIDDEN})
        return self._read_page(paged, reply)

    def _read_page(self, paged: Paged, reply: Reply) -> KeptPage:
        if _is_past_the_end(paged, reply):
            return reply.taken_as(self._page([], False, None))
        reply.require_success()
        items = list_at(reply.body, paged.items)
        if paged.has_attributes and not all(isinstance(each, dict) for each in items):
            raise FetchError(f"{reply.url} lists bare ids. Leave out has_attributes.")
        return self._page(items, paged.has_attributes, self._next_url(paged, reply, len(items)))

    def _next_url(self, paged: Paged, reply: Reply, count: int) -> str | None:
        url = httpx.URL(reply.url)
        following = at(reply.body, paged.next) if paged.next else reply.next_link
        if paged.paging in ("page", "offset"):
            step = 1 if paged.paging == "page" else count
            following = int(url.params.get(paged.parameter, 0)) + step if count else None
        if paged.paging == "none" or following is None or following is False or following == "":
            return None
        if paged.parameter:
            return with_parameter(reply.url, paged.parameter, following)
        return self.server.follow(reply.url, str(following))

    def _accounts_url(self, nodes: Sequence[Hashable]) -> str:
        assert self.api.nodes is not None
        if self._batched and any("," in str(node) for node in nodes):
            raise FetchError("An id holds a comma, so {ids} is ambiguous. Use {id} in nodes.url.")
        return self._url(self.api.nodes.url, id=quoted(nodes[0]), ids=",".join(map(quoted, nodes)))

    def _read_accounts(self, reply: Reply) -> list[Any]:
        assert self.api.nodes is not None
        if not self._batched and reply.status in self.api.gone_status:
            return reply.taken_as([])
        reply.require_success()
        if not self._batched:
            return [at(reply.body, self.api.nodes.items)]
        return [each for each in list_at(reply.body, self.api.nodes.items) if each is not None]

    def _identify(self, account: Any) -> tuple[Any, str | None]:
        if not isinstance(account, dict):
            return self._as_id(account), None
        self._flags.see(account)
        flags = ((self.api.opt_out, OPTED_OUT), (self.api.hidden, HIDDEN))
        state = next((state for path, state in flags if path and is_set(at(account, path))), None)
        return self._as_id(at(account, self.api.id)), state

    def _as_id(self, value: Any) -> Any:
        """One type, whether a reply writes 7 or "7"."""
        if type(value) not in (str, int):
            return None
        try:
            return int(value) if self.api.integer_ids else str(value)
        except ValueError:
            raise FetchError("An id is not a whole number. Leave out integer_ids.") from None

    def _first_url(self, paged: Paged, **values: str) -> str:
        url = self._url(paged.url, **values)
        return url if paged.first is None else with_parameter(url, paged.parameter, paged.first)

    def _url(self, template: str, **values: str) -> str:
        return self.server.address + PLACEHOLDER.sub(lambda match: values[match[1]], template)


def _is_past_the_end(paged: Paged, reply: Reply) -> bool:
    """Many APIs answer 404, and not an empty list, for the page after the last."""
    if reply.status != 404 or paged.first is None:
        return False
    return httpx.URL(reply.url).params.get(paged.parameter) not in (None, str(paged.first))
