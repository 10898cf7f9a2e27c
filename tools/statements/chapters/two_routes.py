import numpy as np

from lcc_lib import coding_norm, fit_ridge
from tools.statements.chapters import _learning
from tools.statements.chapters._learning import LABELS, LAM, LOSS, SQUARED_NORM
from tools.statements.chapters._shared import CODES
from tools.statements.entry import Box, over


def thm_chained_lcc(box: Box) -> None:
    w = fit_ridge(CODES, LABELS, "huber", LAM).weights
    (n, size), B, H = CODES.shape, LOSS.lipschitz, 1.6
    box.names(r"$\hat w$")
    box.let({r"\|x\|_\gamma": coding_norm(CODES), r"\hat w_v": w, "|C|": size})
    box.let({r"\mathbb{E}": over(0, np.mean)}, H=H, B=B, n=n)
    box.assumes(abs(w), "≤", H)
    box.says(box.function("ball_term")(B, H, size, SQUARED_NORM, n), hardest=True)


def thm_nonconvex(box: Box) -> None:
    convex, general = _learning.setting(box), _learning.setting(box, convex=False)
    box.names(r"$\hat w$")
    box.let({r"\mathbb{E}": over(0, np.mean)})
    box.says(general.estimation / convex.estimation)
    box.says(general.estimation, hardest=["estimation term"])
