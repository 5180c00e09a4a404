"""A source that keeps its replies in a file, so that a run can be made again for nothing."""

from abc import abstractmethod
from collections.abc import Hashable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from sampler.sources.base import Source


class CachedSource(Source):
    @abstractmethod
    def opened(self, cache_path: Path) -> AbstractContextManager[None]:
        """The source answers within this block. Raises if the cache is another source's."""

    @abstractmethod
    def begin_run(self, start: Hashable, replies: float) -> Hashable:
        """Forget the last run, and give the id of `start`. Pause after this many new replies."""

    @property
    @abstractmethod
    def paused(self) -> bool:
        """Whether to run again: the run had its number of replies, or used some now erased."""

    @property
    @abstractmethod
    def has_gaps(self) -> bool:
        """Whether the run went round a request that failed."""

    @abstractmethod
    def has_opted_out(self, node: Hashable) -> bool:
        """Whether any run over this cache saw the node opt out."""

    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """What the source is and what the run met, as JSON values."""
