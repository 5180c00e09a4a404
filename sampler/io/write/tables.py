"""A sample as CSV or Parquet."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from sampler.graph.features import as_tags
from sampler.io.atomic import atomic_path
from sampler.io.spreadsheet import write_csv
from sampler.io.write.columns import as_text, distinct_ids, node_table
from sampler.samplers.sample import Sample


def write_spreadsheet(sample: Sample, path: Path) -> None:
    table = _table(sample)
    for name, column in table.items():
        if column.dtype.kind not in "biuf":
            table[name] = as_text(column)
    write_csv(table, path)


def write_parquet(sample: Sample, path: Path) -> None:
    table = _table(sample)
    for name, column in table.items():
        if column.dtype == object:
            table[name] = _storable(column)
    with atomic_path(path) as unfinished:
        arrow = pa.Table.from_pandas(table, preserve_index=False)
        parquet.write_table(arrow, unfinished, write_page_checksum=True)


def _table(sample: Sample) -> pd.DataFrame:
    table = node_table(sample.to_graph(), sample.weights)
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
