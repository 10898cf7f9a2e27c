"""Classification on local codes, one class against the rest."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, softmax
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if

from lcc_lib._inputs import Array, as_positive
from lcc_lib.estimators._base import Scored
from lcc_lib.estimators._fitting import Task, all_or_nothing
from lcc_lib.estimators._supervised import Supervised
from lcc_lib.learning.losses import Logistic, SquaredHinge

LOSSES = {"squared_hinge": SquaredHinge(), "logistic": Logistic()}


class LCCClassifier(Scored, ClassifierMixin, Supervised):
    """A linear classifier on the features of a :class:`LocalCoordinateCoder`.

    Each class is fitted against the rest by :func:`fit_ridge`, with the labels ±1. Once fitted, it
    has the coder's attributes as well as those below.

    Parameters
    ----------
    n_anchors : int, optional
        How many anchors. By default a quarter of the labelled examples, but from 8 to 256.
    n_tangents, rounds, sweeps : int
        As for :class:`LocalCoordinateCoder`.
    mu : float or None, default 0.1
        The weight of locality. None chooses it as :class:`LCCRegressor` does.
    tangent_scale : float
        As for :class:`LocalCoordinateCoder`.
    roots : bool, default False
        As for :class:`LocalCoordinateCoder`. With roots, the prior is zero for either loss.
    random_state : int, RandomState or Generator, optional
        The source of randomness for the anchors.
    loss : "squared_hinge" or "logistic", default "squared_hinge"
        The first is max(0, 1 − yz)², with the prior zero, and makes a support vector machine. The
        second gives probabilities, and its prior is the log-odds of the class.
    lam : float, optional
        The strength λ of the penalty. By default it is 1/(2n) for the squared hinge, where n is
        the number of examples. For the logistic loss it is chosen by cross-validation.
    class_weight : dict or "balanced", optional
        A positive factor for the losses of each class. "balanced" gives all classes the same total
        weight, so that a rare one is found; probabilities are then those of a balanced population.

    Attributes
    ----------
    classes_ : array of shape (classes,)
        The labels, sorted.
    coef_ : array of shape (classes, K + K·m)
        The weights of each class. With two classes there is one row, for the second.
    mu_, lam_ : float
        The μ and the λ that were used.
    unlabelled_used_ : bool
        Whether unlabelled rows helped to place the anchors.

    References
    ----------
    It is the classifier of :numref:`Chapter %s <ch-digits>`.

    Examples
    --------
    >>> x = np.linspace(-2, 2, 100)[:, None]
    >>> where = np.where(abs(x[:, 0]) < 1, "in", "out")
    >>> LCCClassifier(random_state=0).fit(x, where).predict([[-1.5], [0], [1.5]]).tolist()
    ['out', 'in', 'out']
    """

    def __init__(
        self,
        n_anchors: int | None = None,
        *,
        n_tangents: int = 0,
        mu: float | None = 0.1,
        rounds: int = 10,
        sweeps: int = 0,
        tangent_scale: float = 1.0,
        roots: bool = False,
        loss: str = "squared_hinge",
        lam: float | None = None,
        class_weight: dict[Any, float] | str | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(n_anchors, n_tangents, mu, rounds, sweeps, tangent_scale, random_state)
        self.roots = roots
        self.loss = loss
        self.lam = lam
        self.class_weight = class_weight

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Version 1 also held a ``LinearSVC``, with the same weights."""
        super().__setstate__({name: value for name, value in state.items() if name != "_svm"})

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        unlabelled: ArrayLike | None = None,
        *,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Learn the anchors and then the weights. If it raises, the model stays as it was.

        Parameters
        ----------
        X : array of shape (n, d)
            The labelled points.
        y : array of shape (n,)
            Their classes, of any type. There must be at least two.
        unlabelled : array of shape (u, d), optional
            More points from which to learn the anchors. They are used only if cross-validation
            shows a clear gain. See :ref:`sec-unlabelled`.
        sample_weight : array of shape (n,), optional
            How much each row counts beside the others. Only the proportions matter.

        Returns
        -------
        :class:`LCCClassifier`
            Itself, fitted.
        """
        if not (isinstance(self.loss, str) and self.loss in LOSSES):
            raise ValueError(f"loss must be one of {', '.join(LOSSES)}; not {self.loss!r}")
        lam = None if self.lam is None else as_positive(self.lam, "lam")
        with all_or_nothing(self):
            examples = self._classes(X, y, sample_weight, self.class_weight)
            fitted = [1] if len(self.classes_) == 2 else range(len(self.classes_))
            signs = [np.where(examples.y == own, 1.0, -1.0) for own in fitted]
            tasks = [Task(labels, examples.shares, LOSSES[self.loss]) for labels in signs]
            if self.loss == "logistic":
                constants = [task.best_constant() for task in tasks]
            else:
                constants, lam = [0.0] * len(tasks), lam or 1 / (2 * examples.size)
            self.coef_ = self._fit_tasks(examples, tasks, constants, lam, unlabelled)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """Score each class.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.

        Returns
        -------
        scores : array of shape (n, classes)
            With two classes the shape is (n,), and a positive score means the second.
        """
        scores = self._transform(X) @ self.coef_.T
        return scores[:, 0] if len(self.classes_) == 2 else scores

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
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    @available_if(lambda self: self.loss == "logistic")
    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of each class. It exists only with the logistic loss.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.

        Returns
        -------
        probabilities : array of shape (n, classes)
            Those of each class against the rest, scaled to sum to one.
        """
        return softmax(log_expit(self._scores(X)), axis=1)

    def _scores(self, X: ArrayLike) -> Array:
        scores = self.decision_function(X)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
