"""A graph as one binary file that processes can share. Nothing in it is pickled."""

import hashlib
import json
from dataclasses import astuple, fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from sampler.errors import DataError
from sampler.graph.adjacency import BuildReport
from sampler.graph.attributed import AttributedGraph, Targets
from sampler.graph.features import Features
from sampler.graph.schema import Schema
from sampler.io.binary.blocks import read_blocks, write_blocks
from sampler.io.binary.cells import dump_cells, load_cells
from sampler.io.binary.columns import Entry, get_array, get_column, get_index, put_array, put_column


def save_graph(graph: AttributedGraph, path: str | PathLike[str]) -> None:
    header, blocks = _take_apart(graph)
    header["report"] = list(map(int, astuple(graph.report)))
    write_blocks(header, blocks, Path(path).expanduser())


def load_graph(path: str | PathLike[str], *, mapped: bool = False) -> AttributedGraph:
    """The graph that `graph.save(path)` wrote.

    With `mapped`, its arrays stay in the file, and processes share one copy. That file must not
    be written to while the graph is in use, and Windows does not let it be replaced.
    """
    file = Path(path).expanduser()
    try:
        graph = _put_together(*read_blocks(file, mapped))
        _check_bounds(graph)
    except DataError:
        raise
    except (ValueError, TypeError, LookupError, ArithmeticError, pa.ArrowException) as error:
        raise DataError(f"{file} holds no valid graph ({error}). Save the graph again.") from None
    return graph


def graph_digest(graph: AttributedGraph) -> str:
    """Changes with any id, edge, cell, kind or target."""
    header, blocks = _take_apart(graph)
    digest = hashlib.sha256(json.dumps(header).encode())
    for block in blocks:
        digest.update(hashlib.sha256(block).digest())
    return digest.hexdigest()


def _take_apart(graph: AttributedGraph) -> tuple[Entry, list[Any]]:
    table = graph.attributes
    blocks: list[Any] = [dump_cells([astuple(graph.schema), astuple(graph.targets)])]

    def put(what: str, column: pd.Series | pd.Index) -> Entry:
        try:
            return put_column(column, blocks)
        except DataError as error:
            raise DataError(f"{what}: {error} Use numbers, text, dates or tuples.") from None

    features = (getattr(graph.features, each.name) for each in fields(Features))
    return {
        "ids": put("The node ids", graph.ids),
        "names": put("The column names", table.columns),
        "columns": [put(f"Column {name!r}", column) for name, column in table.items()],
        "adjacency": [put_array(array, blocks) for array in (graph.indptr, graph.indices)],
        "features": [put_array(array, blocks) for array in features],
    }, blocks


def _put_together(header: Entry, blocks: list[np.ndarray]) -> AttributedGraph:
    kinds, targets = load_cells(blocks[0].tobytes())
    ids = get_index(header["ids"], blocks).rename("id")
    columns = {place: get_column(entry, blocks) for place, entry in enumerate(header["columns"])}
    table = pd.DataFrame(columns, index=pd.RangeIndex(len(ids)), copy=False)
    table.index, table.columns = ids, get_index(header["names"], blocks)
    indptr, indices = (get_array(entry, blocks) for entry in header["adjacency"])
    return AttributedGraph(
        indptr,
        indices,
        table,
        Schema(*kinds),
        targets=Targets(*targets),
        report=BuildReport(*header["report"]),
        features=Features(*(get_array(entry, blocks) for entry in header["features"])),
    )


def _check_bounds(graph: AttributedGraph) -> None:
    """Kernels index with these arrays unchecked."""
    n, features, schema = len(graph.ids), graph.features, graph.schema

    def within(array: np.ndarray, low: int, high: int) -> bool:
        return array.dtype.kind == "i" and (
            not array.size or low <= array.min() <= array.max() < high
        )

    def delimits(offsets: np.ndarray, count: int, items: np.ndarray) -> bool:
        ends = offsets.shape == (count + 1,) and offsets[0] == 0 and offsets[-1] == len(items)
        return ends and within(np.diff(offsets), 0, len(items) + 1)

    if not (
        delimits(graph.indptr, n, graph.indices)
        and delimits(features.tag_ptr, n * len(schema.tags), features.tags)
        and delimits(features.letter_ptr, features.n_values, features.letters)
        and features.codes.shape == (n, len(schema.categorical))
        and features.numbers.shape == (n, len(schema.numeric))
        and within(graph.indices, 0, n)
        and within(features.codes, -1, features.n_values)
        and within(features.tags, 0, features.n_values)
        and within(features.value_column, 0, len(schema.discrete))
    ):
        raise ValueError("its arrays do not fit each other")
