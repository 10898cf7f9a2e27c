import numpy as np

from tools.statements.chapters import _learning
from tools.statements.chapters._learning import LABELS, LAM, LOSS, SQUARED_NORM, TARGET
from tools.statements.chapters._shared import POINTS
from tools.statements.entry import Box, over


def thm_generalization(box: Box) -> None:
    terms, f = _learning.setting(box), TARGET
    fitted, best = _learning.risk_of_fit(), LOSS(f(POINTS), LABELS).mean()
    box.names(r"$\phi(z, y)$ $z$ $\hat w$ $(x, y)$ $f$")
    box.let({r"\mathbb{E}": over(0, np.mean), "f(x)": f(POINTS)}, phi=LOSS, y=LABELS)
    box.let({r"\mathbb{E} R(\hat w)": fitted, "R(f)": best}, alpha=f.alpha, beta=f.beta, p=f.p)
    box.assumes(LOSS(0, LABELS).mean(), "<", np.inf)
    box.assumes(SQUARED_NORM)
    box.assumes(LAM, ">", 0)
    box.assumes((f.alpha, f.beta, f.p))
    box.assumes(abs(f(POINTS)).mean(), "<", np.inf)
    hardest = ["penalty", "estimation term", "approximation term"]
    box.says(fitted - best, "≤", terms.total, hardest=hardest)
