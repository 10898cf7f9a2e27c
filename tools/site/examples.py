"""What a cell with a ladder needs from the cells before it, if it is to run by itself."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from tools.reruns import names_in

_GIVEN = {"import numpy as np", "from lcc_lib import derive"}  # by runtime/runner.py


@dataclass(frozen=True)
class Example:
    cells: int  # the last, and perhaps the one before it
    set_up: str  # the statements of earlier cells that those need


def example(cells: list[str], adjoining: bool) -> Example | None:
    """That of the last cell, unless it needs a module that the browser lacks.

    If the cell before is adjoining on the page, and feeds the last, then it is a part of it.
    """
    feeds = adjoining and names_in(cells[-2]).bound & names_in(cells[-1]).shared
    count = 2 if feeds else 1
    own = "\n".join(cells[-count:])
    earlier = [statement for cell in cells[:-count] for statement in _statements(cell)]
    needed = _needed(earlier, names_in(own).shared - names_in(own).bound)
    if not all(map(_is_light, [*needed, *_statements(own)])):
        return None
    return Example(count, _spaced([each for each in needed if each not in _GIVEN]))


def _statements(cell: str) -> Iterator[str]:
    """An import of several names becomes an import of each."""
    lines, done = cell.splitlines(), 0
    for node in ast.parse(cell).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            yield from (f"{start}import {ast.unparse(name)}" for name in node.names)
        else:
            yield "\n".join(lines[done : node.end_lineno]).strip()  # with its comments
        done = node.end_lineno or done


def _needed(statements: list[str], wanted: set[str]) -> list[str]:
    """A name comes from its last binding before the reader, or else from its first after."""
    kept, waiting = set(), [(name, len(statements)) for name in wanted]
    while waiting:
        name, reader = waiting.pop()
        binders = [i for i, each in enumerate(statements) if name in names_in(each).bound]
        for i in [i for i in binders if i < reader][-1:] or binders[:1]:
            if i not in kept:
                kept.add(i)
                waiting += [(read, i) for read in names_in(statements[i]).shared]
    return [statements[i] for i in sorted(kept)]


def _is_light(statement: str) -> bool:
    verb, _, rest = statement.partition(" ")
    if verb not in {"from", "import"} or statement in _GIVEN:
        return True
    return rest.split()[0].partition(".")[0] in {"numpy", *sys.stdlib_module_names}


def _spaced(statements: list[str]) -> str:
    blocks = (f"\n{each}\n" if each.startswith("def ") else each for each in statements)
    return "\n".join(blocks).replace("\n\n\n", "\n\n").strip()
