"""Arrays, table columns and Python objects as blocks, keeping their types.

A small JSON object describes each block. A type that JSON lacks becomes {name: value}.
"""

import json
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from sampler.errors import DataError
from sampler.graph.vectors import Matrix, SparseVector, as_cells

_PLAIN = frozenset({type(None), bool, int, float, str})


def dump_cells(cells: Iterable[Any]) -> bytes:
    return json.dumps(_each(cells), separators=(",", ":")).encode()


def load_cells(text: bytes) -> list[Any]:
    return json.loads(text, object_hook=_decode)


def _each(cells: Iterable[Any]) -> list[Any]:
    return [cell if type(cell) in _PLAIN else _encode(cell) for cell in cells]


def _sorted(members: Iterable[Any]) -> list[Any]:
    """A set's own order changes from one process to the next."""
    return sorted(_each(members), key=repr)


def _from_numpy(value: Any) -> list[Any]:
    value = np.asarray(value)
    if value.dtype.kind == "V":
        raise DataError(f"{value!r} is a record, which cannot be stored exactly.")
    if value.dtype == object:
        return ["O", value.shape, _each(value.flat)]
    return [value.dtype.str, value.shape, value.tobytes().hex()]


def _to_array(parts: list[Any]) -> np.ndarray:
    dtype, shape, content = parts
    if dtype == "O":
        return np.fromiter(content, object).reshape(shape)
    return np.frombuffer(bytearray.fromhex(content), dtype).reshape(shape)


_CODECS: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    tuple: (_each, tuple),
    set: (_sorted, set),
    frozenset: (_sorted, frozenset),
    dict: (lambda cell: _each(cell.items()), dict),
    bytes: (bytes.hex, bytes.fromhex),
    complex: (str, complex),
    Decimal: (str, Decimal),
    Fraction: (str, Fraction),
    UUID: (str, UUID),
    date: (date.isoformat, date.fromisoformat),
    time: (time.isoformat, time.fromisoformat),
    datetime: (datetime.isoformat, datetime.fromisoformat),
    timedelta: (lambda t: [t.days, t.seconds, t.microseconds], lambda parts: timedelta(*parts)),
    pd.Timestamp: (pd.Timestamp.isoformat, pd.Timestamp),
    pd.Timedelta: (str, pd.Timedelta),
    type(pd.NA): (str, lambda _: pd.NA),
    type(pd.NaT): (str, lambda _: pd.NaT),
    SparseVector: (
        lambda v: _each([v.indices, v.values, v.width]),
        lambda parts: SparseVector(*parts),
    ),
    np.ndarray: (_from_numpy, _to_array),
    np.generic: (_from_numpy, lambda parts: _to_array(parts)[()]),
}
_DECODERS = {kind.__name__: decode for kind, (_, decode) in _CODECS.items()}


def _encode(cell: Any) -> Any:
    if type(cell) is list:
        return _each(cell)
    kind = np.generic if isinstance(cell, np.generic) else type(cell)
    if kind not in _CODECS:
        raise DataError(f"{cell!r} is a {kind.__name__}, which cannot be stored exactly.")
    return {kind.__name__: _CODECS[kind][0](cell)}


def _decode(tagged: dict[str, Any]) -> Any:
    ((name, value),) = tagged.items()
    return _DECODERS[name](value)


Entry = dict[str, Any]


def put_array(array: np.ndarray, blocks: list[Any]) -> Entry:
    blocks.append(np.ascontiguousarray(array).reshape(-1).view(np.uint8))
    return {"block": len(blocks) - 1, "dtype": array.dtype.str, "shape": array.shape}


def get_array(entry: Entry, blocks: list[np.ndarray]) -> np.ndarray:
    return blocks[entry["block"]].view(entry["dtype"]).reshape(entry["shape"])


def put_matrix(matrix: Matrix, blocks: list[Any]) -> Entry:
    if isinstance(matrix, np.ndarray):
        return put_array(matrix, blocks)
    arrays = (matrix.data, matrix.indices, matrix.indptr)
    return {"csr": [put_array(array, blocks) for array in arrays], "shape": matrix.shape}


