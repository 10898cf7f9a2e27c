"""Linear ridge regression at every penalty at once, from one eigendecomposition."""

import numpy as np

from lcc_lib._inputs import Array

PENALTIES = 10.0 ** np.arange(-9, 2.1, 0.5)  # for standardised columns, and shares that sum to one


class LinearPath:
    """The fits to the labels `Y`, with an intercept that is not penalised."""

    def __init__(self, X: Array, Y: Array, shares: Array) -> None:
        shares = shares / shares.sum()
        self.centre, self.mean = shares @ X, shares @ Y
        roots = np.sqrt(shares)[:, None]
        weighted = X - self.centre
        weighted *= roots
        values, self.vectors = np.linalg.eigh(weighted.T @ weighted)
        self.values = values.clip(0)[:, None]
        self.parts = self.vectors.T @ (weighted.T @ (roots * (Y - self.mean)))

    def fit(self, penalty: float) -> tuple[Array, Array]:
        """The slopes and the intercepts."""
        slopes = self.vectors @ (self.parts / (self.values + penalty))
        return slopes, self.mean - self.centre @ slopes

    def predict(self, X: Array, penalty: float) -> Array:
        slopes, intercepts = self.fit(penalty)
        return X @ slopes + intercepts
