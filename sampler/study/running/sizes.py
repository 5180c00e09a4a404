"""The caps on a sample's size: shares, node counts, or labels a class."""

import re
from numbers import Integral
from typing import Any, NamedTuple

from sampler.errors import CapabilityError, ParameterError
from sampler.graph.attributed import AttributedGraph
from sampler.graph.labels import without_unlabelled
from sampler.samplers.base import resolve_size
from sampler.tasks.base import Task
from sampler.tasks.classification import Classification
from sampler.tasks.node_classification import NodeClassification


class Size(NamedTuple):
    """The results' `size` and `size_unit`."""

    number: float
    unit: str

    @classmethod
    def of(cls, given: Any) -> "Size":
        if not isinstance(given, str):
            resolve_size(given, None if isinstance(given, Integral) else 1)
            return cls(float(given), "nodes" if isinstance(given, Integral) else "share")
        if not (found := re.fullmatch(r"\s*([1-9]\d*)\s*/\s*class\s*", given)):
            raise ParameterError(
                f"size={given!r}: give a count such as 200, a share such as 0.05, or a whole "
                "number of labels a class such as 5/class."
            )
        return cls(float(found[1]), "per_class")

    def n_nodes(self, graph: AttributedGraph, task: Task) -> int:
        """The classes are the task's own if it predicts any, and otherwise the graph's."""
        if self.unit != "per_class":
            given = int(self.number) if self.unit == "nodes" else self.number
            return resolve_size(given, graph.n_nodes)
        has_own = isinstance(task, Classification | NodeClassification)
        target = task.target_of(graph) if has_own else graph.targets.classification  # type: ignore[attr-defined]
        classes = 0 if target is None else without_unlabelled(graph.attributes[target]).nunique()
        count = int(self.number) * classes
        if not count:
            raise CapabilityError("The graph has no classes. Give it a classification target.")
        if count > graph.n_nodes:
            raise CapabilityError(f"That is {count:,} nodes, and the graph has {graph.n_nodes:,}.")
        return count
