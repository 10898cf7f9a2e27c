"""An example is cut out of its page with all that it needs, and its errors are put plainly."""

import pytest

from tools.site.examples import Example, example
from tools.site.runtime.runner import LONGEST, run

IMPORTS = "from math import comb, e\nimport numpy as np\nfrom lcc_lib import derive, hat_codes"


def test_the_set_up_has_what_is_read_and_nothing_else():
    earlier = "def f():\n    return comb(k, 2)\nk = 4  # later\nunused = hat_codes()"
    assert example([IMPORTS, earlier, "derive('a < 9', {'a': f()})"], adjoining=False) == Example(
        1, "from math import comb\n\ndef f():\n    return comb(k, 2)\n\nk = 4  # later"
    )


def test_a_name_that_is_reused_has_the_value_that_its_reader_saw():
    cells = ["t = 1\na = t", "t = 2\nb = t\nt = 3", "print(a, b)"]
    set_up = example(cells, adjoining=False).set_up
    assert run([("set-up", set_up), ("cell", cells[-1])])["printed"] == "1 2\n"


def test_the_cell_before_belongs_to_it_only_if_it_adjoins_and_is_read():
    assert example(["a = 1", "a"], adjoining=True) == Example(2, "")
    assert example(["a = 1", "a"], adjoining=False) == Example(1, "a = 1")
    assert example(["b = 1", "2"], adjoining=True) == Example(1, "")


@pytest.mark.parametrize("cell", ["hat_codes()", "import scipy.special", "from sympy import S"])
def test_one_that_needs_more_than_the_browser_has_is_left_alone(cell):
    assert example([IMPORTS, cell], adjoining=False) is None


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("a = 1\nb = (", "SyntaxError, at line 2 of the cell: '(' was never closed"),
        ("\n\nfails()", "NameError, at line 2 of the set-up: name 'absent' is not defined"),
        ("derive('a < 1', {})", "ValueError, at line 1 of the cell: "),
        ("derive('2 < 1', {})", "In the ladder, line 2 is false: 2 < 1"),
        ("raise SystemExit(3)", "SystemExit, at line 1 of the cell: 3"),
        ("a = −1", "SyntaxError, at line 1 of the cell: invalid character '−' (U+2212); retype"),
        ("import absent", "Only numpy, derive and the standard library run here"),
    ],
)
def test_a_problem_is_named_with_its_place(code, problem):
    result = run([("the set-up", "def fails():\n    absent"), ("the cell", code)])
    assert result["problem"].startswith(problem)
    assert bool(result["ladder"]) == ("ladder" in problem)


def test_only_a_ladder_is_html():
    own = "class Own:\n    _repr_html_ = __repr__ = lambda self: '<b>'\nOwn()"
    assert run([("cell", own)]) == {"printed": "<b>\n", "problem": "", "ladder": ""}


def test_a_run_forgets_the_last_and_a_flood_is_cut_short():
    assert run([("cell", "a = 1\nprint('x' * 10**6)")])["printed"] == "x" * LONGEST + "…"
    assert run([("cell", "a")])["problem"].startswith("NameError")
