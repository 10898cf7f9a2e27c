import numpy as np
import pytest
from geometry.cases import distances
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from lcc_lib import EUCLIDEAN, Circle, LpNorm, QuadraticNorm, Sphere, SwissRoll, Torus

TURNED = Torus(3, 1).embedded(6, np.random.default_rng(0))
CURVED = [Circle(radius=0.7), Sphere(radius=1.7), Sphere(4), Torus(3, 0.8), Torus(3, 2), TURNED]


def turn(x, y):
    return np.arctan2(y, x) / (2 * np.pi) + 0.5


def describe(manifold, X):
    """A function that vanishes on the manifold, and columns that area makes i.i.d. uniform."""
    if manifold is TURNED:
        return describe(manifold.base, X @ manifold.frame.T)
    if isinstance(manifold, Sphere):
        uniform = [turn(X[:, 0], X[:, 1])]
        if manifold.dim > 1:
            half = manifold.dim / 2
            uniform.append(stats.beta.cdf((X[:, -1] / manifold.radius + 1) / 2, half, half))
        return np.linalg.norm(X, axis=1) - manifold.radius, uniform
    x, y, z = X.T
    if isinstance(manifold, Torus):
        out = np.hypot(x, y) - manifold.R
        return np.hypot(out, z) - manifold.r, [
            turn(x, y),
            turn(out, z) + z / (2 * np.pi * manifold.R),
        ]
    t = np.hypot(x, z)
    s = np.append(t, [1.5 * np.pi, 4.5 * np.pi])
    arc = s * np.hypot(1, s) + np.arcsinh(s)
    along = (arc[:-2] - arc[-2]) / (arc[-1] - arc[-2])
    return np.angle((x + 1j * z) * np.exp(-1j * t)), [along, y / 21]


@pytest.mark.parametrize("manifold", [*CURVED, SwissRoll()])
class TestLaws:
    def test_samples_lie_on_it_and_repeat(self, manifold, rng):
        X = manifold.sample(50, rng)
        assert X.shape == (50, manifold.ambient_dim)
        assert_allclose(describe(manifold, X)[0], 0, atol=1e-13)
        assert_array_equal(X, manifold.sample(50, np.random.default_rng(0)))

    def test_sampling_is_uniform(self, manifold, rng):
        uniform = np.transpose(describe(manifold, manifold.sample(50_000, rng))[1])
        counts = np.histogramdd(uniform, bins=12, range=[(0, 1)] * uniform.shape[1])[0]
        assert counts.sum() == 50_000
        assert stats.chisquare(counts.ravel()).pvalue > 1e-6

    def test_frames_are_orthonormal_and_tangent(self, manifold, rng):
        X = manifold.sample(50, rng)
        frames = manifold.tangents(X)
        assert frames.shape == (50, manifold.dim, manifold.ambient_dim)
        assert_allclose(frames @ frames.swapaxes(1, 2) - np.eye(manifold.dim), 0, atol=1e-14)
        for step in frames.swapaxes(0, 1):  # a step of h leaves the manifold by O(h²)
            assert_allclose(describe(manifold, X + 1e-6 * step)[0], 0, atol=1e-11)

    def test_bad_arguments(self, manifold, rng):
        with pytest.raises(ValueError, match=r"^n must"):
            manifold.sample(0, rng)
        with pytest.raises(ValueError, match=r"^points .*width"):
            manifold.tangents(np.ones((2, 9)))
        with pytest.raises(ValueError, match=r"^ambient_dim must"):
            manifold.embedded(1, rng)


