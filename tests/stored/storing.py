"""Write a file of pickles, each beside the answers that it gave."""

import pickle
import sys
from pathlib import Path

from stored import cases

import lcc_lib as lcc


def settings(estimator):
    """The parameters that are numbers, words or None, nested ones included."""
    plain = int | float | str | None
    return {key: value for key, value in estimator.get_params().items() if isinstance(value, plain)}


def store(file, estimators, others, usage):
    """`estimators` are unfitted, and each comes with the labels to fit it to."""
    if Path(lcc.__file__).resolve().parents[1] == file.resolve().parents[2]:
        sys.exit(f"This is today's library.\n\n{usage}")
    # One pickle for each object, so that one which no longer loads does not hide the rest.
    stored, things = {"estimators": {}, "objects": {}}, dict(others)
    for name, (estimator, y) in estimators.items():
        unfitted = pickle.dumps(estimator)
        things[name] = estimator.fit(cases.X, y)
        stored["estimators"][name] = {
            "unfitted": unfitted,
            "y": y,
            "settings": settings(estimator),
            "parameters": list(cases.ours(estimator).get_params()),
        }
    for name, thing in things.items():
        stored["objects"][name] = {"pickle": pickle.dumps(thing), "outputs": cases.outputs(thing)}
    file.write_bytes(pickle.dumps(stored))
