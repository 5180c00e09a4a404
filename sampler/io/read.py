"""Read a graph from files, tables or Python objects."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from sampler.errors import DataError, ParameterError
from sampler.graph.attributed import AttributedGraph
from sampler.graph.binary.blocks import has_magic
from sampler.graph.cells.parsing import type_columns
from sampler.graph.cells.text import one_spelling, spell
from sampler.graph.ids import as_index
from sampler.graph.infer import infer_schema
from sampler.graph.schema import Names, Schema
from sampler.io.crawl_folder import is_crawl_folder, saved_graph
from sampler.io.inputs import Inputs, load_inputs
from sampler.io.options import ReadOptions
from sampler.io.saved import read_saved
from sampler.io.tables.ends import end_columns, is_bipartite
from sampler.io.tables.id_column import id_column
from sampler.io.tables.nodes import by_id, id_cells, joined, refuse_total, same_type
from sampler.io.tables.table import ID_INDEX, PLAIN_INDEX, Table, named_kinds


def read_graph(
    edges: Any,
    nodes: Any = None,
    *,
    categorical: Names = None,
    numeric: Names = None,
    tags: Names = None,
    ignore: Names = None,
    **options: Any,
) -> AttributedGraph:
    """Read a simple undirected graph with typed node attributes.

    `edges` is the path of an edge table, a graph file or a crawl's folder, a DataFrame, a networkx
    graph or a scipy sparse matrix. `nodes` is the path of a node table, or a DataFrame. The columns
    named get that kind, and the others are inferred. `options` are the further fields of
    `sampler.io.options.ReadOptions`, one for each guess.
    """
    given = ReadOptions.from_keywords(
        categorical=categorical, numeric=numeric, tags=tags, ignore=ignore, **options
    )
    if isinstance(edges, str | PathLike):
        path = Path(edges).expanduser()
        if is_crawl_folder(path):
            return read_saved(saved_graph(path), nodes, given)
        if has_magic(path):
            return read_saved(path, nodes, given)
    inputs = load_inputs(edges, nodes, given)
    ends, tables, ids = _identify(inputs, given)
    columns = dict.fromkeys(name for table in tables for name in table.frame.columns)
    described = " and ".join(table.name for table in tables) or inputs.edges.name
    kinds = named_kinds(Table(described, pd.DataFrame(columns=list(columns))), given)
    frames = [
        by_id(table.with_frame(type_columns(table, kinds, given.notation)[0]), own_ids)
        for table, own_ids in zip(tables, ids, strict=True)
    ]
    attributes = (
        joined(frames[0], frames[1], tables[1].name) if frames[1:] else next(iter(frames), None)
    )

    def named(*wanted: str) -> list[str]:
        return [name for name, kind in kinds.items() if kind in wanted]

    schema = Schema(named("categorical"), named("numeric", "dates"), named("tags"))
    try:
        if attributes is not None:
            schema = infer_schema(attributes, schema, named("ignore"))
        graph = AttributedGraph.from_frames(
            pd.DataFrame({side: end.reset_index(drop=True) for side, end in enumerate(ends)}),
            attributes,
            categorical=schema.categorical,
            numeric=schema.numeric,
            tags=schema.tags,
            infer=False,
        )
    except DataError as error:
        raise DataError(f"{described}: {error}") from None
    if frames[1:]:
        graph.report = replace(graph.report, nodes_without_row=graph.n_nodes - len(frames[1]))
    return graph


def _identify(
    inputs: Inputs, options: ReadOptions
) -> tuple[list[pd.Series], list[Table], list[pd.Series]]:
    """The two ends, the node tables without their id column, and the ids of each, in one type."""

    def ids_of(table: Table, column: Any) -> pd.Series:
        return table.frame[column] if inputs.keeps_ids else id_cells(table, column)

    ends = [ids_of(inputs.edges, column) for column in end_columns(inputs.edges, inputs.nodes, options)]
    is_bipartite(inputs.edges, ends, options)
    tables, ids = [], []
    if (own := inputs.own_nodes) is not None:
        tables.append(_without_ids(own, ID_INDEX))
        ids.append(ids_of(own, ID_INDEX))
    if (nodes := inputs.nodes) is not None:
        column = id_column(nodes, options, ids or ends)
        tables.append(_without_ids(nodes, column))
        listed = id_cells(nodes, column)
        if inputs.positional and not listed.isin(ids[0]).all():
            return _by_position(ends, len(ids[0]), nodes, listed), tables[1:], [listed]
        ids.append(_like(listed, ids[0]) if inputs.keeps_ids else listed)
    elif options.id_column is not None:
        raise ParameterError("id_column names a column of the node table. Give that table too.")
    if not inputs.keeps_ids:
        every = same_type([*ids, *ends])
        *ids, heads, tails = one_spelling(every, {}) if every[0].dtype == "str" else every
        ends = [heads, tails]
    if nodes is not None:
        _require_shared(inputs.edges, ids[:-1] or ends, nodes, ids[-1])
        refuse_total(nodes, ids[-1], ends)
    return ends, tables, ids


def _without_ids(table: Table, column: Any) -> Table:
    return table.with_frame(
        table.frame.drop(columns=[column, PLAIN_INDEX], errors="ignore").rename(
            columns={ID_INDEX: "index"}
        )
    )


def _like(listed: pd.Series, own: pd.Series) -> pd.Series:
    """The ids of a node table, as the graph's own objects where it has ones spelled the same."""
    known = {spell(node): node for node in own}
    exact = set(own)
    cells = [node if node in exact else known.get(spell(node), node) for node in listed]
    return pd.Series(as_index(cells), listed.index, name=listed.name)


def _by_position(ends: list[pd.Series], n: int, nodes: Table, ids: pd.Series) -> list[pd.Series]:
    if len(ids) != n:
        raise DataError(
            f"{nodes.name} has {len(ids):,} rows and the sparse matrix {n:,}. Give one row for "
            "each row of the matrix, or use the matrix's row numbers from 0 as ids."
        )
    return [ids.iloc[end.to_numpy()] for end in ends]


def _require_shared(edges: Table, used: list[pd.Series], nodes: Table, ids: pd.Series) -> None:
    known = as_index(ids).unique()
    parts = (part for cells in used for part in (cells.head(1000), cells))
    if len(used[0]) and not any((known.get_indexer(as_index(part)) >= 0).any() for part in parts):
        raise DataError(
            f"{edges.name} and {nodes.name} share no id: column {used[0].name!r} has ids such as "
            f"{used[0].head(3).tolist()}, and column {ids.name!r} such as {ids.head(3).tolist()}. "
            "Check that the files belong together, or set id_column, source_column and "
            "target_column."
        )
