import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.svm import SVC, SVR, NuSVC, NuSVR

from sampler.tasks import svm
from sampler.tasks.wide import squared_distances


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("least_weight", [0.5, 0])
@pytest.mark.parametrize(
    ("model", "classes"),
    [
        (SVC(), 2),
        (SVC(), 4),
        (SVC(class_weight="balanced"), 2),
        (NuSVC(nu=0.2), 2),
        (SVR(), 9),
        (NuSVR(), 9),
        (SVR(epsilon=99), 9),
    ],
)
def test_predictions_are_scikit_learns(model, classes, least_weight, layout, monkeypatch):
    monkeypatch.setattr(svm, "PREDICT_CELLS", 1000)
    rng = np.random.default_rng(0)
    inputs, rows = rng.normal(size=(2, 80, 4))
    targets = (inputs[:, 0] + rng.normal(size=80)).argsort().argsort() * classes // 80
    weights = rng.choice([least_weight, 1, 2], 80)
    ours, _ = svm.fit_svm(
        clone(model).set_params(tol=1e-8), layout(inputs), targets, weights, np.arange(80)
    )
    theirs = clone(model).set_params(tol=1e-8).fit(inputs, targets, weights)
    assert ours(layout(rows)) == pytest.approx(theirs.predict(rows), abs=1e-5)


@pytest.mark.parametrize("far", [0, 1e6])
def test_a_row_that_both_classes_claim_alike_goes_where_scikit_learn_puts_it(far):
    inputs, rows = np.array([[-1.0, 0], [1, 0]]), np.array([[0.0, far], [far, 0]])
    ours, _ = svm.fit_svm(SVC(), inputs, np.arange(2), np.ones(2), np.arange(2))
    assert ours(rows).tolist() == SVC().fit(inputs, np.arange(2)).predict(rows).tolist()


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("width", [3, 30])
def test_squared_distances_are_scipys(layout, width):
    rows, others = np.random.default_rng(0).normal(size=(2, 10, width))
    found = squared_distances(layout(rows), layout(others))
    assert found == pytest.approx(cdist(rows, others, "sqeuclidean"))
