"""How much of a group a sample has found."""

import numpy as np

from sampler.graph.attributed import AttributedGraph
from sampler.graph.features import is_missing
from sampler.graph.group import Where, as_test, check_where
from sampler.tasks.base import Draw, Scorer, Scores, Task


class Recall(Task):
    """Score the share of a group's members that a sample holds.

    The one metric is `recall`. To score `Seek`, give the same `where` to the sampler and the task.
    Held-out nodes cannot be found, so they do not count as members.

    Parameters
    ----------
    where : dict or callable, optional
        The group. A dict maps columns to the value, or the list of values, that a member must have.
        A function takes a dict of a node's attributes and returns True or False. Without it, the
        task does not apply.

    Examples
    --------
    >>> import networkx as nx
    >>> import sampler
    >>> from sampler.tasks import Recall
    >>> club = sampler.AttributedGraph.from_networkx(nx.karate_club_graph())
    >>> round(Recall({"club": "Officer"}).score(club, [0, 32, 33])["recall"], 2)  # 2 of 17
    0.12
    """

    name = "recall"

    def __init__(self, where: Where = None) -> None:
        self.where = where

    def why_not(self, graph: AttributedGraph) -> str | None:
        if self.where is None:
            return "No group is named. Set the task's where, such as {dorm: 12}."
        return None if self._members(graph).any() else f"No node matches where={self.where!r}."

    def prepare(self, graph: AttributedGraph) -> Scorer:
        members = self._members(graph)

        def score(draw: Draw) -> Scores:
            findable = members if draw.held_out is None else members & ~draw.held_out
            if not findable.any():
                return Scores({"recall": np.nan}, "Every member of the group is held out.")
            return Scores({"recall": float(findable[draw.rows].sum() / findable.sum())})

        return score

    def _members(self, graph: AttributedGraph) -> np.ndarray:
        check_where(self.where, graph.schema)
        test, rows = as_test(self.where), graph.attributes[list(graph.schema.columns)]
        return np.array(
            [
                test({name: None if is_missing(cell) else cell for name, cell in row.items()})
                for row in rows.to_dict("records")
            ],
            bool,
        )
