"""Tables of estimates, with an interval only where the sample can support one."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.errors import CapabilityError, unknown_name
from sampler.estimates import evidence
from sampler.estimates.canvassing import Canvassed
from sampler.estimates.designs import Design, Even, Walked
from sampler.estimates.evidence import Weighted
from sampler.estimates.intervals import mean_bounds, share_bounds, tail_weight
from sampler.estimates.mixing import is_sticky, keeps_to_one_value, lingers
from sampler.estimates.values import declared_kind, indicators, measured, resolve_kind
from sampler.graph.attributed import AttributedGraph
from sampler.graph.features import as_numbers
from sampler.graph.infer import is_date

COLUMNS = ["estimate", "low", "high", "effective_size", "note"]
FEWEST_NODES = 30
#: A mean has no bound for nodes out of reach, so they must be this rare.
NEGLIGIBLE_SHARE = 0.01
#: Beyond this `tail_weight`, a mean rests on values that most samples lack.
HEAVIEST_TAIL = 0.8
#: So many nodes with a value tell half of what there is to know about their weights.
TELLING_HOLDERS = 10


class Estimator:
    """Answers for one sample. `own` has its nodes' attributes, and `graph` their kinds."""

    def __init__(self, design: Design, own: pd.DataFrame, graph: AttributedGraph) -> None:
        if type(design) is Design:
            raise CapabilityError(
                "This sample cannot stand for its network, because its method leans to some nodes "
                "by unknown amounts. Draw one with poll, random_walk or uniform."
            )
        self.own, self.graph, self.design = own, graph, design
        self.walk = design if isinstance(design, Walked) else None
        self.refusal = None if isinstance(design, Even | Canvassed) else design.why_no_weights()

    def column(self, column: Any, kind: str | None) -> pd.DataFrame:
        name = column if isinstance(column, str) else None
        if name is not None and name not in self.own:
            raise unknown_name("column", name, self.own.columns)
        cells = measured(column, self.own.index) if name is None else self.own[name]
        kind = resolve_kind(cells, kind, declared_kind(self.graph, name) if name else None)
        if self.refusal:
            labels = ["mean"] if kind == "numeric" else indicators(cells, kind).labels
            return _refused(labels[:-1] or labels, self.refusal)
        doubt = self.doubt or self._doubt_about(cells, kind)
        if self.walk and kind == "categorical" and not doubt and keeps_to_one_value(cells):
            doubt = "the walk hardly ever left one value, and the others may be a closed group"
        seen, values, note = self._evidence(cells, name, kind)
        if kind == "numeric" and is_date(cells):
            note = "in days since 1970"
        tables = [self._shares(seen, values, kind, doubt)]
        if kind == "numeric":
            remainders: np.ndarray | float = 0.0
            if self.walk and name and values is not cells:
                lost = self.walk.around.neighbors.remainders.get(name, np.zeros(len(cells)))
                remainders = evidence.of_walk(self.walk).weights @ lost
            tables.insert(0, self._mean(seen, as_numbers(values), doubt, remainders))
        table = pd.concat(tables) if len(tables[-1]) else tables[0]
        return table.assign(note=table["note"].replace("", note)).rename_axis(cells.name)

    def network(self) -> pd.DataFrame:
        labels = ["nodes", "mean degree"]
        if self.refusal or self.walk is None:
            return _refused(labels, self.refusal or "uniform nodes show no links; use poll")
        degrees = self.walk.lists.sum(axis=1)
        doubt = self.doubt or self._doubt_about(pd.Series(degrees, name="degree"), "numeric")
        seen = evidence.of_walk(self.walk)
        if (listed := self._neighbor_degrees[0]) is not None:
            seen, degrees = evidence.of_neighbors(self.walk), listed
        size = _refused(labels[:1], "the walk seldom met a node twice; crawl more")
        if self.walk.skips_nodes:
            size = _refused(labels[:1], "the walk passed through many excluded nodes")
        if found := self.walk.network_size:
            size = _table(labels[:1], *found, np.nan, doubt or self._unreached_doubt)
        return pd.concat([size, self._mean(seen, degrees, doubt).set_axis(labels[1:])])

    @cached_property
    def doubt(self) -> str:
        """Why no estimate from this sample gets an interval, or the empty text."""
        n = len(self.own)
        if isinstance(self.design, Canvassed):
            return self.design.note
        if n < FEWEST_NODES and self._unseen:
            return f"the sample is too small; draw at least {FEWEST_NODES} nodes"
        if self.walk is None:
            return ""
        if not self.walk.is_one_walker:
            return "the steps of several walkers are mingled; use poll"
        if self.walk.too_small:
            return f"{self.walk.too_small}; crawl more"
        if lingers(self.walk.lists):
            return "the walk lingers in communities and has not mixed; crawl more"
        schema, target = self.graph.schema, self.graph.targets.classification
        for name in dict.fromkeys([*schema.discrete, *schema.numeric, *filter(None, [target])]):
            cells = self.own[name]
            if doubt := self._doubt_about(cells, declared_kind(self.graph, name) or ""):
                return doubt
        return ""

    def _doubt_about(self, cells: pd.Series, kind: str) -> str:
        if self.walk is None:
            return ""
        if kind == "numeric":
            ranks = pd.Series(as_numbers(cells)).rank(pct=True).fillna(0.5)
            values = sparse.csr_array((ranks - ranks.mean()).to_numpy()[:, None])
        else:
            values = indicators(cells, kind).matrix
        if not is_sticky(values):
            return ""
        return f"{cells.name} comes in long runs, so the walk has not mixed; crawl more"

    @property
    def _unseen(self) -> float:
        """The factor by which having seen part of all nodes shrinks a variance."""
        population = self.design.population if isinstance(self.design, Even) else None
        return max(1 - len(self.own) / population, 0.0) if population else 1.0

    @property
    def _unreached(self) -> float:
        return (self.walk and self.walk.out_of_reach) or 0.0

    @property
    def _unreached_doubt(self) -> str:
        if self._unreached <= NEGLIGIBLE_SHARE:
            return ""
        return f"{self._unreached:.0%} of the nodes are out of reach; sample the largest component"

    @cached_property
    def _neighbor_degrees(self) -> tuple[np.ndarray | None, str]:
        return evidence.neighbor_degrees(self.walk, self.own) if self.walk else (None, "")

    def _evidence(
        self, cells: pd.Series, name: str | None, kind: str
    ) -> tuple[Weighted, pd.Series, str]:
        """The best of what was seen of a column, with the cells of the nodes that it weighs."""
        if isinstance(self.design, Canvassed):
            return Weighted(self.design.seen.parts, False), self.design.seen.profiles[name], ""
        if self.walk is None:
            return evidence.of_even(len(cells)), cells, ""
        neighbors = self.walk.around.neighbors
        profiles = neighbors.profiles
        if name is None or name not in profiles or profiles.empty:
            return evidence.of_walk(self.walk), cells, ""
        if name in neighbors.altered and kind != declared_kind(self.graph, name):
            return evidence.of_walk(self.walk), cells, ""
        if self.walk.skips_nodes:
            return (
                evidence.of_walk(self.walk),
                cells,
                "neighbors were not used, as many are excluded",
            )
        degrees, note = self._neighbor_degrees
        if degrees is not None:
            return evidence.of_neighbors(self.walk), profiles[name], note
        if kind == "numeric":
            return evidence.of_walk(self.walk), cells, note
        both = pd.concat(
            [cells.astype(object).reset_index(drop=True), profiles[name].astype(object)]
        )
        return evidence.of_link_ends(self.walk), both, note

    def _shares(self, seen: Weighted, cells: pd.Series, kind: str, doubt: str) -> pd.DataFrame:
        matrix, labels = indicators(cells, kind)
        spread = seen.shares(matrix, exclusive=kind == "categorical").shrunk(self._unseen)
        share, nodes = spread.estimate, ~cells.index.duplicated()
        holders = matrix[nodes].sum(axis=0)
        # Until several nodes have shown a value, the next one to do so may be as heavy as any.
        untold = TELLING_HOLDERS / (TELLING_HOLDERS + np.minimum(holders, nodes.sum() - holders))
        heavy = untold * self._unseen * (seen.node_weights**2).sum()
        usual = spread.variance.sum() / max(share @ (1 - share), 1e-12)
        low, high = share_bounds(spread, np.maximum(heavy, usual))
        if self._unseen:  # a value is listed because a node has it, so one node proves nothing
            low[holders < 2] = 0
        low, high = low * (1 - self._unreached), high + (1 - high) * self._unreached
        table = _table(
            labels, share, low, high, _ratio(share * (1 - share), spread.variance), doubt
        )
        return table[share > 0].sort_values("estimate", ascending=False, kind="stable")

    def _mean(
        self, seen: Weighted, numbers: np.ndarray, doubt: str, remainders: np.ndarray | float = 0.0
    ) -> pd.DataFrame:
        present = np.flatnonzero(~np.isnan(numbers) & (seen.node_weights > 0))
        if not len(present):
            return _refused(["mean"], "no node that was seen has a value")
        seen, numbers = seen.only(present), numbers[present]
        # Centered and scaled, so that squaring loses nothing and the longer tail is the upper one.
        center = np.median(numbers)
        unit = max(numbers.max() - center, numbers.min() - center, key=abs) or 1.0
        scaled, weights = (numbers - center) / unit, seen.node_weights
        spread = seen.mean(scaled, remainders / unit).shrunk(self._unseen)
        if self._unseen and not doubt:
            if len(present) < FEWEST_NODES:
                doubt = f"fewer than {FEWEST_NODES} nodes have a value; draw more"
            elif not scaled.any():
                doubt = "all values seen are equal, which says nothing of the rare others"
            elif min(tail_weight(scaled), tail_weight(spread.influence[:, 0])) > HEAVIEST_TAIL:
                doubt = "a few huge values decide this mean; estimate its logarithm, or a share"
        bounds = np.sort(center + unit * np.array(mean_bounds(spread)), axis=0)
        found = center + unit * spread.estimate, *bounds
        effective = _ratio(weights @ (scaled - spread.estimate) ** 2, spread.variance)
        return _table(["mean"], *found, effective, doubt or self._unreached_doubt)


def _ratio(top: Any, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom > 1e-24, bottom, np.nan)


def _table(labels: list[Any], *columns: Any) -> pd.DataFrame:
    """`columns` are those of `COLUMNS`, with a doubt for the note. A doubt blanks the interval."""
    *numbers, doubt = columns
    if doubt:
        numbers[1:] = [np.nan] * 3
    cells = [*numbers, doubt and f"cannot tell: {doubt}"]
    index = pd.Index(labels, dtype=object, tupleize_cols=False)
    return pd.DataFrame(dict(zip(COLUMNS, cells, strict=True)), index)


def _refused(labels: list[Any], reason: str) -> pd.DataFrame:
    return _table(labels, *[np.nan] * 4, reason)
