"""Pajek. networkx's parser merges nodes that share a label, and reads only one section of links."""

import re
from typing import IO

from sampler.errors import DataError
from sampler.graph.building import check_node_count
from sampler.io.formats.records import Cells, Records, Tables, decoded, number

_FIELD = re.compile(r'"([^"]*)"|(\S+)')
_LINKS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")


def read(stream: IO[bytes]) -> Tables:
    text = decoded(stream)
    records = Records()
    labels: dict[int, str] = {}
    section, relation, n_nodes, first_side, row = "", None, 0, 0, 0
    for line_number, line in enumerate(text.split("\n"), start=1):
        place = f"line {line_number}"
        fields = [quoted or bare for quoted, bare in _FIELD.findall(line)]
        if not fields or fields[0].startswith("%"):
            continue
        try:
            if fields[0].startswith("*"):
                section, row = fields[0].lower(), 0
                if section == "*vertices" and not n_nodes:
                    n_nodes, first_side = int(fields[1]), int(fields[2]) if fields[2:] else 0
                    check_node_count(n_nodes, len(text), f"Correct the count at {place}.")
                elif section in _LINKS:  # such as: *Arcs :2 "likes"
                    relation = fields[-1].lstrip(":") if fields[1:] else None
                elif section != "*network":
                    raise DataError(
                        f"At {place}, the section {fields[0][:40]} is not supported here. Save "
                        "one network alone as a .net file, and give other values in a node table."
                    )
            elif section == "*vertices":
                labels[_vertex(fields[0], n_nodes)] = fields[1] if fields[1:] else ""
            else:
                row += 1
                for source, target, cells in _links(section, fields, row, n_nodes, first_side):
                    records.mutual |= section.startswith("*edges")
                    records.directed |= section.startswith("*arcs")
                    records.add_edge(source, target, cells | {"relation": relation}, place)
        except DataError:
            raise
        except (ValueError, IndexError) as error:
            raise DataError(
                f"At {place}, the Pajek file is cut off or malformed ({error}). "
                "Export the graph again."
            ) from None
    for node in range(1, n_nodes + 1):
        side = {"side": int(node > first_side)} if first_side else {}
        records.add_node(node, {"label": labels.get(node) or None, **side}, f"vertex {node}")
    records.name_nodes_by("label")
    return records.tables()


def _vertex(field: str, n_nodes: int) -> int:
    if not 1 <= int(field) <= n_nodes:
        raise ValueError(f"vertex {field} is not among the {n_nodes:,} declared")
    return int(field)


def _links(
    section: str, fields: list[str], row: int, n_nodes: int, first_side: int
) -> list[tuple[int, int, Cells]]:
    if section not in _LINKS:
        raise ValueError("the line is in no section")
    if section == "*matrix":  # with two sides, rows are the first and columns the second
        if len(fields) != n_nodes - first_side or row > (first_side or n_nodes):
            raise ValueError("the matrix does not match the count of vertices")
        weights = enumerate(map(number, fields), start=first_side + 1)
        return [(row, target, {"weight": weight}) for target, weight in weights if weight]
    source = _vertex(fields[0], n_nodes)
    if section.endswith("list"):
        return [(source, _vertex(field, n_nodes), {}) for field in fields[1:]]
    weighted = fields[2:] and fields[2][:1] in "+-.0123456789"  # or else drawing options follow
    return [
        (source, _vertex(fields[1], n_nodes), {"weight": number(fields[2])} if weighted else {})
    ]
