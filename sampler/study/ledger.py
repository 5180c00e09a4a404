"""Which trials of a series are finished, failed or still to run."""

from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from sampler.study.engines.workload import Problem
from sampler.study.store import Store
from sampler.study.trial import COLUMNS, Series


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

    def fail(self, series: Series, trials: list[int], problem: Problem) -> None:
        """These trials failed."""


@dataclass(eq=False)
class Ledger:
    series: Series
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
