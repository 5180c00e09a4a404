"""Snowball and forest fire sampling, which both spread breadth-first."""

import math
from dataclasses import dataclass

import numpy as np

from sampler.checks import require_number, require_whole
from sampler.kernels.compilation import kernel, routine
from sampler.kernels.driver import Launch, node_array
from sampler.kernels.primitives import below, uniform
from sampler.kernels.run import (
    Run,
    is_taken,
    keep_edge,
    n_taken,
    restart,
    start_node,
    take,
    taken_at,
)
from sampler.kernels.view import link, neighbors
from sampler.samplers.compiled import CompiledSampler

HUB_DEGREE = 64
EVERY_NEIGHBOR = 2**31


def spreading(run: Run, least: int, extra_odds: float) -> Launch:
    """Each node takes `least` new neighbors, and then one more for as long as a coin says so."""
    return _spread, least, extra_odds, np.zeros_like(run.order), node_array(run, np.uint32)


@routine
def take_neighbors(run: Run, node: int, wanted: int, scratch: np.ndarray) -> int:
    """Take up to `wanted` uniform neighbors that are new. Returns how many there were."""
    low, high = neighbors(run.graph, node)
    got = 0
    # Guessing spares a scan of a hub's whole list for the sake of a few nodes.
    guesses = (high - low) // 8 if high - low > max(HUB_DEGREE, wanted) else 0
    while got < wanted and guesses:
        guesses -= 1
        other = link(run.graph, low + below(run.rng, high - low))
        if not is_taken(run, other):
            keep_edge(run, node, other)
            take(run, other)
            got += 1
    if got == wanted:
        return got
    n_new = 0
    for slot in range(low, high):
        if not is_taken(run, link(run.graph, slot)):
            scratch[n_new] = link(run.graph, slot)
            n_new += 1
    while got < wanted and n_new:
        place = below(run.rng, n_new)
        keep_edge(run, node, scratch[place])
        take(run, scratch[place])
        n_new -= 1
        scratch[place] = scratch[n_new]
        got += 1
    return got


@kernel
def _spread(run: Run, least: int, odds: float, embers: np.ndarray, scratch: np.ndarray) -> None:
    take(run, start_node(run))
    burnt = n_embers = 0
    while True:
        extra = int(math.log(uniform(run.rng)) / math.log(odds)) if odds else 0
        if burnt < n_taken(run):
            node = taken_at(run, burnt)
            burnt += 1
            if take_neighbors(run, node, least + extra, scratch) == least + extra:
                embers[n_embers] = node
                n_embers += 1
        elif n_embers:
            # Relighting until something burns is one draw conditioned on being at least 1.
            place, wanted = below(run.rng, n_embers), max(least, 1) + extra
            if take_neighbors(run, embers[place], wanted, scratch) < wanted:
                n_embers -= 1
                embers[place] = embers[n_embers]
        else:
            take(run, restart(run))


@dataclass
class Snowball(CompiledSampler):
    """Breadth-first search that takes at most `k` new neighbors of each node, in random order.

    If the cap leaves the queue empty, it goes on from a sampled node that has new neighbors.

    Goodman, "Snowball sampling", Annals of Mathematical Statistics, 1961.
    """

    name = "snowball"
    k: int | None = None

    def check_params(self) -> None:
        if self.k is not None:
            require_whole("k", self.k, 1)

    def prepare(self, run: Run) -> Launch:
        return spreading(run, min(int(self.k or EVERY_NEIGHBOR), EVERY_NEIGHBOR), 0.0)


@dataclass
class ForestFire(CompiledSampler):
    """Each burning node lights a geometric number of new neighbors, with mean p / (1 - p).

    A fire that dies is lit again at a sampled node that still has new neighbors.

    Leskovec and Faloutsos, "Sampling from large graphs", KDD 2006.
    """

    name = "forest_fire"
    p: float = 0.7

    def check_params(self) -> None:
        require_number("p", self.p, 0, 1, below=True)

    def prepare(self, run: Run) -> Launch:
        return spreading(run, 0, float(self.p))
