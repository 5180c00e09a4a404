"""The edges as they were given, beside the simple graph that is made of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class EdgeRows:
    """Edge `k` runs from node row `heads[k]` to `tails[k]`, and has row `k` of `attributes`."""

    heads: np.ndarray
    tails: np.ndarray
    attributes: pd.DataFrame
    #: Whether the order of the ends is known to be a direction.
    directed: bool = False

    @classmethod
    def plain(cls, heads: np.ndarray, tails: np.ndarray) -> "EdgeRows":
        return cls(heads, tails, pd.DataFrame(index=pd.RangeIndex(len(heads))))

    def take(self, edges: np.ndarray) -> "EdgeRows":
        attributes = self.attributes.iloc[edges].reset_index(drop=True)
        return EdgeRows(self.heads[edges], self.tails[edges], attributes, self.directed)

    def among(self, rows: np.ndarray, n_nodes: int) -> "EdgeRows":
        """The edges between these node rows, with their ends as places in `rows`."""
        places = np.full(n_nodes, -1, np.int32)
        places[rows] = np.arange(len(rows))
        inside = places >= 0
        leaving = np.flatnonzero(inside[self.heads])
        kept = self.take(leaving[inside[self.tails[leaving]]])
        return EdgeRows(places[kept.heads], places[kept.tails], kept.attributes, self.directed)

    def pairs(self) -> np.ndarray:
        """A number for each edge, which parallel edges share."""
        ends = np.stack([self.heads, self.tails]).astype(np.int64)
        first, second = ends if self.directed else np.sort(ends, axis=0)
        return first << 32 | second

    def distinct(self) -> "EdgeRows":
        """Without loops, and without edges that repeat another in its ends and all attributes."""
        keys = [pd.Series(self.pairs())]
        for _, column in self.attributes.items():  # lists and records cannot be hashed
            keys.append(column.map(repr) if column.dtype == object else column)
        repeated = pd.DataFrame(dict(enumerate(keys))).duplicated().to_numpy()
        return self.take(np.flatnonzero(~repeated & (self.heads != self.tails)))
