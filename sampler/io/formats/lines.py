"""Formats with one entry on each line: KONECT, SIF, and LINQS's `.cites` and `.content`."""

import io
import re
from collections.abc import Iterator
from typing import IO

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.errors import DataError
from sampler.graph.vectors import as_cells
from sampler.io.formats.records import Records, Tables, decoded

_KONECT_COLUMNS = ["source", "target", "weight", "time"]


def read_konect(stream: IO[bytes]) -> Tables:
    text = decoded(stream)
    try:
        lines = io.StringIO(text.replace("#", "%"))  # pandas takes one comment mark
        edges = pd.read_csv(lines, sep=r"\s+", comment="%", header=None)
    except ValueError as error:
        raise DataError(
            f"The KONECT file is cut off or malformed ({str(error).strip()}). Copy it again."
        ) from None
    if not 2 <= edges.shape[1] <= 4 or any(edges[end].dtype.kind != "i" for end in (0, 1)):
        raise DataError(
            "A KONECT line holds two whole numbers, and then at most a weight and a time. "
            "Correct the lines that do not, or remove the first line and read it as a table."
        )
    edges.columns = pd.Index(_KONECT_COLUMNS[: edges.shape[1]])
    if declared := re.match(r"\s*% *(bip|asym|sym)\b", text):
        edges.attrs[{"bip": "bipartite", "asym": "directed", "sym": "mutual"}[declared[1]]] = True
    return edges, pd.DataFrame(index=pd.RangeIndex(0))


def read_sif(stream: IO[bytes]) -> Tables:
    """A line is a node alone, or a node, a relation and any number of targets."""
    records = Records()
    for place, (source, *rest) in _fields(stream):
        if len(rest) == 1:
            raise DataError(
                f"At {place}, there are two fields. Write a source, a relation and its targets, "
                "or name the file .txt if each line is the two ends of an edge."
            )
        for node in (source, *rest[1:]):
            records.add_node(node, {}, place)
        for target in rest[1:]:
            records.add_edge(source, target, {"interaction": rest[0]}, place)
    return records.tables()


def read_cites(stream: IO[bytes]) -> Tables:
    """The cited paper comes first, so each link runs from right to left."""
    records = Records()
    records.directed = True
    for place, fields in _fields(stream):
        if len(fields) != 2:
            raise DataError(f"At {place}, give two ids: the cited paper and the citing one.")
        records.add_edge(fields[1], fields[0], {}, place)
    return records.tables()


def read_content(stream: IO[bytes]) -> pd.DataFrame:
    """A line is an id, a number for each word, and a class."""
    ids, labels, words, values, width = [], [], [], [], 0
    for place, fields in _fields(stream):
        width = width or len(fields)
        try:
            row = np.array(fields[1:-1], float)
        except ValueError as error:
            raise DataError(f"At {place}, a feature is no number ({error}). Correct it.") from None
        if len(fields) != width or width < 3:
            raise DataError(
                f"At {place}, there are {len(fields):,} fields. Give each line an id, the same "
                "number of features, and a class."
            )
        ids.append(fields[0])
        labels.append(fields[-1])
        words.append(np.flatnonzero(row))
        values.append(row[words[-1]])
    if not ids:
        raise DataError("The file holds no nodes. Export it again.")
    starts = np.cumsum([0, *map(len, words)])
    matrix = sparse.csr_array(
        (np.concatenate(values), np.concatenate(words), starts), (len(ids), width - 2)
    )
    nodes = pd.DataFrame(index=pd.Index(ids, name="id"))
    nodes["features"], nodes["label"] = as_cells(matrix), labels
    nodes.attrs = {"vectors": ["features"], "target": "label"}
    return nodes


def _fields(stream: IO[bytes]) -> Iterator[tuple[str, list[str]]]:
    """The place and fields of each line. Names may hold spaces if the file has tabs."""
    text = decoded(stream)
    separator = "\t" if "\t" in text else None
    for number, line in enumerate(io.StringIO(text), start=1):
        if fields := [field for part in line.split(separator) if (field := part.strip())]:
            yield f"line {number}", fields
