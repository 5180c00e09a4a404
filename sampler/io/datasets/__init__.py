"""Public datasets, by name."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from sampler.errors import DataError
from sampler.io.datasets.catalogue import CATALOGUE, look_up
from sampler.io.datasets.fetch import DataDir, fetch_files, find

if TYPE_CHECKING:
    from sampler.graph.attributed import AttributedGraph

__all__ = ["dataset_files", "dataset_names", "is_at_hand", "load_dataset"]


def dataset_names() -> list[str]:
    """The names that `load_dataset` takes."""
    return list(CATALOGUE)


def is_at_hand(name: str, data_dir: DataDir = None) -> bool:
    """Whether all files of a dataset are in `data_dir` or the cache. Never uses the network."""
    return all(find(file, data_dir) for file in look_up(name).files)


def dataset_files(name: str, data_dir: DataDir = None) -> list[Path]:
    """The paths of a dataset's files, found or downloaded as `load_dataset` does."""
    return fetch_files(look_up(name).files, data_dir)


def load_dataset(name: str, data_dir: DataDir = None) -> "AttributedGraph":
    """Load a public dataset by name.

    Parameters
    ----------
    name
        A dataset such as "facebook", "cora" or "twitch_de". `sampler.io.datasets.dataset_names()`
        lists them all, and so does the error for an unknown name.
    data_dir : path, optional
        A folder that holds the datasets' files. Files are looked for there, and then in your cache.
        With `data_dir`, the network is never used. Without it, missing files are downloaded into
        the cache.

    Returns
    -------
    AttributedGraph
        The whole graph, with its schema and targets.

    Raises
    ------
    DataError
        If a file cannot be had, or is not what it should be. The message says where it comes from.

    Examples
    --------
    >>> import sampler
    >>> sampler.load_dataset("facebook").n_nodes  # doctest: +SKIP
    4039
    """
    dataset = look_up(name)
    paths = fetch_files(dataset.files, data_dir)
    advice = " ".join(
        f"Replace {path} with a fresh copy of {file.origin}"
        for file, path in zip(dataset.files, paths, strict=True)
    )
    try:
        graph = import_module(f"{__name__}.{dataset.family}").read(*paths, **dataset.options)
    except DataError as error:
        raise DataError(f"{error} {advice}") from error
    if dataset.counts and (graph.n_nodes, graph.n_edges) != dataset.counts:
        nodes, edges = dataset.counts
        raise DataError(
            f"Dataset {name!r} has {nodes:,} nodes and {edges:,} edges, but this copy has "
            f"{graph.n_nodes:,} and {graph.n_edges:,}. {advice}"
        )
    return graph
