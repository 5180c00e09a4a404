"""The files of a crawl."""

import json
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from sampler.atomic import atomic_path, check_output, write_text
from sampler.errors import DataError, ParameterError
from sampler.io.saved import load_graph
from sampler.io.spreadsheet import write_csv
from sampler.io.write import Writable, write_sample

VERSION = 1
MANIFEST, CACHE, LOCK = "crawl.json", "cache.sqlite", ".lock"
RESULTS = SAMPLE, EDGES, GRAPH = "sample.csv", "edges.csv", "graph.bin"
_OWN_FILES = (MANIFEST, CACHE, f"{CACHE}-wal", LOCK, *RESULTS)
# A manifest without `finished` tells an unfinished sample by these words alone.
_UNFINISHED = re.compile("the crawl has not finished|requests allowed are used up")


def is_crawl_folder(path: Path) -> bool:
    return (path / MANIFEST).is_file()


def saved_graph(folder: Path) -> Path:
    read_manifest(folder)
    if not (folder / GRAPH).exists():
        raise DataError(f"The crawl in {folder} has no nodes yet. Run it again to continue.")
    return folder / GRAPH


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except ValueError:
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("crawl_version") != VERSION:
        raise DataError(
            f"{folder / MANIFEST} is not that of a crawl of version {VERSION}. Use the sampler "
            "that wrote it, or another folder."
        )
    return manifest


@contextmanager
def claimed(folder: Path, source: str) -> Iterator[None]:
    """The folder, for this crawl alone. Files that no crawl of this source wrote are safe."""
    check_output(folder / MANIFEST, (), "folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout:
        raise ParameterError(
            f"Another crawl is running in {folder}. Wait for it, or choose another folder."
        ) from None
    with held:
        taken = [name for name in (CACHE, *RESULTS) if (folder / name).exists()]
        if not is_crawl_folder(folder):
            if taken:
                raise ParameterError(
                    f"{folder} has a {taken[0]} that no crawl wrote. Choose another folder."
                )
            _write_manifest(folder, {"source": source, "complete": False})
        elif (before := read_manifest(folder).get("source")) != source and taken:
            raise ParameterError(f"{folder} holds a crawl of a {before}. Choose another folder.")
        elif before != source:
            _write_manifest(folder, {"source": source, "complete": False})
        _make_private(folder)
        yield


def holds_finished_sample(folder: Path) -> bool:
    facts = read_manifest(folder)
    ended = facts.get("sampled") and not _UNFINISHED.search(facts.get("stop_reason") or "")
    return bool(facts.get("finished", ended)) and (folder / SAMPLE).exists()


def write_results(
    folder: Path,
    sample: Writable,
    links: Iterable[tuple[Hashable, Hashable]],
    facts: dict[str, Any],
) -> None:
    if not len(sample):
        return _write_no_results(folder, facts)
    with _replaced_together(folder, facts) as new:
        sample.to_graph().save(new[GRAPH])
        write_sample(sample, new[SAMPLE])
        write_csv(pd.DataFrame(list(links), columns=["source", "target"]), new[EDGES])


def remove_nodes(folder: Path, is_unwanted: Callable[[Hashable], bool]) -> None:
    """Take nodes out of the sample that the folder holds, and leave the other rows as they are."""
    if not all((folder / name).exists() for name in RESULTS):
        return
    graph = load_graph(folder / GRAPH)
    if not (unwanted := set(filter(is_unwanted, graph.ids.tolist()))):
        return
    staying = [node for node in graph.ids.tolist() if node not in unwanted]
    facts = read_manifest(folder)
    facts.update(sampled=len(staying), complete=False, estimates=None)
    facts["finished"] = bool(staying) and holds_finished_sample(folder)
    facts["stop_reason"] = "accounts opted out after they were drawn"
    web = facts.get("web") or {}
    for name in web.keys() & {"hidden_lists", "cut_lists", "failed"}:
        web[name] = [node for node in web[name] if node not in unwanted]
    if not staying:
        return _write_no_results(folder, facts)
    graph = graph.subgraph(staying)
    # A cell has an apostrophe before it if it starts like a formula.
    cells = [f"{guard}{node}" for node in unwanted for guard in ("", "'")]
    with _replaced_together(folder, facts) as new:
        graph.save(new[GRAPH])
        for name, id_columns in ((SAMPLE, 1), (EDGES, 2)):
            table = pd.read_csv(folder / name, dtype=str, na_filter=False)
            table = table[~table.iloc[:, :id_columns].isin(cells).any(axis=1)]
            table.to_csv(new[name], index=False, lineterminator="\r\n")


@contextmanager
def _replaced_together(folder: Path, facts: dict[str, Any]) -> Iterator[dict[str, Path]]:
    """Places to write the results to. A full disk leaves every earlier file as it was."""
    with ExitStack() as stack:
        names = (MANIFEST, *RESULTS)
        new = {name: stack.enter_context(atomic_path(folder / name)) for name in names}
        yield new
        _write_manifest(new[MANIFEST].parent, facts)
        for path in new.values():
            _restrict(path, 0o600)


def _write_no_results(folder: Path, facts: dict[str, Any]) -> None:
    for name in RESULTS:
        (folder / name).unlink(missing_ok=True)
    _write_manifest(folder, facts)


def _make_private(folder: Path) -> None:
    """A folder that holds other files too is the user's own, and keeps its permissions."""
    paths = [path for path in folder.iterdir() if not path.name.startswith(".unfinished-")]
    own = [path for path in paths if path.name in _OWN_FILES]
    for path in own:
        _restrict(path, 0o600)
    if own == paths:
        _restrict(folder, 0o700)


def _restrict(path: Path, mode: int) -> None:
    # A file system without owners, such as FAT, refuses.
    with suppress(PermissionError):
        path.chmod(mode)


def _write_manifest(folder: Path, facts: dict[str, Any]) -> None:
    text = json.dumps({"crawl_version": VERSION, **facts}, indent=2, default=str)
    write_text(text + "\n", folder / MANIFEST)
