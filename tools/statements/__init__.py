"""Hold the TeX of every box against Python: ``python -m tools.statements``.

``chapters/`` has an entry for each box, which says what its formulas must evaluate to.
CONTRIBUTING.md explains how to write one.
"""
