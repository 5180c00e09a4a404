"""Gather what a graph file says of its nodes and edges into two tables. None is a missing cell."""

import json
import re
from collections.abc import Hashable
from typing import Any

import pandas as pd

from sampler.errors import DataError
from sampler.graph.building import from_records
from sampler.graph.ids import as_index
from sampler.io.limits import MAX_GRAPH_FILE_BYTES, MAX_NESTING, check_shape, size_limit

_WHOLE = {"int", "integer", "long", "short", "byte", "biginteger"}
_REAL = {"float", "double", "bigdecimal"}
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
_MISSING = {"na", "n/a", "<na>", "nan", "null", "none", "\\n"}  # in numbers and booleans only
_LIST_ITEM = re.compile(r"""\s*(?:(["'])((?:\\.|(?!\1)[^\\])*)\1\s*(?=,|$)|([^,]+))""", re.DOTALL)


def typed(text: str, kind: str, column: str, place: str) -> Any:
    """The value of an XML text whose declared type is `kind`. Unknown types stay text."""
    word, kind = text.strip(), kind.lower()
    if not word:
        return None
    if kind.startswith(("list", "vector_")):  # the second is graph-tool's
        kind = kind.removeprefix("list").removeprefix("vector_")
        return _members([typed(item, kind, column, place) for item in _items(word)])
    if kind != "boolean" and kind not in _WHOLE and kind not in _REAL:
        return text
    if word.lower() in _MISSING:
        return None
    try:
        if kind == "boolean":
            return _BOOLEANS[word.lower()]
        if "0x" in word and "p" in word:  # graph-tool writes floats in hexadecimal
            return float.fromhex(word)
        return _present(number(word) if kind in _WHOLE else float(word))
    except (KeyError, ValueError, OverflowError):
        raise DataError(
            f"At {place}, {column!r} is declared {kind} but holds {word[:80]!r}. "
            "Correct the value, leave it empty, or declare the attribute a string."
        ) from None


def typed_or_text(text: str, kind: str, column: str, place: str) -> Any:
    """For edges, whose values are only carried along: an odd one is no reason to refuse a file."""
    try:
        return typed(text, kind, column, place)
    except DataError:
        return text


def number(word: str) -> int | float:
    """Whole numbers never pass through a float, which would round them."""
    return int(word) if word.lstrip("+-").isdecimal() else float(word)


