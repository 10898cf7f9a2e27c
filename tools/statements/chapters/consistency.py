import numpy as np

from lcc_lib import (
    Circle,
    Huber,
    Sphere,
    coding_norm,
    epsilon_net,
    expected_risk,
    localization,
    nearest_codes,
    sine_wave,
    tangent_bounds,
    tangent_coding,
)
from tools.statements.entry import Box, cases, over

SIZES = 10 ** np.arange(6)


def thm_consistency(box: Box) -> None:
    # The point is always 0 and its label 3. The one anchor is at 1/n.
    phi, y, n = Huber(), np.array([3.0]), SIZES
    lam = n**-0.5
    Q = np.array([localization([[0]], [[1 / size]], [[1]], 1, 1, 1)[0] for size in n])
    risks = np.array([expected_risk([[1]], y, [1], phi, size**-0.5, size) for size in n.tolist()])
    box.names(r"$B$ $\hat w$")
    box.let(phi=phi(np.linspace(-5, 5, 11), 3), n=n)
    box.assumes(phi(np.linspace(-5, 5, 11), 3), "≥", 0)
    box.let({r"\mathbb{E}": over(0, np.mean)}, phi=phi, y=y, g=0)
    box.assumes(phi(0, y), "<", np.inf)
    box.assumes(0, "=", 0)
    box.let({r"\lambda": lam, r"\lambda_n": lam, r"\mathbb{E}|C|": 1, r"\mathbb{E} Q_{1,1,1}": Q})
    box.let({r"\mathbb{E}\|x\|_\gamma^2": 1, r"\mathbb{E} R(\hat w)": risks, "R^*": 0})
    box.assumes(lam, "=", lam, ">", 0)
    box.assumes(n, "→", np.inf)
    box.assumes(lam, "→", 0)
    box.assumes(1 / (lam * n), "→", 0)
    box.assumes(Q, "→", 0)
    box.says(risks, "→", 0)


def prop_unlabelled(box: Box) -> None:
    # On the unit circle, the arc to the nearest of N anchors has the density N(1 − t/π)^(N−1)/π.
    eps, N, arc = 0.3, 7, np.pi * (np.arange(1000) + 0.5) / 1000
    Q = np.mean(2 * np.sin(arc / 2) * N * (1 - arc / np.pi) ** (N - 1))
    covering, length = Circle().covering_number(eps), coding_norm(nearest_codes([[0]], [[1], [2]]))
    box.names("$x$ $M$")
    box.let({r"\|x\|_\gamma": length, r"\mathbb{E} Q_{1,1,1}": Q}, D=2, N=N, e=np.e)
    box.let({r"\mathcal{N}(\varepsilon, M)": covering}, varepsilon=eps)
    box.says(length, "=", 1)
    box.assumes(eps, ">", 0)
    bound = box.function("unlabelled_bound")(eps, 2, covering, N)
    box.says(Q, "≤", bound, hardest=["first term", "second term"])

    n, counts = SIZES**2, SIZES
    lam = 1 / np.sqrt(n * counts)
    box.let({r"\lambda": lam}, N=counts, n=n)
    box.assumes(counts, "→", np.inf)
    box.assumes(counts / n, "→", 0)
    box.assumes(lam, "=", lam)


@cases(m=[2, 3])
def thm_rate(box: Box, m: int) -> None:
    # The law is one point of the sphere, with the label f(x). The loss is Huber's, plus one.
    sphere, n, H, B, N0 = Sphere(m, radius=1.3), 11, 1.6, 1.4, 2.7
    x, f = sphere.sample(1, np.random.default_rng(0)), sine_wave(np.full(m + 1, 0.9))
    eps = n ** (-1 / (m + 4))
    coding = tangent_coding(x[epsilon_net(x, eps)], sphere.tangents(x), eps)
    lam = (n * len(coding.anchors)) ** -0.5
    risk = expected_risk(coding(x), f(x), [1], "huber", lam, n)
    rate_bound, worst = box.function("rate_bound"), tangent_bounds(1, m, sphere.c1 or 0)
    K, rate = (rate_bound(size, m, N0, H, B, f.alpha, f.beta, sphere.c1) for size in (1, n))

    box.names(r"$x$ $A$ $f$ $\mathbb{R}^d$")
    box.let({"c_1": sphere.c1, "R^*": 1.0, r"\mathbb{E} R(\hat w)": 1 + risk, "|f|": abs(f(x))})
    box.let({"|C|": len(coding.anchors), r"\lambda": lam, "N_0": N0})
    box.let(varepsilon=eps, n=n, m=m, g=0)
    box.let(H=H, B=B, K=K, alpha=f.alpha, beta=f.beta, eta=worst.squared_norm, kappa=worst.spread)
    box.assumes(0, "=", 0)
    box.assumes(1)
    box.assumes(m, "≥", 1)
    box.assumes((f.alpha, f.beta, f.p))
    box.assumes(abs(f(x)), "≤", H)
    box.assumes(N0 * eps**-m)
    box.assumes(eps, "=", eps)
    box.assumes(lam, "=", lam)
    box.says(risk, "≤", rate, hardest=["first term", "second term"])
    box.says(K, "=", K)
    box.says(worst.squared_norm, "=", worst.squared_norm)
