"""Hand batches of trials to an engine's workers, and record what comes back."""

import time
from collections import Counter, deque
from collections.abc import Hashable, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from dataclasses import dataclass, field, replace

import pyarrow as pa
import pyarrow.compute as pc

from sampler.errors import SamplerError
from sampler.graph.attributed import AttributedGraph
from sampler.study.records.store import Store
from sampler.study.running.engines.base import Pool
from sampler.study.running.engines.worker import Outcome, PreparedGraph, Problem, one_thread
from sampler.study.running.trial import COLUMNS, TrialSetup
from sampler.tasks.base import Task

#: Deaths of a worker on one trial that make it a failure, and such failures that end a setup.
DEATHS_PER_TRIAL = 2
FATAL_TRIALS = 3
POLL_SECONDS = 0.5


class Observer:
    """Told how a study goes. This one keeps quiet."""

    def begin(self, stored: int, total: int) -> None:
        """`stored` of the `total` trials were found finished."""

    def unstored(self, samplers: list[str]) -> None:
        """The trials of these samplers run a user's code, so they cannot be resumed."""

    def step(self, description: str) -> None:
        """The study turns to something else."""

    def advance(self, trials: int) -> None:
        """So many more trials finished or failed."""

    def fail(self, setup: TrialSetup, trials: list[int], problem: Problem) -> None:
        """These trials failed."""


@dataclass(eq=False)
class TrialLog:
    """Which trials of a setup are finished, failed or still to run."""

    setup: TrialSetup
    n_trials: int
    store: Store | None
    key: str
    tables: list[pa.Table] = field(default_factory=list)
    finished: set[int] = field(default_factory=set)
    errors: dict[int, str] = field(default_factory=dict)

    def restore(self) -> None:
        for trials, table in self.store.read(self.key) if self.store else ():
            wanted = {trial for trial in trials if trial < self.n_trials} - self.finished
            if len(wanted) < len(trials):
                table = table.filter(pc.is_in(table["trial"], pa.array(wanted, pa.int64())))
            self.tables.append(table)
            self.finished |= wanted

    def missing(self) -> list[int]:
        return sorted(set(range(self.n_trials)) - self.finished - self.errors.keys())

    def add(self, trials: list[int], table: pa.Table) -> None:
        if self.store:
            self.store.write(self.key, trials, table)
        self.tables.append(table)
        self.finished.update(trials)

    def table(self) -> pa.Table:
        """In the order of the trials, whatever the order that they finished in."""
        return pa.concat_tables([COLUMNS.empty_table(), *self.tables]).sort_by("trial")


@dataclass(frozen=True)
class GraphTrials:
    """The part of a study that is on one graph."""

    graph: AttributedGraph
    tasks: list[Task]
    logs: list[TrialLog]


@dataclass(frozen=True)
class _Batch:
    prepared: PreparedGraph
    place: int
    log: TrialLog
    trials: list[int]
    deaths: int = 0


