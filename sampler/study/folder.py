"""A study's folder over time: the note of an unfinished study, and the results of earlier ones."""

import warnings
from pathlib import Path

from sampler.errors import DataError
from sampler.io.atomic import write_text
from sampler.study.merge import merge_results
from sampler.study.outputs import RESULTS, RESUME
from sampler.study.results import Results
from sampler.study.store import require_free


def mark_unfinished(folder: Path, command: str) -> None:
    write_text(command + "\n", folder / RESUME)


def mark_finished(folder: Path) -> None:
    (folder / RESUME).unlink(missing_ok=True)


def stored_results(folder: Path) -> Results:
    """The results of the study in a folder, or the merged ones of the sweep in it."""
    jobs = sorted(filter(_is_study, folder.iterdir()), key=lambda job: (len(job.name), job.name))
    own = Results.load(folder / RESULTS) if (folder / RESULTS).exists() else None
    if (folder / RESUME).exists() and not own:
        raise DataError(_unfinished(folder))
    if own and not (own.jobs and jobs):
        if (folder / RESUME).exists():
            warnings.warn(f"These are earlier results. {_unfinished(folder)}", stacklevel=2)
        if jobs:
            warnings.warn(
                f"{folder} has results of its own, so the studies in its subfolders are left "
                "out. Move them to another folder to merge them.",
                stacklevel=2,
            )
        return own
    for job in jobs:
        require_free(job)
    unfinished = [job for job in jobs if (job / RESUME).exists()]
    if not jobs:
        raise DataError(f"{folder} holds no study. Give the output_dir of a `sampler run`.")
    if unfinished == jobs:
        raise DataError(_unfinished(jobs[0]))
    for job in unfinished:
        warnings.warn(f"A job is left out. {_unfinished(job)}", stacklevel=2)
    finished = (job for job in jobs if job not in unfinished)
    return merge_results({job.name: Results.load(job / RESULTS) for job in finished})


def _is_study(folder: Path) -> bool:
    return (folder / RESULTS).is_file() or (folder / RESUME).is_file()


def _unfinished(folder: Path) -> str:
    command = (folder / RESUME).read_text(encoding="utf-8").strip()
    return f"The study in {folder} did not finish. This resumes it:\n  {command}"
