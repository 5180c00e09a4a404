"""What a canvass can say: every node seen, weighed by its chance of being seen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.estimates.designs import Design, Spoiled
from sampler.estimates.neighbors import Neighbors
from sampler.graph.schema import Schema


@dataclass(frozen=True, eq=False)
class Canvassed(Design):
    #: Its one list holds the weight of each node seen.
    seen: Neighbors
    note: str
    #: How many nodes were not seen, if the source tells its size.
    unseen: int | None = None

    @classmethod
    def of(
        cls,
        weights: np.ndarray,
        table: pd.DataFrame,
        places: np.ndarray,
        schema: Schema,
        unseen: int | None,
    ) -> "Canvassed":
        """`table` has the nodes seen, and `places` their places in the sample, or -1."""
        n = len(weights)
        seen = Neighbors(sparse.csr_array(weights[None]), np.ones(n, bool))
        if unseen is None or unseen < 0:
            unseen = None
            note = (
                f"{n:,} nodes were seen; roughly {1 - n / weights.sum():.0%} of the part that was "
                "entered is unseen, and other parts may exist"
            )
        else:
            note = f"{n:,} nodes were seen, and {unseen:,} ({unseen / (n + unseen):.0%}) were not"
        return cls(seen.with_profiles(table, places, schema, np.ones(n)), note, unseen)

    def why_no_weights(self) -> str:
        return "a canvass weighs the nodes that it saw, and not those that it kept; use estimate"

    def head(self, size: int) -> Design:
        return Spoiled("a canvass does not keep which list showed a node; draw one of this size")

    def share_bounds(self, values: sparse.csr_array) -> tuple[np.ndarray, np.ndarray] | None:
        """For each column of a 0/1 matrix of the nodes seen, its share if no unseen node has the
        value and if all have it. Nothing narrower is safe, as the error is mostly bias.
        """
        if self.unseen is None:
            return None
        holders, everyone = values.sum(axis=0), values.shape[0] + self.unseen
        return holders / everyone, (holders + self.unseen) / everyone


def weights_of_seen(degrees: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """One over each node's chance of being on a list, from its degree and the lists that hold it.

    Each link is taken to lead to a bought list with one chance, which is fitted by maximum
    likelihood to the binomial counts, given that they are not 0. A start that no list holds
    stands for itself.
    """
    from scipy.optimize import brentq

    weights, shown = np.ones(len(listed)), listed > 0
    degrees, listed = np.fmax(degrees, listed)[shown], listed[shown]
    # Half a sighting more keeps the chance above 0 where no node was listed twice.
    sightings = listed.sum() + 0.5
    if degrees.sum() <= sightings:
        return weights

    def chances(link: float) -> np.ndarray:
        return 1 - (1 - link) ** degrees

    link = brentq(lambda q: (degrees * q / chances(q)).sum() - sightings, 0.1 / degrees.sum(), 1)
    weights[shown] = 1 / chances(link)
    return weights
