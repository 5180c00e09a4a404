"""JSON as networkx, d3, graphology, vis.js, Cytoscape and VOSviewer write it, and node features."""

import json
from typing import Any

import pandas as pd

from sampler.errors import DataError
from sampler.graph.building import from_records
from sampler.graph.column_names import end_columns
from sampler.io.formats.json_layouts import EDGE_KEYS, Entries, is_table, node_link
from sampler.io.formats.records import Cells, Records, Tables, flattened, too_deep
from sampler.io.limits import MAX_NESTING, check_shape

_ENDS = (("source", "target"), ("from", "to"), ("source_id", "target_id"))


def read(text: str) -> Tables:
    document = _document(text)
    if is_table(document):
        return _edge_table(document), pd.DataFrame(index=pd.RangeIndex(0))
    document = node_link(document)
    edge_key = next(key for key in EDGE_KEYS if key in document)
    nodes, edges = document["nodes"], document[edge_key]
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
        records.add_edge(source, target, _cells(fields, field), f"{edge_key}[{row}]")
    if numbered:
        records.name_nodes_by("name")
    return records.tables()


def read_features(text: str) -> pd.DataFrame:
    """An object that gives each node's id a value, a list, or an object of named values.

    A list of objects is a table, whose column of ids is yet to be found. Its index has no name.
    """
    document = _document(text)
    if is_table(document):
        return _table(document)
    if not isinstance(document, dict) or not document or "nodes" in document:
        raise DataError(
            'This JSON layout is not supported for nodes. Give an object such as {"a": [3, 7]} '
            'or {"a": {"age": 30}}, with one key for each node, or a list of objects.'
        )
    records = Records()
    for node, value in document.items():
        fields = value if isinstance(value, dict) else {"features": value}
        records.add_node(node, flattened(fields), f"key {node!r}")
    return records.tables()[1].rename_axis("id")


def _cells(fields: dict[str, Any], id_field: str) -> Cells:
    graphology = id_field == "key" and isinstance(fields.get("attributes"), dict)
    return flattened(fields["attributes"] if graphology else fields)


def _table(entries: Entries) -> pd.DataFrame:
    rows = [flattened(entry) for entry in entries]
    check_shape("Its objects", len(rows), len(set().union(*rows)))
    return from_records(rows, pd.RangeIndex(len(rows)))


def _edge_table(entries: Entries) -> pd.DataFrame:
    """The ends keep their names, which may say that they are two kinds of node."""
    table = _table(entries)
    places = end_columns(list(table.columns))
    if places is None:
        raise DataError(
            f"No two of its keys ({', '.join(table.columns[:8])}) are known as the ends of an "
            'edge. Name them "source" and "target". A file of nodes is given as nodes, beside a '
            "file of edges."
        )
    ends = [table.columns[place] for place in places]
    return table[[*ends, *table.columns.drop(ends)]]


def _document(text: str) -> Any:
    try:
        document = json.loads(text)
    except RecursionError:
        raise too_deep("the top-level value") from None
    except ValueError as error:
        raise DataError(
            f"The JSON is cut off or malformed ({error}). Export the graph again."
        ) from None
    for key, value in document.items() if isinstance(document, dict) else ():
        if _nests_too_deep(value):
            raise too_deep(repr(key))
    if isinstance(document, list) and _nests_too_deep(document):
        raise too_deep("the top-level value")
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
