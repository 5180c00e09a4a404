"""What a study runs on: a graph or its largest component, and any fixed test set."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from sampler.errors import ParameterError, unknown_name
from sampler.graph.attributed import AttributedGraph
from sampler.graph.selection import selected_ids


@dataclass(frozen=True, eq=False)
class Ground:
    graph: AttributedGraph
    test: np.ndarray | None  # a mask
    options: dict[str, Any]  # how it differs from the largest component with no test set


def ground_of(
    graph: AttributedGraph, largest_component: bool = True, test_set: Any = None
) -> Ground:
    """`test_set` is a boolean column's name, or a mask or ids of the graph before any cut."""
    if not isinstance(largest_component, bool):
        raise ParameterError(f"largest_component must be true or false, not {largest_component!r}.")
    mask = None if test_set is None else _mask(graph, test_set)
    if isinstance(test_set, str) and test_set in graph.schema.columns:
        graph = graph.with_columns(graph.schema.without([test_set]))  # a split is no content
    kept, options = graph.largest_component(), dict[str, Any]()
    if not largest_component and kept.n_nodes < graph.n_nodes:
        kept, options = graph, {"largest_component": False}
    if mask is None:
        return Ground(kept, None, options)
    mask = mask[graph.positions(kept.ids)]
    if mask.all() or not mask.any():
        raise ParameterError(
            f"test_set holds {mask.sum():,} of the study's {kept.n_nodes:,} nodes. It needs some, "
            "and must leave some to sample. largest_component=false studies the whole graph."
        )
    name = test_set if isinstance(test_set, str) else hashlib.sha256(mask.tobytes()).hexdigest()[:8]
    return Ground(kept, mask, options | {"test_set": name})


def _mask(graph: AttributedGraph, test_set: Any) -> np.ndarray:
    if not isinstance(test_set, str):
        mask = np.zeros(graph.n_nodes, bool)
        mask[graph.positions(selected_ids("test_set", test_set, graph.ids))] = True
        return mask
    if test_set not in graph.attributes.columns:
        raise unknown_name("test_set column", test_set, graph.attributes.columns)
    cells = graph.attributes[test_set].astype(object)
    if not cells.isin([0, 1]).all():
        raise ParameterError(
            f"The test_set column {test_set!r} must be true or false, or 1 or 0, at every node. "
            "Name such a column, or give the test nodes' ids."
        )
    return cells.to_numpy(bool)
