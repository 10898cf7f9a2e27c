"""What every public function promises about its arguments."""

from inspect import signature

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.svm import LinearSVC

import lcc_lib as lcc

POINTS = np.array([[200, 3], [10, 250], [90, 100]])
GOOD = {"X": POINTS[::-1] + 1, "anchors": POINTS, "points": POINTS, "centres": POINTS[:1]}
GOOD |= {"codes": np.eye(3, dtype=int) * 20, "tangents": np.array([[[200, 100]]])}
GOOD |= {"eps": 180, "k": 2, "alpha": 1, "beta": 2, "p": 0.5, "m": 2, "c": 1, "reg": 0.1}
GOOD |= {"norm": lcc.EUCLIDEAN}

MATRIX = [([[np.nan, 0]], "finite"), ([[0, -np.inf]], "finite"), (np.empty((0, 2)), "no rows")]
MATRIX += [([1, 2], "two-dim"), ([[1], [1, 2]], "rectangular"), ([[1j, 0]], "real")]
NEGATIVE = [(-1, "non-negative"), (np.nan, "finite"), ("1", "real")]
MATRIX += [(np.ma.masked_equal(POINTS, 3), "masked")]
BAD = dict.fromkeys(["X", "anchors", "points", "centres", "codes"], MATRIX)
BAD |= dict.fromkeys(["alpha", "beta", "c", "reg"], NEGATIVE)
BAD |= dict.fromkeys(["k", "m"], ((0, "at least 1"), (1.5, "integer"), (True, "integer")))
BAD |= {"eps": [(0, "positive"), (-1, "positive"), (np.inf, "finite")]}
BAD |= {"p": [(0, r"\(0, 1\]"), (1.01, r"\(0, 1\]")], "norm": [(2, "LpNorm")]}
BAD |= {"tangents": [([[[np.nan, 0]]], "finite")]}

ON_ANCHORS = [lcc.nearest_codes, lcc.neighbor_codes, lcc.localization, lcc.localization_terms]
ON_PATCHES = [lcc.tangent_coding, lcc.simplex_coding]
ON_ARRAYS = [*ON_ANCHORS, *ON_PATCHES, lcc.coding_norm, lcc.epsilon_net, lcc.minimal_cover]


def arguments(function, convert=np.array):
    given = {name: GOOD[name] for name in signature(function).parameters if name in GOOD}
    return {name: convert(v) if isinstance(v, np.ndarray) else v for name, v in given.items()}


def dense(result):
    result = result(POINTS) if callable(result) else result
    return result.toarray() if sparse.issparse(result) else result


@pytest.mark.parametrize("function", [*ON_ARRAYS, lcc.tangent_bounds, lcc.simplex_bounds])
def test_errors_name_the_argument_and_the_cause(function):
    good = arguments(function)
    for name in good:
        for value, cause in BAD[name]:
            with pytest.raises(ValueError, match=f"^{name} .*{cause}"):
                function(**good | {name: value})


@pytest.mark.parametrize("function", ON_ANCHORS)
def test_unequal_widths(function):
    with pytest.raises(ValueError, match=r"^X and anchors .*width"):
        function(**arguments(function) | {"X": np.ones((3, 1))})


@pytest.mark.parametrize("function", [lcc.neighbor_codes, *ON_PATCHES])
def test_projections_need_an_inner_product(function):
    with pytest.raises(ValueError, match=r"^norm must be Euclidean"):
        function(**arguments(function) | {"norm": lcc.LpNorm(1)})


@pytest.mark.parametrize("function", ON_ARRAYS)
@pytest.mark.parametrize("convert", [np.uint8, np.float32, np.ndarray.tolist])
def test_other_types_match_float64(function, convert):
    expected = dense(function(**arguments(function, np.float64)))
    assert_array_equal(dense(function(**arguments(function, convert))), expected, strict=True)


