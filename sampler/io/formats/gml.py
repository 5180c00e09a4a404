"""GML. networkx's parser refuses repeated edges and non-ASCII text, and igraph's rounds ids."""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any

from sampler.errors import DataError
from sampler.io.formats.records import Records, Tables, flattened, number, too_deep
from sampler.io.limits import MAX_NESTING

_TOKEN = re.compile(r'\n|#.*|"[^"]*"|[^\s\[\]"]+|\S')
_NUMBER = re.compile(r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf|nan)", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][\da-fA-F]{1,6};|(\w+;))")
_DRAWING = ("graphics", "LabelGraphics")
_LIST_START = "_networkx_list_start"  # precedes the item of a list of one

Fields = dict[str, list[Any]]  # a key that is repeated has several values


def read(text: str) -> Tables:
    records = Records()
    for key, fields, place in _entries(text):
        for name in _DRAWING:
            if isinstance(fields.get(name), dict | list):
                del fields[name]
        if key == "edge":
            source, target = fields.pop("source", None), fields.pop("target", None)
            records.add_edge(source, target, flattened(fields), place)
        elif key == "graph":
            records.mutual = fields.get("directed") != 1
            records.directed = fields.get("directed") == 1
        else:
            node = fields.pop("id", fields.get("label"))
            records.add_node(node, flattened(fields), place)
    records.name_nodes_by("label")
    return records.tables()


def _entries(text: str) -> Iterator[tuple[str, dict[str, Any], str]]:
    """The key, fields and place of each node and edge, and last of the graph."""
    opened: list[tuple[str, Fields, str]] = []  # each open list's key, parent and place
    fields: Fields = {}
    tokens = _tokens(text)
    for key, line in tokens:
        place = f"line {line}"
        if key == "]" and opened:
            closed = {name: _joined(values) for name, values in fields.items()}
            key, fields, place = opened.pop()
            if key in ("node", "edge") and len(opened) == 1 and opened[0][0] == "graph":
                yield key, closed, place
            else:
                if key == "graph" and not opened:
                    yield key, closed, place
                fields.setdefault(key, []).append(closed)
            continue
        value, _ = next(tokens, ("]", line))
        if key[0] in '[]"' or value in ("]", '"'):
            raise DataError(
                f"At {place}, the GML is cut off or malformed: {key[:40]!r} is not a key "
                "followed by a value. Export the graph again."
            )
        if value != "[":
            fields.setdefault(key, []).append(_value(value))
        elif len(opened) == MAX_NESTING:
            raise too_deep(place)
        elif not opened and key == "graph" and key in fields:
            raise DataError(f"At {place}, a second graph starts. Save one per file.")
        else:
            opened.append((key, fields, place))
            fields = {}
    if opened:
        key, _, place = opened[-1]
        raise DataError(
            f"The file is cut off: {key!r} at {place} is never closed. Export the graph again."
        )


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] not in "\n#":
            yield token, line
        line += token.count("\n")


def _value(token: str) -> Any:
    if token in ('"[]"', '"()"'):  # how networkx writes an empty list
        return []
    if token[0] == '"':
        return _ENTITY.sub(_character, token[1:-1])
    try:
        return number(token) if _NUMBER.fullmatch(token) else token
    except ValueError:  # more digits than Python converts
        return token


def _character(entity: re.Match[str]) -> str:
    """`html.unescape` alone would also change the `&copy` in a URL."""
    return html5.get(entity[1], entity[0]) if entity[1] else html.unescape(entity[0])


def _joined(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else [value for value in values if value != _LIST_START]
