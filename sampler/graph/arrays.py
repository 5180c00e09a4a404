"""A graph as the arrays that learning libraries take."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.graph.converting import MASKS
from sampler.graph.edge_rows import EdgeRows
from sampler.graph.features import as_numbers, as_tags
from sampler.graph.ids import as_index, id_order
from sampler.graph.labels import without_unlabelled
from sampler.graph.schema import Schema, Targets
from sampler.graph.vectors import Matrix, as_given
from sampler.graph.words import split_words

if TYPE_CHECKING:
    from sampler.graph.attributed import AttributedGraph


class Arrays(dict[str, Any]):
    """The arguments of `from_arrays`. Beside them, `feature_names` names the columns of `X`."""

    feature_names: Sequence[str] = ()


def graph_arrays(graph: "AttributedGraph", rows: np.ndarray, dense: bool) -> Arrays:
    """The arrays of these rows. The whole graph sets the columns of `X` and the codes of `y`."""
    table, targets = graph.attributes, graph.targets
    arrays = Arrays(_edges(graph.edge_rows.among(rows, graph.n_nodes)))
    arrays.update(ids=graph.ids[rows].to_numpy(copy=True), directed=graph.directed)
    hidden = [name for name in (*vars(targets).values(), *MASKS) if name is not None]
    if blocks := [each for each in _blocks(table, graph.schema.without(hidden), rows) if each[1]]:
        arrays["X"] = _joined([matrix for matrix, _ in blocks], dense)
        arrays.feature_names = [name for _, names in blocks for name in names]
    if targets.classification is not None:
        codes, classes = _coded(without_unlabelled(table[targets.classification]))
        arrays.update(y=codes[rows], class_names=np.array(classes))
    elif targets.regression is not None:
        arrays.update(
            y=as_numbers(table[targets.regression])[rows], targets=Targets(regression="y")
        )
    for name in MASKS:
        if name in table.columns:
            arrays[name] = table[name].iloc[rows].astype(object).isin([1]).to_numpy(copy=True)
    return arrays


def _edges(edges: EdgeRows) -> dict[str, Any]:
    columns = edges.attributes.infer_objects().select_dtypes("number")
    weights = columns.loc[:, [str(name).lower() == "weight" for name in columns]].iloc[:, :1]
    edges = replace(edges, attributes=weights).distinct()
    ends = np.stack([edges.heads, edges.tails]).astype(np.int64)
    both = not edges.directed
    arrays = {"edge_index": np.hstack([ends, ends[::-1]]) if both else ends, "mutual": both}
    for _, column in edges.attributes.items():
        arrays["edge_weight"] = np.tile(as_numbers(column), 1 + both)
    return arrays


def _blocks(
    table: pd.DataFrame, schema: Schema, rows: np.ndarray
) -> Iterator[tuple[Matrix, list[str]]]:
    """Each content column as a matrix, with the names of its columns."""

    def counts(name: str, owners: np.ndarray, values: Any) -> tuple[Any, list[str]]:
        codes, distinct = _coded(pd.Series(values))
        known = codes >= 0
        at = owners[known].astype(np.int32), codes[known].astype(np.int32)
        ones = np.ones(known.sum(), np.float32)
        matrix = sparse.csr_array((ones, at), (len(table), len(distinct)))
        return matrix[rows], [f"{name}={value}" for value in distinct]

    every = np.arange(len(table))
    for name in schema.categorical:
        matrix, names = counts(name, every, table[name])
        yield matrix.toarray(), names
    for name in schema.numeric:
        yield as_numbers(table[name])[rows, None], [str(name)]
    for name in schema.tags:
        sets = [as_tags(cell) for cell in table[name].tolist()]
        tags: Iterator[Hashable] = chain.from_iterable(sets)
        yield counts(name, every.repeat([len(each) for each in sets]), np.fromiter(tags, object))
    for name in schema.vectors:
        matrix = as_given(table[name])[rows]
        yield matrix, [f"{name}[{place}]" for place in range(matrix.shape[1])]
    for name in schema.text:
        words, owners = split_words(table[name].tolist())
        yield counts(name, owners, words)


def _joined(blocks: list[Any], dense: bool) -> Matrix:
    if dense or not any(map(sparse.issparse, blocks)):
        return np.hstack([each.toarray() if sparse.issparse(each) else each for each in blocks])
    # scipy has no float16, so the blocks take their common type first.
    dtype = np.result_type(*(each.dtype for each in blocks))
    return sparse.hstack([sparse.csr_array(each.astype(dtype)) for each in blocks], format="csr")


def _coded(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each cell's place among the sorted values, or among declared categories. -1 is missing."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(np.int64), column.cat.categories
    codes, found = pd.factorize(column)
    values = as_index(found).infer_objects()
    order = id_order(values)
    return np.append(np.argsort(order), -1)[codes].astype(np.int64), values[order]
