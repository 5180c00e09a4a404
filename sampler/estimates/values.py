"""A column as the numbers whose means are wanted."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from sampler.errors import DataError, ParameterError, unknown_name
from sampler.graph.attributed import AttributedGraph
from sampler.graph.features import COLLECTIONS, as_numbers, as_tags
from sampler.graph.ids import as_index
from sampler.graph.infer import guess_kinds, holds
from sampler.graph.schema import KINDS

MISSING = "(missing)"
#: Stands for the values that only one or two neighbors of a sample have.
RARE = "(rare)"
#: The name of values that come without one.
MEASURED = "value"
ESTIMATED_KINDS = ("categorical", "numeric", "tags")


class Indicators(NamedTuple):
    """A 0/1 matrix of nodes by values. The last value is `MISSING`."""

    matrix: sparse.csr_array
    labels: list[Any]


def measured(values: Any, ids: pd.Index) -> pd.Series:
    """Values by id, or in the sample's order, as a column over the sample."""
    if isinstance(values, Mapping):
        values = pd.Series(list(values.values()), as_index(values), dtype=object).infer_objects()
    if isinstance(values, pd.Series):
        values = values.set_axis(as_index(values.index))
        if not values.index.is_unique:
            raise DataError("The values name a node twice. Give one value for each sampled node.")
        if len(absent := ids[~ids.isin(values.index)]):
            raise DataError(
                f"The values leave out {len(absent):,} of the sampled nodes, such as "
                f"{absent.tolist()[0]!r}. Index them by id, with None where there is no answer. "
                "If you measured only the first k nodes, use sample.head(k)."
            )
        return values.reindex(ids).rename(values.name or MEASURED)
    if not pd.api.types.is_list_like(values) or len(values := list(values)) != len(ids):
        raise ParameterError(
            f"Give a column's name, a dict or Series by id, or a list of {len(ids):,} values in "
            "the order of sample.nodes."
        )
    return pd.Series(values, ids, name=MEASURED)


def declared_kind(graph: AttributedGraph, name: str) -> str | None:
    declared = [kind for kind in KINDS if name in getattr(graph.schema, kind)]
    targets = {graph.targets.classification: "categorical", graph.targets.regression: "numeric"}
    return declared[0] if declared else targets.get(name)


def resolve_kind(column: pd.Series, kind: str | None, declared: str | None = None) -> str:
    if kind is not None and kind not in ESTIMATED_KINDS:
        raise unknown_name("kind", kind, ESTIMATED_KINDS)
    kind = kind or declared or guess_kinds(column.to_frame(str(column.name))).popitem()[1].kind
    if kind == "vectors" or declared == kind == "text":
        raise ParameterError(
            f"A column of {kind} has no shares and no mean. Work out one value for each node of "
            "sample.to_frame(), and pass those to estimate."
        )
    if kind in ("numeric", "date"):
        return "numeric"
    return "tags" if kind == "tags" or holds(column, COLLECTIONS) else "categorical"


def indicators(column: pd.Series, kind: str) -> Indicators:
    """For numbers, only whether they are missing."""
    cells = column.reset_index(drop=True)
    if kind == "numeric":
        cells = pd.Series(np.where(np.isnan(as_numbers(column)), np.nan, 0))
    elif kind == "tags":
        cells = cells.astype(object).map(as_tags).explode()
    codes, labels = pd.factorize(cells)
    places = cells.index.to_numpy(), np.where(codes < 0, len(labels), codes)
    matrix = sparse.csr_array((np.ones(len(codes)), places), (len(column), len(labels) + 1))
    if kind == "numeric":
        return Indicators(matrix[:, [-1]], [MISSING])
    return Indicators(matrix, [*labels.tolist(), MISSING])
