"""A sample as the table that every format holds, and as CSV or Parquet."""

import json
from collections.abc import Collection, Iterable
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from sampler.atomic import atomic_path
from sampler.errors import DataError
from sampler.graph.attributed import AttributedGraph
from sampler.graph.features import COLLECTIONS, as_tags, is_missing
from sampler.io.spreadsheet import write_csv

TAG_SEPARATOR = "|"
_TAKEN_FOR_SEPARATORS = frozenset("|;,")


def node_table(
    graph: AttributedGraph, weights: np.ndarray | None, reserved: Collection[str] = ()
) -> pd.DataFrame:
    """`id`, every attribute, and the weights. No attribute takes the name `id` or one reserved."""
    attributes = graph.attributes.reset_index(drop=True)
    names = [str(name) for name in attributes.columns]
    columns = {"id": pd.Series(graph.ids)}
    for name, (_, column) in zip(names, attributes.items(), strict=True):
        if name.casefold() in ("id", *reserved) or name in columns:
            name = _unused(name, "original_", [*names, *columns])
        columns[name] = column
    if weights is not None:
        columns[weight_column(columns)] = pd.Series(weights)
    return pd.DataFrame(columns)


def weight_column(attributes: Iterable[object]) -> str:
    """The name for the sample's weights, beside attributes of these names."""
    return _unused("weight", "sample_", attributes)


def _unused(name: str, prefix: str, taken: Iterable[object]) -> str:
    folded = {str(each).casefold() for each in taken}  # Gephi and SQL ignore letter case
    while name.casefold() in folded:
        name = prefix + name
    return name


def as_text(column: pd.Series) -> pd.Series:
    """Each cell as text or as missing. Dates are in ISO 8601."""
    cells = column.astype(object).tolist()
    if all(_is_day(cell) for cell in cells if not is_missing(cell)):
        cells = [None if is_missing(cell) else cell.date() for cell in cells]
    return pd.Series([_text(cell) for cell in cells], column.index, object)


def distinct_ids(ids: Iterable[object], texts: Iterable[str]) -> list[str]:
    """The ids' texts. Raises if two nodes would become one."""
    owners: dict[str, object] = {}
    for node, text in zip(ids, texts, strict=True):
        if text in owners:
            raise DataError(
                f"The ids {owners[text]!r} and {node!r} would both be written as {text}. "
                "Rename one of the two nodes."
            )
        owners[text] = node
    return list(owners)


def _is_day(cell: Any) -> bool:
    return isinstance(cell, datetime) and cell.timetz() == time()


def _text(cell: Any) -> str | None:
    if isinstance(cell, COLLECTIONS):
        return _joined(cell)
    if is_missing(cell):
        return None
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _joined(cell: Any) -> str | None:
    """Members in their own order, and as JSON where a separator would be ambiguous."""
    members = as_tags(cell) if isinstance(cell, set | frozenset) else list(cell)
    texts = [str(member) for member in members if not is_missing(member)]
    if any(_TAKEN_FOR_SEPARATORS.intersection(text) for text in texts):
        return json.dumps(texts, ensure_ascii=False)
    return TAG_SEPARATOR.join(texts) or None


def write_spreadsheet(graph: AttributedGraph, weights: np.ndarray | None, path: Path) -> None:
    table = _table(graph, weights)
    for name, column in table.items():
        if column.dtype.kind not in "biuf":
            table[name] = as_text(column)
    write_csv(table, path)


def write_parquet(graph: AttributedGraph, weights: np.ndarray | None, path: Path) -> None:
    table = _table(graph, weights)
    for name, column in table.items():
        if column.dtype == object:
            table[name] = _storable(column)
    with atomic_path(path) as unfinished:
        arrow = pa.Table.from_pandas(table, preserve_index=False)
        parquet.write_table(arrow, unfinished, write_page_checksum=True)


def _table(graph: AttributedGraph, weights: np.ndarray | None) -> pd.DataFrame:
    table = node_table(graph, weights)
    if table["id"].dtype == object:
        table["id"] = distinct_ids(table["id"], map(str, table["id"]))
    return table


def _storable(column: pd.Series) -> pd.Series:
    """Sets as sorted lists, and as text what has no one Arrow type."""
    cells = [as_tags(cell) if isinstance(cell, set | frozenset) else cell for cell in column]
    try:
        kind = pa.array(cells, from_pandas=True).type
    except (pa.ArrowException, OverflowError, TypeError):
        return as_text(column)
    # A struct would give every record the keys of all the others.
    return as_text(column) if pa.types.is_struct(kind) else pd.Series(cells, dtype=object)
