"""The attributes in a node table: their kinds, their cells, and the nodes that hold a value."""

import heapq
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd

from sampler.errors import DataError
from sampler.graph.cells.notation import Notation
from sampler.graph.cells.parsing import Format, says_nothing, type_columns
from sampler.graph.cells.text import Cells
from sampler.graph.features import as_tags
from sampler.graph.ids import id_key
from sampler.graph.infer import infer_schema
from sampler.graph.schema import Schema
from sampler.sources.base import Row
from sampler.sources.sql.database import VALUE, one_of, quoted
from sampler.sources.sql.id_columns import IdColumn

JUDGED_CELLS = 100_000  # the filled cells of a column that its kind is judged by
MOST_PARSED = 200_000  # the texts of a column whose values are remembered
SEARCH_ROWS = 1000  # read at a time


@dataclass(frozen=True)
class _StoredCells(Cells):
    """Rows have no number in a database, so an error names the column and the value alone."""

    def error(self, row: Hashable, problem: str) -> DataError:
        return DataError(f"{self.name}: {problem}")


class Content:
    def __init__(
        self, ids: IdColumn, named: Schema, ignore: Sequence[str], infer: bool, notation: Notation
    ) -> None:
        self.ids = ids
        columns = [name for name in ids.database.columns(ids.table) if name != ids.name]
        Schema((*named.columns, *ignore)).require(columns)
        kinds = {name: kind for kind, names in vars(named).items() for name in names}
        heads = {
            name: self._head(name, notation.missing)
            for name in columns
            if name in kinds or (infer and name not in ignore and not self._is_binary(name))
        }
        typed, formats = type_columns(self._cells(heads), kinds, notation)
        self.schema = infer_schema(typed, named) if infer else named
        self._formats: dict[str, Format] = {name: formats[name] for name in self.schema.columns}
        # Parsing text costs milliseconds a call, however few the cells.
        self._parsed = {
            name: dict(zip(heads[name], _values(typed[name]), strict=False))
            for name in self.schema.columns
            if formats[name].is_text
        }
        self._stored: dict[str, dict[Hashable, list[Any]]] = {}

    def rows(self, nodes: Sequence[Hashable]) -> dict[Hashable, Row]:
        names, found = self.schema.columns, {}
        for node, cells in self.ids.find(list(dict.fromkeys(nodes)), *names):
            if node in found:
                raise DataError(f"Node {node!r} has more than one row. Keep one row for each id.")
            found[node] = cells
        columns = {
            name: self._read(name, [cells[place] for cells in found.values()])
            for place, name in enumerate(names)
        }
        return {node: {name: columns[name][at] for name in names} for at, node in enumerate(found)}

    def holders(self, column: str, value: Hashable, most: int) -> list[Hashable]:
        """The first nodes, in id order, that have this category or tag."""
        ids, found = self.ids, self._matches(column, value)
        by_code_point = ids.database.is_sqlite and not ids.numbered
        if by_code_point or (ids.has_numbers and not ids.has_text):
            return list(islice(found, most))
        return heapq.nsmallest(most, found, key=id_key)  # the database sorts in another order

    def _matches(self, column: str, value: Hashable) -> Iterator[Hashable]:
        ids = self.ids
        key = quoted(ids.name) + " COLLATE BINARY" * ids.database.is_sqlite
        test, values = self._narrowing(column, value)
        after = ""
        last: list[Any] = []
        while True:
            statement = f"{ids.select(column)} WHERE {test}{after} ORDER BY {key}"
            rows = ids.database.rows(f"{statement} LIMIT {SEARCH_ROWS}", [*values, *last])
            for row, cell in zip(rows, self._read(column, [row[1] for row in rows]), strict=True):
                if value in as_tags(cell):
                    yield ids.read(row[0])
            if len(rows) < SEARCH_ROWS:
                return
            after, last = f" AND {key} > {VALUE}", [rows[-1][0]]

    def _narrowing(self, column: str, value: Hashable) -> tuple[str, list[Any]]:
        """A test that every holder passes. The cells themselves then decide."""
        if column in self.schema.categorical:
            forms = self._stored_forms(column).get(value, [])
            return (one_of(column, len(forms)) if forms else "1 = 0"), forms
        if self._formats[column].is_text and isinstance(value, str):
            # Letters and digits mean nothing to LIKE, and JSON writers leave them unescaped.
            word = max(re.findall("[A-Za-z0-9]+", value), key=len, default="")
            return f"{quoted(column)} LIKE {VALUE}", [f"%{word}%"]
        return f"{quoted(column)} IS NOT NULL", []

    def _stored_forms(self, column: str) -> dict[Hashable, list[Any]]:
        """The cells that stand for each category, such as `yes` and `Yes` for True."""
        if column not in self._stored:
            database = self.ids.database
            exact = quoted(column) + " COLLATE BINARY" * database.is_sqlite
            rows = database.rows(f"SELECT DISTINCT {exact} FROM {quoted(self.ids.table)}")
            cells = [cell for (cell,) in rows]
            forms: dict[Hashable, list[Any]] = {}
            for cell, value in zip(cells, self._read(column, cells), strict=True):
                forms.setdefault(value, []).append(cell)
            self._stored[column] = forms
        return self._stored[column]

    def _read(self, column: str, cells: list[Any]) -> list[Any]:
        parsed, values = self._parsed.get(column, {}), list(cells)
        unread: dict[type, dict[int, Any]] = {}  # by type, lest a word turn numbers into text
        for place, cell in enumerate(cells):
            if isinstance(cell, str | int | float) and cell in parsed:
                values[place] = parsed[cell]
            elif cell is not None and not self._formats[column].keeps(cell):
                unread.setdefault(type(cell), {})[place] = cell
        for alike in unread.values():
            raw = pd.Series(alike, dtype=object, name=column)
            read = self._formats[column].read(self._cells({}), raw)
            typed = dict(zip(read.index, _values(read), strict=True))
            for place, cell in alike.items():
                values[place] = typed.get(place)
                if column in self._parsed and isinstance(cell, str) and len(parsed) < MOST_PARSED:
                    parsed[cell] = values[place]
        return values

    def _cells(self, columns: dict[str, pd.Series]) -> Cells:
        return _StoredCells(f"Table {self.ids.table!r}", pd.DataFrame(columns))

    def _head(self, column: str, missing: tuple[str, ...]) -> pd.Series:
        """The first filled cells. Blanks and marks such as NA do not use up their number."""
        cells = self._filled(column, JUDGED_CELLS)
        if len(cells) == JUDGED_CELLS:
            texts = {cell for cell in cells if isinstance(cell, str)}
            if marks := [text for text in texts if says_nothing(text) or text.strip() in missing]:
                marked = set(marks)
                cells = [cell for cell in cells if isinstance(cell, str) and cell in marked]
                cells += self._filled(column, JUDGED_CELLS, marks)
        return pd.Series(cells, dtype=object)

    def _is_binary(self, column: str) -> bool:
        """Pictures and the like are not content."""
        return any(isinstance(cell, bytes | memoryview) for cell in self._filled(column, 100))

    def _filled(self, column: str, most: int, but: Sequence[str] = ()) -> list[Any]:
        test = f"NOT {one_of(column, len(but))}" if but else f"{quoted(column)} IS NOT NULL"
        # SQLite would take the cells from an index on the column, and so only the lowest.
        table = quoted(self.ids.table) + " NOT INDEXED" * self.ids.database.is_sqlite
        statement = f"SELECT {quoted(column)} FROM {table} WHERE {test} LIMIT {most}"
        return [cell for (cell,) in self.ids.database.rows(statement, but)]


def _values(typed: pd.Series) -> list[Any]:
    return typed.astype(object).where(typed.notna(), None).tolist()
