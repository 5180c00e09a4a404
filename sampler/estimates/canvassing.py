"""What a canvass can say: every node seen, weighed by its chance of being seen."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sampler.estimates.designs import Design
from sampler.estimates.neighbors import Neighbors


@dataclass(frozen=True, eq=False)
class Canvassed(Design):
    seen: Neighbors
    note: str

    def share_bounds(self, values: sparse.csr_array) -> tuple[np.ndarray, np.ndarray] | None:
        """For each column of a 0/1 matrix of the nodes seen, if any bounds hold."""
        return None
