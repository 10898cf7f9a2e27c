"""Write ``version_2.pickle`` with the library as it was at commit 0ebaeb8. From the root:

    mkdir /tmp/version-2 && git archive 0ebaeb8 lcc_lib | tar -x -C /tmp/version-2
    PYTHONPATH=/tmp/version-2:tests .venv/bin/python tests/stored/store_version_2.py

Run it only to add a case. Written by a later library, the file would prove nothing.
"""

from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from stored.cases import HEIGHTS, THREE_CLASSES, TWO_CLASSES, X
from stored.storing import store

import lcc_lib as lcc

FILE = Path(__file__).with_name("version_2.pickle")


def estimators():
    """Each one unfitted, with the labels to fit it to."""
    seeded = {"random_state": 0}
    flat = seeded | {"n_anchors": 8}
    pipeline = make_pipeline(StandardScaler(), lcc.ChainedClassifier(**seeded))
    search = GridSearchCV(pipeline, {"chainedclassifier__rounds": [1, 2]}, cv=2)
    balanced = lcc.ChainedClassifier([1, 9], class_weight="balanced", **seeded)
    return {
        "chained regressor": (lcc.ChainedRegressor(**seeded), HEIGHTS),
        "two anchors": (lcc.ChainedRegressor([1, 2, 20], rounds=1, **seeded), HEIGHTS),
        "two chained classes": (lcc.ChainedClassifier(**seeded), TWO_CLASSES),
        "three chained classes": (lcc.ChainedClassifier(**seeded), THREE_CLASSES),
        "balanced classes": (balanced, THREE_CLASSES),
        "chained search": (search, THREE_CLASSES),
        "rooted coder": (lcc.LocalCoordinateCoder(**flat, roots=True, mu=0.3), None),
        "regressor with mu": (lcc.LCCRegressor(**flat, mu=0.3), HEIGHTS),
        "logistic classes": (lcc.LCCClassifier(**flat, loss="logistic"), THREE_CLASSES),
    }


def others():
    """Models of tables that the common one cannot stand for."""
    one_column = np.where([True, False, False], X, 0.5)
    return {
        "constant columns": lcc.ChainedRegressor(random_state=0).fit(one_column, HEIGHTS),
        "constant labels": lcc.ChainedRegressor(random_state=0).fit(X, np.full(len(X), 7.0)),
    }


if __name__ == "__main__":
    store(FILE, estimators(), others(), __doc__)
