import json
import operator
import sys
from fractions import Fraction
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbclient import NotebookClient
from scipy import sparse

from lcc_lib import check_eq, check_le, check_lt
from lcc_lib._passed import AS_DATA, checks_in

RELATIONS = {check_le: operator.le, check_eq: operator.eq, check_lt: operator.lt}
NUMBERS = st.floats(allow_nan=False) | st.sampled_from([0.0, 1.0, np.inf, -np.inf])


def holds(check, *sides, **options):
    try:
        check(*sides, **options)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("check", RELATIONS)
@given(st.tuples(NUMBERS, NUMBERS) | st.tuples(st.fractions(), st.fractions()))
def test_without_tolerance_it_is_the_plain_relation(check, pair):
    for a, b in (pair, pair[::-1], (pair[0], pair[0])):
        assert holds(check, a, b, rtol=0) == RELATIONS[check](a, b)


@pytest.mark.parametrize("check", RELATIONS)
@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        ([0, np.nan], 1, r"left is NaN at \[1\]"),
        (0, np.nan, "right is NaN"),
        ([], 1, "no cases"),
        (np.zeros(3), np.ones((3, 1)), "shapes"),
        ([0], [1, 1], "shapes"),
    ],
)
def test_what_always_fails(check, left, right, message, capsys):
    with pytest.raises(AssertionError, match=f"^thm: .*{message}"):
        check(left, right, claim="thm")
    assert not capsys.readouterr().out


@pytest.mark.parametrize("check", [check_le, check_eq])
def test_tolerances(check):
    assert holds(check, 1 + 0.9e-9, 1)
    assert not holds(check, 1 + 1.1e-9, 1)
    assert not holds(check, 2e-15, 1e-15)
    assert not holds(check, 1e-300, 0)
    assert not holds(check, np.inf, 1e308)
    assert holds(check, 0.9e-6, 0, atol=1e-6)
    assert not holds(check, 1.1e-6, 0, atol=1e-6)


def test_a_strict_inequality_must_clear_the_tolerance():
    assert holds(check_lt, 1, 1 + 1.1e-9)
    assert not holds(check_lt, 1, 1 + 0.9e-9)


def test_integers_are_exact_at_any_size():
    assert not holds(check_eq, [2**63 + 1, -1], [2**63, -1], rtol=0)
    assert not holds(check_le, 10**400 + 1, 10**400, rtol=0)
    assert holds(check_le, 10**400, 10**401)
    assert holds(check_le, np.uint8([1]), np.uint8([2]))


def test_the_printed_lines(capsys):
    check_le([0, 1, 30], [0, 4, 40], claim="thm")
    check_le([1e-17, 1], [0, 2], atol=1e-12)
    check_lt(-2, -1)
    check_eq(sparse.eye_array(40), np.eye(40))
    check_eq(0.1 + 0.2, 0.3)
    assert capsys.readouterr().out.splitlines() == [
        "✓ thm: ≤ in 3 cases; closest 30 ≤ 40 (ratio 0.75)",
        "✓ ≤ in 2 cases; closest 1 ≤ 2 (ratio 0.5)",
        "✓ < in 1 case; closest -2 < -1",
        "✓ = in 1,600 cases; exactly",
        "✓ = in 1 case; largest difference 5.6e-17",
    ]


@pytest.mark.parametrize(
    ("left", "right", "closest"),
    [
        (0, [0.01, 0.0001, 0.005], "0 ≤ 0.0001"),
        ([-3, -1, -2], 0, "-1 ≤ 0"),
        (0, [1, 0], "0 ≤ 0"),
        ([0, 0, -1], [2, 1, 1], "0 ≤ 1 (ratio 0)"),
    ],
)
def test_the_closest_case_is_shown_when_a_side_is_zero(left, right, closest, capsys):
    check_le(left, right)
    assert capsys.readouterr().out.endswith(f"closest {closest}\n")


def test_a_hardest_case_says_whether_it_attains_the_bound(capsys):
    check_le(0.1 + 0.2, 0.3, claim="thm", hardest=True)
    check_le(0.99996, 1, claim="thm", hardest="first term")
    check_le(1, 4, hardest=True)
    assert capsys.readouterr().out.splitlines() == [
        "✓ thm, hardest case: ≤ in 1 case; closest 0.3 ≤ 0.3 (attained)",
        "✓ thm, hardest case (first term): ≤ in 1 case; closest 0.99996 ≤ 1 (ratio 0.99996)",
        "✓ hardest case: ≤ in 1 case; closest 1 ≤ 4 (ratio 0.25)",
    ]


