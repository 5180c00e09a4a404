"""`sampler report`: the figures, tables and page again, from stored results."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from sampler.errors import DataError


def main(arguments: Sequence[str]) -> None:
    parser = ArgumentParser(
        "sampler report",
        description="Rebuild a study's figures, tables and report without sampling. The jobs of "
        "a sweep are merged into one report.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path, help="the output_dir of a study")
    folder = parser.parse_args(arguments).folder.expanduser()
    if not folder.is_dir():
        raise DataError(f"{folder} is not a folder. Give the output_dir of a `sampler run`.")

    # Imported here, so that --help does not wait for them.
    from sampler.cli.console import print_results
    from sampler.cli.terminal import say
    from sampler.study.folder import REPORT_FILES, check_folder, stored_results
    from sampler.study.outputs import save_results, write_report
    from sampler.study.store import hold, require_free

    require_free(folder)
    results = stored_results(folder)
    check_folder(folder, (), REPORT_FILES)
    with hold(folder):
        if results.jobs and (earlier := save_results(results, folder)):
            say(f"The results of the earlier merge are kept in {earlier}")
        write_report(results, folder)
    print_results(results, folder)
