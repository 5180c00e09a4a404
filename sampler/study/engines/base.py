"""What the scheduler asks of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager
from pathlib import Path

from sampler.errors import ParameterError
from sampler.study.engines.worker import Outcome, PreparedGraph


class Pool(ABC):
    """Running workers. Each takes one batch at a time."""

    #: What a batch raises when its worker dies.
    death: type[Exception]

    @abstractmethod
    def workers(self, unfinished: int) -> Sequence[Hashable]:
        """The workers there are now, given the number of trials that are left."""

    @abstractmethod
    def submit(
        self, worker: Hashable, prepared: PreparedGraph, place: int, trials: list[int]
    ) -> Future[Outcome]:
        """Start trials of the setup `prepared.setups[place]`."""


class Engine(ABC):
    """The constructor only stores and checks parameters."""

    def __init__(self, workers: int | None = None) -> None:
        if workers is not None and (type(workers) is not int or workers < 1):
            raise ParameterError(
                f"workers must be a whole number from 1 up, or null for all cores, not {workers!r}."
            )
        self.workers = workers

    @abstractmethod
    def start(self, scratch: Path, local_modules: list[str]) -> AbstractContextManager[Pool]:
        """`local_modules` are the uninstalled ones that a user's samplers and tasks may need."""
