"""Find the columns that hold the ends of edges and the ids of nodes."""

from typing import Any

import pandas as pd

from sampler.errors import DataError, ParameterError
from sampler.graph import column_names
from sampler.graph.column_names import name_hint
from sampler.graph.features import COLLECTIONS
from sampler.graph.infer import holds
from sampler.io.options import ReadOptions
from sampler.io.tables.nodes import same_type, spelled
from sampler.io.tables.table import ID_INDEX, PLAIN_INDEX, Table


def end_columns(edges: Table, options: ReadOptions) -> list[Any]:
    columns = list(edges.frame.columns)
    if len(columns) < 2:
        raise DataError(
            f"{edges.name}: The edge table has only the column {columns}, and needs one for each "
            "end of an edge. If its cells were not split, set the delimiter option."
        )
    if _is_matrix(edges.frame):
        raise DataError(
            f"{edges.name}: This is an adjacency matrix, an unsupported format for a table. "
            "Give one row for each edge, or a scipy sparse matrix."
        )
    named = [
        columns[n]
        for n in column_names.end_columns(columns) or column_names.numbered_ends(columns) or ()
    ]
    given = [
        None if name is None else edges.column(name, by_number=True)
        for name in (options.source_column, options.target_column)
    ]
    if given[0] is not None and given[0] == given[1]:
        raise ParameterError(f"Both ends are in column {given[0]!r}. Name two different columns.")
    ranked = dict.fromkeys([*named, *sorted(columns, key=column_names.is_edge_attribute)])
    guesses = (column for column in ranked if column not in given)
    return [next(guesses) if column is None else column for column in given]


def _is_matrix(frame: pd.DataFrame) -> bool:
    labels = [str(label) for label in frame.columns[1:]]
    return len(labels) == len(frame) > 1 and labels == frame.iloc[:, 0].astype(str).tolist()


def id_column(nodes: Table, options: ReadOptions, ends: list[pd.Series]) -> Any:
    columns = list(nodes.frame.columns)
    if options.id_column is not None:
        own = nodes.frame.drop(columns=[ID_INDEX, PLAIN_INDEX], errors="ignore")
        return nodes.with_frame(own).column(options.id_column, by_number=True)
    if columns[0] == ID_INDEX:
        return ID_INDEX
    if (place := column_names.id_column(columns)) is not None:
        return columns[place]

    wanted = pd.concat(same_type([end.iloc[:: len(end) // 10_000 + 1] for end in ends]))
    wanted = wanted.drop_duplicates()
    first = columns[0]
    counts_rows = first in (PLAIN_INDEX, "unnamed_1") and len(columns) > 1
    cover = {column: _cover(nodes.frame[column], wanted) for column in columns[: 1 + counts_rows]}
    if counts_rows and cover[first] == cover[columns[1]] > 0:
        return _index_or_column(nodes, first, columns[1])
    best = max(cover, key=cover.__getitem__)
    if cover[best] == 1:
        return best
    # A measure can meet integer ids by chance, so further columns need more in their favor.
    for column in columns:
        if wanted.dtype == "str" or name_hint(column) == "id":
            cover[column] = _cover(nodes.frame[column], wanted)
    other = max(cover, key=cover.__getitem__)
    return other if cover[other] > max(0.5, cover[best]) else best


def _cover(cells: pd.Series, wanted: pd.Series) -> float:
    """The share of `wanted` that these cells hold, if they are distinct enough to be ids."""
    if wanted.empty or holds(cells, (dict, *set(COLLECTIONS) - {tuple, frozenset})):
        return 0
    ids, wanted = same_type([spelled(cells.dropna()), wanted])
    return float(wanted.isin(ids).mean()) if ids.nunique() * 2 > len(ids) else 0


def _index_or_column(nodes: Table, index: str, column: str) -> str:
    """Both hold the ids that the edges use."""
    if name_hint(column) in ("measure", "category"):
        return index
    if spelled(nodes.frame[index]).equals(spelled(nodes.frame[column])):
        return column
    raise DataError(
        f"{nodes.name}: The ids could be the unnamed index or column {column!r}. "
        "Name the right one 'id', or set the id_column option."
    )
