"""What a study shows in the terminal."""

from pathlib import Path

from sampler.cli.terminal import plain_console, plain_table
from sampler.study.records.record import Record
from sampler.study.report.findings import comparison_of, finding, remarks
from sampler.study.report.tables import flatten


def print_results(results: Record, folder: Path) -> None:
    """The notes, then the table that opens the report."""
    console = plain_console()
    for remark in remarks(results):
        console.print(remark)
    if (found := finding(comparison_of(results))) and found.table is not None:
        cells, table = flatten(found.table), plain_table()
        for name in cells.columns:
            if name.startswith("Lead"):  # narrow, so that the names fit into 80 columns
                table.add_column("Lead", overflow="fold", max_width=8)
            else:
                table.add_column(name, overflow="fold")
        for row in cells.itertuples(index=False, name=None):
            table.add_row(*row)
        console.print("", table, "", found.caption, "", sep="\n")
    console.print(f"Results, figures and report.html are in {folder}", soft_wrap=True)
