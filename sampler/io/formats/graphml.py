"""GraphML, with yEd's labels and groups."""

from typing import IO

from sampler.errors import DataError
from sampler.io.formats.elements import Element, elements
from sampler.io.formats.records import Cells, Records, typed

_WANTED = {("graphml", "key"), ("graphml", "graph")} | {
    ("graph", tag) for tag in ("node", "edge", "hyperedge")
}
Keys = dict[str, tuple[str, str] | None]  # column and type by key id; None for yEd's drawing


def read(stream: IO[bytes]) -> Records:
    records = Records()
    keys: Keys = {}
    defaults: Cells = {}
    graph_seen = False
    for element in elements(stream, "graphml", _WANTED):
        match element.tag:
            case "edge":
                records.add_edge(element.get("source"), element.get("target"), element.place)
            case "node":
                records.add_node(element.get("id"), defaults | _cells(element, keys), element.place)
            case "key" if element.get("for", "all") in ("node", "all"):
                keys[element.get("id")] = declared = _declaration(element)
                if declared:
                    column, kind = declared
                    records.columns.append(column)
                    for default in element.below("default"):
                        defaults[column] = typed(default.text, kind, column, default.place)
            case "hyperedge":
                raise DataError(
                    f"At {element.place}, a hyperedge is not supported. Write it as plain edges."
                )
            case "graph" if graph_seen:
                raise DataError(f"At {element.place}, a second graph starts. Save one per file.")
            case "graph":
                graph_seen = True
    return records


def _declaration(key: Element) -> tuple[str, str] | None:
    if key.get("yfiles.type"):
        return None
    item_kind = key.get("attr.list")
    kind = f"list{item_kind}" if item_kind else key.get("attr.type", "string")
    return key.get("attr.name") or key.get("id"), kind


def _cells(node: Element, keys: Keys) -> Cells:
    cells: Cells = {}
    for data in (child for child in node.children if child.tag == "data"):
        key = data.get("key")
        if declared := keys.get(key, (key, "string")):
            column, kind = declared
            cells[column] = typed(data.text, kind, column, data.place)
        elif label := next(data.below("NodeLabel"), None):
            cells.setdefault("label", label.text.strip() or None)
    return cells
