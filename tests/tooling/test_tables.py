"""What the book says of the recorded benchmark on tables.

The verdicts are typed, because the chapter's notebook runs without the record. Each test quotes
one, so that a change to either the words or the numbers is noticed.
"""

import re
from pathlib import Path

import pytest
from scipy.stats import gmean

BOOK = Path(__file__).parents[2] / "book"


def part(name):
    """A recorded table, as a dictionary for each line."""
    text = (BOOK / "_recorded/tables.txt").read_text(encoding="utf-8")
    block = text.split(f"% {name}\n\n")[1].split("\n\n")[0]
    head, _, *lines = [line[2:-2].split(" | ") for line in block.splitlines()]
    return [dict(zip(head, line, strict=True)) for line in lines]


def number(cell):
    return float(re.search(r"\d[\d,.]*", cell)[0].replace(",", ""))


def column(name, key, heading):
    return {line[key]: number(line[heading]) for line in part(name)}


def ratios(learner):
    both = column("familiar", "table", learner) | column("aside", "table", learner)
    return {table: ratio for table, ratio in both.items() if not table.startswith("*")}


@pytest.fixture
def prose():
    return " ".join((BOOK / "part3/tables.md").read_text(encoding="utf-8").split())


def against(rival):
    line = next(line for line in part("rivals") if line["rival"] == rival)
    mean, stderr = map(float, line["chained's error ÷ rival's"].split(" ± "))
    return mean, stderr, [int(count) for count in line["wins, ties, losses"].split(", ")]


def better_by_a_tenth(one, other):
    theirs = ratios(other)
    return [table for table, ratio in ratios(one).items() if ratio < 0.9 * theirs[table]]


def test_the_advantage_on_tables_kept_aside(prose):
    assert "the advantage over the SVM is smaller" in prose
    ten, eight = [column(name, "table", "chained") for name in ("familiar", "aside")]
    assert ten["*mean*"] < eight["*mean*"]
    assert "the medians are nearer to 1" in prose
    assert all(each["*mean*"] < each["*median*"] < 1 for each in (ten, eight))


def test_the_tables_that_move_the_means(prose):
    assert "each owes much to one table" in prose
    chained = ratios("chained")
    assert set(sorted(chained, key=chained.get)[:2]) == {"leaf_id_flavia", "meats"}
    assert "even the linear model beats our SVM" in prose
    assert ratios("linear")["meats"] < 1


def test_the_usual_gain(prose):
    assert "On ten of the eighteen tables the chained learner is within a tenth" in prose
    chained = ratios("chained").values()
    assert sum(0.9 <= ratio <= 1.1 for ratio in chained) == 10
    assert sum(ratio < 0.9 for ratio in chained) == len(chained) - 10 == 8


def test_the_tables_that_standardising_spoils(prose):
    assert "digits, says more about standardising" in prose
    ours, theirs = ratios("chained"), ratios("rescaled SVM")
    assert [table for table in ours if theirs[table] < ours[table] < 0.9] == ["digits"]


def test_the_method_of_part_one(prose):
    assert "LCC is no better on average than the linear model" in prose
    assert against("LCC")[0] <= against("linear")[0]


def test_the_strongest_rivals(prose):
    assert (
        "ahead of every rival. But its lead over the two strongest, CatBoost and the RFM" in prose
    )
    seconds = {line["rival"]: line["seconds"] for line in part("rivals")[:-2]}
    assert all(against(name)[0] < 1 for name in seconds)
    close = [name for name in seconds if 1 - against(name)[0] < 2 * against(name)[1]]
    assert close == ["CatBoost", "RFM"]
    assert "without the meats and the leaves it ties with both" in prose
    ours = ratios("chained")
    rest = ours.keys() - {"meats", "leaf_id_flavia"}
    assert all(0.95 < gmean([ours[t] / ratios(name)[t] for t in rest]) < 1.05 for name in close)
    assert "about four times as long" in prose
    assert round(number(seconds["RFM"]) / number(part("rivals")[-1]["seconds"])) == 4


def test_the_time(prose):
    assert "less than that of the SVM's search on average, though not on every table" in prose
    mean, _, most = map(number, part("time")[0].values())
    assert mean < 1 < most


def test_the_best_rival(prose):
    assert "loses more often than it wins, though the mean is within a standard error" in prose
    mean, stderr, (wins, _, losses) = against("the best of these")
    assert wins < losses
    assert abs(mean - 1) <= stderr


def test_where_boosting_wins(prose):
    assert "by more than a tenth on three tables: concrete, mlc_churn and hpc_data" in prose
    for rival in ("CatBoost", "boosting"):
        assert better_by_a_tenth(rival, "chained") == ["concrete", "mlc_churn", "hpc_data"]
    assert "in under a second, where ours takes several" in prose
    seconds = {line["rival"]: line["seconds"] for line in part("rivals")}
    assert number(seconds["boosting"]) < 1
    assert 2 < number(seconds["chained itself"]) < 10


def test_the_ingredients(prose):
    over = column("ingredients", "learner", "its error ÷ one level's")
    assert "only about three per cent better than one well-chosen scale" in prose
    assert over["all levels"] == 0.97
    assert "Averaging adds next to nothing" in prose
    assert abs(over["all levels, four times"] - over["all levels"]) < 0.015
    assert "Most of the gain comes with the norm" in prose
    assert (1 - over["chained"]) / 2 < 1 - over["one level, norm"] < 1 - over["chained"]
    assert "but by less than two standard errors" in prose
    line = next(line for line in part("ingredients") if line["learner"] == "one level, norm")
    mean, stderr = map(float, line["its error ÷ chained's"].split(" ± "))
    assert 0 < mean - 1 < 2 * stderr


def test_the_growth(prose):
    def grown(learner, heading):
        return [number(line[heading]) for line in part("growth") if line["learner"] == learner]

    chained, svm, boosting = [grown(name, "seconds") for name in ("chained", "SVM", "boosting")]
    assert "nearly fifteen times as long, and the SVM more than fifty times" in prose
    assert 13 < chained[1] / chained[0] < 15
    assert svm[1] > 50 * svm[0]
    assert "it is also the slowest" in prose
    assert all(ours > theirs for ours, theirs in zip(chained, svm, strict=True))
    assert "within about a tenth of it in less than a tenth of the time" in prose
    assert all(quick < slow / 10 for quick, slow in zip(boosting, chained, strict=True))
    errors = [grown(name, "error, dollars") for name in ("chained", "boosting", "SVM")]
    assert all(ours < min(trees, bumps) for ours, trees, bumps in zip(*errors, strict=True))
    assert all(round(trees / ours - 1, 1) == 0.1 for ours, trees, _ in zip(*errors, strict=True))
