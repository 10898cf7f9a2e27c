"""What the regressor and the classifier on codes share: the choice of μ, λ and unlabelled rows.

Each fold learns anchors of its own. Anchors that had been fitted to the held rows would flatter a
small μ, and hide what unlabelled rows can add.
"""

import copy
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import Array, refuse_tiny
from lcc_lib._solvers.blocks import each
from lcc_lib._solvers.ridge.problem import dense_if_small
from lcc_lib.coding.sparse import sparse_codes
from lcc_lib.estimators._coding import Coding
from lcc_lib.estimators._fitting import Task
from lcc_lib.estimators._penalty import Rehearsal, best_lam, held_losses
from lcc_lib.estimators._validation import Examples, Fold

USUAL_MU, SMALLER, LARGER = 0.1, [0.01, 0.001], [1.0, 10.0]
DENSE = 32  # codes with more weights than this are hardly local, and very slow to find
FAR = 10  # times as far from the middle as nine points in ten


class Trial(NamedTuple):
    mu: float
    lam: float
    losses: Array  # of the held rows
    anchors: Array  # of one fold


class Supervised(Coding):
    def _fit_tasks(
        self,
        examples: Examples,
        tasks: list[Task],
        constants: list[float],
        lam: float | None,
        unlabelled: ArrayLike | None,
    ) -> Array:
        """Learn a coding, and return the weights of each task, whose prior is its constant."""
        refuse_tiny("y", examples.y)
        mu, more = self.mu, None if unlabelled is None else self._unlabelled(unlabelled)
        rng = self._rng()
        if mu is None or lam is None or more is not None:
            folds = _folds(examples)

            def trial(mu: float, rival: Trial | None, more: Array | None = None) -> Trial:
                rehearsals = [self._rehearse(examples, f, constants, mu, rng, more) for f in folds]
                if lam:
                    found = lam, held_losses(rehearsals, tasks, lam)
                else:
                    found = best_lam(rehearsals, tasks, rival.lam if rival else None)
                return Trial(mu, *found, rehearsals[0].anchors)

            best = _best_mu(trial, examples) if mu is None else trial(mu, None)
            if more is not None:
                tried = trial(best.mu, best, more)
                gain = examples.clearly_less(tried.losses, best.losses, errors=2)
                best, more = (tried, more) if gain else (best, None)
            mu, lam = best.mu, best.lam

        self.lam_, self.unlabelled_used_ = lam, more is not None
        codes = self._learn(examples.X, examples.shares, examples.size, mu, rng, more)
        features = dense_if_small(codes)
        self._warn_if_short()
        priors = [self._prior(constant) for constant in constants]
        return np.array(
            each(lambda i: tasks[i].fit(features, self.lam_, priors[i]), range(len(tasks)), "fits")
        )

    def _rehearse(
        self,
        examples: Examples,
        fold: Fold,
        constants: list[float],
        mu: float,
        rng: np.random.Generator,
        more: Array | None,
    ) -> Rehearsal:
        """Every one draws the same random numbers, so that chance does not decide between them."""
        model, seen = copy.copy(self), fold.seen > 0
        size = float(examples.sizes @ (fold.seen / examples.shares))
        codes = model._learn(examples.X[seen], fold.seen[seen], size, mu, copy.deepcopy(rng), more)
        priors = [model._prior(constant) for constant in constants]
        held = model._code(examples.X[fold.held > 0])
        return Rehearsal(fold, model.anchors_, dense_if_small(codes), held, priors)

    def _unlabelled(self, rows: ArrayLike) -> Array:
        try:
            return self._points(rows)
        except ValueError as error:
            raise ValueError(f"unlabelled must hold points like those of X: {error}") from None


def _folds(examples: Examples) -> list[Fold]:
    """A far point is never held out. Its prediction would be wild, and would make every choice."""
    distances = abs(examples.X - np.median(examples.X, axis=0)).max(axis=1)
    far = distances > FAR * (np.quantile(distances, 0.9) or np.inf)
    return [
        Fold(np.where(far, examples.shares, seen), held * ~far)
        for seen, held in examples.folds()
        if held[~far].any()
    ]


def _best_mu(trial: Callable[[float, Trial | None], Trial], examples: Examples) -> Trial:
    """Walk away from the usual μ while the loss falls, but leave it only for a clear gain."""
    best = usual = trial(USUAL_MU, None)
    few = examples.X[:: math.ceil(len(examples.X) / 40)]
    for side in (SMALLER, LARGER):
        last = usual
        for mu in side:
            if side is SMALLER and sparse_codes(few, last.anchors, mu).nnz > DENSE * len(few):
                break
            tried = trial(mu, last)
            if tried.losses.sum() >= last.losses.sum():
                break
            best = tried if examples.clearly_less(tried.losses, best.losses) else best
            last = tried
        if best is not usual:
            break
    return best
