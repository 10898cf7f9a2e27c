"""The library's methods as scikit-learn estimators."""

from lcc_lib.estimators.local import LCCClassifier, LCCRegressor, LocalCoordinateCoder

__all__ = ["LCCClassifier", "LCCRegressor", "LocalCoordinateCoder"]
