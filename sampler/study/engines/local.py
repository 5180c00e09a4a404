"""Trials on this machine, in joblib's worker processes."""

import os
import signal
import threading
import time
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from joblib import cpu_count
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from sampler.study.engines.base import Engine, Pool
from sampler.study.engines.worker import Outcome, PreparedGraph, run_mapped

#: Workers take a few seconds to start, so less work than this is done sooner without them.
WORTH_WORKERS_SECONDS = 8.0
THREAD_SETTINGS = "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS"
THIS_PROCESS = "this process"


class LocalEngine(Engine):
    """`workers=1` stays in this process. None is every core, once the work is seen to need them."""

    @contextmanager
    def start(self, scratch: Path, local_modules: list[str]) -> Iterator[Pool]:
        # Code under development may crash its process, which then should not be this one.
        at_once = self.workers != 1 and bool(self.workers or local_modules)
        pool = _LocalPool(self.workers or cpu_count(), at_once, scratch)
        try:
            yield pool
        finally:
            pool.close()


class _LocalPool(Pool):
    """An executor for each worker, so that a death costs one batch, and tells which."""

    death = BrokenProcessPool

    def __init__(self, size: int, spread: bool, scratch: Path) -> None:
        self.size, self.spread, self.scratch = size, spread, scratch
        self.executors: dict[Hashable, ProcessPoolExecutor] = {}
        self.lifeline = Pipe(duplex=False)
        self.seconds, self.finished = 0.0, 0
        self.earlier_threads = set(threading.enumerate())

    def workers(self, unfinished: int) -> Sequence[Hashable]:
        left = unfinished * self.seconds / max(self.finished, 1)
        # The first trials pay for imports, so they alone are no guide.
        self.spread |= self.size > 1 and self.seconds > 1 and left > WORTH_WORKERS_SECONDS
        return range(self.size) if self.spread else [THIS_PROCESS]

    def submit(
        self, worker: Hashable, prepared: PreparedGraph, place: int, trials: list[int]
    ) -> Future[Outcome]:
        if worker == THIS_PROCESS:
            began, future = time.monotonic(), Future[Outcome]()
            future.set_result(prepared.run(place, trials))
            self.seconds += time.monotonic() - began
            self.finished += len(future.result().finished)
            return future
        call = run_mapped, prepared.files(self.scratch), place, trials
        if worker in self.executors:
            try:
                return self.executors[worker].submit(*call)
            except BrokenProcessPool:
                self.executors[worker].shutdown()
        self.executors[worker] = ProcessPoolExecutor(
            1,
            initializer=_follow_parent,
            initargs=self.lifeline[:1],
            env=dict.fromkeys(THREAD_SETTINGS.split(), "1"),
        )
        return self.executors[worker].submit(*call)

    def close(self) -> None:
        for executor in self.executors.values():
            executor.shutdown(kill_workers=True)
        for end in self.lifeline:
            end.close()
        # A queue's thread frees its semaphores as it ends. Cut short by exit, it looks like a leak.
        for thread in set(threading.enumerate()) - self.earlier_threads:
            if thread.name == "QueueFeederThread":
                thread.join(1)


def _follow_parent(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
