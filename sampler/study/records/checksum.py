"""Parquet files that show any damage. Page checksums alone leave out headers and metadata."""

import hashlib
import json
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from sampler.atomic import atomic_path

# The footer holds the SHA-256 of the file as it is with zeros in that place.
_MARK = b"sampler-sha256:"
_ZEROS = b"0" * 64


def write_checked(table: pa.Table, key: bytes, facts: dict[str, Any], path: Path) -> None:
    """Write a table, with its facts as JSON under a key of the metadata."""
    metadata = {**(table.schema.metadata or {}), key: json.dumps(facts, default=str)}
    table, sink = table.replace_schema_metadata(metadata), pa.BufferOutputStream()
    with parquet.ParquetWriter(sink, table.schema, write_page_checksum=True) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({"sampler.checksum": _MARK + _ZEROS})
    before, mark, after = sink.getvalue().to_pybytes().rpartition(_MARK)
    after = after[len(_ZEROS) :]
    with atomic_path(path) as unfinished:
        unfinished.write_bytes(before + mark + _checksum(before, after) + after)


def read_checked(path: Path, key: bytes) -> tuple[pa.Table, dict[str, Any]]:
    """The table and its facts. Raises ValueError or OSError for a damaged file."""
    content = path.read_bytes()
    before, mark, after = content.rpartition(_MARK)
    if mark and after[: len(_ZEROS)] != _checksum(before, after[len(_ZEROS) :]):
        raise ValueError("it is damaged or was changed, as its checksum shows.")
    table = parquet.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
    facts = json.loads((table.schema.metadata or {}).get(key, "{}"))
    if not mark and facts.get("format", 1) != 1:  # format 1 has none
        raise ValueError("it is damaged or was changed, as its checksum is missing.")
    return table, facts


def _checksum(before: bytes, after: bytes) -> bytes:
    return hashlib.sha256(before + _MARK + _ZEROS + after).hexdigest().encode()
