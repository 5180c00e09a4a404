"""Scout's distance over all attributes at once, and the search for the nearest sampled node.

Numbers are centered on the median, scaled by the typical deviation from it, and compressed by
asinh, so that one absurd value neither squeezes the others together nor counts for much itself.
A differing category adds 0.5, and so do two disjoint tag sets. A cell that a candidate lacks, or
that looks like a typo, adds nothing. Sampled nodes lie column by column, which lets the processor
compare many at a time.
"""

import math
from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined, routine
from sampler.kernels.primitives import count_bits
from sampler.kernels.view import View
from sampler.samplers.guided.novelty import Novelty, is_believed, new_novelty

MISMATCH = np.float32(0.5)
#: Tag sets are compared as this many 64-bit words; tags beyond that share bits.
TAG_WORDS = 2
#: Medians are taken over at most this many of the nodes seen.
SCALE_NODES = 256
BLOCK = 256
QUERY = -1
#: The degree and the clustering coefficient, which follow the numeric columns if they are in use.
STRUCTURE_AXES = 2
CENTER, SPREAD, STRETCH = range(3)
N_POINTS, N_TAGS = range(2)


class Metric(NamedTuple):
    novelty: Novelty
    # One row per column, one place per sampled node. The last place holds the query.
    numbers: np.ndarray
    codes: np.ndarray
    words: np.ndarray
    scales: np.ndarray
    structure: np.ndarray  # per node, its STRUCTURE_AXES; NaN until it is queried
    tag_bits: np.ndarray  # per code, its bit plus 1, given out in order of first sight
    gaps: np.ndarray
    gap_bits: np.ndarray  # the same memory; integers order as non-negative floats do, but faster
    values: np.ndarray
    state: np.ndarray


def new_metric(view: View, n_points: int, structure: float) -> Metric:
    n_numeric, extra = view.numbers.shape[1], STRUCTURE_AXES if structure else 0
    scales = np.ones((n_numeric + extra, 3))
    scales[n_numeric:, STRETCH] = math.sqrt(structure)
    gaps = np.zeros(BLOCK, np.float32)
    return Metric(
        new_novelty(view),
        np.zeros((n_numeric + extra, n_points + 1), np.float32),
        np.zeros((view.codes.shape[1], n_points + 1), np.int32),
        np.zeros((view.tag_first.shape[1] * TAG_WORDS, n_points + 1), np.uint64),
        scales,
        np.full((len(view.marks), extra), np.nan),
        np.zeros(view.hooks.n_values, np.int64),
        gaps,
        gaps.view(np.int32),
        np.zeros(SCALE_NODES),
        np.zeros(2, np.int64),
    )


@inlined
def n_points(metric: Metric) -> int:
    return metric.state[N_POINTS]


@inlined
def _raw_number(view: View, metric: Metric, node: int, axis: int) -> float:
    n_numeric = view.numbers.shape[1]
    return (
        view.numbers[node, axis] if axis < n_numeric else metric.structure[node, axis - n_numeric]
    )


@inlined
def place_node(view: View, metric: Metric, node: int, place: int) -> None:
    """Write the node at a place of the sample or, at `QUERY`, as the query."""
    for axis in range(len(metric.numbers)):
        center, spread = metric.scales[axis, CENTER], metric.scales[axis, SPREAD]
        score = (_raw_number(view, metric, node, axis) - center) / spread
        size = min(abs(score), 1e100)
        if not math.isnan(score):
            score = math.copysign(math.log(size + math.sqrt(size * size + 1)), score)
        elif place != QUERY:
            score = 0.0
        metric.numbers[axis, place] = score * metric.scales[axis, STRETCH]
    for column in range(len(metric.codes)):
        code = view.codes[node, column]
        usable = code >= 0 and is_believed(metric.novelty, code, column)
        metric.codes[column, place] = code if usable else -1
    for word in range(len(metric.words)):
        metric.words[word, place] = 0
    for column in range(view.tag_first.shape[1]):
        for slot in range(view.tag_first[node, column], view.tag_last[node, column]):
            if not is_believed(metric.novelty, view.tags[slot], len(metric.codes) + column):
                continue
            if not metric.tag_bits[view.tags[slot]]:
                metric.state[N_TAGS] += 1
                metric.tag_bits[view.tags[slot]] = metric.state[N_TAGS]
            bit = (metric.tag_bits[view.tags[slot]] - 1) % (64 * TAG_WORDS)
            word = column * TAG_WORDS + bit // 64
            metric.words[word, place] |= np.uint64(1) << np.uint64(bit % 64)


