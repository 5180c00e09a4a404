"""A sampler's budgets run together, to score a shared sample once, and are stored apart."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from sampler.study.running.scheduler import TrialLog
from sampler.study.running.setups import TrialSetup


class JointLog(TrialLog):
    """The trials that several logs, of one budget each, all lack."""

    def __init__(self, setup: TrialSetup, members: list[TrialLog]) -> None:
        budgets = (budget for log in members for budget in log.setup.budgets())
        super().__init__(setup.under(*budgets), members[0].n_trials, None, "")
        self.members, self.finished = members, set(members[0].finished)

    def add(self, trials: list[int], table: pa.Table) -> None:
        for log in self.members:
            (budget,) = log.setup.budgets()
            log.add(trials, table.filter(pc.equal(table["budget"], budget)))
        self.finished.update(trials)


def joined(setup: TrialSetup, logs: Sequence[TrialLog]) -> list[TrialLog]:
    """`logs` has one for each of the setup's budgets."""
    alike: dict[frozenset[int], list[TrialLog]] = {}
    for log in logs:
        alike.setdefault(frozenset(log.finished), []).append(log)
    return [JointLog(setup, members) for members in alike.values()]
