"""The sums, stretch by stretch, from which a mean or a share is worked out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.estimates.designs import Walked
from sampler.estimates.intervals import Spread, jackknife
from sampler.graph.features import as_numbers

#: A sample is cut into at most this many stretches, which bounds the work for many values.
MOST_STRETCHES = 256
#: How far a column of degrees may be off the lists' lengths, on average.
DEGREE_TOLERANCE = 0.05


@dataclass(frozen=True)
class Weighted:
    """Nodes with a weight in each stretch. An estimate is their weighted mean."""

    weights: sparse.csr_array
    is_walk: bool

    def means(self, values: sparse.csr_array) -> Spread:
        sums = [(self.weights @ values).toarray(), self.weights.sum(axis=1)[:, None]]
        return jackknife(np.divide, sums, self.is_walk)

    def shares(self, values: sparse.csr_array, exclusive: bool) -> Spread:
        return self.means(values)

    @property
    def node_weights(self) -> np.ndarray:
        weights = self.weights.sum(axis=0)
        return weights / weights.sum()

    def only(self, nodes: np.ndarray) -> "Weighted":
        return Weighted(self.weights[:, nodes], self.is_walk)


@dataclass(frozen=True)
class LinkEnds(Weighted):
    """Shares from neighbors of unknown degree (Lu 2013). The sampled nodes come first.

    The neighbors tell which share of all link ends has a value. The sampled nodes tell how many
    nodes an end stands for, with the value and without it.
    """

    ends: sparse.csr_array
    own_degrees: np.ndarray

    def shares(self, values: sparse.csr_array, exclusive: bool) -> Spread:
        def statistic(*sums: np.ndarray) -> np.ndarray:
            ends, all_ends, nodes, all_nodes, steps, all_steps = sums
            # One average step more gives a value that no sampled node has the average degree.
            step = all_steps / len(self.own_degrees)
            node = all_nodes / len(self.own_degrees)
            held = ends * (nodes + node) / (steps + step)
            if exclusive:
                return held / held.sum(axis=1, keepdims=True)
            lacking = (all_ends - ends) * (all_nodes - nodes + node) / (all_steps - steps + step)
            return held / (held + lacking)

        degrees = np.pad(self.own_degrees, (0, values.shape[0] - len(self.own_degrees)))
        matrices = self.ends, self.weights, self.weights @ sparse.diags_array(degrees)
        sums = [(each @ values).toarray() for each in matrices]
        totals = [each.sum(axis=1)[:, None] for each in matrices]
        return jackknife(
            statistic, [s for pair in zip(sums, totals, strict=True) for s in pair], True
        )


def of_even(size: int) -> Weighted:
    n_stretches = min(size, MOST_STRETCHES)
    places = np.arange(size)
    return Weighted(sparse.csr_array((np.ones(size), (places % n_stretches, places))), False)


def of_walk(walk: Walked) -> Weighted:
    return Weighted(walk.visits(min(walk.size, MOST_STRETCHES)), True)


def of_neighbors(walk: Walked, degrees: np.ndarray) -> Weighted:
    """Each node spreads itself over its neighbors' lists, a part of 1 / degree on each."""
    part = walk.around.neighbors.eligible / np.maximum(degrees, 1)
    return Weighted(of_walk(walk).weights @ walk.lists @ sparse.diags_array(part), True)


def of_link_ends(walk: Walked) -> LinkEnds:
    own, eligible = of_walk(walk).weights, walk.around.neighbors.eligible
    ends = own @ walk.lists @ sparse.diags_array(eligible.astype(float))
    return LinkEnds(
        sparse.hstack([own, sparse.csr_array(ends.shape)], "csr"),
        True,
        sparse.hstack([sparse.csr_array(own.shape), ends], "csr"),
        walk.lists.sum(axis=1),
    )


def neighbor_degrees(walk: Walked, own: pd.DataFrame) -> tuple[np.ndarray | None, str]:
    """The degree of each neighbor if it is known, and a note if a column for it was no use."""
    neighbors, name = walk.around.neighbors, walk.degree
    if walk.skips_nodes:
        return None, ""
    if neighbors.profiles is None or not isinstance(name, str):
        return neighbors.degrees if name else None, ""
    degrees = as_numbers(neighbors.profiles.reindex(columns=[name])[name])
    lengths = walk.lists.sum(axis=1)
    if not (degrees[neighbors.eligible] >= 1).all():
        return None, f"{name} is missing for some neighbors, and was not used"
    if not np.mean(abs(as_numbers(own[name]) - lengths) / lengths) <= DEGREE_TOLERANCE:
        return None, f"{name} differs from the lengths of the lists, and was not used"
    return np.nan_to_num(degrees), ""
