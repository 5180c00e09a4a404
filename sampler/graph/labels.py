"""Tell the mark for an unlabelled node from a class."""

import logging

import pandas as pd

from sampler.graph.building import nullable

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
            f"In {classes.name!r}, -1 is read as unlabelled, at {marked.sum():,} nodes. "
            "If it is a third class, give the classes as text or count them from 0."
        )
    return nullable(classes.to_frame("classes"))["classes"].mask(marked).rename(classes.name)
