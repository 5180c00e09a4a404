"""Tell labels from the marks for an unlabelled node."""

import logging
from collections.abc import Mapping
from typing import Any

import pandas as pd

from sampler.errors import DataError, ParameterError
from sampler.graph.building import nullable
from sampler.graph.features import COLLECTIONS
from sampler.graph.ids import as_index

log = logging.getLogger(__name__)


def without_unlabelled(classes: pd.Series) -> pd.Series:
    """The column with -1 as missing, as scikit-learn and PyTorch Geometric mean it.

    It stays if the classes are -1 and +1, or if the column has other negatives or fractions.
    """
    if classes.dtype.kind not in "if":
        return classes
    values = pd.Series(classes.dropna().unique())
    if values.empty or values.min() != -1 or (values % 1 > 0).any() or set(values) == {-1, 1}:
        return classes
    marked = classes.isin([-1])
    if set(values) == {-1, 0, 1}:
        log.warning(
            f"In {classes.name or 'labels'!r}, -1 is read as unlabelled, at {marked.sum():,} "
            "nodes. If it is a third class, give the classes as text or count them from 0."
        )
    return nullable(classes.to_frame("classes"))["classes"].mask(marked).rename(classes.name)


def known_labels(labels: Any) -> pd.Series:
    """A user's labels by id, without those that are missing or blank."""
    if isinstance(labels, Mapping):
        labels = pd.Series(list(labels.values()), as_index(list(labels)), dtype=object)
    if not isinstance(labels, pd.Series):
        raise ParameterError(
            f"labels must be a pandas Series or a dict by node id, not a {type(labels).__name__}. "
            "For an array y with a value for each node, give pandas.Series(y, graph.ids)."
        )
    labels = labels.dropna()
    if labels.dtype.kind == "O":
        if any(isinstance(label, (*COLLECTIONS, dict)) for label in labels):
            raise DataError("A label holds several values. Give each node one class or one number.")
        labels = labels[[not isinstance(label, str) or bool(label.strip()) for label in labels]]
    if not labels.index.is_unique:
        counts = labels.groupby(level=0, sort=False).transform("nunique")
        for node in labels.index[counts > 1]:
            raise DataError(f"The node {node!r} has two different labels. Keep one of them.")
    return labels[~labels.index.duplicated()].infer_objects()