def get_matrix(entry: Entry, blocks: list[np.ndarray]) -> Matrix:
    if "csr" not in entry:
        return get_array(entry, blocks)
    arrays = tuple(get_array(part, blocks) for part in entry["csr"])
    matrix = sparse.csr_array(arrays, shape=tuple(entry["shape"]))
    matrix.check_format(full_check=True)
    return matrix


def _stacked(cells: list[Any]) -> Matrix | None:
    """The cells as the rows of a matrix, if all are vectors of one form and type."""

    def form(cell: Any) -> Any:
        if type(cell) is SparseVector:
            return "sparse", cell.width, cell.values.dtype
        numbers = type(cell) is np.ndarray and cell.ndim == 1 and cell.dtype.kind in "biuf"
        return ("dense", len(cell), cell.dtype) if numbers and len(cell) else None

    if not cells or not (first := form(cells[0])) or any(form(cell) != first for cell in cells):
        return None
    if first[0] == "dense":
        return np.stack(cells)
    values = np.concatenate([cell.values for cell in cells])
    indices = np.concatenate([cell.indices for cell in cells])
    indptr = np.cumsum([0, *(len(cell.indices) for cell in cells)])
    return sparse.csr_array((values, indices, indptr), shape=(len(cells), first[1]))


def put_column(column: pd.Series | pd.Index, blocks: list[Any]) -> Entry:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return {
            "kind": "categories",
            "codes": put_array(column.array.codes, blocks),
            "categories": put_column(dtype.categories, blocks),
            "ordered": bool(dtype.ordered),
        }
    if pd.api.types.is_object_dtype(dtype):
        present = np.asarray(pd.notna(column))
        if (matrix := _stacked(column[present].tolist())) is not None:
            return {
                "kind": "vectors",
                "matrix": put_matrix(matrix, blocks),
                "present": put_array(present, blocks),
                "gaps": put_column(column[~present], blocks),
            }
        blocks.append(dump_cells(column))
        return {"kind": "cells", "block": len(blocks) - 1}
    if isinstance(dtype, np.dtype):
        return {"kind": "array", **put_array(column.to_numpy(), blocks)}
    try:
        table = pa.Table.from_pandas(pd.DataFrame({"cells": column.array}), preserve_index=False)
    except (pa.ArrowException, TypeError, ValueError):
        raise DataError(f"The type {dtype} cannot be stored exactly.") from None
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table.combine_chunks())
    blocks.append(sink.getvalue())
    return {"kind": "arrow", "block": len(blocks) - 1}


def get_column(entry: Entry, blocks: list[np.ndarray]) -> pd.Series:
    if entry["kind"] == "categories":
        categories = get_index(entry["categories"], blocks)
        codes = get_array(entry["codes"], blocks)
        return pd.Series(pd.Categorical.from_codes(codes, categories, entry["ordered"]))
    if entry["kind"] == "array":
        return pd.Series(get_array(entry, blocks), copy=False)
    if entry["kind"] == "vectors":
        present = get_array(entry["present"], blocks)
        cells = np.empty(len(present), object)
        matrix = get_matrix(entry["matrix"], blocks)
        if matrix.shape[0] > len(present):  # rows without a width take no room in the file
            raise ValueError("a column has more vectors than rows")
        cells[present] = as_cells(matrix)
        cells[~present] = get_column(entry["gaps"], blocks).to_numpy()
        return pd.Series(cells, dtype=object)
    block = blocks[entry["block"]]
    if entry["kind"] == "cells":
        return pd.Series(np.fromiter(load_cells(block.tobytes()), object), dtype=object)
    table = pa.ipc.open_stream(pa.py_buffer(block)).read_all()
    table.validate(full=True)
    return table.to_pandas()["cells"]


def get_index(entry: Entry, blocks: list[np.ndarray]) -> pd.Index:
    cells = get_column(entry, blocks)
    return pd.Index(cells, dtype=cells.dtype, tupleize_cols=False).rename(None)
