"""A Parquet table, measured before it is unpacked."""

from collections.abc import Iterator
from itertools import accumulate

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sampler.errors import DataError
from sampler.io.limits import check_shape, check_size, size_limit

_WIDTHS = {"BOOLEAN": 1, "INT32": 4, "FLOAT": 4, "BYTE_ARRAY": 4, "INT64": 8, "DOUBLE": 8}
_BATCH_ROWS = 2**16


def read_parquet(name: str, data: bytes) -> pd.DataFrame:
    try:
        file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
        meta = file.metadata
        check_shape(name, meta.num_rows, meta.num_columns)
        pages = sum(meta.row_group(i).total_byte_size for i in range(meta.num_row_groups))
        check_size(name, pages, len(data))
        for size in accumulate(_unpacked_sizes(file, data)):
            check_size(name, size, len(data))
        return file.read().to_pandas(integer_object_nulls=True)
    except MemoryError:
        raise DataError(
            f"{name}: The table does not fit in memory. Save it with fewer rows or columns."
        ) from None
    except (pa.ArrowException, OSError) as error:
        raise DataError(
            f"{name}: The file is cut off, damaged or not Parquet ({error}). Export or copy it "
            "again."
        ) from None


def _unpacked_sizes(file: pq.ParquetFile, data: bytes) -> Iterator[int]:
    """The bytes of the table, in parts. The sizes in the file count a repeated value once."""
    meta = file.metadata
    chunks = [
        (group, place, meta.row_group(group).column(place))
        for group in range(meta.num_row_groups)
        for place in range(meta.num_columns)
    ]
    for _, place, chunk in chunks:
        width = _WIDTHS.get(chunk.physical_type) or max(8, meta.schema.column(place).length)
        yield chunk.num_values * width
    texts = [each for each in chunks if each[2].physical_type == "BYTE_ARRAY"]
    coded = pq.ParquetFile(
        pa.BufferReader(data), metadata=meta, read_dictionary={place for _, place, _ in texts}
    )
    for group, place, chunk in texts:
        if "DELTA_BYTE_ARRAY" in chunk.encodings:  # a value may repeat all of the one before
            rows = size_limit(len(data)) // max(1, chunk.total_uncompressed_size)
            reader, rows = file.reader, min(max(1, rows), _BATCH_ROWS)
        elif chunk.has_dictionary_page or any("DICTIONARY" in each for each in chunk.encodings):
            reader, rows = coded.reader, _BATCH_ROWS
        else:
            yield chunk.total_uncompressed_size
            continue
        for batch in reader.iter_batches(rows, [group], [place], use_threads=False):
            yield _text_bytes(batch.column(0))


def _text_bytes(cells: pa.Array) -> int:
    if isinstance(cells, pa.ExtensionArray):
        return _text_bytes(cells.storage)
    if isinstance(cells, pa.DictionaryArray):
        return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
    if isinstance(cells, pa.StructArray):
        return sum(map(_text_bytes, cells.flatten()))
    return _text_bytes(cells.values) if pa.types.is_nested(cells.type) else cells.nbytes
