"""Matrix Market. scipy's parser reads a number only as far as it can: `0,5` as 0, `1D+02` as 1."""

import io
import re

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.errors import DataError
from sampler.graph.building import check_node_count
from sampler.io.formats.adjacency import TOO_MANY_NODES, matrix_edges
from sampler.io.formats.records import Tables, check_bytes

# Network Repository writes the banner with one percent sign, and at times the size as a comment.
_BANNER = re.compile(r"(?i)\s*%+ *MatrixMarket(.*)")
_HEAD = re.compile(r"(?:[ \t]*(?:%.*)?\n)*+")
_SIZE_COMMENT = re.compile(r"(?m)^%+[ \t]*(\d+[ \t]+\d+[ \t]+\d+)\s*\Z")
_MIRRORS = {"symmetric": 1, "hermitian": 1, "skew-symmetric": -1}
_FORTRAN_EXPONENT = str.maketrans("dD", "ee")
_EXACT_IN_A_DOUBLE = 2**53


def read(text: str) -> Tables:
    """Ids count from 1, as in the file."""
    banner = _BANNER.match(text)
    words = banner[1].lower().split() if banner else []
    if "complex" in words:
        raise DataError("The matrix holds complex numbers. Save their absolute values instead.")
    try:
        matrix = _matrix(text, words)
    except DataError:
        raise
    except (ValueError, OverflowError) as error:
        cause = str(error).partition("; use `usecols`")[0].rstrip(".")
        raise DataError(
            f"The file is cut off, malformed or not in Matrix Market format ({cause}). "
            + (
                "Export the graph again, with a point as the decimal mark."
                if banner
                else "If each line is one edge, set format=text."
            )
        ) from None
    edges, ids = matrix_edges(matrix, len(text), first_id=1)
    if not banner:  # one triangle may stand for a symmetric matrix
        edges.attrs.pop("directed", None)
    return edges, pd.DataFrame(index=ids)


def _matrix(text: str, words: list[str]) -> sparse.coo_array:
    head = next(_HEAD.finditer(text))[0]
    body = text[len(head) :].rstrip()
    comment = _SIZE_COMMENT.search(head)
    if comment and int(comment[1].split()[2]) == body.count("\n") + 1:
        body = f"{comment[1]}\n{body}"
    size_line, _, body = body.partition("\n")
    size = [int(word) for word in size_line.split()]
    if not words and len(size) == 2:  # the counts of nodes and of edges
        size.insert(0, size[0])
    if len(size) != (2 if "array" in words else 3):
        raise ValueError("the line with its size is missing")
    shape, mirror = (size[0], size[1]), sum(_MIRRORS.get(word, 0) for word in words)
    if "array" in words:
        rows, columns, values = _array_entries(body, shape, mirror)
    else:
        check_bytes(8 * size[2], len(text))
        check_node_count(max(shape), len(body), TOO_MANY_NODES)  # comments are no data
        rows, columns, values = _listed_entries(body, shape, size[2], "real" in words)
    if "real" not in words and (abs(values) < _EXACT_IN_A_DOUBLE).all() and not (values % 1).any():
        values = values.astype(np.int64)
    if mirror:
        off = rows != columns
        rows, columns = np.r_[rows, columns[off]], np.r_[columns, rows[off]]
        values = np.r_[values, mirror * values[off]]
    return sparse.coo_array((values, (rows, columns)), shape)


def _numbers(body: str) -> np.ndarray:
    if not body:
        return np.empty((0, 3))
    return np.loadtxt(io.StringIO(body.translate(_FORTRAN_EXPONENT)), comments="%", ndmin=2)


def _listed_entries(
    body: str, shape: tuple[int, int], count: int, has_values: bool
) -> tuple[np.ndarray, ...]:
    entries = _numbers(body)
    if len(entries) != count:
        raise ValueError(f"it declares {count:,} entries and has {len(entries):,}")
    if entries.shape[1] not in (2 + has_values, 3):
        raise ValueError("an entry must be a row, a column and the value that the banner declares")
    ends = entries[:, :2]
    if not ((ends >= 1) & (ends <= shape) & (ends == ends.round())).all():
        raise ValueError(f"an entry is not among its {shape[0]:,} rows and {shape[1]:,} columns")
    rows, columns = ends.T.astype(np.int64) - 1
    return rows, columns, entries[:, 2] if entries.shape[1] == 3 else np.ones(count)


def _array_entries(body: str, shape: tuple[int, int], mirror: int) -> tuple[np.ndarray, ...]:
    """Values run down the columns, and only through the lower triangle if it is mirrored."""
    values, n = _numbers(body).ravel(), shape[0]
    count = n * (n + mirror) // 2 if mirror else n * shape[1]
    if len(values) != count:
        raise ValueError(f"it declares {count:,} entries and has {len(values):,}")
    columns, rows = np.triu_indices(n, int(mirror < 0)) if mirror else divmod(np.arange(count), n)
    present = values != 0
    return rows[present], columns[present], values[present]
