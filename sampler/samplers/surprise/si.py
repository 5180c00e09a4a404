"""SI, the surprise sampler, the paper's three variants, and their main loop (Algorithm 1)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from sampler.checks import require_number
from sampler.errors import unknown_name
from sampler.kernels.compilation import Table, inlined, kernel
from sampler.kernels.driver import Launch, node_array
from sampler.kernels.primitives import below, prefetch, uniform
from sampler.kernels.run import Run, n_taken, restart, start_node, take, take_seeds
from sampler.kernels.view import FRONTIER, TAKEN, View, link, neighbors, node_at, read, receive
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.surprise.candidates import (
    AGGREGATES,
    BOUND_DISTANCE,
    Candidates,
    new_candidates,
    retire,
    score,
)
from sampler.samplers.surprise.continuous import Space, add_point, new_space, rescale_space
from sampler.samplers.surprise.discrete import count_values, rescale_tally
from sampler.samplers.surprise.front import front_clear, new_front, next_point
from sampler.samplers.surprise.lanes import Lanes, lanes_clear, lanes_top, new_lanes
from sampler.samplers.surprise.twins import twins_clear
from sampler.samplers.traversals.spreading import EVERY_NEIGHBOR, take_neighbors


@dataclass
class SI(CompiledSampler):
    """Add the neighbor of the sample whose own neighborhood is the most surprising.

    Each candidate is scored together with its unsampled neighbors, and the winner joins alone. A
    category is surprising if it is rare in the sample: its score is `-ln p / ||ln p||`, where p
    holds the shares of the values there, and a value that the sample lacks ranks first. Numbers are
    surprising if they are far from those of every sampled node, by squared distance in standard
    deviations. With both kinds of attribute, the node is drawn uniformly from the Pareto front of
    the two scores.

    Parameters
    ----------
    refresh : float, default 1.25
        The scales of the scores are recomputed each time the sample has grown by this factor. A
        factor of 1 is the paper's rule to the letter, and scores every candidate again at every
        step.
    aggregate : {"mean", "max", "min"}, default "mean"
        How the distances of the nodes in a neighborhood combine into one score.

    References
    ----------
    Kumar and Sundaram, "Attribute-guided network sampling mechanisms", ACM TKDD,
    doi:10.1145/3441445.

    Examples
    --------
    Nodes 1 and 2 look alike, but a value that the sample lacks lies behind node 2.

    >>> import networkx as nx
    >>> from sampler.samplers import SI
    >>> graph = nx.Graph([(0, 1), (0, 2), (1, 3), (2, 4)])
    >>> nx.set_node_attributes(graph, {n: "rare" if n == 4 else "common" for n in graph}, "kind")
    >>> SI().sample(graph, size=3, start=0).nodes
    [0, 2, 4]
    """

    name = "si"
    needs = frozenset({"attributes"})
    takes_seeds = True
    _look_ahead: ClassVar[bool] = True
    _wanted_neighbors: ClassVar[int | None] = None

    refresh: float = 1.25
    aggregate: str = "mean"

    def check_params(self) -> None:
        require_number("refresh", self.refresh, 1, below=True)
        if self.aggregate not in AGGREGATES:
            raise unknown_name("aggregate", self.aggregate, AGGREGATES)

    def prepare(self, run: Run) -> Launch:
        view, n_nodes = run.graph, len(run.graph.marks)
        candidates = new_candidates(view, self._look_ahead, self.aggregate)
        has_numbers = view.numbers.shape[1] > 0
        both_kinds = has_numbers and len(candidates.tally.columns) > 0
        return (
            search,
            candidates,
            new_space(view, len(run.order)) if has_numbers else None,
            None if both_kinds else new_lanes(n_nodes),
            new_front(n_nodes) if both_kinds else None,
            node_array(run),
            float(self.refresh),
            "all_nodes" in self.needs,
            self._wanted_neighbors,
        )


class BAL(SI):
    """Add the neighbor of the sample that is itself the most surprising.

    This is `SI` without looking ahead. It asks only for the neighbor lists of sampled nodes, so it
    needs far fewer queries.

    Parameters
    ----------
    refresh : float, default 1.25
        The scales of the scores are recomputed each time the sample has grown by this factor. A
        factor of 1 is the paper's rule to the letter, and scores every candidate again at every
        step.
    aggregate : {"mean", "max", "min"}, default "mean"
        This has no effect here, because each candidate is scored alone.

    References
    ----------
    Kumar and Sundaram, "Attribute-guided network sampling mechanisms", ACM TKDD,
    doi:10.1145/3441445.

    Examples
    --------
    >>> import networkx as nx
    >>> from sampler.samplers import BAL
    >>> star = nx.star_graph(20)
    >>> nx.set_node_attributes(star, {n: "rare" if n == 4 else "common" for n in star}, "kind")
    >>> BAL().sample(star, size=2, start=0).nodes
    [0, 4]
    """

    name = "bal"
    _look_ahead = False


class SIStar(SI):
    """Add the most surprising node of the whole graph, whether or not it is a neighbor.

    Surprise is that of `SI`, but every unsampled node is a candidate and is scored alone. The
    source must list all nodes, and the attributes of all are read.

    Parameters
    ----------
    refresh : float, default 1.25
        The scales of the scores are recomputed each time the sample has grown by this factor. A
        factor of 1 is the paper's rule to the letter, and scores every candidate again at every
        step.
    aggregate : {"mean", "max", "min"}, default "mean"
        This has no effect here, because each candidate is scored alone.

    References
    ----------
    Kumar and Sundaram, "Attribute-guided network sampling mechanisms", ACM TKDD,
    doi:10.1145/3441445.

    Examples
    --------
    It goes straight to the rare value at the far end of a path.

    >>> import networkx as nx
    >>> from sampler.samplers import SIStar
    >>> path = nx.path_graph(20)
    >>> nx.set_node_attributes(path, {n: "rare" if n == 19 else "common" for n in path}, "kind")
    >>> SIStar().sample(path, size=2, start=0).nodes
    [0, 19]
    """

    name = "si_star"
    needs = frozenset({"attributes", "all_nodes"})
    link_trace = False
    _look_ahead = False


class SIDelta(SI):
    """Add the most surprising neighborhood as a whole.

    The winner is chosen as in `SI`, and its unsampled neighbors join after it, in random order.

    Parameters
    ----------
    refresh : float, default 1.25
        The scales of the scores are recomputed each time the sample has grown by this factor. A
        factor of 1 is the paper's rule to the letter, and scores every candidate again at every
        step.
    aggregate : {"mean", "max", "min"}, default "mean"
        How the distances of the nodes in a neighborhood combine into one score.

    References
    ----------
    Kumar and Sundaram, "Attribute-guided network sampling mechanisms", ACM TKDD,
    doi:10.1145/3441445.

    Examples
    --------
    Node 2 wins by its rare neighbor 4, and brings node 5 along.

    >>> import networkx as nx
    >>> from sampler.samplers import SIDelta
    >>> graph = nx.Graph([(0, 1), (0, 2), (1, 3), (2, 4), (2, 5)])
    >>> nx.set_node_attributes(graph, {n: "rare" if n == 4 else "common" for n in graph}, "kind")
    >>> sorted(SIDelta().sample(graph, size=4, start=0).nodes)
    [0, 2, 4, 5]
    """

    name = "si_delta"
    _wanted_neighbors = EVERY_NEIGHBOR


@inlined
def _admit(view: View, rng: np.ndarray, candidates: Candidates, issued: int, node: int) -> int:
    """Put a new node on the frontier and order what its score needs. Returns the next ticket."""
    if view.marks[node] & (TAKEN | FRONTIER):
        return issued
    view.marks[node] |= FRONTIER
    row = candidates.rows[issued]
    row.node, row.tie_break = node, uniform(rng)
    candidates.tickets[node] = issued
    read(view, node)
    if candidates.look_ahead:
        row.low, row.high = neighbors(view, node)
    for slot in range(row.low, row.high):
        read(view, link(view, slot))
    return issued + 1


@inlined
def _list_frontier(marks: np.ndarray, rows: Table, scratch: np.ndarray) -> int:
    """Write down the nodes of the candidates that are not sampled yet. Returns their number."""
    kept = 0
    for ticket in range(len(rows)):
        scratch[kept] = rows[ticket].node
        kept += marks[rows[ticket].node] & TAKEN == 0
    return kept


@inlined
def _best_candidate(
    view: View,
    candidates: Candidates,
    space: Space | None,
    lanes: Lanes | None,
    front: Table | None,
    rng: np.ndarray,
    n_taken: int,
) -> int:
    """The maximum or a uniformly drawn point of the Pareto front, or -1 without a candidate.

    An exact score that no other node's upper bound beats is beaten by no true score. The whole
    front is confirmed in this way, from its discrete end: a draw among bounds would favor the parts
    where they are loosest.
    """
    both_kinds = front is not None
    ticket, drawn, last, n_points = -1, -1, -1, 0
    while True:
        if front is not None:
            ticket = next_point(front, last)
        if lanes is not None:
            ticket = lanes_top(lanes, candidates.tally)
        if ticket < 0:
            return drawn
        row = candidates.rows[ticket]
        if row.exact_at != n_taken:
            # Fresh counts alone often push a node off the front, which spares its searches.
            counts_first = both_kinds and row.exact_at != -n_taken and row.exact_at != n_taken - 1
            exact_at = -n_taken if counts_first else n_taken
            score(view, candidates, space, lanes, front, ticket, exact_at)
        elif both_kinds:
            last, n_points = ticket, n_points + 1
            if below(rng, n_points) == 0:  # a reservoir of one
                drawn = row.node
        else:
            return row.node


@kernel
def search(
    run: Run,
    candidates: Candidates,
    space: Space | None,
    lanes: Lanes | None,
    front: Table | None,
    scratch: np.ndarray,
    refresh: float,
    all_nodes: bool,
    wanted_neighbors: int | None,
) -> None:
    view, rows, tally = run.graph, candidates.rows, candidates.tally
    take_seeds(run)
    node = start_node(run)
    issued = settled = rescaled_at = listed = 0
    while True:
        take(run, node)
        if wanted_neighbors is not None and view.marks[node] & FRONTIER:
            take_neighbors(run, node, wanted_neighbors, scratch)
        receive(view)
        sample = run.order[: n_taken(run)]
        for place in range(settled, len(sample)):
            if rescaled_at:
                retire(view, candidates, space, lanes, front, sample[place])
                if space is not None:
                    add_point(view.numbers, space, sample[place])
            count_values(view, tally, sample[place])

        scored = issued
        if all_nodes:
            while node_at(view, listed) >= 0:
                issued = _admit(view, run.rng, candidates, issued, node_at(view, listed))
                listed += 1
        else:
            for place in range(settled, len(sample)):
                low, high = neighbors(view, sample[place])
                for slot in range(low, high):
                    issued = _admit(view, run.rng, candidates, issued, link(view, slot))
        receive(view)
        settled = len(sample)

        if settled >= refresh * rescaled_at:
            # New scales void every score.
            scored, rescaled_at = 0, settled
            rescale_tally(tally)
            twins_clear(candidates.twins, issued)
            if front is not None:
                front_clear(front)
            if lanes is not None:
                lanes_clear(lanes, tally, view.codes.shape[1], issued)
            if space is not None:
                frontier = scratch[: _list_frontier(view.marks, rows[:issued], scratch)]
                rescale_space(view, space, sample, frontier)
        for ticket in range(scored, issued):
            if ticket + 2 < issued:
                prefetch(view.links, rows[ticket + 2].low)
            if not view.marks[rows[ticket].node] & TAKEN:
                score(view, candidates, space, lanes, front, ticket, BOUND_DISTANCE)

        node = _best_candidate(view, candidates, space, lanes, front, run.rng, settled)
        if node < 0:
            node = restart(run)
