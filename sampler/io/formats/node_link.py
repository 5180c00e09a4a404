"""JSON as networkx, d3, graphology, vis.js, Cytoscape and VOSviewer write it, and node features."""

import json
from typing import IO, Any

import pandas as pd

from sampler.errors import DataError
from sampler.io.formats.records import Cells, Records, Tables, flattened, too_deep
from sampler.io.limits import MAX_NESTING

_ENDS = (("source", "target"), ("from", "to"), ("source_id", "target_id"))
Entries = list[dict[str, Any]]


def read(stream: IO[bytes]) -> Tables:
    document = _node_link(_document(stream))
    edge_keys = [
        key for key in ("links", "edges") if isinstance(document, dict) and key in document
    ]
    if len(edge_keys) != 1 or "nodes" not in document:
        raise DataError(
            'This JSON layout is not supported. Give an object with the list "nodes" and one of '
            '"links" and "edges", as networkx.node_link_data makes it. An object of features by '
            "node is given as nodes, beside a file of edges."
        )
    nodes, edges = _entries(document, "nodes"), _entries(document, edge_keys[0])
    sides = next((pair for pair in _ENDS if any(pair[0] in edge for edge in edges)), _ENDS[0])
    ends: list[Any] = [edge.pop(side, None) for edge in edges for side in sides]
    field = next((key for key in ("id", "key", "name") if any(key in n for n in nodes)), "id")
    ends = [_id(end.get(field) if isinstance(end, dict) else end) for end in ends]

    # Without "id" or "key", whole numbers can only be places in the list of nodes.
    numbered = all(type(end) is int for end in ends) and not any(
        "id" in node or "key" in node for node in nodes
    )
    ids = list(range(len(nodes))) if numbered else [_id(node.pop(field, None)) for node in nodes]
    if _are_positions(ends, ids):
        ends = [ids[end] for end in ends]

    records = Records()
    options = document.get("options")  # graphology's
    records.mutual = document.get("directed") is False
    records.directed = document.get("directed") is True or (
        isinstance(options, dict) and options.get("type") == "directed"
    )
    for row, (node, fields) in enumerate(zip(ids, nodes, strict=True)):
        records.add_node(node, _cells(fields, field), f"nodes[{row}]")
    for row, fields in enumerate(edges):
        source, target = ends[2 * row : 2 * row + 2]
        records.add_edge(source, target, _cells(fields, field), f"{edge_keys[0]}[{row}]")
    if numbered:
        records.name_nodes_by("name")
    return records.tables()


def read_features(stream: IO[bytes]) -> pd.DataFrame:
    """An object that gives each node's id a value, a list, or an object of named values."""
    document = _document(stream)
    if not isinstance(document, dict) or not document or "nodes" in document:
        raise DataError(
            'This JSON layout is not supported for nodes. Give an object such as {"a": [3, 7]} '
            'or {"a": {"age": 30}}, with one key for each node, or save the nodes as CSV.'
        )
    records = Records()
    for node, value in document.items():
        fields = value if isinstance(value, dict) else {"features": value}
        records.add_node(node, flattened(fields), f"key {node!r}")
    return records.tables()[1].rename_axis("id")


def _cells(fields: dict[str, Any], id_field: str) -> Cells:
    graphology = id_field == "key" and isinstance(fields.get("attributes"), dict)
    return flattened(fields["attributes"] if graphology else fields)


def _node_link(document: Any) -> Any:
    """The documents of Cytoscape and VOSviewer in node-link layout, and others as they are."""
    if not isinstance(document, dict) or "nodes" in document:
        return document
    if isinstance(network := document.get("network"), dict) and "items" in network:
        return {"nodes": network["items"], "links": network.get("links", [])}
    groups = document.get("elements")
    if isinstance(groups, list):  # in one list, an edge is known by its ends
        data = _data(document, "elements")
        return {
            "nodes": [fields for fields in data if not {"source", "target"} <= fields.keys()],
            "edges": [fields for fields in data if {"source", "target"} <= fields.keys()],
        }
    if isinstance(groups, dict):
        lists = {key: _data(groups, key) if key in groups else [] for key in ("nodes", "edges")}
        return lists | {"directed": document.get("directed")}
    return document


def _data(groups: dict[str, Any], key: str) -> Entries:
    """Cytoscape keeps an element's values under "data", beside how it is drawn."""
    return _entries({key: [entry.get("data") for entry in _entries(groups, key)]}, key)


def _document(stream: IO[bytes]) -> Any:
    try:
        document = json.load(stream)
    except RecursionError:
        raise too_deep("the top-level value") from None
    except ValueError as error:
        raise DataError(
            f"The JSON is cut off or malformed ({error}). Export the graph again, as UTF-8."
        ) from None
    for key, value in document.items() if isinstance(document, dict) else ():
        if _nests_too_deep(value):
            raise too_deep(repr(key))
    return document


def _nests_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING - 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)


def _entries(document: dict[str, Any], key: str) -> Entries:
    entries = document[key]
    if not isinstance(entries, list):
        raise DataError(f"{key!r} is not a list. Give a list with one object for each entry.")
    for row, entry in enumerate(entries):
        if not isinstance(entry, dict):
            raise DataError(
                f'At {key}[{row}], the entry is not an object. Write nodes as {{"id": ...}} '
                'and edges as {"source": ..., "target": ...}.'
            )
    return entries


def _id(value: Any) -> Any:
    """networkx writes a tuple as a list."""
    return tuple(map(_id, value)) if isinstance(value, list) else value


def _are_positions(ends: list[Any], ids: list[Any]) -> bool:
    """Whether the ends count along the list of nodes, as in d3 before version 4."""
    if not all(type(end) is int and 0 <= end < len(ids) for end in ends):
        return False
    named = set(map(str, ends))
    unknown = named - set(map(str, ids))
    if unknown and unknown != named:
        raise DataError(
            f"The edge ends may be ids or positions in the list of nodes: {min(unknown)} is no "
            "node's id, but other ends are. Write ids in the edges, and list every node."
        )
    return bool(unknown)
