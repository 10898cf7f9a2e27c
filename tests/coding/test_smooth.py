import numpy as np
import pytest
from geometry.cases import NORMS
from numpy.testing import assert_allclose, assert_array_equal

from lcc_lib import EUCLIDEAN, LpNorm, bowl, check_le, crease, linear_function, sine_wave

a = [2, -3, 6]  # of length 7, and 11 in ℓ₁
CASES = [(bowl(1.3), EUCLIDEAN), (bowl(1.3).with_exponent(0.3), EUCLIDEAN)] + [
    (f, norm)
    for norm in NORMS
    for f in (
        linear_function(a, norm=norm),
        sine_wave(a, phase=0.4, norm=norm),
        crease(a, 0.6, norm=norm),
        crease(a, 0.6, norm=norm).with_exponent(0.2),
    )
]


@pytest.mark.parametrize(("f", "norm"), CASES)
def test_the_constants_hold(f, norm, rng):
    X, step = rng.normal(size=(2, 3000, 3)) * 10 ** rng.uniform(-3, 0.5, (2, 3000, 1))
    change = f(X + step) - f(X)
    remainder = change - (f.gradient(X) * step).sum(axis=1)
    check_le(abs(change), f.alpha * norm(step), atol=1e-13)
    check_le(abs(remainder), f.beta * norm(step) ** (1 + f.p), atol=1e-13)


@pytest.mark.parametrize(
    ("f", "constants"),
    [
        (linear_function(a), (7, 0, 1)),
        (sine_wave(a), (7, 24.5, 1)),
        (sine_wave(a, norm=LpNorm(np.inf)), (11, 60.5, 1)),
        (sine_wave(a).with_exponent(0.3), (7, 14**0.7 * 24.5**0.3, 0.3)),
        (crease(a, 0.6), (7, 2**0.4 * 7**1.6 / 1.6, 0.6)),
        (crease([1], 0.6).with_exponent(0.15), (1, 2**0.85 / 1.6**0.25, 0.15)),
        (bowl(1.3), (2.6, 1, 1)),
    ],
)
def test_constants(f, constants):
    assert_allclose((f.alpha, f.beta, f.p), constants, rtol=1e-12)


@pytest.mark.parametrize(
    ("f", "values", "slopes"),
    [
        (linear_function([3]), [0.3, -6], [3, 3]),
        (sine_wave([3]), np.sin([0.3, -6]), 3 * np.cos([0.3, -6])),
        (sine_wave([3], phase=0.4), np.sin([0.7, -5.6]), 3 * np.cos([0.7, -5.6])),
        (crease([3], 0.6), [0.3**1.6 / 1.6, 5.625], [3 * 0.3**0.6, -3]),
        (bowl(1.3), [0.01, 3.51], [0.2, -2.6]),
    ],
)
def test_values_and_gradients(f, values, slopes):
    assert_allclose(f([[0.1], [-2]]), values, rtol=1e-12)
    assert_allclose(f.gradient([[0.1], [-2]]), np.c_[slopes], rtol=1e-12)
    assert_array_equal(f.gradient(np.uint8([[200]])), f.gradient([[200.0]]))


def test_errors():
    with pytest.raises(ValueError, match=r"^p can only be lowered"):
        crease(a, 0.5).with_exponent(0.6)
    with pytest.raises(ValueError, match=r"^X .*width"):
        sine_wave(a)([[0]])
    with pytest.raises(ValueError, match=r"^radius must be positive"):
        bowl(0)


def test_the_gradient_of_a_tiny_bowl():
    gradient = bowl(1e-170).gradient([[5e-171], [3e-170]])
    assert_allclose(gradient, [[1e-170], [2e-170]])
