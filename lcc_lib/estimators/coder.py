"""Local coordinate coding as a step in a scikit-learn pipeline."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from lcc_lib._inputs import Array, Codes, as_flag, as_sample_weight
from lcc_lib.estimators._coding import Coding
from lcc_lib.estimators._fitting import all_or_nothing


class LocalCoordinateCoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Coding):
    """Learns anchors, and transforms points to sparse codes followed by any tangent features.

    The result does not depend on a shift or a common scaling of the columns. Columns in different
    units should be standardised first.

    Parameters
    ----------
    n_anchors : int, optional
        How many anchors. By default a quarter of the rows, but from 8 to 256, and no more than the
        data can use.
    n_tangents : int, default 0
        The number m of tangent directions at each anchor. At most d are used.
    mu : float, default 0.1
        The weight of locality in :func:`sparse_codes`.
    rounds : int, default 10
        How often :func:`learn_anchors` moves the anchors and codes the points again.
    sweeps : int, default 0
        Passes in batches before those rounds. Ask for a few if you have 10,000 rows or more.
    tangent_scale : float, default 1.0
        The size of the tangent features beside the codes.
    roots : bool, default False
        Replace each weight by the square root of its positive part, in the codes and the tangent
        features. The result does not sum to one, so the theorems on codings do not cover it.
    sparse_output : bool, default True
        False gives a dense array, which ``set_output(transform="pandas")`` and gradient boosting
        need.
    random_state : int, RandomState or Generator, optional
        The source of randomness for the anchors.

    Attributes
    ----------
    anchors_ : array of shape (K, d)
        The anchors.
    tangents_ : array of shape (K, m, d)
        Their tangents, scaled as the features use them.
    objectives_ : array
        The mean coding objective as it fell; see :class:`LearnedAnchors`.
    residual_ : float
        The mean residual on the training rows. It flatters, since the anchors were fitted to those
        rows: measure new ones with :func:`localization_terms`.
    spread_ : float
        The mean spread on the same rows, at p = 1. So Q = α·residual + β·spread there.
    squared_norm_ : float
        The mean squared coding norm on the same rows.

    References
    ----------
    It lowers the objective of :prf:ref:`def-coding-objective`.

    Examples
    --------
    >>> coder = LocalCoordinateCoder(2, sparse_output=False, random_state=0)
    >>> coder.fit_transform([[0], [1], [2], [3]]).sum(axis=1)
    array([1., 1., 1., 1.])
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
        roots: bool = False,
        sparse_output: bool = True,
        random_state: Any = None,
    ) -> None:
        super().__init__(n_anchors, n_tangents, mu, rounds, sweeps, tangent_scale, random_state)
        self.roots = roots
        self.sparse_output = sparse_output

    def fit(
        self, X: ArrayLike, y: object = None, *, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn the anchors. If it raises, the coder stays as it was.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.
        y : object, optional
            Ignored.
        sample_weight : array of shape (n,), optional
            How much each row counts beside the others. Only the proportions matter.

        Returns
        -------
        :class:`LocalCoordinateCoder`
            Itself, fitted.
        """
        self._fit(X, sample_weight)
        return self

    def fit_transform(
        self, X: ArrayLike, y: object = None, *, sample_weight: ArrayLike | None = None
    ) -> Codes | Array:
        """Learn the anchors, and return the features of the same points.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.
        y : object, optional
            Ignored.
        sample_weight : array of shape (n,), optional
            How much each row counts beside the others. Only the proportions matter.

        Returns
        -------
        features : sparse array or array of shape (n, K + K·m)
            What :meth:`transform` would give.
        """
        features = self._fit(X, sample_weight)
        whole = sample_weight is None or np.all(sample_weight)
        return self._output(features if whole else self._transform(X))

    def transform(self, X: ArrayLike) -> Codes | Array:
        """The features of some points.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.

        Returns
        -------
        features : sparse array or array of shape (n, K + K·m)
            The codes, followed by the m tangent features of each anchor.
        """
        return self._output(self._transform(X))

    def _fit(self, X: ArrayLike, sample_weight: ArrayLike | None) -> Codes:
        """It returns the features of the rows that have any weight."""
        as_flag(self.sparse_output, "sparse_output")
        with all_or_nothing(self):
            points = self._points(X, reset=True)
            weights = as_sample_weight(sample_weight, len(points))
            kept = weights > 0
            shares = weights[kept] / weights.max()
            features = self._learn(points[kept], shares, len(shares), self.mu, self._rng())
            self._n_features_out = features.shape[1]
            self._warn_if_short()
        return features

    def _output(self, features: Codes) -> Codes | Array:
        return features if self.sparse_output else features.toarray()
