"""The files that a study leaves in its folder."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import pandas as pd
from matplotlib import style

from sampler.errors import DataError
from sampler.io.atomic import atomic_path, check_output, write_text
from sampler.io.spreadsheet import write_csv
from sampler.study.comparison import compare, reference_of
from sampler.study.differences import paired_differences
from sampler.study.report.files import save_exhibits
from sampler.study.report.page import render_page
from sampler.study.report.sections import build_sections
from sampler.study.results import Results
from sampler.study.store import TRIALS
from sampler.study.summary import summarize
from sampler.study.written import (
    COMPARISON,
    CONFIG,
    DIFFERENCES,
    LISTING,
    REPORT,
    REPORT_FILES,
    SUMMARY,
    VERSIONS,
    replacing,
    written_files,
)

RESULTS = "results.parquet"
RESUME = Path(TRIALS, "resume.txt")
EARLIER = "earlier"


def write_study(results: Results, config: str, folder: Path) -> Path | None:
    """Store the results with their config, versions and report. Returns as `save_results`."""
    check_folder(folder, ())
    results = replace(results, config=config)
    with replacing(folder) as draft:
        write_text(results.versions, draft / VERSIONS)
        write_text(config, draft / CONFIG)
    earlier = save_results(results, folder)
    write_report(results, folder)
    return earlier


def save_results(results: Results, folder: Path) -> Path | None:
    """Earlier results with a row that these lack go to a new subfolder, which is returned."""
    place = None
    if (folder / RESULTS).exists():
        both = pd.concat([results.table, Results.load(folder / RESULTS).table])
        if not both.duplicated().iloc[len(results.table) :].all():
            place = next(p for n in count(1) if not (p := folder / EARLIER / str(n)).exists())
            with atomic_path(place / RESULTS) as unfinished:
                shutil.copyfile(folder / RESULTS, unfinished)
    results.save(folder / RESULTS)
    return place


def check_folder(
    folder: Path, inputs: Sequence[Path], names: Sequence[str] = (CONFIG, VERSIONS, *REPORT_FILES)
) -> None:
    """Raise if a study in this folder would replace an input, or a file that is no study's."""
    ours = set(written_files(folder))
    for name in (RESULTS, *names, LISTING, str(RESUME), *ours):
        check_output(folder / name, inputs, "output_dir")
    for name in ("figures", "tables", EARLIER):
        check_output(folder / name / LISTING, (), "output_dir")  # any new file in there
    if (folder / RESULTS).exists():
        stored = _stored(folder)
        copies = {CONFIG: stored.config, VERSIONS: stored.versions}
        ours |= {name for name, text in copies.items() if _text(folder / name) == text}
    foreign = [folder / name for name in names if name not in ours]
    if not _text(folder / RESUME).startswith("sampler run"):
        foreign.append(folder / RESUME)
    refuse_to_replace(foreign)


def check_sweep_folder(folder: Path) -> None:
    """Raise if the folder's report would show another study, or Hydra replace a user's file."""
    if (folder / RESULTS).exists() and not _stored(folder).jobs:
        raise DataError(f"{folder} holds a single study. Choose another output_dir for a sweep.")
    if "sampler.cli.preflight" not in _text(folder / "multirun.yaml"):
        refuse_to_replace([folder / "multirun.yaml"])


def refuse_to_replace(paths: Sequence[Path]) -> None:
    if found := [str(path) for path in paths if path.exists()]:
        raise DataError(
            f"A study would replace what it did not write, or what was edited since: "
            f"{', '.join(found)}. Move that away, or choose another output_dir."
        )


def _stored(folder: Path) -> Results:
    try:
        return Results.load(folder / RESULTS)
    except DataError as error:
        raise DataError(f"{error} Move the file, or choose another output_dir.") from None


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def write_report(results: Results, folder: Path) -> None:
    """Write all that derives from the results: the statistics, figures, tables and the page."""
    ours = written_files(folder)
    refuse_to_replace([folder / name for name in REPORT_FILES if name not in ours])
    summary = summarize(results.scores)
    differences = paired_differences(results.scores, reference_of(results))
    compared = compare(results, summary, differences)
    tables = {SUMMARY: summary, DIFFERENCES: differences, COMPARISON: compared}
    # The default style, whatever the user's matplotlibrc says.
    with replacing(folder, exhibits=True) as draft, style.context("default"):
        for name, table in tables.items():
            write_csv(table, draft / name)
        sections = build_sections(results, summary, compared)
        exhibits = [exhibit for section in sections for exhibit in section.exhibits]
        saved = save_exhibits(
            exhibits, draft, lambda name: name in ours or not (folder / name).exists()
        )
        paths = dict(zip(map(id, exhibits), saved, strict=True))
        page = render_page(results, sections, lambda exhibit: paths[id(exhibit)][0].read_bytes())
        write_text(page, draft / REPORT)
