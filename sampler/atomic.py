"""Write a file whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sampler.errors import ParameterError

#: What a killed write leaves behind is in a folder whose name starts with this.
UNFINISHED = ".unfinished-"


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """A place to write to. It becomes `path` if the block ends without an error."""
    target = Path(os.path.realpath(path))  # a link stays a link
    target.parent.mkdir(parents=True, exist_ok=True)
    # A folder, because a temporary file would keep its private permissions.
    with TemporaryDirectory(prefix=UNFINISHED, dir=target.parent) as folder:
        unfinished = Path(folder, path.name)
        yield unfinished
        if target.exists():
            shutil.copymode(target, unfinished)
        unfinished.replace(target)


def write_text(text: str, path: Path) -> None:
    with atomic_path(path) as unfinished:
        unfinished.write_text(text, encoding="utf-8")


def check_output(path: Path, inputs: Iterable[str | Path], option: str) -> None:
    """Raise unless `path` can be written and is none of the inputs. `option` is what set it."""
    target = Path(os.path.realpath(path))
    folder = next(parent for parent in (*target.parents, target) if parent.exists())
    for source in (Path(each).expanduser() for each in inputs):
        if target.exists() and source.exists() and target.samefile(source):
            raise ParameterError(
                f"Writing {path} would replace the input {source}. Choose another {option}."
            )
    if target.exists() and not target.is_file():
        problem = "it is a folder" if target.is_dir() else "it is not a regular file"
    elif not folder.is_dir():
        problem = f"{folder} is not a folder"
    elif not all(os.access(place, os.W_OK) for place in (folder, target) if place.exists()):
        problem = "it or its folder is read-only"
    else:
        return
    raise ParameterError(f"Cannot write {path}: {problem}. Choose another {option}.")
