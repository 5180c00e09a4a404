"""The content of the nodes seen as points, scaled by those nodes alone, and its clusters."""

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.graph.building import spans
from sampler.graph.features import Features
from sampler.graph.gaps import centered, filled
from sampler.graph.scaling import Scaler
from sampler.graph.vectors import Matrix

#: Wider content is projected on this many principal directions.
DIMENSIONS = 64
#: The directions and the cluster centers are fitted on at most so many rows, or a few per cluster.
FIT_ROWS, FIT_ROWS_PER_CLUSTER = 4000, 20
#: More clusters than this are found in two levels, so that the time stays near linear.
FLAT_CLUSTERS = 512
#: Broad clusters are as many as the paper counts, and are found a few times over to even out luck.
BROAD_CLUSTERS, BROAD_FITS = 32, 4
SEED_TRIES, LLOYD_STEPS = 4, 8


def _discrete_values(features: Features, rows: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """A 0/1 matrix of these rows by the categories and tags in them, and each value's column.

    Values are numbered as they appear, because the graph's own codes depend on unseen nodes.
    """
    codes, width = features.codes[rows], features.n_tag_columns
    owners, held = np.nonzero(codes >= 0)[0], codes[codes >= 0]
    if width:
        first, last = features.tag_ptr[rows * width], features.tag_ptr[(rows + 1) * width]
        owners = np.r_[owners, np.repeat(np.arange(len(rows)), last - first)]
        order = np.argsort(owners, kind="stable")
        owners, held = owners[order], np.r_[held, features.tags[spans(first, last)]][order]
    values, seen = pd.factorize(held)
    cells = np.ones(len(values), np.float32), values, owners.searchsorted(np.arange(len(rows) + 1))
    return sparse.csr_array(cells, shape=(len(rows), len(seen))), features.value_column[seen]


def held_values(features: Features, rows: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """The same, with the words of each text and the dimensions of each sparse vector as values."""
    values, columns = _discrete_values(features, rows)
    for place, vectors in enumerate(features.vectors):
        if _is_sparse(vectors, rows):
            words = _used_dimensions(vectors[rows]) != 0
            values = sparse.hstack([values, words], format="csr", dtype=np.float32)
            column = features.codes.shape[1] + features.n_tag_columns + place
            columns = np.r_[columns, np.full(words.shape[1], column)]
    return values, columns


def _is_sparse(vectors: Matrix, rows: np.ndarray) -> bool:
    """A bag of words counts as one even if it was given as a dense array."""
    if not isinstance(vectors, np.ndarray):
        return True
    some = vectors[rows[:1000]]
    return vectors.shape[1] > DIMENSIONS and 4 * np.count_nonzero(some) < some.size


def _used_dimensions(block: Matrix) -> sparse.csr_array:
    block = sparse.csr_array(block)
    block.eliminate_zeros()
    used, columns = np.unique(block.indices, return_inverse=True)
    block = sparse.csr_array((block.data, columns, block.indptr), (block.shape[0], len(used)))
    block = filled(block)
    block.eliminate_zeros()
    return block


def as_points(features: Features, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Centered points. A number has variance 1, and two unlike categories lie √0.5 apart."""
    numbers = features.numbers[rows]
    dense = [Scaler(numbers).transform(numbers).astype(np.float32)]
    wide = [0.5 * _unit_cells(*_discrete_values(features, rows))]
    for vectors in features.vectors:
        if _is_sparse(vectors, rows):
            wide.append(_weighted_by_rarity(_used_dimensions(vectors[rows])))
        else:
            dense.append(_standardized(centered(vectors[rows])))
    if sum(block.shape[1] for block in wide) > DIMENSIONS:
        dense.append(_principal(sparse.hstack(wide, format="csr"), rng))
    else:
        dense += [block.toarray() for block in wide]
    points = np.hstack([*dense, np.zeros((len(rows), 1), np.float32)], dtype=np.float32)
    points -= points.mean(axis=0, dtype=np.float64).astype(np.float32)
    return _principal(points, rng) if points.shape[1] > 2 * DIMENSIONS else points


def _unit_cells(values: sparse.csr_array, columns: np.ndarray) -> sparse.csr_array:
    """Each node's values of one column with length 1 together, however many tags they are."""
    owners = np.repeat(np.arange(values.shape[0]), np.diff(values.indptr))
    cells = owners * (columns.max(initial=0) + 1) + columns[values.indices]
    lengths = np.sqrt(np.bincount(cells), dtype=np.float32)[cells]
    return sparse.csr_array((1 / lengths, values.indices, values.indptr), values.shape)


def unit_rows(matrix: Matrix) -> Matrix:
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix


def _standardized(block: np.ndarray) -> np.ndarray:
    """Dimensions that count alike, and together as much as one number."""
    block /= np.maximum(np.abs(block).max(axis=0), np.finfo(np.float32).tiny)
    deviation = np.sqrt(np.einsum("ij,ij->j", block, block, dtype=np.float64) / len(block))
    block /= np.where(deviation > 0, deviation, 1) * np.sqrt(max(block.shape[1], 1))
    return block


def _weighted_by_rarity(counts: sparse.csr_array) -> sparse.csr_array:
    """Tf-idf among these rows. A row's smallest entry counts as 1, so no unit matters."""
    sizes, amounts = np.diff(counts.indptr), np.abs(counts.data, dtype=np.float64)
    amounts /= np.repeat(
        np.minimum.reduceat(amounts, counts.indptr[:-1][sizes > 0]), sizes[sizes > 0]
    )
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + np.bincount(counts.indices)))
    cells = np.sign(counts.data) * np.log1p(amounts) * rarity[counts.indices]
    arrays = cells.astype(np.float32), counts.indices, counts.indptr
    return unit_rows(sparse.csr_array(arrays, counts.shape))


def _principal(matrix: Matrix, rng: np.random.Generator) -> np.ndarray:
    """The rows in a basis for their main directions, found by power iteration."""
    fitted = matrix[rng.permutation(matrix.shape[0])[:FIT_ROWS]]
    mixes = rng.standard_normal((fitted.shape[0], DIMENSIONS), np.float32)
    for _ in range(3):
        mixes = np.linalg.qr(fitted @ (fitted.T @ mixes))[0]
    directions = fitted.T @ mixes
    squares, turns = np.linalg.eigh((directions.T @ directions).astype(np.float64))
    kept = squares > 1e-6 * squares.max()
    return matrix @ (directions @ (turns[:, kept] / np.sqrt(squares[kept])).astype(np.float32))


def clusters(
    points: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each point's k-means cluster, and its squared distance from the center."""
    if count >= len(points):
        return np.arange(len(points)), np.zeros(len(points))
    n_centers = count if count <= FLAT_CLUSTERS else min(int(np.sqrt(count)), FLAT_CLUSTERS)
    fitted = rng.permutation(len(points))[: max(FIT_ROWS, FIT_ROWS_PER_CLUSTER * n_centers)]
    centers = _centers(points[fitted], n_centers, rng)
    offsets = centers[labels := _nearest(points, centers)]
    offsets -= points
    gaps = np.einsum("ij,ij->i", offsets, offsets).astype(np.float64)
    if n_centers < count and labels.min() < labels.max():
        first = 0
        for members in pd.Series(labels).groupby(labels).indices.values():
            part = max(round(count * len(members) / len(points)), 1)
            inner, gaps[members] = clusters(points[members], part, rng)
            labels[members], first = first + inner, first + part
    return labels, gaps


def broad_clusters(points: np.ndarray, rng: np.random.Generator) -> sparse.csr_array:
    """A 0/1 matrix of the points by the clusters of several coarse fits."""
    fits = [one_hot(clusters(points, BROAD_CLUSTERS, rng)[0]) for _ in range(BROAD_FITS)]
    return sparse.hstack(fits, format="csr")


def _centers(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Greedy k-means++, then Lloyd's steps. To import scikit-learn's would take a second."""
    # With these two further columns, one product gives squared distances.
    squares, ones = np.einsum("ij,ij->i", points, points), np.ones(len(points), points.dtype)
    rows, columns = np.c_[points, ones, squares], np.vstack([-2 * points.T, squares, ones])
    seeds, gaps = [0], ((points - points[0]) ** 2).sum(axis=1)
    for luck in rng.random((count - 1, SEED_TRIES)):
        if (odds := gaps.cumsum(dtype=np.float64))[-1] <= 1e-9:
            break
        tried = odds.searchsorted(luck * odds[-1])
        after = np.minimum(rows[tried] @ columns, gaps)
        best = (after @ ones).argmin()
        seeds.append(tried[best])
        gaps = np.maximum(after[best], 0)
    centers = points[seeds]
    for _ in range(LLOYD_STEPS):
        labels = _nearest(points, centers)
        sizes = np.bincount(labels)
        sums = (one_hot(labels).T @ points)[sizes > 0]
        centers, before = sums / sizes[sizes > 0, None].astype(points.dtype), centers
        if np.array_equal(centers, before):
            break
    return centers


def _nearest(points: np.ndarray, centers: np.ndarray) -> np.ndarray:
    lifted = np.vstack([centers.T, -np.einsum("ij,ij->i", centers, centers) / 2])
    labels, block = np.empty(len(points), np.int64), np.ones((1024, len(lifted)), points.dtype)
    for first in range(0, len(points), len(block)):
        rows = block[: len(points) - first]
        rows[:, :-1] = points[first : first + len(block)]
        (rows @ lifted).argmax(axis=1, out=labels[first : first + len(block)])
    return labels


def one_hot(labels: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)))


def ranks_within(groups: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """For each row, how many rows of its group have a smaller key. Keys must differ."""
    order = np.argsort(keys)
    order = order[np.argsort(groups[order] * len(order) + np.arange(len(order)))]
    places, ordered = np.arange(len(order)), groups[order]
    ranks = np.empty(len(order), np.int64)
    ranks[order] = places - np.maximum.accumulate(places * (ordered != np.roll(ordered, 1)))
    return ranks
