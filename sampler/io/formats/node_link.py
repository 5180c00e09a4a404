"""Node-link JSON, as networkx, d3 and graphology write it."""

import json
from typing import IO, Any

from sampler.errors import DataError
from sampler.io.formats.records import Records, flattened, too_deep
from sampler.io.limits import MAX_NESTING

Entries = list[dict[str, Any]]


def read(stream: IO[bytes]) -> Records:
    document = _document(stream)
    edge_keys = [
        key for key in ("links", "edges") if isinstance(document, dict) and key in document
    ]
    if len(edge_keys) != 1 or "nodes" not in document:
        raise DataError(
            'This JSON layout is not supported. Give an object with the list "nodes" and one of '
            '"links" and "edges", as networkx.node_link_data makes it.'
        )
    nodes, edges = _entries(document, "nodes"), _entries(document, edge_keys[0])
    ends: list[Any] = [edge.get(side) for edge in edges for side in ("source", "target")]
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
    for row, (node, fields) in enumerate(zip(ids, nodes, strict=True)):
        if isinstance(fields.get("attributes"), dict) and field == "key":  # graphology
            fields = fields["attributes"]
        records.add_node(node, flattened(fields), f"nodes[{row}]")
    for row in range(len(edges)):
        records.add_edge(ends[2 * row], ends[2 * row + 1], f"{edge_keys[0]}[{row}]")
    if numbered:
        records.name_nodes_by("name")
    return records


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
