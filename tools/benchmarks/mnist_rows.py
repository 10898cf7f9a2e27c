"""The rows of the MNIST table, and how each is measured.

A coder learns from the 60,000 training images, without their labels. The SVM on its features tries
each C by fitting 50,000 labels and scoring the other 10,000, and refits the best on all 60,000.
Only then does the row look at the test set, once. The other settings were picked on the same
validation split.
"""

import time
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from joblib import parallel_config
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from lcc_lib import ChainedClassifier, LocalCoordinateCoder
from tools.benchmarks.mnist_data import load
from tools.benchmarks.running import peak_mib

SEED = 0
FIT, TRAIN, TEST = 50_000, 60_000, 10_000
SWEEPS = {16: 2, 96: 4, 512: 12, 4096: 4}  # for each number of anchors


class Outcome(NamedTuple):
    settings: str
    validation: float | None  # errors are in per cent
    test: float
    minutes: float
    gib: float


def error(model: Any, X: Any, y: Any) -> float:
    return 100 * float(np.mean(model.predict(X) != y))


@dataclass(frozen=True)
class Coded:
    """A coder for each level, side by side, and a linear SVM."""

    levels: tuple[int, ...]
    Cs: tuple[float, ...]
    mu: float = 0.05
    tangents: int = 0
    roots: bool = False

    def coder(self, anchors: int) -> LocalCoordinateCoder:
        return LocalCoordinateCoder(
            anchors,
            n_tangents=self.tangents,
            tangent_scale=1.5,
            roots=self.roots,
            mu=self.mu,
            rounds=0,
            sweeps=SWEEPS[anchors],
            random_state=SEED,
        )

    def fit(self, X: Any, y: Any) -> tuple[Any, str, float | None]:
        def svm(C: float) -> LinearSVC:
            return LinearSVC(C=C, fit_intercept=False, dual=True, tol=0.1, random_state=SEED)

        coders = make_union(*map(self.coder, self.levels), n_jobs=1)
        with threadpool_limits(1):  # the matrices are too small to share out
            features = coders.fit_transform(X)
        tried = {
            C: error(svm(C).fit(features[:FIT], y[:FIT]), features[FIT:], y[FIT:]) for C in self.Cs
        }
        print(self, tried, flush=True)
        C = min(tried, key=tried.__getitem__)
        sweeps = ", ".join(str(SWEEPS[anchors]) for anchors in self.levels)
        settings = f"{sweeps} sweeps; mu {self.mu:g}; C {C:g}"
        return make_pipeline(coders, svm(C).fit(features, y)), settings, tried[C]


class Chained:
    def fit(self, X: Any, y: Any) -> tuple[Any, str, float | None]:
        return ChainedClassifier(random_state=SEED).fit(X, y), "the defaults", None


ROWS: dict[str, Coded | Chained] = {
    "512 anchors": Coded((512,), (10, 30, 100)),
    "4,096 anchors": Coded((4096,), (3, 10, 30), mu=0.1),
    "512 with tangents": Coded((512,), (1, 3, 10), tangents=32),
    "512 with tangents and roots": Coded((512,), (0.3, 1, 3), tangents=32, roots=True),
    "three levels of those": Coded((16, 96, 512), (0.1, 0.3, 1), tangents=32, roots=True),
    "ChainedClassifier": Chained(),
}


def run(name: str, folder: str | None) -> Outcome:
    X, y = load(folder)
    start = time.monotonic()
    with parallel_config(n_jobs=-1):
        model, settings, validation = ROWS[name].fit(X[:TRAIN], y[:TRAIN])
        test = error(model, X[TRAIN:], y[TRAIN:])
    return Outcome(settings, validation, test, (time.monotonic() - start) / 60, peak_mib() / 1024)
