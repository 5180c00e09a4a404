"""A saved graph as the input of `read_graph`."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from sampler.errors import ParameterError
from sampler.graph.attributed import AttributedGraph
from sampler.graph.cells.columns import type_columns
from sampler.graph.schema import Schema
from sampler.io.binary import load_graph
from sampler.io.options import KIND_OPTIONS, ReadOptions
from sampler.io.tables.table import Table, named_kinds


def read_saved(path: Path, nodes: Any, options: ReadOptions) -> AttributedGraph:
    """The columns named get that kind, and the others keep the one that they were saved with."""
    given = [each.name for each in fields(options) if getattr(options, each.name) != each.default]
    for name in given + ([] if nodes is None else ["nodes"]):
        if name not in KIND_OPTIONS:
            raise ParameterError(
                f"{path} is a saved graph with its attributes in it, so {name} does not apply. "
                "Leave it out, or read the original files."
            )
    graph = load_graph(path)
    kinds = named_kinds(Table(str(path), graph.attributes), options)
    kept = graph.schema.without(kinds)

    def named(*wanted: str) -> tuple[str, ...]:
        return tuple(name for name, kind in kinds.items() if kind in wanted)

    schema = Schema(
        kept.categorical + named("categorical"),
        kept.numeric + named("numeric", "dates"),
        kept.tags + named("tags"),
    )
    unparsed = list(named("numeric", "dates", "tags"))
    if not unparsed:
        return graph.with_columns(schema)
    table = graph.attributes.copy(deep=False)
    cells = Table(str(path), table[unparsed], "node")
    table[unparsed] = type_columns(cells, kinds, options.notation)[0]
    return AttributedGraph(
        graph.indptr,
        graph.indices,
        table,
        schema,
        targets=graph.targets,
        report=graph.report,
    )
