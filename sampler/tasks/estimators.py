"""Check and fit a scikit-learn estimator."""

import warnings
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from sampler.errors import ParameterError
from sampler.graph.vectors import Matrix
from sampler.tasks.svm import KERNEL_SVMS, Predictor, fit_svm


class Learner:
    """Fits fresh copies of an estimator. What is slow to look up is looked up once."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = clone(estimator)
        self.needs_dense = not get_tags(estimator).input_tags.sparse
        self.takes_weights = has_fit_parameter(estimator, "sample_weight")
        parts = {"": self.estimator, **self.estimator.get_params()}
        # By attribute, because SVR draws from the global generator yet has no such parameter.
        self.unseeded = [key for key, part in parts.items() if _is_unseeded(part)]

    def copy(self, seed: int) -> Any:
        model = deepcopy(self.estimator)
        for key in self.unseeded:
            (model.get_params()[key] if key else model).random_state = seed % 2**32
        return model

    def fit(
        self,
        inputs: Matrix,
        targets: np.ndarray,
        weights: np.ndarray | None,
        row_ids: np.ndarray,
        seed: int,
    ) -> tuple[Predictor, str]:
        """The fitted predictor, and a note if it is not quite what was asked for."""
        model = self.copy(seed)
        if isinstance(model, KERNEL_SVMS):
            weights = np.ones(len(targets)) if weights is None else weights
            return fit_svm(model, inputs, targets, weights, row_ids)
        if weights is None:
            return model.fit(inputs, targets).predict, ""
        if self.takes_weights:
            return model.fit(inputs, targets, sample_weight=weights).predict, ""
        note = f"{type(model).__name__} takes no sample_weight, so it was fitted unweighted."
        return model.fit(inputs, targets).predict, note


def check_estimator(estimator: Any, kind: str) -> None:
    """Refuse anything but a working "classifier" or "regressor", by a fit on made-up rows."""
    if not isinstance(estimator, BaseEstimator) or get_tags(estimator).estimator_type != kind:
        raise ParameterError(f"estimator must be a scikit-learn {kind}, not {estimator!r}.")
    if isinstance(getattr(estimator, "class_weight", None), dict):
        raise ParameterError(
            "Classes are renumbered in each sample, so class_weight cannot name them. "
            "Use class_weight='balanced'."
        )
    inputs = np.random.default_rng(0).random((100, 8))
    try:
        with warnings.catch_warnings(action="ignore"):
            Learner(estimator).copy(0).fit(inputs, 1 + (inputs[:, 0] > 0.5))
    except (ValueError, TypeError) as error:
        raise ParameterError(f"The estimator cannot be fitted. {error}") from None


def _is_unseeded(part: object) -> bool:
    return getattr(part, "random_state", 0) is None
