"""The list of what a study wrote to its folder. No other file is replaced or removed."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sampler.errors import DataError
from sampler.io.atomic import atomic_path, write_text

LISTING = "report_files.json"
LISTING_FORMAT = 2
CONFIG = "resolved_config.yaml"
VERSIONS = "versions.json"
SUMMARY = "summary.csv"
DIFFERENCES = "differences.csv"
COMPARISON = "comparison.csv"
REPORT = "report.html"
REPORT_FILES = (SUMMARY, DIFFERENCES, COMPARISON, REPORT)
_EXHIBIT_FILE = re.compile(r"figures/\w+\.(png|pdf|svg)|tables/\w+\.(csv|tex)")


def written_files(folder: Path) -> dict[str, str]:
    """The digests, by name, of the files that are still as a study wrote them."""
    if not (folder / LISTING).exists():
        return {}
    try:
        listing = json.loads((folder / LISTING).read_text(encoding="utf-8"))
        files = listing["files"]
        if listing["format"] == 1:  # it has no digests, and names only figures and tables
            return _digests(folder, [*files, *REPORT_FILES])
        if listing["format"] == LISTING_FORMAT:
            return {k: v for k, v in _digests(folder, list(files)).items() if v in files[k]}
    except (ValueError, KeyError, TypeError):
        pass
    raise DataError(
        f"{folder / LISTING} is not a report's list of files in format 1 or {LISTING_FORMAT}. "
        "Move the file, or choose another output_dir."
    )


@contextmanager
def replacing(folder: Path, *, exhibits: bool = False) -> Iterator[Path]:
    """A place to write to, whose files then go into the folder and its list.

    With `exhibits`, the earlier figures and tables that were not written again are removed.
    """
    with TemporaryDirectory() as name:
        draft = Path(name)
        yield draft
        new = _digests(draft, [path.relative_to(draft).as_posix() for path in draft.rglob("*")])
        old = written_files(folder)
        # Both are listed first, so that a kill leaves no file unaccounted for.
        _write_listing(folder, old, new)
        for stale in filter(_EXHIBIT_FILE.fullmatch, old.keys() - new.keys() if exhibits else ()):
            (folder / stale).unlink()
            del old[stale]
        for name in new:
            with atomic_path(folder / name) as unfinished:
                shutil.copyfile(draft / name, unfinished)
        _write_listing(folder, old | new)


def _digests(folder: Path, names: list[str]) -> dict[str, str]:
    return {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest()
        for name in names
        if name in (CONFIG, VERSIONS, *REPORT_FILES) or _EXHIBIT_FILE.fullmatch(name)
        if (folder / name).is_file()
    }


def _write_listing(folder: Path, *states: dict[str, str]) -> None:
    names = sorted({name for state in states for name in state})
    files = {name: [state[name] for state in states if name in state] for name in names}
    write_text(json.dumps({"format": LISTING_FORMAT, "files": files}, indent=1), folder / LISTING)