@pytest.mark.parametrize("manifold", CURVED)
@pytest.mark.parametrize("p", [0.37, 1])
@pytest.mark.parametrize("stretched", [False, True])
def test_curvature_constant_holds(manifold, p, stretched, rng):
    scales = np.linspace(0.6, 1.9, manifold.ambient_dim) ** stretched
    norm = QuadraticNorm(np.diag(scales**2)) if stretched else EUCLIDEAN
    X, Y = manifold.sample(5000, rng), manifold.sample(5000, rng)
    plane = np.linalg.qr((manifold.tangents(X) * scales).swapaxes(1, 2))[0]
    chord = (Y - X) * scales
    height = chord - np.einsum("ndm,nem,ne->nd", plane, plane, chord)
    c = manifold.curvature_constant(p, norm=norm)
    bound = c * np.linalg.norm(chord, axis=1) ** (1 + p)
    assert (np.linalg.norm(height, axis=1) <= bound + 1e-14).all()


def test_curvature_constant_values():
    assert_allclose([m.curvature_constant() for m in CURVED], [5 / 7, 5 / 17, 0.5, 5 / 8, 0.5, 0.5])
    norm = QuadraticNorm([[29, 20], [20, 29]])  # eigenvalues 9 and 49
    assert_allclose(Circle(radius=2.5).curvature_constant(0.3, norm=norm), 7 / 5**0.3 / 3**1.3)


def test_circle_covering_numbers():
    radii = [5, 2, 1.5, 1, 0.5, 0.1, 0.01]
    assert [Circle(radius=4).covering_number(4 * e) for e in radii] == [1, 1, 2, 3, 7, 32, 315]
    for k in range(1, 300):
        threshold = 2 * np.sin(np.pi / (2 * k))
        assert Circle().covering_number(threshold) == k
        assert Circle().covering_number(threshold * (1 - 1e-12)) == k + 1


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_angles_are_taken_in_double_precision(dtype):
    a, b = np.array([[1], [2]], dtype=dtype)
    assert_allclose(Circle(radius=3).at(a), [[3 * np.cos(1), 3 * np.sin(1)]], rtol=1e-14)
    out = 5 + 3 * np.cos(2)
    expected = [[out * np.cos(1), out * np.sin(1), 3 * np.sin(2)]]
    assert_allclose(Torus(5, 3).at(a, b), expected, rtol=1e-14)


def test_embedding_is_rigid(rng):
    X, Y = TURNED.sample(20, rng), TURNED.base.sample(20, np.random.default_rng(0))
    assert_allclose(distances(X, X), distances(Y, Y), rtol=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Sphere(0), "^dim must"),
        (lambda: Circle(radius=0), "^radius must"),
        (lambda: Torus(1, 1), "^r must be less"),
        (lambda: Circle().at([np.nan]), "^angles must"),
        (lambda: Circle().covering_number(0), "^eps must"),
        (lambda: Sphere().tangents([[0, 0, 0]]), "^points must"),
        (lambda: Sphere().curvature_constant(0), "^p must"),
        (lambda: Sphere().curvature_constant(norm=LpNorm(1)), "^norm must"),
        (lambda: Sphere().curvature_constant(norm=QuadraticNorm([[1]])), "^norm is on 1"),
        (lambda: SwissRoll().curvature_constant(), "no curvature constant"),
    ],
)
def test_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("manifold", [*CURVED, SwissRoll()])
def test_a_seed_stands_for_its_generator(manifold):
    assert_array_equal(manifold.sample(5, 7), manifold.sample(5, np.random.default_rng(7)))
    frame = manifold.embedded(9, np.random.default_rng(7)).frame
    assert_array_equal(manifold.embedded(9, 7).frame, frame)
    assert manifold.sample(5, np.random.RandomState(7)).shape == (5, manifold.ambient_dim)
    with pytest.raises(ValueError, match=r"^rng must"):
        manifold.sample(5, None)


def test_an_embedded_subclass_is_given_a_generator():
    class Arc(Circle):
        def sample(self, n, rng):
            return self.at(rng.random(n))

    arc = Arc().embedded(4, 0)
    assert_array_equal(arc.sample(3, 1), Arc().sample(3, np.random.default_rng(1)) @ arc.frame)
