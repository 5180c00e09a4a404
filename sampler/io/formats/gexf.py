"""GEXF of any version."""

from typing import IO

from sampler.io.formats.elements import Element, elements
from sampler.io.formats.records import Cells, Records, typed

_WANTED = {("graph", "attributes"), ("nodes", "node"), ("node", "node"), ("edges", "edge")}
Declared = dict[str, tuple[str, str]]  # column and type by attribute id


def read(stream: IO[bytes]) -> Records:
    records = Records()
    declared: Declared = {}
    defaults: Cells = {}
    for element in elements(stream, "gexf", _WANTED):
        if element.tag == "edge":
            records.add_edge(element.get("source"), element.get("target"), element.place)
        elif element.tag == "node":
            label = {"label": element.get("label") or None}
            # A column of the user's that is called "label" is not filled from the captions.
            cells = ({} if "label" in records.columns else label) | defaults
            records.add_node(element.get("id"), cells | _cells(element, declared), element.place)
        elif element.get("class", "node") == "node":
            for attribute in element.below("attribute"):
                column = attribute.get("title") or attribute.get("id")
                kind = attribute.get("type", "string")
                declared[attribute.get("id")] = column, kind
                records.columns.append(column)
                for default in attribute.below("default"):
                    defaults[column] = typed(default.text, kind, column, default.place)
    if "label" not in records.columns:
        records.drop_if_same_as_id("label")
    return records


def _cells(node: Element, declared: Declared) -> Cells:
    """Of the values that an attribute takes over time, the latest is kept."""
    cells: Cells = {}
    for value in sorted(node.below("attvalue"), key=_start):
        key = value.get("for") or value.get("id")  # GEXF 1.0 says "id"
        column, kind = declared.get(key, (key, "string"))
        cells[column] = typed(value.get("value"), kind, column, value.place)
    return cells


def _start(value: Element) -> tuple[float, str]:
    """Times are numbers, or ISO dates, which sort as text."""
    time = value.get("start") or value.get("startopen") or value.get("timestamp") or "-inf"
    try:
        return float(time), ""
    except ValueError:
        return 0.0, time
