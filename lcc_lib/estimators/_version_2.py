"""Chained estimators that version 2 stored, which must go on predicting as they did."""

from typing import Any

import numpy as np

from lcc_lib._inputs import Array
from lcc_lib._solvers.chains.levels import Levels
from lcc_lib.estimators._rounds import Fitted
from lcc_lib.estimators._views import View


class PlainLevels(Levels):
    """Their weights are in proportion to r² − ‖x − v‖², and no more."""

    def _weights(self, squares: Array, level: int) -> Array:
        weights = squares.max(axis=1, keepdims=True) - squares
        weights[~weights.any(axis=1)] = 1  # a lone anchor, or a tie among all
        return weights / np.linalg.norm(weights, axis=1, keepdims=True)


def plain_odds(X: Array, scores: Array) -> Array:
    """Version 2 kept a temperature beside these, and applied it only to the probabilities."""
    return scores


def migrated(state: dict[str, Any]) -> dict[str, Any]:
    state = dict(state)
    ends = [np.unique(pair) for pair in np.transpose(state.pop("_box"))]
    view = View(
        ends, [each - centre for each, centre in zip(ends, state.pop("_centre"), strict=True)]
    )
    state["_chains"] = [
        Fitted(view, old.basis, PlainLevels(old.levels.anchors, old.levels.radii, []), old.weights)
        for old in state["_chains"]
    ]
    if "classes_" in state:
        state["_odds"] = plain_odds
    else:
        state["_range"] = -np.inf, np.inf
    return state
