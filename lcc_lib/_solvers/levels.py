"""Pickles of version 2 name this module. `estimators._version_2` migrates what they hold."""


class Levels:
    """It receives the stored anchors and radii."""
