"""How much of a group a sample has found."""

from collections.abc import Sequence

import numpy as np

from sampler.errors import CapabilityError, ParameterError
from sampler.graph.attributed import AttributedGraph
from sampler.graph.features import as_tags, is_missing
from sampler.graph.group import Where, as_test, check_where
from sampler.tasks.base import Draw, Group, Scorer, Scores, Task

#: A rare group has this share of the nodes, and no fewer than `MIN_MEMBERS`.
RARE = (0.005, 0.1)
MIN_MEMBERS = 20


class Recall(Task):
    """Score the share of a group's members that a sample holds.

    The one metric is `recall`. Held-out nodes cannot be found, so they do not count as members.
    A study starts each trial at a member, and gives the group to the samplers that take a `where`.

    Parameters
    ----------
    where : dict or callable, optional
        The group. A dict maps columns to the value, or the list of values, that a member must have.
        A function takes a dict of a node's attributes and returns True or False. A sampler with a
        `where` of its own keeps it. Without this, a study draws a group for each trial.
    column : str or list of str, optional
        The column from which a study draws a value that 0.5% to 10% of the nodes, and at least 20,
        have. Of a list, the first that the graph has is used. The default, or None in the list, is
        the column of categories or tags with the most such values.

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

    def __init__(
        self, where: Where = None, column: str | Sequence[str | None] | None = None
    ) -> None:
        self.where = where
        self.column = column

    def check_params(self) -> None:
        if self.where is not None and self.column is not None:
            raise ParameterError("where names one group, and column draws many. Give one of them.")
        if not all(isinstance(name, str | int | None) for name in self._candidates()):
            raise ParameterError(f"column takes a name or a list of names, not {self.column!r}.")

    def why_not(self, graph: AttributedGraph) -> str | None:
        if self.groups(graph):
            return None
        if self.where is not None:
            return f"No node matches where={self.where!r}."
        if not (columns := self._columns(graph)):
            lacking = "categories or tags" if self.column is None else f"column {self.column!r}"
            return f"The graph's content has no {lacking}. Set the task's column or where."
        return (
            f"No value of {', '.join(map(str, columns))} is held by {RARE[0]:.1%} to {RARE[1]:.0%} "
            f"of the nodes, and at least {MIN_MEMBERS}. Set the task's where, such as {{dorm: 12}}."
        )

    def groups(self, graph: AttributedGraph) -> Sequence[Group]:
        if self.where is not None:
            members = np.flatnonzero(self._members(graph))
            return [Group(members, self.where, overrides=False)] if len(members) else []
        return max((_rare(graph, name) for name in self._columns(graph)), key=len, default=[])

    def prepare(self, graph: AttributedGraph) -> Scorer:
        fixed = None if self.where is None else self._members(graph)

        def score(draw: Draw) -> Scores:
            if fixed is not None:
                members = fixed
            elif draw.group is not None:
                members = np.bincount(draw.group.members, minlength=graph.n_nodes) > 0
            else:
                raise CapabilityError(
                    "No group is named, and only a study draws one. Set the task's where, such as "
                    "{dorm: 12}."
                )
            findable = members if draw.held_out is None else members & ~draw.held_out
            if not findable.any():
                return Scores({"recall": np.nan}, "Every member of the group is held out.")
            return Scores({"recall": float(findable[draw.rows].sum() / findable.sum())})

        return score

    def _candidates(self) -> list[str | None]:
        is_list = isinstance(self.column, list | tuple)
        return list(self.column) if is_list else [self.column]  # type: ignore[arg-type, list-item]

    def _columns(self, graph: AttributedGraph) -> list[str]:
        discrete = [*graph.schema.categorical, *graph.schema.tags]
        for name in self._candidates():
            if name is None:
                return discrete
            if name in (*discrete, *graph.schema.numeric):
                return [name]
        return []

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


def _rare(graph: AttributedGraph, column: str) -> list[Group]:
    holders: dict[object, list[int]] = {}
    for row, cell in enumerate(graph.attributes[column].tolist()):
        for value in as_tags(cell):
            holders.setdefault(value, []).append(row)
    fewest, most = max(RARE[0] * graph.n_nodes, MIN_MEMBERS), RARE[1] * graph.n_nodes
    rare = sorted((value for value in holders if fewest <= len(holders[value]) <= most), key=repr)
    return [Group(np.array(holders[value]), {column: value}) for value in rare]
