"""The part of a chapter that can feel a change. It rests on the rule in ``tools/reruns.py``."""

from collections.abc import Sequence
from functools import cache

from tools.reruns import names_in

_names_in = cache(names_in)  # every mutant asks about the same cells


def needed(cells: Sequence[str], changed: set[int], checking: set[int]) -> list[str]:
    """The cells whose checks depend on a changed cell, and all that they read from."""
    names = [_names_in(cell) for cell in cells]
    sources = [{i for i in range(j) if names[i].bound & names[j].shared} for j in range(len(cells))]
    affected = set(changed)
    for j in range(len(cells)):
        if sources[j] & affected:
            affected.add(j)
    kept = affected & checking
    for j in reversed(range(len(cells))):
        if j in kept:
            kept |= sources[j]
    return [cells[j] for j in sorted(kept)]
