from typing import Any

import numpy as np

from lcc_lib import D1, D2, LinearClass, LipschitzClass, covering_number, single_scale_bound
from tools.statements.chapters._shared import CLASS, mean_walk, two_sided
from tools.statements.entry import Box, cases, over


def def_empirical_metrics(box: Box) -> None:
    f, h = CLASS[:2]
    box.names(r"$x_1, x_n$ $\mathcal{N}_1(\varepsilon)$ $\mathcal{N}_2(\varepsilon)$ two")
    box.let({"d_1(f, h)": D1(f - h), "f(x_i)": f, "h(x_i)": h, r"\sum_i": over(0)}, n=len(f))
    box.let({"d_2(f, h)": D2(f - h), r"\|f - h\|_n": np.sqrt(np.mean((f - h) ** 2))})
    box.says(D1(f - h), "=", D1(f - h))
    box.says(D2(f - h), "=", D2(f - h))


def thm_single_scale(box: Box) -> None:
    eps, n = 0.25, CLASS.shape[1]
    N = covering_number(CLASS, eps, norm=D1)
    # With no cover below eps, and none better above it, the library must take this scale.
    bound = single_scale_bound(lambda t: np.log(N) if t >= eps else np.inf, n).value
    box.names(r"$f \in \mathcal{F}$")
    box.let({r"\mathfrak{R}^{\pm}(\mathcal{F})": two_sided(CLASS)}, f=CLASS, n=n, varepsilon=eps)
    box.let({r"\mathcal{N}_1(\varepsilon)": N})
    box.assumes(abs(CLASS), "≤", 1)
    box.assumes(eps, ">", 0)
    box.says(two_sided(CLASS), "≤", bound, rtol=1e-4, hardest=["first term", "second term"])


def _size_and_covers(box: Box, kind: Any, eps: float) -> None:
    """What the two classes both claim, held on their corners."""
    F = kind.corners(3)
    in_d1, in_d2 = (covering_number(F, eps, norm=norm) for norm in (D1, D2))
    box.let({r"\mathcal{N}_1(\varepsilon)": in_d1, r"\mathcal{N}_2(\varepsilon)": in_d2})
    box.let(f=F, varepsilon=eps)
    box.says(abs(F), "≤", 1, hardest=["size"])
    bound = np.exp(kind.log_covering(eps))
    box.says(in_d1, "≤", in_d2, "≤", bound, hardest=["two distances", "cover"])
    box.attains("size", "two distances", "cover")


@cases(eps=[0.043, 0.7])  # the two covering numbers differ at the second scale
def prop_linear_class(box: Box, eps: float) -> None:
    cube, counts = LinearClass(3), [4, 3, 3]
    box.names("$j$ $n_j$")
    box.let(d=cube.d)
    _size_and_covers(box, cube, eps)
    box.let({r"\mathbb{E}|S_{n_j}|": np.array([mean_walk(count) for count in counts])})
    box.let({r"\sum_j": over(0)}, n=sum(counts))
    box.says(cube.average(sum(counts)))


@cases(eps=[0.043, 0.3], n=[4, 7])
def prop_lipschitz_class(box: Box, eps: float, n: int) -> None:
    lipschitz, i = LipschitzClass(), np.arange(1, n + 1)
    _size_and_covers(box, lipschitz, eps)
    sample = lipschitz.corners(n).max(axis=0)  # the values of f(x) = x
    box.let(
        {"x_i": sample, r"\mathbb{E}|S_k|": np.array([mean_walk(k) for k in i.tolist()])}, i=i, n=n
    )
    box.let({r"\sum_{k=1}^n": over(0)})
    box.assumes(sample, "=", sample)
    box.says(lipschitz.average(n))
