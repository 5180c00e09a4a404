"""A graph as one binary file that processes can share. Nothing in it is pickled."""

import hashlib
import json
from dataclasses import astuple, fields
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd

from sampler.errors import DataError
from sampler.graph.binary.blocks import read_blocks, write_blocks
from sampler.graph.binary.values import (
    Entry,
    dump_cells,
    get_array,
    get_column,
    get_index,
    load_cells,
    put_array,
    put_column,
)
from sampler.graph.building import BuildReport
from sampler.graph.features import Features
from sampler.graph.schema import Schema, Targets


class GraphParts(Protocol):
    """What the file holds of an `AttributedGraph`."""

    indptr: np.ndarray
    indices: np.ndarray
    attributes: pd.DataFrame
    schema: Schema
    targets: Targets
    report: BuildReport
    features: Features


def save_graph(graph: GraphParts, path: str | PathLike[str]) -> None:
    header, blocks = _take_apart(graph)
    header["report"] = list(map(int, astuple(graph.report)))
    write_blocks(header, blocks, Path(path).expanduser())


def graph_digest(graph: GraphParts) -> str:
    """Changes with any id, edge, cell, kind or target."""
    header, blocks = _take_apart(graph)
    digest = hashlib.sha256(json.dumps(header).encode())
    for block in blocks:
        digest.update(hashlib.sha256(block).digest())
    return digest.hexdigest()


def _take_apart(graph: GraphParts) -> tuple[Entry, list[Any]]:
    table = graph.attributes
    blocks: list[Any] = [dump_cells([astuple(graph.schema), astuple(graph.targets)])]

    def put(what: str, column: pd.Series | pd.Index) -> Entry:
        try:
            return put_column(column, blocks)
        except DataError as error:
            raise DataError(f"{what}: {error} Use numbers, text, dates or tuples.") from None

    features = (getattr(graph.features, each.name) for each in fields(Features)[:-1])
    return {
        "ids": put("The node ids", table.index),
        "names": put("The column names", table.columns),
        "columns": [put(f"Column {name!r}", column) for name, column in table.items()],
        "adjacency": [put_array(array, blocks) for array in (graph.indptr, graph.indices)],
        "features": [put_array(array, blocks) for array in features],
    }, blocks


def read_parts(path: Path, mapped: bool) -> dict[str, Any]:
    """The arguments of `AttributedGraph`, from a file that `save_graph` wrote."""
    header, blocks = read_blocks(path, mapped)
    kinds, targets = load_cells(blocks[0].tobytes())
    ids = get_index(header["ids"], blocks).rename("id")
    columns = {place: get_column(entry, blocks) for place, entry in enumerate(header["columns"])}
    table = pd.DataFrame(columns, index=pd.RangeIndex(len(ids)), copy=False)
    table.index, table.columns = ids, get_index(header["names"], blocks)
    indptr, indices = (get_array(entry, blocks) for entry in header["adjacency"])
    arrays: list[Any] = [get_array(entry, blocks) for entry in header["features"]]
    return {
        "indptr": indptr,
        "indices": indices,
        "attributes": table,
        "schema": Schema(*kinds),
        "targets": Targets(*targets),
        "report": BuildReport(*header["report"]),
        "features": Features(*arrays),
    }
