"""Files that hold a graph, or its nodes, in a layout of their own. Any may be gzipped."""

import gzip
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING

from sampler.errors import DataError, unknown_name
from sampler.io.decoding import decode
from sampler.io.file_errors import reading
from sampler.io.limits import MAX_GRAPH_FILE_BYTES, size_limit

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "GRAPH_FORMATS",
    "GRAPH_SUFFIXES",
    "graph_format_of",
    "read_graph_file",
    "read_node_file",
]

# Each format's reader, as "module.function" in this package, and its extensions.
_FORMATS = {
    "graphml": ("graphml.read", ".graphml", ".xml"),
    "gml": ("gml.read", ".gml"),
    "gexf": ("gexf.read", ".gexf"),
    "json": ("node_link.read", ".json", ".cyjs"),
    "mtx": ("matrix_market.read", ".mtx"),
    "npz": ("matrices.read_npz", ".npz"),
    "mat": ("matrices.read_mat", ".mat"),
    "pajek": ("pajek.read", ".net", ".paj"),
    "konect": ("konect.read", ".konect"),
    "metis": ("metis.read", ".graph", ".metis"),
    "sif": ("lines.read_sif", ".sif"),
    "cites": ("lines.read_cites", ".cites"),
}
_READ_AS_BYTES = ("graphml", "gexf", "npz", "mat")  # XML declares its own encoding
_NODE_READERS = {".content": "lines.read_content", ".json": "node_link.read_features"}
_BY_SUFFIX = {suffix: name for name, (_, *suffixes) in _FORMATS.items() for suffix in suffixes}
# Openings that no table has, so they count for more than the file's name.
_SIGNATURES = {
    "graphml": rb"(?s)(<[?!].*)?<(\w+:)?graphml[\s>]",
    "gexf": rb"(?s)(<[?!].*)?<(\w+:)?gexf[\s>]",
    "mtx": rb"(?i)%%?MatrixMarket\s",
    "npz": rb"(?s)PK\x03\x04.{26}[\w.-]+\.npy",
    "mat": rb"MATLAB \d\.\d MAT-file",
    "pajek": rb"(?i)(%.*\n\s*)*\*(vertices\s+\d|network\s)",
    "konect": rb"% *(sym|asym|bip)[ \t]+[\w-]+\s*\n",
}
GRAPH_FORMATS = tuple(_FORMATS)
GRAPH_SUFFIXES = tuple(_BY_SUFFIX)


def graph_format_of(path: str | Path, encoding: str | None = None) -> str | None:
    """The graph format that a file's first bytes or else its extension show, if any."""
    path = Path(path)
    start = b""
    if path.is_file():  # a pipe can be read only once
        # The reader says why a file cannot be read.
        with suppress(DataError), reading(path), _open(path) as stream:
            start = stream.read(4096).removeprefix(b"\xef\xbb\xbf")
    openings = start.lstrip(), start.decode(encoding or "utf-8", "ignore").lstrip().encode()
    shown = (name for name, sign in _SIGNATURES.items() for o in openings if re.match(sign, o))
    return next(shown, _BY_SUFFIX.get(_suffix(path)))


def read_graph_file(
    path: str | Path, format: str | None = None, encoding: str | None = None
) -> tuple["pd.DataFrame", "pd.DataFrame"]:
    """The edges (`source`, `target`, then their attributes) and the nodes, indexed by id.

    Repeated edges and loops are kept. Ids and cells have the types that the file declares, so
    the ids of XML files are text. What else it declares is in `edges.attrs` ("directed", "mutual"
    and "bipartite") and `nodes.attrs` ("vectors", "categorical" and "numeric", which list
    columns, "target", and "unread", which lists the arrays that were left out).
    """
    path = Path(path)
    format = format or graph_format_of(path, encoding)
    if format is None:
        raise DataError(
            f"{path}: {_suffix(path)!r} is not a supported graph format. "
            f"Save the graph as one of {', '.join(GRAPH_SUFFIXES)}."
        )
    if format not in _FORMATS:
        raise unknown_name("graph format", format, _FORMATS)
    module, function = _FORMATS[format][0].split(".")
    with _within_limit(path) as stream:
        content = stream if format in _READ_AS_BYTES else decode(stream.read(), encoding)
        return getattr(import_module(f"{__name__}.{module}"), function)(content)


def read_node_file(path: str | Path, encoding: str | None = None) -> "pd.DataFrame | None":
    """The nodes of a `.content` or `.json` file. None for any other file."""
    path = Path(path)
    if _suffix(path) not in _NODE_READERS:
        return None
    module, function = _NODE_READERS[_suffix(path)].split(".")
    with _within_limit(path) as stream:
        return getattr(import_module(f"{__name__}.{module}"), function)(
            decode(stream.read(), encoding)
        )


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _open(path: Path) -> BufferedIOBase:
    return gzip.open(path) if path.name.lower().endswith(".gz") else path.open("rb")


@contextmanager
def _within_limit(path: Path) -> Iterator[BufferedIOBase]:
    """The file's unpacked bytes. An error raised while they are read gains the file's name."""
    with reading(path), _open(path) as stream:
        try:
            if not stream.read(1):
                raise DataError("The file is empty. Export the graph again.")
            limit = min(MAX_GRAPH_FILE_BYTES, size_limit(path.stat().st_size))
            stream.seek(limit)  # unpacks without keeping or parsing anything
            if stream.read(1):
                raise DataError(
                    f"The file holds more than the limit of {limit:,} bytes. "
                    "Save the graph without compression, or as edge and node tables."
                )
            stream.seek(0)
            yield stream
        except DataError as error:
            raise DataError(f"{path}: {error}") from None
