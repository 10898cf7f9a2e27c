"""No cell of the book rebinds a name that another depends on."""

import pytest

from tools import pages
from tools.reruns import faults


@pytest.mark.parametrize("page", pages.find(), ids=lambda page: page.stem)
def test_every_cell_can_be_rerun(page):
    if found := faults([cell.source for cell in pages.code_cells(page)]):
        pytest.fail("\n".join(found), pytrace=False)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["n = 1", "print(n)", "n = 2"], "n is shared by `print(n)`"),
        (["n = 1", "n += 1"], "n is shared"),
        (["n = 1", "[n for _ in 'a']", "for n in 'a': pass"], "n is shared"),
        (["n = 1\ndef f(): return n", "n = 2"], "n is shared"),
        (["n = 1\nf = lambda: n", "n = 2"], "n is shared"),
        (["def f(): pass", "f()", "from math import e as f"], "f is shared"),
        (["n = 1", "print(n)", "[(n := k) for k in 'a']"], "n is shared"),
        (["n = 1", "print(n)", "del n"], "n is shared"),
        (["max(1, 2)", "max = 2"], "max is shared"),
        (["X = [0]", "X[0] = 1"], "alters X"),
        (["X = [0]", "X.append(1)"], "alters X"),
        (["model = f()", "model.lam = 1"], "alters model"),
        (["claim = 'a'\ncheck_le(1, 2, claim=claim)"], "does not spell out its label"),
        (["X = 1", "X2 = 2"], "X2 is X with a number"),
        (["seeded_rng('a')", "seeded_rng('a')"], "occurs 2 times"),
    ],
)
def test_a_fault_is_named(cells, message):
    [fault] = faults(cells)
    assert message in fault


@pytest.mark.parametrize(
    "cells",
    [
        ["fig, ax = subplots()\nax.plot()", "fig, ax = subplots()\nax.plot()"],
        ["n = 1", "def f(n): return [n for n in range(n)]", "print(n)"],
        ["for n in 'a': print([n for _ in 'a'])", "n = 2"],
        ["X = [0]\nX[0] = 1\nX.append(2)", "print(X)"],
        ["c1 = 1\ncheck_le(c1, 2, claim='a')"],
    ],
)
def test_a_name_that_stays_in_its_cell_may_be_used_again(cells):
    assert not faults(cells)