@routine
def add_point(view: View, metric: Metric, node: int) -> None:
    place_node(view, metric, node, metric.state[N_POINTS])
    metric.state[N_POINTS] += 1


@inlined
def nearest_in(
    metric: Metric, start: int, stop: int, best: float, nearest: int
) -> tuple[float, int]:
    """Improve on (`best`, `nearest`) for the query, among at most `BLOCK` places."""
    gaps, size = metric.gaps, stop - start
    for place in range(size):
        gaps[place] = 0
    for axis in range(len(metric.numbers)):
        own, row = metric.numbers[axis, QUERY], metric.numbers[axis][start:stop]
        if not math.isnan(own):
            for place in range(size):
                gaps[place] += (row[place] - own) * (row[place] - own)
    for column in range(len(metric.codes)):
        code, codes = metric.codes[column, QUERY], metric.codes[column][start:stop]
        if code >= 0:
            for place in range(size):
                gaps[place] += MISMATCH * np.float32(codes[place] != code)
    for word in range(0, len(metric.words), TAG_WORDS):
        low, lows = metric.words[word, QUERY], metric.words[word][start:stop]
        high, highs = metric.words[word + 1, QUERY], metric.words[word + 1][start:stop]
        if low | high:
            for place in range(size):
                apart = count_bits(lows[place] ^ low) + count_bits(highs[place] ^ high)
                either = count_bits(lows[place] | low) + count_bits(highs[place] | high)
                gaps[place] += MISMATCH * np.float32(apart) / np.float32(either)
    lowest = metric.gap_bits[0]
    for place in range(size):
        lowest = min(lowest, metric.gap_bits[place])
    if np.int32(lowest).view(np.float32) < best:
        place = 0
        while metric.gap_bits[place] != lowest:
            place += 1
        return float(gaps[place]), start + place
    return best, nearest


@routine
def _select(values: np.ndarray, count: int, rank: int) -> float:
    """The value of this rank among the first `count`, which are reordered (Hoare's quickselect)."""
    low, high = 0, count - 1
    while low < high:
        pivot, left, right = values[rank], low, high
        while left <= right:
            while values[left] < pivot:
                left += 1
            while values[right] > pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        low, high = left if right < rank else low, right if rank < left else high
    return values[rank]


@inlined
def _gather_values(view: View, metric: Metric, nodes: np.ndarray, axis: int) -> int:
    """Copy one axis of evenly spaced nodes to `metric.values`. Returns how many have a value."""
    count, probes = 0, min(len(nodes), SCALE_NODES)
    for probe in range(probes):
        metric.values[count] = _raw_number(view, metric, nodes[probe * len(nodes) // probes], axis)
        count += not math.isnan(metric.values[count])
    return count


@routine
def rescale(view: View, metric: Metric, seen: np.ndarray, sample: np.ndarray) -> None:
    """Take the scales from the nodes seen, and lay out the sample under them."""
    values = metric.values
    for axis in range(len(metric.numbers)):
        count = _gather_values(view, metric, seen, axis)
        center = _select(values, count, count // 2) if count else 0.0
        apart = 0
        for place in range(count):
            values[apart] = abs(values[place] - center)
            apart += values[apart] > 0
        # 1.48 times the median deviation is the standard deviation of a normal distribution.
        spread = 1.48 * _select(values, apart, apart // 2) if apart else abs(center) or 1.0
        metric.scales[axis, CENTER], metric.scales[axis, SPREAD] = center, spread
    metric.state[N_POINTS] = 0
    for node in sample:
        add_point(view, metric, node)
