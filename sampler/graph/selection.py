"""One rule for every argument that says which nodes: ids, a mask, a sample, or a list of these."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from sampler.errors import ParameterError
from sampler.graph.ids import id_key

# A short list such as [0, 0, 1] repeats ids. A longer one is a mask, whether or not it fits.
_MAX_REPEATED_IDS = 10


def is_one_id(nodes: Any) -> bool:
    """A tuple is one id, as in networkx. Samples and tensors can be hashed, yet are no ids."""
    if isinstance(nodes, str | int | tuple | np.generic):
        return True
    if hasattr(nodes, "__array__") or isinstance(getattr(nodes, "nodes", None), list):
        return False
    return isinstance(nodes, Hashable) and not isinstance(nodes, range | Iterator)


def selected_ids(name: str, nodes: Any, rows: pd.Index | None) -> tuple[Hashable, ...]:
    """The distinct ids that the argument `name` selects. `rows` has the graph's ids, if known."""
    return tuple(dict.fromkeys(_ids(name, nodes, rows)))


def _ids(name: str, nodes: Any, rows: pd.Index | None) -> list[Hashable]:
    values = _listed(name, nodes)
    if _is_mask(values, rows):
        return _masked(name, values, nodes.index if isinstance(nodes, pd.Series) else None, rows)
    if rows is not None and len(values) == len(rows) > _MAX_REPEATED_IDS and _are_codes(values):
        raise ParameterError(
            f"{name} has one value for each node, but these are neither a mask nor ids. Compare "
            "them with the value that you mean, as in split == 2."
        )
    ids: list[Hashable] = []
    for value in values:
        ids += [value] if is_one_id(value) else _ids(name, value, rows)
    if any(isinstance(node, bool) for node in ids):
        raise ParameterError(f"{name} mixes True or False with ids. Give either ids or a mask.")
    return ids


def _are_codes(values: list[Any]) -> bool:
    return all(map(is_one_id, values)) and 2 * len(set(values)) < len(values)


def _listed(name: str, nodes: Any) -> list[Any]:
    if hasattr(nodes, "toarray"):
        nodes = nodes.toarray().squeeze()
    if hasattr(nodes, "__array__"):
        array = nodes if isinstance(nodes, pd.Series | pd.Index) else np.atleast_1d(nodes)
        if array.ndim > 1:
            raise ParameterError(f"{name} has the shape {array.shape}. Give one of its columns.")
        return array.tolist()
    nodes = getattr(nodes, "nodes", nodes)
    if isinstance(nodes, str | bytes) or not isinstance(nodes, Iterable):
        raise ParameterError(
            f"{name} must be a list of node ids, such as ['a', 'b'], a mask or a sample."
        )
    if isinstance(nodes, dict) and any(v is False or v is np.False_ for v in nodes.values()):
        raise ParameterError(
            f"{name} is a dict of True and False. Give list({name}) for all of its keys, or "
            f"pandas.Series({name}) for those that are true."
        )
    values = sorted(nodes, key=id_key) if isinstance(nodes, set | frozenset) else nodes
    return [_unwrapped(value) for value in values]


def _unwrapped(value: Any) -> Any:
    """An entry of an array or a tensor as Python's own number."""
    if hasattr(value, "__array__") and (array := np.asarray(value)).dtype.kind in "biuf":
        return value if array.ndim else array.item()
    return value


def _is_mask(values: list[Any], rows: pd.Index | None) -> bool:
    if not all(
        isinstance(value, int | float) or value is None or value is pd.NA for value in values
    ):
        return False
    known = [value for value in set(values) if not pd.isna(value)]
    if not known or not set(known) <= {0, 1}:
        return False
    if len(values) > _MAX_REPEATED_IDS or all(isinstance(value, bool) for value in values):
        return True
    # Only in a graph of one or two nodes can these be all of its ids.
    return rows is not None and len(values) == len(rows) and set(values) != set(rows)


def _masked(
    name: str, values: list[Any], labels: pd.Index | None, rows: pd.Index | None
) -> list[Hashable]:
    if pd.isna(values).any():
        raise ParameterError(f"The mask in {name} has missing values. Make each True or False.")
    if rows is None:
        raise ParameterError(
            f"{name} is a mask, and this source has no rows to lay it over. Give the nodes' ids."
        )
    mask = np.array(values, bool)
    if labels is not None and not labels.equals(rows):
        is_by_id = labels.isin(rows).all() or rows.isin(labels).all()
        only_counts = labels.name is None and labels.equals(pd.RangeIndex(len(labels)))
        if is_by_id and not only_counts:
            return labels[mask & labels.isin(rows)].tolist()
        if not only_counts or (is_by_id and len(labels) == len(rows)):
            raise ParameterError(
                f"The index of the mask in {name} does not settle which nodes it means. Give "
                "mask.to_numpy() if it is in the order of graph.ids, or else the nodes' ids."
            )
    if len(mask) != len(rows):
        raise ParameterError(
            f"{name} is a mask of {len(mask):,} values, and the graph has {len(rows):,} nodes. "
            "Give one value for each of graph.ids, or a list of distinct ids."
        )
    return rows[mask].tolist()
