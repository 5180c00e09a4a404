"""What a sample keeps of the nodes that it listed but did not take: no ids, and no rare values."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.estimates.values import RARE
from sampler.graph.features import as_numbers, as_tags
from sampler.graph.schema import Schema

#: A value that fewer neighbors have could name them, unless a sampled node has it too.
FEWEST_HOLDERS = 3
#: A rare number is rounded to about this part of its distance from the median, or from 0.
ROUNDING = 1 / 16


@dataclass(frozen=True)
class Neighbors:
    """The nodes on the lists of a sample's nodes, numbered in the order of their first mention."""

    #: A 0/1 matrix with a row for each sampled node and a column for each node listed.
    lists: sparse.csr_array
    #: Which of them could have joined the sample. The fields below cover these alone.
    eligible: np.ndarray
    #: Their categories, tags and numbers, if the sampler bought them, and the kinds of those. The
    #: index is a node's place in the sample, or a negative number of its own.
    profiles: pd.DataFrame = field(default_factory=pd.DataFrame)
    schema: Schema = field(default_factory=Schema)
    #: Their numbers of neighbors, if those came with the attributes.
    degrees: np.ndarray | None = None
    #: The columns in which some cell is not as the source gave it.
    altered: frozenset[str] = frozenset()
    #: By column, what rounding took from each sampled node's sum in `parts`. Means stay exact.
    remainders: dict[str, np.ndarray] = field(default_factory=dict)
    #: By column, the most by which each number may have been rounded.
    slack: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def ends(self) -> sparse.csr_array:
        """The lists without the nodes that are not eligible."""
        return self.lists[:, np.flatnonzero(self.eligible)]

    @property
    def parts(self) -> sparse.csr_array:
        """Each node spreads itself over its neighbors' lists, a part of 1 / degree on each."""
        assert self.degrees is not None
        return self.ends @ sparse.diags_array(1 / np.fmax(self.degrees, 1))

    def with_profiles(
        self, table: pd.DataFrame, places: np.ndarray, schema: Schema, degrees: np.ndarray | None
    ) -> "Neighbors":
        """`table` has the eligible nodes, and `places` their places in the sample, or -1."""
        # Without degrees, no estimate uses the neighbors' numbers.
        schema = Schema(schema.categorical, () if degrees is None else schema.numeric, schema.tags)
        cells = {name: table[name].to_numpy(object) for name in schema.discrete}
        cells |= {name: as_numbers(table[name]) for name in schema.numeric}
        converted = (n for n in schema.numeric if table[n].infer_objects().dtype.kind not in "iuf")
        profiles = pd.DataFrame(
            {name: pd.Series(column, dtype=column.dtype) for name, column in cells.items()},
            pd.RangeIndex(len(places)),
        )
        read = Neighbors(self.lists, self.eligible, profiles, schema, degrees, frozenset(converted))
        return read._anonymous(places)

    def head(self, size: int) -> "Neighbors":
        lists = self.lists[:size]
        eligible = self.eligible[: lists.indices.max(initial=-1) + 1]
        profiles = self.profiles.iloc[: eligible.sum()]
        return replace(
            self,
            lists=lists[:, : len(eligible)],
            eligible=eligible,
            profiles=profiles,
            degrees=None if self.degrees is None else self.degrees[: len(profiles)],
            remainders={name: sums[:size] for name, sums in self.remainders.items()},
            slack={name: most[: len(profiles)] for name, most in self.slack.items()},
        )._anonymous(np.where(profiles.index < size, profiles.index, -1))

    def _anonymous(self, places: np.ndarray) -> "Neighbors":
        is_sampled, cells = places >= 0, {}
        index = pd.Index(np.where(is_sampled, places, -1 - np.arange(len(places))))
        altered, remainders, slack = set(self.altered), dict(self.remainders), dict(self.slack)
        parts = self.parts if self.schema.numeric else None
        for name in self.schema.columns:
            column = self.profiles[name].to_numpy()
            if name in self.schema.tags:
                kept, is_altered = _without_rare_tags(column, is_sampled)
            elif name in self.schema.categorical:
                rare = _is_rare(column, is_sampled)
                kept, is_altered = np.where(rare, RARE, column), bool(rare.any())
            else:
                kept, step = _rounded(column, _is_rare(column, is_sampled))
                lost = np.nan_to_num(column - kept)
                remainders[name] = remainders.get(name, 0) + parts @ lost
                slack[name] = slack.get(name, 0) + np.where(lost, step / 2, 0)
                is_altered = bool(lost.any())
            cells[name] = pd.Series(kept, index, kept.dtype)
            if is_altered:
                altered.add(name)
        anonymous = replace(self, profiles=pd.DataFrame(cells, index), altered=frozenset(altered))
        return replace(anonymous, remainders=remainders, slack=slack)


def _is_rare(values: np.ndarray, is_sampled: np.ndarray) -> np.ndarray:
    codes = pd.factorize(values)[0] + 1
    holders = np.bincount(codes, np.where(is_sampled, FEWEST_HOLDERS, 1))
    return (codes > 0) & (holders[codes] < FEWEST_HOLDERS)


def _without_rare_tags(column: np.ndarray, is_sampled: np.ndarray) -> tuple[np.ndarray, bool]:
    sets = [as_tags(cell) for cell in column]
    tags = np.fromiter((tag for each in sets for tag in each), object)
    rare = set(tags[_is_rare(tags, np.repeat(is_sampled, [len(each) for each in sets]))])
    kept = (list(dict.fromkeys(RARE if tag in rare else tag for tag in each)) for each in sets)
    return np.fromiter(kept, object, len(sets)), bool(rare)


def _rounded(numbers: np.ndarray, rare: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers, and the step to which each rare one was rounded."""
    if not rare.any():
        return numbers, np.zeros(len(numbers))
    distinct = np.unique(numbers[~np.isnan(numbers)])
    center = np.median(distinct)
    usual = np.median(abs(distinct - center)) or abs(center) or 1.0
    # Never coarser than the number itself, which keeps its sign and about its logarithm.
    scale = np.fmin(np.fmax(abs(numbers - center), usual), np.where(numbers, abs(numbers), 1))
    step = 2 ** np.floor(np.log2(scale * ROUNDING))
    return np.where(rare, np.round(numbers / step) * step, numbers), step
