"""A label sheet as text or as a workbook. Rows are added to it, and nothing else changes."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from sampler.atomic import atomic_path
from sampler.errors import DataError
from sampler.graph.cells.text import Cells
from sampler.io.spreadsheet import guarded_text
from sampler.io.tables.table import HEAD_ROWS, Layout
from sampler.io.tables.text import read_text, split_rows, text_of
from sampler.io.tables.workbook import opened, read_workbook
from sampler.ownership import new_earlier

OWN_COLUMNS = ("id", "label", "key")
Rows = Sequence[Mapping[str, Any]]
# Under these names, the codecs write no second mark in the middle of the file.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def folded(name: object) -> str:
    return " ".join(str(name).split()).casefold()


class Sheet:
    """`entries` has the own columns as text, by row number. A new sheet gets `columns`."""

    entries: Cells
    header: list[str]

    def __init__(self, path: Path):
        self.path, self.stored = path, _content(path)

    def add(self, rows: Rows) -> Path | None:
        """Write the rows below the others. Returns where a copy was kept, if one is needed."""
        by_name = [{folded(name): cell for name, cell in row.items()} for row in rows]
        data = self._extended([[row.get(name) for name in self.header] for row in by_name])
        with atomic_path(self.path) as unfinished:
            unfinished.write_bytes(data)
            if _content(self.path) != self.stored:
                raise DataError(f"{self.path} was saved meanwhile. Run the command again.")
            return self._keep_copy()

    def _extended(self, rows: list[list[Any]]) -> bytes:
        raise NotImplementedError

    def _keep_copy(self) -> Path | None:
        return None

    def _take(self, grid: pd.DataFrame, point_is_decimal: bool) -> None:
        own = grid.iloc[1:, :][[self.header.index(name) for name in OWN_COLUMNS]]
        text = own.astype(object).fillna("").astype("str").set_axis(OWN_COLUMNS, axis=1)
        self.entries = Cells(str(self.path), text, point_is_decimal=point_is_decimal)

    def _find_header(self, rows: Iterable[tuple[Any, Sequence[Any]]]) -> Any:
        """The place of the first row that names the own columns."""
        for place, row in rows:
            self.header = [folded(cell) for cell in row]
            if all(self.header.count(name) == 1 for name in OWN_COLUMNS):
                return place
        raise DataError(
            f"{self.path}: A label sheet has one column each named id, label and key, and this "
            "does not. Restore those names (key may be empty), or choose another --out."
        )


class TextSheet(Sheet):
    def __init__(self, path: Path, columns: Sequence[str], encoding: str | None):
        super().__init__(path)
        self.delimiter, self.line_end = "\t" if path.suffix.lower() == ".tsv" else ",", "\r\n"
        self.data = self.stored or self._lines([columns]).encode("utf-8-sig")
        mark = next(filter(self.data.startswith, _MARKS), b"")
        self.encoding = _MARKS.get(mark) or (encoding or "utf-8").removesuffix("-sig")
        try:
            text = text_of(str(path), self.data[len(mark) :], self.encoding)
        except DataError as error:
            error.add_note("For the sheet alone, that option is --out-encoding.")
            raise
        if line_end := re.search("\r\n?|\n", self.data.decode(self.encoding)):
            self.line_end = line_end[0]
        self.is_ended = text.endswith("\n")
        lines = text.split("\n")[:HEAD_ROWS]
        self.delimiter, above = self._find_header(
            ((delimiter, line), row)
            for delimiter in ",;\t|"
            for line, row in split_rows(lines, delimiter).items()
        )
        layout = Layout(True, True, above, self.delimiter, None, None, None)
        table = read_text(str(path), f"{text}\n".encode(), layout)
        for number, line in enumerate(text.split("\n")[above:], above + 1):
            if re.match(r"[#%]+\s", line) and line.count(self.delimiter) >= len(self.header) - 1:
                raise table.error(number, f"it would be taken for a comment. Remove its {line[0]}.")
        self._take(table.frame, table.point_is_decimal)

    def _extended(self, rows: list[list[Any]]) -> bytes:
        text = ("" if self.is_ended else self.line_end) + self._lines(rows)
        # The key still names a node whose id this encoding cannot spell.
        return self.data + text.encode(self.encoding, "replace")

    def _lines(self, rows: Iterable[Sequence[Any]]) -> str:
        def spelled(cell: Any) -> str:
            if isinstance(cell, float) and self.delimiter == ";":
                return str(cell).replace(".", ",")
            return "" if cell is None else guarded_text(cell)

        lines = []
        for row in rows:
            # With its own line end, the writer quotes both kinds of line break.
            csv.writer(line := io.StringIO(), delimiter=self.delimiter).writerow(map(spelled, row))
            lines.append(line.getvalue().removesuffix("\r\n") + self.line_end)
        return "".join(lines)


class WorkbookSheet(Sheet):
    def __init__(self, path: Path, columns: Sequence[str]):
        from openpyxl import load_workbook

        super().__init__(path)
        data = self.stored or self._blank(columns)
        with opened(str(path), data) as book:
            for page in book.worksheets:
                page.reset_dimensions()  # the declared ones are often wrong
            title, above = self._find_header(
                ((page.title, place), row)
                for page in book.worksheets
                for place, row in enumerate(page.iter_rows(max_row=HEAD_ROWS, values_only=True))
            )
            self.page = load_workbook(io.BytesIO(data), rich_text=True)[title]
            stored = load_workbook(io.BytesIO(data), data_only=True)[title]
        layout = Layout(True, True, above, None, title, None, None)
        grid = read_workbook(str(path), data, layout).frame
        grid = grid.reindex(range(above + 1, self._last_row() + 1))
        place = self.header.index("label")
        for number in grid.index[grid[place].isna()]:
            cell = self.page.cell(number, place + 1)
            if cell.data_type != "f":
                continue
            if cell.number_format == "@":  # text, to a spreadsheet
                grid.loc[number, place] = cell.value
            elif stored.cell(number, place + 1).data_type == "n":  # else its value is blank text
                raise DataError(
                    f"{path}, row {number}: The label is a formula whose value is not stored. Open "
                    "and save the workbook. If it is meant as text, put an apostrophe before it."
                )
        self._take(grid, True)

    def _blank(self, columns: Sequence[str]) -> bytes:
        from openpyxl import Workbook

        self.page = Workbook().active
        self.page.title, self.page.freeze_panes = "labels", "A2"
        for letter in "AB":  # so that an id or a label stays as it is typed
            self.page.column_dimensions[letter].number_format = "@"
            self.page.column_dimensions[letter].width = 20
        return self._extended([list(columns)])

    def _last_row(self) -> int:
        cells = (cell for row in self.page.iter_rows() for cell in row)
        return max((cell.row for cell in cells if cell.value is not None), default=0)

    def _extended(self, rows: list[list[Any]]) -> bytes:
        from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

        top = max([self._last_row(), *(area.max_row for area in self.page.merged_cells.ranges)])
        for number, row in enumerate(rows, top + 1):
            for place, value in enumerate(row, 1):
                cell = self.page.cell(number, place)
                if isinstance(value, str):
                    cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value) or None
                    cell.data_type, cell.number_format = "s", "@"
                else:
                    cell.value = value
        self.page.parent.save(data := io.BytesIO())
        return data.getvalue()

    def _keep_copy(self) -> Path | None:
        """openpyxl drops what it does not know, such as shapes."""
        if not self.stored:
            return None
        copy = new_earlier(self.path.parent) / self.path.name
        with atomic_path(copy) as unfinished:
            unfinished.write_bytes(self.stored)
        return copy


def open_sheet(path: Path, columns: Sequence[str], encoding: str | None) -> Sheet:
    if path.suffix.lower() == ".xlsx":
        return WorkbookSheet(path, columns)
    return TextSheet(path, columns, encoding)


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
