"""Write a sample as a table or as a graph."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from sampler.atomic import check_output
from sampler.errors import ParameterError

if TYPE_CHECKING:
    import numpy as np

    from sampler.graph.attributed import AttributedGraph


class Writable(Protocol):
    """What the writers need of a `Sample`."""

    @property
    def stop_reason(self) -> str | None: ...
    @property
    def weights(self) -> "np.ndarray | None": ...
    def to_graph(self) -> "AttributedGraph": ...
    def __len__(self) -> int: ...


EXTENSIONS = (".csv", ".parquet", ".graphml", ".gexf")


def write_sample(sample: Writable, path: str | Path, *, inputs: Iterable[str | Path] = ()) -> None:
    """Write the nodes in the order drawn, with their ids, attributes and weights.

    The extension picks the format: .csv, .parquet, or with the induced edges .graphml or .gexf.
    A `path` that is one of the files in `inputs`, under any name, is refused.
    """
    # Imported here, so that a command's --help can use this module.
    from sampler.io.write.graphs import write_gexf, write_graphml
    from sampler.io.write.tables import write_parquet, write_spreadsheet

    path = Path(path).expanduser()
    check_sample_path(path, inputs, "path")
    if not len(sample):
        raise ParameterError(f"The sample has no nodes to write: {sample.stop_reason}")
    writers = write_spreadsheet, write_parquet, write_graphml, write_gexf
    writers[EXTENSIONS.index(path.suffix.lower())](sample.to_graph(), sample.weights, path)


def check_sample_path(path: Path, inputs: Iterable[str | Path], option: str) -> None:
    """Raise now what `write_sample` would raise about its path."""
    check_output(path, inputs, option)
    if path.suffix.lower() not in EXTENSIONS:
        raise ParameterError(
            f"Cannot tell a format for samples from the name {path}. "
            f"End {option} in one of {', '.join(EXTENSIONS)}."
        )