def flattened(fields: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Cells from nested fields: `{"home": {"city": ...}}` gives the column `home.city`."""
    cells: dict[str, Any] = {}
    for name, value in fields.items():
        if isinstance(value, dict):
            cells |= flattened(value, f"{prefix}{name}.")
        else:
            cells[prefix + name] = _present(value)
    return cells


def _present(value: Any) -> Any:
    if isinstance(value, list):
        if any(isinstance(item, list | dict) for item in value):  # not a set of tags
            return json.dumps(value, ensure_ascii=False)
        return _members([_present(item) for item in value])
    return None if value != value or (isinstance(value, str) and not value.strip()) else value


def _members(items: list[Any]) -> list[Any]:
    """Among numbers, a missing item keeps its place, as it may be a gap in a vector."""
    present = [item for item in items if item is not None]
    are_numbers = present and all(type(item) in (int, float) for item in present)
    return items if are_numbers else present


def _items(text: str) -> list[str]:
    """The items of `[a, 'b, c']`, or of the older `a|b`, `a,b` and `a;b`."""
    if text.startswith("[") and text.endswith("]"):
        return [
            re.sub(r"""\\(["'\\])""", r"\1", quoted) if quote else bare.strip()
            for quote, quoted, bare in _LIST_ITEM.findall(text[1:-1])
        ]
    if text == "<empty>":  # Gephi's empty list
        return []
    return [item.strip() for item in re.split(r"\|" if "|" in text else "[,;]", text)]


Cells = dict[str, Any]
Tables = tuple[pd.DataFrame, pd.DataFrame]  # edges and nodes


def too_deep(place: str) -> DataError:
    return DataError(
        f"At {place}, nesting passes the limit of {MAX_NESTING} levels. Flatten the file."
    )


def check_bytes(needed: int, packed: int) -> None:
    if needed > size_limit(packed):
        raise DataError(
            f"The arrays exceed the limit of {size_limit(packed):,} bytes for a file of "
            f"{packed:,} bytes. Check their declared sizes, or save them without compression."
        )


class Records:
    """Nodes are keyed by the text of their id, so that `1` and `"1"` are one node."""

    def __init__(self) -> None:
        self.columns: list[str] = []  # declared, whether or not a node has a value
        self.vectors: list[str] = []  # declared as lists of real numbers
        self.directed = self.mutual = False  # both False where the file does not say
        self._ids: dict[str, Hashable] = {}
        self._rows: dict[str, Cells] = {}
        self._places: dict[str, str] = {}
        self._ends: list[Hashable] = []
        self._edge_rows: list[Cells] = []
        self._size = 0

    def add_node(self, node: Any, cells: Cells, place: str) -> None:
        """Add a node whose missing cells are None. An identical repeat is merged."""
        node = _checked(node, "a node", "id", place)
        key = str(node)
        row = self._counted(cells, place)
        first = self._rows.setdefault(key, row)
        self._ids.setdefault(key, node)
        self._places.setdefault(key, place)
        if first != row:
            name = next(name for name in first | row if first.get(name) != row.get(name))
            raise DataError(
                f"Node {node!r} is given twice and disagrees on {name!r}: {first.get(name)!r} at "
                f"{self._places[key]}, {row.get(name)!r} at {place}. Keep one or change an id."
            )

    def add_edge(self, source: Any, target: Any, cells: Cells, place: str) -> None:
        self._ends.append(_checked(source, "an edge", "source", place))
        self._ends.append(_checked(target, "an edge", "target", place))
        self._edge_rows.append(self._counted(cells, place))

    def _counted(self, cells: Cells, place: str) -> Cells:
        """The cells that are present. A file holds a default once, however many rows take it."""
        row = {name: cell for name, cell in cells.items() if cell is not None}
        self._size += sum(len(cell) if isinstance(cell, str) else 8 for cell in row.values())
        if self._size > MAX_GRAPH_FILE_BYTES:
            raise DataError(
                f"At {place}, the values pass the limit of {MAX_GRAPH_FILE_BYTES:,} bytes. "
                "Remove long values and defaults."
            )
        return row

    def name_nodes_by(self, column: str) -> None:
        """Make a column the ids, if it gives every node a name that no other node has."""
        names: list[Any] = [row.get(column) for row in self._rows.values()]
        if not all(isinstance(name, str | int) for name in names):
            return
        undeclared = set(map(str, self._ends)) - self._ids.keys()
        if len({str(name).strip() for name in names} - undeclared) == len(names):
            self._ids = {key: row.pop(column) for key, row in self._rows.items()}

    def drop_if_same_as_id(self, column: str) -> None:
        if all(row.get(column, key) == key for key, row in self._rows.items()):
            for row in self._rows.values():
                row.pop(column, None)

    def tables(self) -> Tables:
        if not self._rows and not self._ends:
            raise DataError("The file holds no nodes and no edges. Export the graph again.")
        ends = as_index(self._ids.get(str(end), end) for end in self._ends)
        check_shape(
            "Its nodes", len(self._rows), len(set(self.columns).union(*self._rows.values()))
        )
        nodes = from_records(list(self._rows.values()), as_index(self._ids.values()))
        columns = list(dict.fromkeys([*self.columns, *nodes.columns]))
        edges = pd.DataFrame({"source": ends[::2], "target": ends[1::2]})
        if names := set().union(*self._edge_rows):
            check_shape("Its edges", len(edges), len(names))
            values = from_records(self._edge_rows, edges.index)
            edges = edges.join(values.rename(columns={end: f"edge.{end}" for end in edges}))
        if self.directed:
            edges.attrs["directed"] = True
        elif self.mutual:
            edges.attrs["mutual"] = True
        nodes = nodes.reindex(columns=columns)
        if vectors := [
            name for name in self.vectors if nodes[name].dropna().map(len).nunique() == 1
        ]:
            nodes.attrs["vectors"] = vectors
        return edges, nodes


def _checked(node: Any, owner: str, role: str, place: str) -> Hashable:
    if node is None or node == "" or node != node:
        raise DataError(f"At {place}, {owner} has no {role}. Fill it in or remove the entry.")
    if not pd.api.types.is_hashable(node):
        raise DataError(f"At {place}, {owner} has the {role} {node!r}. Give one number or text.")
    return int(node) if isinstance(node, float) and node.is_integer() else node
