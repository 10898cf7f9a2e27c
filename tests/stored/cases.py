"""Fixed inputs, and what is asked of a stored object: once when it is stored, and again on loading.

``version_1.pickle`` names `tube` and the two functions after it, so they must stay here.
"""

import dataclasses

import cvxpy as cp
import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV

import lcc_lib as lcc


def helix(t):
    return np.column_stack([np.cos(t), np.sin(t), t / 3])


TIMES = np.linspace(0, 6, 60)
X, NEW = helix(TIMES), helix(np.linspace(0.2, 5.7, 9))
BEYOND = np.vstack([NEW, 3 * NEW, -NEW])  # off the curve, and out of its range
HEIGHTS = np.sin(TIMES)
TWO_CLASSES = np.where(TIMES < 2.5, "low", "high")
THREE_CLASSES = np.array(["start", "middle", "end"])[np.digitize(TIMES, [2, 4])]


def tube(p, y):
    return cp.pos(cp.abs(p - y) - 0.05)


def squared_length(points):
    return np.sum(points**2, axis=1)


def doubled(points):
    return 2 * points


def ours(estimator):
    return estimator.estimator[-1] if isinstance(estimator, GridSearchCV) else estimator


def outputs(thing):
    """Its fields and its answers as plain arrays, which any version of the library can read."""
    return {name: _plain(value) for name, value in (_fields(thing) | _answers(thing)).items()}


def _plain(value):
    return value.toarray() if sparse.issparse(value) else np.asarray(value)


def _fields(thing):
    if isinstance(thing, GridSearchCV):
        return _fields(thing.best_estimator_[-1])
    if isinstance(thing, BaseEstimator):
        names = [name for name in vars(thing) if name.endswith("_")]
    elif dataclasses.is_dataclass(thing):
        names = [field.name for field in dataclasses.fields(thing)]
    else:
        names = [name for name in vars(thing) if not name.startswith("_")]
    values = {name: getattr(thing, name) for name in names}
    return {
        name: value
        for name, value in values.items()
        if sparse.issparse(value) or isinstance(value, int | float | np.ndarray)
    }


def _verdicts(classifier, points):
    found = {"predict": classifier.predict(points), "scores": classifier.decision_function(points)}
    if hasattr(classifier, "predict_proba"):
        found["probabilities"] = classifier.predict_proba(points)
    return found


def _learned(chained):
    return {"levels": chained.levels_, "norm": chained.norm_(NEW)}


def _answers(thing):
    match thing:
        case lcc.LocalCoordinateCoder():
            return {"transform": thing.transform(NEW), "names": thing.get_feature_names_out()}
        case lcc.LCCRegressor():
            return {"predict": thing.predict(NEW)}
        case lcc.ChainedRegressor():
            return {"predict": thing.predict(BEYOND)} | _learned(thing)
        case lcc.ChainedClassifier():
            return _verdicts(thing, BEYOND) | _learned(thing)
        case lcc.LCCClassifier() | GridSearchCV():
            return _verdicts(thing, NEW)
        case lcc.Norm():
            return {"call": thing(NEW), "dual": thing.dual(NEW), "map": thing.coordinates(NEW)}
        case lcc.Manifold():
            points = thing.sample(4, np.random.default_rng(0))
            curved = isinstance(thing, lcc.Sphere | lcc.Torus)  # the roll has no proven constant
            return {
                "curvature": thing.curvature_constant() if curved else None,
                "sample": points,
                "tangents": thing.tangents(points),
                "dimensions": [thing.dim, thing.ambient_dim],
            }
        case lcc.Loss():
            return {"call": thing([-2, 0.3, 4], [1, -1, 1]), "lipschitz": thing.lipschitz}
        case lcc.PatchCoding():
            return {"call": thing(NEW[:, :2])}
        case lcc.SmoothFunction():
            return {"call": thing(NEW), "slope": thing.gradient(NEW)}
        case lcc.LinearClass() | lcc.LipschitzClass():
            return {"entropy": thing.log_covering(0.1), "average": thing.average(4)}
        case lcc.Chain():
            return {"depth": thing.depth, "last": thing.approximation(2), "links": thing.links(1)}
        case lcc.Estimate():
            return {"lower": thing.lower(0), "upper": thing.upper(1)}
        case lcc.CodingBounds():
            return {"localization": thing.localization(2, 3)}
        case lcc.RiskBound():
            return {"total": thing.total}
    return {}
