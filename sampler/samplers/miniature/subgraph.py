"""An induced subgraph whose statistics are kept up to date as nodes come and go."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from sampler.kernels.compilation import Record, Table, inlined, new_table, routine

CLUSTERING_BINS = 32


class Traits(NamedTuple):
    """What is known of each node besides its links."""

    # The values that each node holds, and what a miscount of each value adds to the error.
    value_ptr: np.ndarray
    values: np.ndarray
    value_weights: np.ndarray
    # Columns along which linked nodes may be alike: codes (-1 is missing), and standard scores.
    codes: np.ndarray
    numbers: np.ndarray


class Subgraph(NamedTuple):
    indptr: np.ndarray
    indices: np.ndarray
    inner: np.ndarray  # each member's neighbors among the members, where its whole list starts
    nodes: Table
    traits: Traits
    degree_bins: np.ndarray
    histograms: np.ndarray  # of degrees, and of clustering coefficients
    surplus: np.ndarray  # of each value, over its due count
    ends: np.ndarray  # the ends of edges at each code
    columns: Table  # sums over the ends of edges, for the degree and for each column of traits
    totals: Record


def empty_subgraph(
    links: sparse.csr_array, traits: Traits, degree_bins: np.ndarray, due: np.ndarray
) -> Subgraph:
    totals = new_table(1, miscount=float, work=np.int64)[0]
    totals.miscount = due @ traits.value_weights
    n_columns = 1 + traits.codes.shape[1] + traits.numbers.shape[1]
    return Subgraph(
        links.indptr.astype(np.int64),
        links.indices.astype(np.int32),
        np.zeros(links.nnz, np.int32),
        new_table(links.shape[0], triangles=np.int64, degree=np.int32, is_in=bool, is_near=bool),
        traits,
        degree_bins,
        np.zeros((2, max(degree_bins[-1] + 1, CLUSTERING_BINS + 2))),
        -due,
        np.zeros(traits.codes.max(initial=-1) + 1),
        new_table(n_columns, count=float, linear=float, squares=float, products=float),
        totals,
    )


@routine
def toggle(part: Subgraph, node: int) -> None:
    """Add the node, or remove it. Both changes are worked out on the subgraph without it."""
    nodes, inner, indptr = part.nodes, part.inner, part.indptr
    sign, first = -1 if nodes[node].is_in else 1, indptr[node]
    if sign > 0:
        nodes[node].degree = 0
        for other in part.indices[first : indptr[node + 1]]:
            if nodes[other].is_in:
                inner[first + nodes[node].degree] = other
                nodes[node].degree += 1
        part.totals.work += indptr[node + 1] - first
    near = inner[first : first + nodes[node].degree]
    for other in near:
        _count(part, other, -1)
        nodes[other].is_near = True
        if sign < 0:
            nodes[other].degree -= 1
            slot = indptr[other]
            while inner[slot] != node:
                slot += 1
            inner[slot] = inner[indptr[other] + nodes[other].degree]
    corners = products = 0
    for other in near:
        shared = around = 0
        for third in inner[indptr[other] : indptr[other] + nodes[other].degree]:
            shared += int(nodes[third].is_near)
            around += int(nodes[third].degree)
        nodes[other].triangles += sign * shared
        corners += shared
        products += 2 * around + shared + 2 * len(near) * (int(nodes[other].degree) + 1)
        part.totals.work += nodes[other].degree + 8 * len(part.columns)
        _count_edge(part, node, other, sign)
    for other in near:
        if sign > 0:
            inner[indptr[other] + nodes[other].degree] = node
            nodes[other].degree += 1
        nodes[other].is_near = False
        _count(part, other, 1)
    nodes[node].triangles, nodes[node].is_in = corners // 2, sign > 0
    _count(part, node, sign)
    part.columns[0].products += sign * products
    traits = part.traits
    for value in traits.values[traits.value_ptr[node] : traits.value_ptr[node + 1]]:
        change = abs(part.surplus[value] + sign) - abs(part.surplus[value])
        part.totals.miscount += traits.value_weights[value] * change
        part.surplus[value] += sign
    part.totals.work += 50 + traits.value_ptr[node + 1] - traits.value_ptr[node]


@inlined
def _count(part: Subgraph, node: int, sign: int) -> None:
    degree, triangles = float(part.nodes[node].degree), part.nodes[node].triangles
    part.histograms[0, part.degree_bins[int(degree)]] += sign
    # The coefficients 0 and 1 are common, and have bins of their own.
    coefficient = 2 * triangles / max(degree * (degree - 1), 1.0)
    part.histograms[1, 1 + int(CLUSTERING_BINS * coefficient**0.5) if triangles else 0] += sign
    sums = part.columns[0]
    sums.count += sign * degree
    sums.linear += sign * degree**2
    sums.squares += sign * degree**3


@inlined
def _count_edge(part: Subgraph, head: int, tail: int, sign: int) -> None:
    codes, numbers = part.traits.codes, part.traits.numbers
    for column in range(codes.shape[1]):
        one, other, sums = codes[head, column], codes[tail, column], part.columns[1 + column]
        if one >= 0 and other >= 0:
            sums.count += 2 * sign
            sums.products += 2 * sign * (one == other)
            sums.linear += 2 * sign * part.ends[one] + 1  # of the squared counts of the codes
            part.ends[one] += sign
            sums.linear += 2 * sign * part.ends[other] + 1
            part.ends[other] += sign
    for column in range(numbers.shape[1]):
        x, y = numbers[head, column], numbers[tail, column]
        if not np.isnan(x + y):
            sums = part.columns[1 + codes.shape[1] + column]
            sums.count += 2 * sign
            sums.linear += sign * (x + y)
            sums.squares += sign * (x * x + y * y)
            sums.products += 2 * sign * x * y


@inlined
def assortativity(part: Subgraph, column: int) -> float:
    """Pearson's coefficient over the edges, or Newman's for codes. 0 where nothing varies."""
    sums = part.columns[column]
    if sums.count < 1:
        return 0.0
    chance, most = (sums.linear / sums.count) ** 2, sums.squares / sums.count
    if 0 < column <= part.traits.codes.shape[1]:
        chance, most = sums.linear / sums.count**2, 1.0
    return (sums.products / sums.count - chance) / (most - chance) if most - chance > 1e-7 else 0.0
