"""How well a model fitted on the sample predicts a number."""

import numpy as np
import pandas as pd
from sklearn.svm import SVR

from sampler.errors import DataError
from sampler.graph.features import as_numbers
from sampler.graph.scaling import exponent_of, near_one
from sampler.tasks.base import Scores
from sampler.tasks.prediction import Decoder, Prediction


class Regression(Prediction):
    """`r2` and `pearson_r2` on the held-out nodes. The default estimator is `SVR()`."""

    name = "regression"
    kind = "regressor"
    default_estimator = SVR
    metrics = ("r2", "pearson_r2")

    def why_not_column(self, column: pd.Series) -> str | None:
        try:
            as_numbers(column)
        except DataError:
            return "holds values that are not finite numbers"
        return None

    def read_targets(self, column: pd.Series) -> np.ndarray:
        return as_numbers(column)

    def encode_targets(self, targets: np.ndarray) -> tuple[np.ndarray, Decoder]:
        exponent, small = exponent_of(targets), near_one(targets)
        mean, deviation = small.mean(), small.std()
        return (small - mean) / deviation, lambda z: np.ldexp(z * deviation + mean, exponent)

    def best_constant(self, targets: np.ndarray, weights: np.ndarray | None) -> float:
        return np.ldexp(np.average(near_one(targets), weights=weights), exponent_of(targets))

    def measure(self, truth: np.ndarray, predicted: np.ndarray) -> Scores:
        if (truth == truth[0]).all():
            return self.undefined("The held-out nodes all have the same target value.")
        exponent, truth, guess = exponent_of(truth), near_one(truth), near_one(predicted)
        errors = truth - np.ldexp(predicted, -exponent)
        spread, guess = truth - truth.mean(), guess - guess.mean()
        total = spread @ spread
        constant = (predicted == predicted[0]).all()
        pearson = 0.0 if constant else (spread @ guess) ** 2 / (total * (guess @ guess))
        return Scores({"r2": float(1 - errors @ errors / total), "pearson_r2": float(pearson)})
