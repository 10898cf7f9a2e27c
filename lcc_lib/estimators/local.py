"""Local coordinate coding as scikit-learn estimators."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.svm import LinearSVC
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lcc_lib._inputs import Array, Codes, as_count, as_positive
from lcc_lib._solvers.neighbors import nearest
from lcc_lib.coding.anchors import learn_anchors
from lcc_lib.coding.measures import coding_norm, localization_terms
from lcc_lib.coding.sparse import sparse_codes
from lcc_lib.coding.tangents import local_tangents, tangent_features
from lcc_lib.geometry.norms import EUCLIDEAN
from lcc_lib.learning.losses import Loss, as_loss
from lcc_lib.learning.ridge import fit_ridge

__all__ = ["LCCClassifier", "LCCRegressor", "LocalCoordinateCoder"]

FEWEST_ANCHORS, MOST_ANCHORS = 8, 256
SPRINGS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10)  # the values of λ·n that the regressor tries
FOLDS = 4


class _Coding(BaseEstimator):
    """The parameters and the unlabelled half of the work, which all three estimators share."""

    def __init__(
        self,
        n_anchors: int | None = None,
        *,
        n_tangents: int = 0,
        mu: float = 0.1,
        rounds: int = 10,
        sweeps: int = 0,
        tangent_scale: float = 1.0,
        random_state: Any = None,
    ) -> None:
        self.n_anchors, self.n_tangents, self.mu, self.rounds = n_anchors, n_tangents, mu, rounds
        self.sweeps, self.tangent_scale, self.random_state = sweeps, tangent_scale, random_state

    def _learn(self, X: Array, unlabelled: ArrayLike | None = None) -> Codes:
        """Learn the coding from `X` and `unlabelled`, and return the features of `X`."""
        n, m = len(X), min(as_count(self.n_tangents, "n_tangents", least=0), X.shape[1])
        scale = as_positive(self.tangent_scale, "tangent_scale")
        if unlabelled is not None:
            try:
                X = np.vstack([X, validate_data(self, unlabelled, reset=False)])
            except ValueError as error:
                raise ValueError(f"unlabelled must hold points like those of X: {error}") from None
        with warnings.catch_warnings():
            if (count := self.n_anchors) is None:
                count = min(MOST_ANCHORS, max(FEWEST_ANCHORS, -(-len(X) // 4)), len(X))
                warnings.filterwarnings("ignore", "only .* anchors")  # nobody asked for so many
            learned = learn_anchors(
                X, count, self.mu, rounds=self.rounds, sweeps=self.sweeps, rng=self._rng()
            )
        self.anchors_, self.objectives_, codes = learned.anchors, learned.objectives, learned.codes
        residual, spread = localization_terms(X, self.anchors_, codes)
        self.residual_, self.spread_ = float(residual.mean()), float(spread.mean())
        self.squared_norm_ = float(np.mean(coding_norm(codes) ** 2))
        self.tangents_ = np.empty((len(self.anchors_), 0, X.shape[1]))
        if m:
            # Offsets are measured in their typical length, so that the data's units drop out.
            # When the points sit on the anchors, new points will still fall between them.
            length = max(np.sqrt(np.mean(residual**2 + spread)), _spacing(self.anchors_) / 4)
            self.tangents_ = local_tangents(X, self.anchors_, codes, m)
            self.tangents_ *= scale / (length or 1)
        return self._features(X[:n], codes[:n])

    def _rng(self) -> np.random.Generator:
        if isinstance(self.random_state, np.random.Generator):
            return self.random_state
        return np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))

    def _features(self, X: Array, codes: Codes) -> Codes:
        if self.tangents_.size:
            slopes = tangent_features(X, self.anchors_, codes, self.tangents_)
            codes = sparse.hstack([codes, slopes], format="csr")
        # Several of scikit-learn's linear models take only 32-bit indices.
        codes.indices, codes.indptr = sparse.safely_cast_index_arrays(codes)
        return codes

    def _transform(self, X: ArrayLike) -> Codes:
        check_is_fitted(self, "tangents_")
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return self._features(points, sparse_codes(points, self.anchors_, self.mu))


def _spacing(anchors: Array) -> float:
    """The median distance from an anchor to the next."""
    pairs = nearest(anchors, anchors, EUCLIDEAN, k=min(2, len(anchors)))
    return float(np.median(EUCLIDEAN(anchors[pairs[:, 0]] - anchors[pairs[:, -1]])))


class LocalCoordinateCoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _Coding):
    """Learns anchors, and transforms points to sparse codes followed by any tangent features.

    The result does not depend on a shift or a common scaling of the columns. Columns in different
    units should be standardised first.

    Parameters:
        n_anchors: How many anchors. By default, a quarter of the rows, but from 8 to 256, and no
            more than the data can use.
        n_tangents: Tangent directions at each anchor, at most one for each column; 0 for none.
        mu: The weight of locality in :func:`sparse_codes`.
        rounds: Rounds of :func:`learn_anchors`.
        sweeps: Its sweeps, which pay from some ten thousand rows.
        tangent_scale: The size of the tangent features beside the codes.
        random_state: A seed, a ``RandomState`` or a ``Generator``.

    Once fitted it has ``anchors_``, the scaled ``tangents_`` and the ``objectives_`` of the rounds.
    The means over the data ``residual_`` and ``spread_`` give Q = α·residual + β·spread at p = 1,
    and ``squared_norm_`` is the mean squared coding norm.
    """

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn the anchors. `y` is ignored."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Codes:
        """Learn the anchors, and return the features of `X`."""
        features = self._learn(validate_data(self, X, dtype=np.float64))
        self._n_features_out = features.shape[1]
        return features

    def transform(self, X: ArrayLike) -> Codes:
        """The features of new points."""
        return self._transform(X)


class LCCRegressor(RegressorMixin, _Coding):
    """:func:`fit_ridge` on the features of a :class:`LocalCoordinateCoder`.

    It has the coder's parameters and attributes, and any `loss` for regression. The prior is the
    mean label. By default `lam` is chosen by four-fold cross-validation on the features. Once
    fitted, ``lam_`` is the value used and ``coef_`` the weights.
    """

    def __init__(
        self,
        n_anchors: int | None = None,
        *,
        n_tangents: int = 0,
        mu: float = 0.1,
        rounds: int = 10,
        sweeps: int = 0,
        tangent_scale: float = 1.0,
        loss: Loss | str = "squared",
        lam: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_anchors, self.n_tangents, self.mu, self.rounds = n_anchors, n_tangents, mu, rounds
        self.sweeps, self.tangent_scale, self.random_state = sweeps, tangent_scale, random_state
        self.loss, self.lam = loss, lam

    def fit(self, X: ArrayLike, y: ArrayLike, unlabelled: ArrayLike | None = None) -> Self:
        """Learn the anchors from `X` and any `unlabelled` points, and the weights from `y`."""
        points, labels = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        loss, lam = as_loss(self.loss), None if self.lam is None else as_positive(self.lam, "lam")
        labels, features = loss.labels(labels), self._learn(points, unlabelled)
        prior = labels.mean() * (np.arange(features.shape[1]) < len(self.anchors_))
        self.lam_ = lam or _cross_validate(features, labels, loss, prior)
        self.coef_ = fit_ridge(features, labels, loss, self.lam_, prior=prior).weights
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The predicted labels."""
        return self._transform(X) @ self.coef_


