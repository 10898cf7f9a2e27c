"""Write ``version_1.pickle`` with the library as it was at commit df84c32. From the root:

    mkdir /tmp/version-1 && git archive df84c32 lcc_lib | tar -x -C /tmp/version-1
    PYTHONPATH=/tmp/version-1:tests .venv/bin/python tests/stored/store_version_1.py

Run it only to add a case. Written by a later library, the file would prove nothing.
"""

from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from stored import cases
from stored.cases import HEIGHTS, THREE_CLASSES, TWO_CLASSES, X
from stored.storing import store

import lcc_lib as lcc

FILE = Path(__file__).with_name("version_1.pickle")


def estimators():
    """Each one unfitted, with the labels to fit it to."""
    flat = {"n_anchors": 8, "random_state": 0}
    sloped = flat | {"n_tangents": 1}
    tube = lcc.ConvexLoss(cases.tube, lipschitz=1)
    pipeline = make_pipeline(StandardScaler(), lcc.LCCClassifier(**flat))
    search = GridSearchCV(pipeline, {"lccclassifier__lam": [1e-3, 1e-2]}, cv=2)
    return {
        "coder": (lcc.LocalCoordinateCoder(**flat), None),
        "coder with tangents": (lcc.LocalCoordinateCoder(**sloped), None),
        "regressor": (lcc.LCCRegressor(**flat), HEIGHTS),
        "regressor with tangents": (lcc.LCCRegressor(**sloped), HEIGHTS),
        "kinked regressor": (lcc.LCCRegressor(**flat, loss=lcc.Pinball(0.7), lam=1e-3), HEIGHTS),
        "convex regressor": (lcc.LCCRegressor(**flat, loss=tube, lam=1e-3), HEIGHTS),
        "two classes": (lcc.LCCClassifier(**flat), TWO_CLASSES),
        "two classes with tangents": (lcc.LCCClassifier(**sloped, lam=1e-3), TWO_CLASSES),
        "three classes": (lcc.LCCClassifier(**flat, lam=1e-3), THREE_CLASSES),
        "three classes with tangents": (lcc.LCCClassifier(**sloped), THREE_CLASSES),
        "search": (search, THREE_CLASSES),
    }


def others():
    rng, circle = np.random.default_rng(0), lcc.Circle()
    learned = lcc.learn_anchors(X, 8, 0.1, rng=rng)
    points = circle.at(np.linspace(0, 2 * np.pi, 200, endpoint=False))
    centres = points[::20]
    tangents = circle.tangents(centres)
    values = rng.uniform(-1, 1, (10, 4))
    tube = lcc.ConvexLoss(cases.tube, lipschitz=1)
    return {
        "smooth fit": lcc.fit_ridge(learned.codes, HEIGHTS, "squared", 0.01),
        "kinked fit": lcc.fit_ridge(learned.codes, HEIGHTS, "absolute", 0.01),
        "convex fit": lcc.fit_ridge(learned.codes, HEIGHTS, tube, 0.01),
        "learned anchors": learned,
        "tangent coding": lcc.tangent_coding(centres, tangents, 0.4),
        "simplex coding": lcc.simplex_coding(points, centres, tangents, 0.4),
        "smooth function": lcc.SmoothFunction(cases.squared_length, cases.doubled, 6, 1, 1),
        "chain": lcc.chain_of_nets(values, 2),
        "estimate": lcc.Estimate(rng.uniform(size=200)),
        "rademacher": lcc.estimate_rademacher(values, absolute=True, draws=100, rng=rng),
        "coding bounds": lcc.tangent_bounds(0.1, 2, 0.5),
        "risk bound": lcc.RiskBound(0.1, 0.2, 0.4),
        "scale bound": lcc.single_scale_bound(lcc.LinearClass(2).log_covering, 100),
        "euclidean": lcc.EUCLIDEAN,
        "d1": lcc.D1,
        "d2": lcc.D2,
        "lp norm": lcc.LpNorm(3),
        "quadratic norm": lcc.QuadraticNorm([[2, 1, 0], [1, 2, 0], [0, 0, 5]]),
        "sphere": lcc.Sphere(3, radius=2),
        "circle": lcc.Circle(radius=2),
        "torus": lcc.Torus(R=3, r=0.5),
        "swiss roll": lcc.SwissRoll(),
        "embedded": lcc.Torus().embedded(6, rng),
        "absolute": lcc.Absolute(),
        "hinge": lcc.Hinge(),
        "pinball": lcc.Pinball(0.7),
        "logistic": lcc.Logistic(),
        "huber": lcc.Huber(),
        "squared": lcc.Squared(),
        "convex loss": tube,
        "linear class": lcc.LinearClass(3),
        "lipschitz class": lcc.LipschitzClass(),
    }


if __name__ == "__main__":
    store(FILE, estimators(), others(), __doc__)
