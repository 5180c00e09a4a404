"""The samples of one trial, each as a call by hand with its size and budget would give it."""

import inspect
import time
from copy import copy
from typing import Any

import numpy as np

from sampler.samplers.base import Sampler
from sampler.samplers.sample import Sample
from sampler.sources.memory import GraphSource
from sampler.tasks.base import Group


class Crawls:
    """Samples of one source from one seed, each with the CPU seconds that its crawl took."""

    def __init__(self, sampler: Sampler, source: GraphSource, **arguments: Any) -> None:
        self.sampler, self.source, self.arguments = sampler, source, arguments
        self.available = (source.population or 0) - int(np.sum(arguments.get("exclude", 0)))
        self.crawled: dict[frozenset[tuple[str, int]], dict[int, tuple[Sample, float]]] = {}

    def sample(self, count: int, limits: dict[str, Any]) -> tuple[Sample, float]:
        """Ask for the largest first. A sampler may pace itself, so other limits share nothing."""
        crawled = self.crawled.setdefault(frozenset(limits.items()), {})
        if count not in crawled:
            if self.sampler.nested and count < max(crawled, default=0):
                return crawled[max(crawled)][0].head(count), np.nan
            size, began = min(count, self.available), time.thread_time()
            sample = self.sampler.sample(self.source, size=size, **self.arguments, **limits)
            crawled[count] = sample, time.thread_time() - began
        return crawled[count]


def seeking(method: Any, group: Group) -> Any:
    """A copy of a sampler that has the group's `where`, as do its parts, if they take one."""
    method = copy(method)
    for name in inspect.signature(type(method)).parameters:
        value = getattr(method, name, None)
        if name == "where" and (group.overrides or value is None):
            object.__setattr__(method, name, group.where)  # it may be a frozen dataclass
        elif isinstance(value, Sampler) or hasattr(value, "explore") or hasattr(value, "choose"):
            object.__setattr__(method, name, seeking(value, group))
    return method