def _cross_validate(features: Codes, y: Array, loss: Loss, prior: Array) -> float:
    # λ weighs a squared label against a loss, so its unit is their ratio: 1 for the squared loss.
    n, typical = len(y), loss(np.full(len(y), y.mean()), y).mean()
    lams = np.array(SPRINGS) / n * (typical / y.var() if min(typical, y.var()) > 0 else 1)
    if n < FOLDS:
        return float(lams[0])

    def error(lam: float, held: Any) -> float:
        w = fit_ridge(features[~held], y[~held], loss, lam, prior=prior).weights
        return float(loss(features[held] @ w, y[held]).sum())

    folds = np.arange(n) % FOLDS == np.arange(FOLDS)[:, None]
    return float(min(lams, key=lambda lam: sum(error(lam, held) for held in folds)))


class LCCClassifier(ClassifierMixin, _Coding):
    """A linear SVM on the features of a :class:`LocalCoordinateCoder`, one class against the rest.

    It has the coder's parameters and attributes, and takes labels of any kind. Each class
    minimises the mean squared hinge loss plus `lam`·‖w‖², by scikit-learn's ``LinearSVC``. By
    default `lam` is 1/(2n). Once fitted it has ``classes_``, and the weights ``coef_``.
    """

    def __init__(
        self,
        n_anchors: int | None = None,
        *,
        n_tangents: int = 0,
        mu: float = 0.1,
        rounds: int = 10,
        sweeps: int = 0,
        tangent_scale: float = 1.0,
        lam: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_anchors, self.n_tangents, self.mu, self.rounds = n_anchors, n_tangents, mu, rounds
        self.sweeps, self.tangent_scale, self.random_state = sweeps, tangent_scale, random_state
        self.lam = lam

    def fit(self, X: ArrayLike, y: ArrayLike, unlabelled: ArrayLike | None = None) -> Self:
        """Learn the anchors from `X` and any `unlabelled` points, and the weights from `y`."""
        points, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        C = 1 if self.lam is None else 1 / (2 * as_positive(self.lam, "lam") * len(labels))
        features = self._learn(points, unlabelled)
        # Codes sum to one, so they need no intercept.
        seed = self._rng().integers(2**31)
        self._svm = LinearSVC(C=C, fit_intercept=False, max_iter=10_000, random_state=seed)
        self._svm.fit(features, labels)
        self.classes_, self.coef_ = self._svm.classes_, self._svm.coef_
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """A score for each class, or with two classes for the second."""
        features = self._transform(X)
        return self._svm.decision_function(features)

    def predict(self, X: ArrayLike) -> Any:
        """The class with the highest score."""
        features = self._transform(X)
        return self._svm.predict(features)
