"""What `make statements` makes of a mutant, before and after the print is changed to match.

These jobs run in a trial's process, and so they import the statements only when they are called.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Reading:
    differs: bool = False  # from the print as it stands
    followed: tuple[str, ...] = ()  # the boxes whose print could be edited to match
    still_differs: bool = False  # somewhere, after those edits
    room: tuple[Any, ...] = ()  # what each conclusion allows, in every case of every entry


def read(pages: dict[str, str]) -> Reading:
    """`pages` maps the files of some chapters to their text."""
    from tools.mutants.misprints import follow
    from tools.statements.book import statements

    try:
        boxes = [box for file, text in pages.items() for box in statements(Path(file), text)]
    except Exception:
        return Reading()  # a crash is no catch
    differing = [box for box in boxes if _differs(box)]
    edited = [follow(box) for box in differing]
    return Reading(
        differs=bool(differing),
        followed=tuple(a.label for a, b in zip(edited, differing, strict=True) if a.text != b.text),
        still_differs=any(map(_differs, edited)),
        room=tuple(each for box in boxes for case in box.cases for each in _rooms(case.expected)),
    )


def agrees_after(file: str, page: str, label: str, right: str, wrong: str) -> bool:
    """Whether this edit, and nothing less, makes the box agree with the altered library."""
    from tools.statements.book import statements

    box = next(box for box in statements(Path(file), page) if box.label == label)
    return _differs(box) and not _differs(replace(box, text=box.text.replace(right, wrong)))


def only_loosens(mutated: Reading, sound: Reading) -> bool:
    return all(
        np.all((after >= before) | np.isclose(after, before))
        for after, before in zip(mutated.room, sound.room, strict=True)
    )


def _differs(box: Any) -> bool:
    return any(not fault.agreed for fault in box.faults())


def _rooms(formulas: list[Any]) -> list[Any]:
    """A box that ends in a lower bound is loosened by lowering the parts of that bound."""
    sign = -1 if formulas and formulas[-1].relations == ("≥",) else 1
    return [_room(each, sign) for each in formulas]


def _room(expected: Any, sign: int) -> Any:
    """The gaps in a chain of inequalities. Any other formula gives a bound, or a part of one."""
    sides = [np.real(np.squeeze(np.asarray(side))) for side in expected.sides]
    gaps = [
        np.ravel(right - left if relation in "≤<" else left - right)
        for left, relation, right in zip(sides, expected.relations, sides[1:], strict=False)
        if relation in "≤<≥>"
    ]
    return np.concatenate(gaps or [sign * np.ravel(sides[-1])])
