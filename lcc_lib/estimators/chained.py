"""Ridge regression on codes at every scale, in a norm learned from the labels."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import ClassifierMixin, RegressorMixin

from lcc_lib._inputs import Array
from lcc_lib.estimators._base import Scored
from lcc_lib.estimators._chaining import Chaining
from lcc_lib.estimators._fitting import all_or_nothing
from lcc_lib.estimators._probabilities import Odds


class ChainedRegressor(Scored, RegressorMixin, Chaining):
    """Least squares on local linear features at every scale, with nothing to tune.

    A round places 1, 3, 9, … anchors, and fits a value and a slope at each by one ridge regression.
    Its slopes give the norm for the next round. The prediction is an average over the rounds. Their
    penalties and their votes are chosen on held-out rows, to which no norm was fitted, and
    which take their near-duplicates with them.

    The units of the columns do not matter. It does not extrapolate: a new value is clipped to the
    range that its column had in the fit, and a prediction to the range of the labels. The fit is
    exact up to 2,000 distinct rows. Beyond that, 2,000 of them choose the penalty, the solver is
    iterative, and a step costs in proportion to the rows. Of more than 2,000 columns, the main
    rounds use only the span of those rows.

    Parameters
    ----------
    levels : list of int, optional
        How many anchors each level has. By default 1, 3, 9, … up to 2,187, while there are two
        examples for each, and at least up to 9.
    rounds : int, default 4
        The most rounds in the main series, which starts by measuring each column by its range. If
        it is more than one, two series of half that length start from the columns that a small
        forest finds useful, one on their values and one on their ranks, and a linear fit gets a
        vote too. A series ends when it stops gaining. A large table that is also wide begins with
        an extra round on a few anchors, which only learns a norm.
    random_state : int, RandomState or Generator, optional
        The source of randomness for the anchors and the forest.

    Attributes
    ----------
    feature_importances_ : array of shape (d,)
        The mean squared change in the prediction when a column alone takes another of its values,
        scaled to sum to one. It does not depend on the columns' units. It is measured when first
        asked for, on 400 rows of the table that the model keeps.
    components_ : array of shape (r, d)
        At most 64 directions, with the one along which the fit changes most first. They are pooled
        from the rounds that have a vote, and apply to the columns in their own units.
    norm_ : :class:`QuadraticNorm`
        The length of ``x @ components_.T``. Directions that were dropped have a tiny length in it.
    levels_ : list of int
        How many anchors each level had.

    References
    ----------
    It adapts :prf:ref:`def-chained-features`. :ref:`sec-tables-covered` says what is proved.

    Examples
    --------
    >>> X = np.random.default_rng(0).uniform(-2, 2, (200, 3))
    >>> model = ChainedRegressor(random_state=0).fit(X, np.sin(2 * X[:, 1]))
    >>> model.predict([[0, np.pi / 4, 0]]).round(1)
    array([1.])
    >>> int(model.feature_importances_.argmax())  # the column that matters
    1
    """

    def __init__(
        self, levels: Sequence[int] | None = None, *, rounds: int = 4, random_state: Any = None
    ) -> None:
        super().__init__(levels, rounds, random_state)

    def fit(self, X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the norm, the anchors and the weights. If it raises, the model stays as it was.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.
        y : array of shape (n,)
            Their labels.
        sample_weight : array of shape (n,), optional
            How much each row counts beside the others. Only the proportions matter.

        Returns
        -------
        :class:`ChainedRegressor`
            Itself, fitted.
        """
        with all_or_nothing(self):
            rng = self._rng()
            examples = self._numbers(X, y, sample_weight).shuffled(rng)
            self._chain(examples, examples.y[:, None], examples.folds(), rng)
            self._range = examples.y.min(), examples.y.max()
            _warn_of_a_wild_label(examples.y)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Predict labels.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.

        Returns
        -------
        predictions : array of shape (n,)
            One for each point.
        """
        return self._scores(self._new_points(X))[:, 0].clip(*self._range)


class ChainedClassifier(Scored, ClassifierMixin, Chaining):
    """A :class:`ChainedRegressor` for the indicators of the classes, all fitted in one norm.

    Its fits are blended with a logistic regression, to give probabilities that are calibrated on
    held-out rows. Once fitted, it has the regressor's attributes as well as the one below. Its
    memory grows with the number of classes.

    Parameters
    ----------
    levels : list of int, optional
        As for :class:`ChainedRegressor`.
    rounds : int, default 4
        As for :class:`ChainedRegressor`.
    class_weight : dict or "balanced", optional
        A positive factor for the losses of each class. "balanced" gives all classes the same total
        weight, so that a rare one is found; probabilities are then those of a balanced population.
    random_state : int, RandomState or Generator, optional
        The source of randomness for the anchors and the forest.

    Attributes
    ----------
    classes_ : array of shape (classes,)
        The labels, sorted.

    References
    ----------
    :numref:`Chapter %s <ch-tables>` measures it against other learners.

    Examples
    --------
    >>> x = np.linspace(-2, 2, 100)[:, None]
    >>> where = np.where(abs(x[:, 0]) < 1, "in", "out")
    >>> ChainedClassifier(random_state=0).fit(x, where).predict([[-1.5], [0], [1.5]]).tolist()
    ['out', 'in', 'out']
    """

    def __init__(
        self,
        levels: Sequence[int] | None = None,
        *,
        rounds: int = 4,
        class_weight: dict[Any, float] | str | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(levels, rounds, random_state)
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the norm, the anchors and the weights. If it raises, the model stays as it was.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.
        y : array of shape (n,)
            Their classes, of any type. There must be at least two.
        sample_weight : array of shape (n,), optional
            How much each row counts beside the others. Only the proportions matter.

        Returns
        -------
        :class:`ChainedClassifier`
            Itself, fitted.
        """
        with all_or_nothing(self):
            rng = self._rng()
            examples = self._classes(X, y, sample_weight, self.class_weight).shuffled(rng)
            indicators = 1.0 * (examples.y[:, None] == np.arange(len(self.classes_)))
            folds = examples.folds()
            # Of two classes, one says everything.
            fitted = indicators[:, 1:] if len(self.classes_) == 2 else indicators
            scores = _every_class(self._chain(examples, fitted, folds, rng))
            self._odds = Odds.learn(examples, indicators, folds, scores)
            self._sharpness = 1  # only a model from version 2 has another
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """Score each class by the logarithm of its odds.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.

        Returns
        -------
        scores : array of shape (n, classes)
            With two classes the shape is (n,), and a positive score means the second.
        """
        odds = self._log_odds(self._new_points(X))
        return odds[:, 1] - odds[:, 0] if len(self.classes_) == 2 else odds

    def predict(self, X: ArrayLike) -> Any:
        """Name the class with the highest score.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.

        Returns
        -------
        labels : array of shape (n,)
            One of the classes for each point.
        """
        best = self._log_odds(self._new_points(X)).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of each class.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.

        Returns
        -------
        probabilities : array of shape (n, classes)
            A softmax of the scores.
        """
        return self._response(self._new_points(X))

    def _response(self, X: Array) -> Array:
        return softmax(self._sharpness * self._log_odds(X), axis=1)

    def _log_odds(self, X: Array) -> Array:
        return self._odds(X, _every_class(self._scores(X)))


def _warn_of_a_wild_label(y: Array) -> None:
    """It may be true, as a large claim on an insurer is, so it cannot be set aside."""
    values = np.unique(y)
    sizes = abs(values - np.median(values))
    if len(values) >= 20 and np.sum((sizes / sizes.max()) ** 2) < 1.1:
        warnings.warn(
            f"the label {values[sizes.argmax()]:g} lies so far from the others that it rules the "
            "fit. Drop it if it is a mistake or marks a blank; or fit the logarithms of the labels",
            stacklevel=3,
        )


def _every_class(columns: Array) -> Array:
    return np.hstack([1 - columns, columns]) if columns.shape[1] == 1 else columns