class Scheduler:
    def __init__(self, graphs: Sequence[GraphTrials], pool: Pool, observer: Observer) -> None:
        self.graphs, self.pool, self.observer = deque(graphs), pool, observer
        self.unfinished = sum(len(each.missing()) for on_graph in graphs for each in on_graph.logs)
        self.waiting: deque[_Batch] = deque()
        self.running: dict[Future[Outcome], tuple[Hashable, _Batch]] = {}
        self.fatal: Counter[TrialLog] = Counter()

    def run(self) -> None:
        while self.unfinished:
            self._hand_out()
            if not self.running and self.unfinished:
                self.observer.step("waiting for workers")
                time.sleep(POLL_SECONDS)
            for future in wait(self.running, POLL_SECONDS, FIRST_COMPLETED).done:
                self._take_in(future, self.running.pop(future)[1])

    def _hand_out(self) -> None:
        workers = self.pool.workers()
        busy = {worker for worker, _ in self.running.values()}
        for worker in (each for each in workers if each not in busy):
            while self.graphs and not self.waiting:
                if any(future.done() for future in self.running):
                    return  # preparing takes a while, so what is finished is stored first
                self._prepare(self.graphs.popleft())
            if not self.waiting:
                return
            # A batch returns when its time is up, so it can be as large as a fair share.
            batch, share = self.waiting.popleft(), max(self.unfinished // len(workers), 1)
            self._put_back(batch, batch.trials[share:])
            batch = replace(batch, trials=batch.trials[:share])
            self.observer.step(f"{batch.log.setup.dataset}: {batch.log.setup.label}")
            future = self.pool.submit(worker, batch.prepared, batch.place, batch.trials)
            self.running[future] = worker, batch

    def _prepare(self, on_graph: GraphTrials) -> None:
        """Prepare the tasks and compile the kernels here, once for all workers."""
        logs = [log for log in on_graph.logs if log.missing()]
        prepared = PreparedGraph(on_graph.graph, [log.setup for log in logs], {})
        broken: dict[int, Problem] = {}
        for place in sorted({p for setup in prepared.setups for p in setup.task_places()}):
            self.observer.step(f"{logs[0].setup.dataset}: preparing {on_graph.tasks[place].name}")
            try:
                with one_thread():
                    prepared.scorers[place] = on_graph.tasks[place].prepare(on_graph.graph)
            except Exception as error:
                broken[place] = Problem.of(error)
        for place, log in enumerate(logs):
            problems = [broken[each] for each in log.setup.task_places() & broken.keys()]
            self.observer.step(f"{log.setup.dataset}: compiling")
            try:
                prepared.warm_up(place)
            except Exception as error:
                problems.append(Problem.of(error))
            if problems:
                self._fail(log, log.missing(), problems[0])
            else:
                self.waiting.append(_Batch(prepared, place, log, log.missing()))

    def _take_in(self, future: Future[Outcome], batch: _Batch) -> None:
        try:
            outcome = future.result()
        except self.pool.death:
            return self._survive(batch)
        except CancelledError:
            raise SamplerError(
                "The cluster dropped its trials. Check that it is running."
            ) from None
        except SamplerError:
            raise
        except Exception as error:
            raise SamplerError(
                f"A worker could not start its trials ({Problem.of(error).error}). Check that it "
                "is reachable, and can import sampler and what your samplers and tasks import."
            ) from error
        rest = batch.trials[len(outcome.finished) :]
        if outcome.finished:
            batch.log.add(outcome.finished, outcome.table)
            self._count(len(outcome.finished))
        if outcome.problem:
            self._fail(batch.log, [rest.pop(0)], outcome.problem)
        self._put_back(batch, rest)

    def _survive(self, batch: _Batch) -> None:
        """Run a dead worker's trials again, one by one, to find any that kills."""
        self.observer.step("a worker died")
        if len(batch.trials) > 1 or batch.deaths + 1 < DEATHS_PER_TRIAL:
            for trial in reversed(batch.trials):
                self._put_back(replace(batch, deaths=batch.deaths + 1), [trial])
            return
        self._fail(batch.log, batch.trials, Problem("Its worker crashed or ran out of memory."))
        self.fatal[batch.log] += 1
        doomed = [each for each in self.waiting if each.log is batch.log]
        if self.fatal[batch.log] >= FATAL_TRIALS and doomed:
            self.waiting = deque(each for each in self.waiting if each.log is not batch.log)
            problem = Problem(f"Not run, as {FATAL_TRIALS} trials before killed their workers.")
            self._fail(batch.log, sorted(t for each in doomed for t in each.trials), problem)

    def _put_back(self, batch: _Batch, trials: list[int]) -> None:
        if trials:
            self.waiting.appendleft(replace(batch, trials=trials))

    def _fail(self, log: TrialLog, trials: list[int], problem: Problem) -> None:
        log.errors |= dict.fromkeys(trials, problem.error)
        self.observer.fail(log.setup, trials, problem)
        self._count(len(trials))

    def _count(self, trials: int) -> None:
        self.unfinished -= trials
        self.observer.advance(trials)
