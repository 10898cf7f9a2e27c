"""The parameters and the unlabelled half of the work, which the local estimators share."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lcc_lib._inputs import Array, Codes, as_count, as_flag, as_positive
from lcc_lib._solvers.neighbors import nearest
from lcc_lib.coding.anchors import learn_weighted, warn_if_short
from lcc_lib.coding.measures import coding_norm, localization_terms
from lcc_lib.coding.sparse import sparse_codes
from lcc_lib.coding.tangents import local_tangents, tangent_features
from lcc_lib.estimators._base import Estimator
from lcc_lib.geometry.norms import EUCLIDEAN

FEWEST_ANCHORS, MOST_ANCHORS = 8, 256


class Coding(Estimator):
    roots = False  # a parameter of the coder and the classifier

    def __init__(
        self,
        n_anchors: int | None,
        n_tangents: int,
        mu: Any,
        rounds: int,
        sweeps: int,
        tangent_scale: float,
        random_state: Any,
    ) -> None:
        self.n_anchors = n_anchors
        self.n_tangents = n_tangents
        self.mu = mu
        self.rounds = rounds
        self.sweeps = sweeps
        self.tangent_scale = tangent_scale
        self.random_state = random_state

    def __setstate__(self, state: dict[str, Any]) -> None:
        """In versions 1 and 2, μ was always given."""
        super().__setstate__({"mu_": state["mu"]} | state if "anchors_" in state else state)

    def _learn(
        self,
        X: Array,
        weights: Array,
        size: float,
        mu: float,
        rng: np.random.Generator,
        unlabelled: Array | None = None,
    ) -> Codes:
        """Learn the coding, and return the features of `X`, which holds `size` examples."""
        m = min(as_count(self.n_tangents, "n_tangents", least=0), X.shape[1])
        scale = as_positive(self.tangent_scale, "tangent_scale")
        as_flag(self.roots, "roots")
        count = self.n_anchors
        if count is None:  # each anchor has a coefficient, which only labels can fit
            count = min(MOST_ANCHORS, max(FEWEST_ANCHORS, math.ceil(size / 4)))
        points = X
        if unlabelled is not None:
            points = np.vstack([X, unlabelled])
            weights = np.append(weights, np.full(len(unlabelled), weights.sum() / size))

        learned = learn_weighted(points, weights, count, mu, self.rounds, self.sweeps, rng)
        self.mu_ = float(mu)
        self.anchors_, self.objectives_ = learned.anchors, learned.objectives
        residual, spread = localization_terms(points, self.anchors_, learned.codes)
        self.residual_ = float(np.average(residual, weights=weights))
        self.spread_ = float(np.average(spread, weights=weights))
        self.squared_norm_ = float(np.average(coding_norm(learned.codes) ** 2, weights=weights))

        self.tangents_ = np.empty((len(self.anchors_), 0, X.shape[1]))
        if m:
            # Offsets are measured in their typical length, so that the data's units drop out.
            # When the points sit on the anchors, new points will still fall between them.
            offset = np.sqrt(np.average(residual**2 + spread, weights=weights))
            length = max(offset, _spacing(self.anchors_) / 4) or 1
            weighted = self._rooted(learned.codes).multiply(weights[:, None])
            self.tangents_ = scale / length * local_tangents(points, self.anchors_, weighted, m)
        return self._features(X, learned.codes[: len(X)])

    def _warn_if_short(self) -> None:
        if self.n_anchors is not None:
            warn_if_short(self.anchors_, self.n_anchors)

    def _prior(self, constant: float) -> Array:
        """The coefficients that predict a constant: codes sum to one, and the slopes are zero."""
        anchors, m, _ = self.tangents_.shape
        if self.roots:  # none do, so there is no better guess than zero
            constant = 0
        return np.append(np.full(anchors, constant), np.zeros(anchors * m))

    def _rooted(self, codes: Codes) -> Codes:
        return codes.maximum(0).sqrt() if self.roots else codes

    def _features(self, X: Array, codes: Codes) -> Codes:
        codes = self._rooted(codes)
        if self.tangents_.size:
            slopes = tangent_features(X, self.anchors_, codes, self.tangents_)
            codes = sparse.hstack([codes, slopes], format="csr")
            codes.sort_indices()
        return codes

    def _transform(self, X: ArrayLike) -> Codes:
        return self._code(self._new_points(X))

    def _code(self, X: Array) -> Codes:
        return self._features(X, sparse_codes(X, self.anchors_, self.mu_))


def _spacing(anchors: Array) -> float:
    """The median distance from an anchor to the next."""
    pairs = nearest(anchors, anchors, EUCLIDEAN, k=min(2, len(anchors)))
    return float(np.median(EUCLIDEAN(anchors[pairs[:, 0]] - anchors[pairs[:, -1]])))