def test_words_are_printed_and_named_in_a_failure(capsys):
    check_le(3, 4, "the error is small", claim="thm")
    check_eq([1, 2], [1, 2], "the sums agree")
    assert capsys.readouterr().out.splitlines() == [
        "✓ thm: the error is small: 3 ≤ 4 (ratio 0.75)",
        "✓ the sums agree, in 2 cases; exactly",
    ]
    with pytest.raises(AssertionError, match=r"so it is false that it is small$"):
        check_lt(4, 3, "it is small")
    with pytest.raises(ValueError, match="words must be text"):
        check_le(4, 3, 1e-3)


@pytest.mark.parametrize(
    ("left", "right", "shown"),
    [
        (0, -8.327e-17, "the sides agree to within 8e-17"),
        (0, -0.0, "closest 0 ≤ 0"),
        (99.97, 100.001, "closest 99.97 ≤ 100 (ratio 0.9997)"),
        (100.01, 100.04, "closest 100.01 ≤ 100.04 (ratio 0.9997)"),
    ],
)
def test_a_line_never_reads_as_false(left, right, shown, capsys):
    check_le(left, right, atol=1e-12)
    assert capsys.readouterr().out == f"✓ ≤ in 1 case; {shown}\n"


def test_a_notebook_shows_a_failure_in_two_lines():
    cell = "from lcc_lib import check_le\ncheck_le([0.5, 3, 2], 0, claim='thm')"
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)])
    NotebookClient(book, allow_errors=True).execute()
    assert book.cells[0].outputs[0].traceback == [
        "AssertionError: thm: left ≤ right fails in 3 of 3 cases; "
        "worst at [1]: left = 3, right = 0",
        "    at check_le([0.5, 3, 2], 0, claim='thm')",
    ]


@pytest.mark.parametrize(
    ("left", "shown"),
    [(2 / 3, "0.666667, right = 0.333333"), (1 / 3 + 1e-8, "0.33333334, right = 0.33333333")],
)
def test_a_failure_has_only_the_digits_that_it_needs(left, shown):
    with pytest.raises(AssertionError, match=f"left = {shown}$"):
        check_le(left, 1 / 3)


def test_a_failure_shows_the_worst_case():
    with pytest.raises(AssertionError) as failure:
        check_le([[1, 3], [9, 0]], Fraction(5, 2), claim="thm")
    assert str(failure.value) == (
        "thm: left ≤ right fails in 2 of 4 cases; worst at [1, 0]: left = 9, right = 5/2"
    )


@pytest.mark.parametrize(
    "bad", [{"rtol": -1}, {"atol": np.nan}, {"left": 1j}, {"right": "1"}, {"hardest": 1}]
)
def test_errors(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must"):
        check_le(**{"left": 0, "right": 1} | bad)


@pytest.mark.parametrize("check", RELATIONS)
def test_a_masked_side_is_refused(check):
    masked = np.ma.masked_equal([1, 2, -9999, 3.0], -9999)
    for side in (masked, [masked], list(masked), masked[2]):
        with pytest.raises(ValueError, match=r"^thm: left has masked"):
            check(side, 5, claim="thm")
        with pytest.raises(ValueError, match=r"^right has masked"):
            check(5, side)
    assert holds(check, masked[:2], [1, 2]) == (check is not check_lt)


@pytest.mark.parametrize("check", [check_le, check_lt, check_eq])
def test_series_with_their_labels_in_different_orders(check):
    left, right = pd.Series({"a": 1, "b": 5}), pd.Series({"b": 2, "a": 6})
    for sides in [(left, right), (left.to_frame().T, right.to_frame().T)]:
        with pytest.raises(ValueError, match="different orders"):
            check(*sides)
    with pytest.raises(AssertionError):
        check(left, right.sort_index())


def test_the_build_gets_a_check_as_data_and_a_reader_gets_only_its_line(capsys, monkeypatch):
    outputs = []
    display = SimpleNamespace(display=lambda data, raw: outputs.append({"data": data}))
    monkeypatch.setitem(sys.modules, "IPython.display", display)
    check_le([1, 2], 3, claim="lem", hardest="top")
    assert not outputs
    monkeypatch.setenv(AS_DATA, "1")
    check_le([1, 2], 3, claim="lem", hardest="top")
    [check] = checks_in(json.loads(json.dumps(outputs)))
    assert (check.label, check.hardest, check.cases, check.ratio) == ("lem", "top", 2, 2 / 3)
    assert capsys.readouterr().out.splitlines() == [str(check)] * 2
