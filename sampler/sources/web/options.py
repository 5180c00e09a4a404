"""What the user of any web source can set, and what a crawl counts."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from sampler.checks import require_number, require_whole
from sampler.errors import ParameterError
from sampler.sources.web.pacing import Clock


@dataclass
class Tally:
    """Requests are those of this invocation. The rest covers the whole crawl."""

    requests: int = 0
    retries: int = 0
    #: Opted-out accounts are not named, so one that is in two lists counts twice.
    opted_out: int = 0
    gone: set[Hashable] = field(default_factory=set)
    hidden_lists: set[Hashable] = field(default_factory=set)
    cut_lists: set[Hashable] = field(default_factory=set)
    #: Accounts whose list, or whose attributes, the server would not give while it gave others.
    failed: set[Hashable] = field(default_factory=set)
    failed_searches: int = 0

    def forget_accounts(self) -> None:
        self.opted_out, self.gone, self.hidden_lists, self.cut_lists = 0, set(), set(), set()
        self.failed, self.failed_searches = set(), 0


@dataclass(frozen=True)
class WebOptions:
    #: Requests per second, at most.
    rate: float
    max_neighbors: int = 500
    #: Requests sent by one invocation, with retries and redirects.
    max_requests: int | None = None
    #: The name of the environment variable that holds a token.
    token_env: str | None = None
    #: An address for the User-Agent, at which the server's operator can reach the user.
    contact: str | None = None
    #: Seconds. A rate limit that asks for a longer wait stops the crawl, which can be continued.
    longest_wait: float = math.inf
    timeout: float = 30.0
    attempts: int = 8
    max_reply_bytes: int = 16 * 2**20
    #: Called with the tally and the seconds until the next request.
    progress: Callable[[Tally, float], None] = lambda tally, wait: None
    clock: Clock = field(default_factory=Clock)

    def __post_init__(self) -> None:
        for name in ("max_neighbors", "attempts", "max_reply_bytes"):
            require_whole(name, getattr(self, name), 1)
        if self.max_requests is not None:
            require_whole("max_requests", self.max_requests, 0)
        require_number("rate", self.rate, 0.0001)
        require_number("longest_wait", self.longest_wait, 0, math.inf)
        require_number("timeout", self.timeout, 0.001, math.inf, below=True)
        if self.contact and not (self.contact.isascii() and self.contact.isprintable()):
            raise ParameterError("contact goes into a header. Write it in plain ASCII.")
