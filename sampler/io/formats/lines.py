"""Formats with one entry on each line: SIF, and LINQS's `.cites` and `.content`."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.errors import DataError
from sampler.graph.vectors import as_cells
from sampler.io.formats.records import Records, Tables


def read_sif(text: str) -> Tables:
    """A line is a node alone, or a node, a relation and any number of targets."""
    records = Records()
    for place, (source, *rest) in _fields(text):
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


def read_cites(text: str) -> Tables:
    """The cited paper comes first, so each link runs from right to left."""
    records = Records()
    records.directed = True
    for place, fields in _fields(text):
        if len(fields) != 2:
            raise DataError(f"At {place}, give two ids: the cited paper and the citing one.")
        records.add_edge(fields[1], fields[0], {}, place)
    return records.tables()


def read_content(text: str) -> pd.DataFrame:
    """A line is an id, a number for each word, and a class."""
    ids, labels, words, values, width = [], [], [], [], 0
    for place, fields in _fields(text):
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


def _fields(text: str) -> Iterator[tuple[str, list[str]]]:
    """The place and fields of each line. Names may hold spaces if the file has tabs."""
    separator = "\t" if "\t" in text else None
    for number, line in enumerate(io.StringIO(text), start=1):
        if fields := [field for part in line.split(separator) if (field := part.strip())]:
            yield f"line {number}", fields
