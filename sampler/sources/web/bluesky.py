"""Whom the accounts of Bluesky follow."""

from collections.abc import Hashable, Sequence
from typing import Any

from sampler.errors import FetchError
from sampler.graph.schema import Names
from sampler.sources.web.address import quoted, with_parameter
from sampler.sources.web.base import WebSource
from sampler.sources.web.client import Reply
from sampler.sources.web.fields import Attribute, at, bluesky_hashtags, list_at, year
from sampler.sources.web.listing import GONE, OPTED_OUT, KeptPage

PUBLIC_SERVER = "https://public.api.bsky.app"
OPT_OUT_LABEL = "!no-unauthenticated"


def _labels(labels: Any) -> list[str]:
    if not isinstance(labels, list):
        raise FetchError("An account's labels are not a list. Check the server.")
    return [at(label, "val") for label in labels if not at(label, "neg")]


def _domain(handle: str) -> str | None:
    return None if handle == "handle.invalid" else str(handle).partition(".")[2]


IN_LISTS = {
    "handle": Attribute("name", "handle"),
    "name": Attribute("name", "displayName"),
    "bio": Attribute("text", "description"),
    "domain": Attribute("categorical", "handle", _domain),
    "created": Attribute("numeric", "createdAt", year),
    "labels": Attribute("tags", "labels", _labels),
    "hashtags": Attribute("tags", "description", bluesky_hashtags),
}
IN_PROFILES = {
    "followers": Attribute("numeric", "followersCount"),
    "following": Attribute("numeric", "followsCount"),
    "posts": Attribute("numeric", "postsCount"),
}
DEFAULT_ATTRIBUTES = ("handle", "domain", "created", "hashtags")


class BlueskySource(WebSource):
    """Ids are DIDs. The start may be a handle."""

    service = "bluesky"
    batch = 25
    id_pattern = "did:.+"

    def __init__(
        self, server: str = PUBLIC_SERVER, attributes: Names = DEFAULT_ATTRIBUTES, **options: Any
    ) -> None:
        super().__init__(server, IN_LISTS | IN_PROFILES, attributes, **{"rate": 5, **options})

    def _neighbors_url(self, node: Hashable) -> str:
        return (
            f"{self.server.address}/xrpc/app.bsky.graph.getFollows?actor={quoted(node)}&limit=100"
        )

    def _read_neighbors(self, reply: Reply) -> KeptPage:
        if reply.status == 400 and (
            str(at(reply.body, "message")).startswith("Actor not found")
            or at(reply.body, "error") in ("AccountTakedown", "AccountDeactivated")
        ):
            return {"state": GONE}
        reply.require_success()
        if state := self._identify(at(reply.body, "subject"))[1]:
            return {"state": state}
        cursor = at(reply.body, "cursor")
        return self._page(
            list_at(reply.body, "follows"),
            with_rows=self.columns.keys() <= IN_LISTS.keys(),
            next_url=with_parameter(reply.url, "cursor", cursor) if cursor else None,
        )

    def _accounts_url(self, nodes: Sequence[Hashable]) -> str:
        actors = "&".join(f"actors={quoted(node)}" for node in nodes)
        return f"{self.server.address}/xrpc/app.bsky.actor.getProfiles?{actors}"

    def _start_url(self, start: Hashable) -> str:
        actor = str(start).strip().removeprefix("@")
        return self._accounts_url([actor if actor.startswith("did:") else actor.lower()])

    def _read_accounts(self, reply: Reply) -> list[Any]:
        reply.require_success()
        return list_at(reply.body, "profiles")

    def _identify(self, account: Any) -> tuple[Any, str | None]:
        opted_out = OPT_OUT_LABEL in _labels(at(account, "labels") or [])
        return at(account, "did"), OPTED_OUT if opted_out else None