@pytest.mark.parametrize("function", ON_ARRAYS)
def test_inputs_are_neither_modified_nor_kept(function):
    given = arguments(function, np.float64)
    result = function(**given)
    before = np.copy(dense(result))
    for name, value in given.items():
        if isinstance(value, np.ndarray):
            assert_array_equal(value, GOOD[name])
            value[...] = np.nan
    assert_array_equal(dense(result), before)


def test_a_word_is_not_a_flag():
    with pytest.raises(ValueError, match=r"^sharp must be True or False"):
        lcc.tangent_bounds(1, 2, 1, sharp="no")


TABLE = pd.DataFrame(POINTS, columns=["a", "b"])
FRAMES = np.ones((3, 1, 2))


@pytest.mark.parametrize(
    "call",
    [
        lambda X: lcc.localization(X, TABLE, np.eye(3), 1, 1, 1),
        lambda X: lcc.local_tangents(X, TABLE, np.ones((3, 3)), 1),
        lambda X: lcc.tangent_features(X, TABLE, np.ones((3, 3)), FRAMES),
        lambda X: lcc.tangent_coding(TABLE, FRAMES, 1)(X),
        lambda X: lcc.simplex_coding(X, TABLE, FRAMES, 300),
        lambda X: lcc.simplex_coding(TABLE, POINTS, FRAMES, 300)(X),
    ],
)
def test_columns_in_another_order(call):
    assert_array_equal(dense(call(TABLE)), dense(call(POINTS)))
    with pytest.raises(ValueError, match="columns in the same order"):
        call(TABLE[["b", "a"]])


class Stretched(lcc.Norm):
    order = 3
    dual = None

    def coordinates(self, x):
        return x * [1, 10]


def test_a_norm_of_the_users_own_maps_points_once(rng):
    X, norm = rng.normal(size=(60, 2)) * [10, 1], Stretched()
    X[-1] = 1e12
    mapped, plain = X * [1, 10], lcc.LpNorm(3)
    distances = cdist(mapped[:-1], mapped[:9], "minkowski", p=3)
    codes = lcc.nearest_codes(X[:-1], X[:9], norm=norm)
    assert_array_equal(codes.indices, distances.argmin(axis=1))
    Q = lcc.localization(X[:-1], X[:9], codes, 1, 1, 1, norm=norm)
    assert_allclose(Q, distances.min(axis=1), atol=1e-12)
    assert_array_equal(lcc.epsilon_net(X, 6, norm=norm), lcc.epsilon_net(mapped, 6, norm=plain))
    assert lcc.covering_number(X, 6, norm=norm) == lcc.covering_number(mapped, 6, norm=plain)


CENTRES = np.linspace(0, 1, 5)[:, None]
CODERS = {
    "sparse": lambda x: lcc.sparse_codes(x, CENTRES, 0.1),
    "nearest": lambda x: lcc.nearest_codes(x, CENTRES),
    "neighbors": lambda x: lcc.neighbor_codes(x, CENTRES, 2),
    "hats": lambda x: lcc.hat_codes(x, CENTRES),
    "patches": lcc.tangent_coding(CENTRES, np.ones((5, 1, 1)), 0.2),
    "slopes": lambda x: lcc.tangent_features(
        x, CENTRES, lcc.hat_codes(x, CENTRES), np.ones((5, 1, 1))
    ),
    "learned": lambda x: lcc.learn_anchors(x, 5, mu=0.1, rng=np.random.default_rng(0)).codes,
    "estimator": lcc.LocalCoordinateCoder(5, n_tangents=1, random_state=0).fit_transform,
    "roots": lcc.LocalCoordinateCoder(5, roots=True, random_state=0).fit_transform,
}


@pytest.mark.parametrize("name", CODERS)
def test_scikit_learn_takes_the_codes(name):
    x = np.linspace(0, 1, 40)[:, None]
    codes, y = CODERS[name](x), x[:, 0] > 0.6
    assert LinearSVC(C=100).fit(codes, y).score(codes, y) > np.mean(~y)
