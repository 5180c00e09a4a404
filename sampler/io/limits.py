"""Limits on what a file may hold, set above what real graphs need."""

from sampler.errors import DataError

MAX_NESTING = 100  # levels of XML elements, GML lists or JSON containers
MAX_GRAPH_FILE_BYTES = 2 * 1024**3  # one graph file, once unpacked

# One table.
MAX_BYTES = 8 * 2**30
MAX_RATIO = 200
ANY_RATIO_BYTES = 256 * 2**20  # a small table of zeros packs far better than MAX_RATIO
MAX_COLUMNS = 20_000
MAX_CELLS = 2 * 10**9
MAX_SHEET_CELLS = 50 * 10**6
MAX_ROW_BYTES = 16 * 2**20


def size_limit(packed: int) -> int:
    return min(MAX_BYTES, max(ANY_RATIO_BYTES, MAX_RATIO * packed))


def check_size(name: object, unpacked: int, packed: int) -> None:
    if unpacked > size_limit(packed):
        raise DataError(
            f"{name}: The content exceeds the limit of {size_limit(packed):,} bytes for a file "
            f"of {packed:,} bytes. Save it as plain CSV, or with fewer rows or columns."
        )


def check_shape(name: object, rows: int, columns: int, cells: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS or rows * columns > cells:
        raise DataError(
            f"{name}: {rows:,} rows of {columns:,} columns exceed the limit of {MAX_COLUMNS:,} "
            f"columns or {cells:,} cells. Remove the rows or columns that you do not need."
        )
