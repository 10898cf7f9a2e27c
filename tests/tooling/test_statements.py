"""The book's boxes agree with Python, no misprint gets past, and TeX is read as a reader would."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools import pages
from tools.mutants.misprints import misprints
from tools.pages import ROOT
from tools.statements.arithmetic import Unreadable, evaluate
from tools.statements.book import Statement, statements
from tools.statements.entry import Box, over
from tools.statements.tex import formulas, spell


@pytest.mark.parametrize("page", pages.find(), ids=lambda page: page.stem)
def test_every_box_agrees_with_python_and_no_misprint_does(page):
    for box in statements(page):
        if complaints := box.complaints():
            pytest.fail("\n".join(complaints), pytrace=False)
        assert not [wrong.text for _, wrong in misprints(box) if not wrong.faults()]


def test_a_failure_gives_the_file_the_line_the_formula_and_both_values():
    page = ROOT / "book" / "part2" / "contraction.md"
    text = page.read_text(encoding="utf-8").replace(r"\le 2B\,", r"\le 3B\,")
    [complaint] = [each for box in statements(page, text) for each in box.complaints()]
    place, formula, printed, python = (line.strip() for line in complaint.splitlines())
    line = int(re.fullmatch(rf"{re.escape(str(page))}:(\d+): in thm-erm", place)[1])
    assert formula in text.splitlines()[line - 1]
    assert r"3B\," in formula
    assert float(printed.split()[-1]) == pytest.approx(1.5 * float(python.split()[-1]))


def value(tex, **letters):
    box = Box("")
    box.let({r"\sum_i": over(0), "x_i": np.array([1, 2, 4])}, **letters)
    [side], _ = evaluate(spell(tex), box.symbols)
    return side


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\tfrac12 a", 1.5),
        (r"\frac1a + \frac{12}{a}", 13 / 3),
        (r"\sqrt2 a", 3 * 2**0.5),
        ("a^21", 9),
        ("-a^2", -9),
        ("1/2a", 1 / 6),
        ("8 - a - 1", 4),
        (r"\log 2a + 1", np.log(6) + 1),
        (r"\big|1 - a\big|\,|a - 7|", 8),
        (r"\left\lceil 7/a \right\rceil", 3),
        (r"2\sum_i x_i^2 + a", 45),
        (r"\min(a, 2)^3", 8),
        (r"\int_1^a t^2\, dt", 26 / 3),
        (r"\begin{aligned} &a \\ &\quad + 1 \end{aligned}", 4),
    ],
)
def test_tex_means_what_it_shows(tex, expected):
    assert value(tex, a=3, t=(0, 5)) == pytest.approx(expected)


def _joined(parts):
    forms = [
        ("{} + {}", lambda a, b: a + b),
        (r"({})\,({})", lambda a, b: a * b),
        (r"\frac{{{}}}{{{}}}", lambda a, b: a / b),
        (r"\sqrt{{{}}}\big({}\big)", lambda a, b: a**0.5 * b),
    ]
    return st.builds(
        lambda form, a, b: (form[0].format(a[0], b[0]), form[1](a[1], b[1])),
        st.sampled_from(forms),
        parts,
        parts,
    )


@given(st.recursive(st.integers(1, 99).map(lambda k: (str(k), k)), _joined, max_leaves=8))
def test_any_nesting_is_read_rightly(case):
    tex, expected = case
    assert value(tex) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("tex", "message"),
    [
        ("a + q", "unknown symbol q"),
        (r"\exp a", r"unknown symbol \\exp"),
        ("a +", "not arithmetic"),
        ("(a", "not arithmetic"),
        (r"\int_0^9 t\, dt", "outside"),
    ],
)
def test_what_cannot_be_read_is_an_error(tex, message):
    with pytest.raises(Unreadable, match=message):
        value(tex, a=3, t=(0, 5))


def test_formulas_include_the_numbers_in_prose_but_not_markup():
    text = ":label: lem-2\n\n1. Twice $a, f(b, c)$ is 4, by {eq}`eq-3`, one-sided.\n$$d.$$ (eq-5)"
    assert ["".join(spell(f)) for f in formulas(text)] == ["twice", "a", "f(b,c)", "4", "d"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (r"$M$: $a \le 2a$, for ever", None),
        (r"$M$: $a < 2a$, for ever", "print:  3 < 6"),
        (r"$M$: $a \le 2a$, for ever, and $a = 3$", "does not know this formula"),
        (r"$M$, for ever", "lacks a formula for 3 ≤ 6"),
        (r"$a \le 2a$, for ever", "no longer names M"),
        (r"$M$: $a \le 2a$", "does not say 'for ever'"),
    ],
)
def test_a_box_must_say_what_its_entry_expects_and_no_more(text, problem):
    box = Box("")
    box.names("$M$")
    box.let(a=3)
    box.says(3, "≤", 6, hardest=True)
    box.cannot_evaluate("for ever", "It is too long.")
    complaints = Statement(Path("page.md"), "lem", 1, text, [box]).complaints()
    assert [problem in each for each in complaints] == [True] * bool(problem)


def test_a_false_relation_fails_even_if_python_agrees():
    box = Box("")
    box.says(2, "≤", 1, hardest=True)
    [fault] = Statement(Path(), "lem", 1, r"$2 \le 1$", [box]).faults()
    assert fault.agreed


@pytest.mark.parametrize("kind", ["corollary", "definition"])
def test_a_box_with_no_entry_fails(kind):
    [box] = statements(Path("new-page.md"), f":::{{prf:{kind}}}\n:label: a-box\nText.\n:::\n")
    assert "statements/chapters/new_page.py has no entry a_box" in box.complaints()[0]


def test_an_entry_can_skip_neither_arithmetic_nor_a_hardest_case():
    with pytest.raises(ValueError, match="has arithmetic"):
        Box("").names(r"$a \le b$")
    with pytest.raises(ValueError, match="has arithmetic"):
        Box("").names("$2a$")
    with pytest.raises(ValueError, match="hardest"):
        Box("").says(1, "≤", 2)


def test_the_example_for_contributors_works():
    guide = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    page = re.search(r"````markdown\n(.*?)````", guide, re.DOTALL)[1]
    names, box = {}, Box(page)
    exec(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], names)
    names["lem_sums"](box)
    lemma = Statement(Path(), "lem-sums", 1, pages.directives_in(page)[0].body, [box])
    assert not lemma.faults()
    assert all(wrong.faults() for _, wrong in misprints(lemma))
