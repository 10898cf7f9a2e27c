"""The chained estimators on public tables: ``make tables``. It resumes if stopped.

The record is in parts, each after a comment that names it, so that a page can include one alone.
"""

from collections.abc import Callable

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy.stats import gmean, sem

from tools.benchmarks.running import in_fresh_process, resuming
from tools.benchmarks.tables_data import FAMILIAR, KEPT_ASIDE, MOST_ROWS, Table
from tools.benchmarks.tables_learners import Outcome, at_size, contest, ingredients
from tools.record import record, table

SPLITS, SOURCES = range(5), "tables_*.py"
DIAMONDS = next(each for each in FAMILIAR if each.name == "diamonds")
FEW, MANY = 4000, 40_000
TIE = 1.05  # errors within this factor of each other
BOTH_ENDS = "one level", "chained"  # with which the ingredients are compared

Column = NDArray[np.float64]  # a number for each table


class Results:
    """For each learner, its errors and its seconds, each a mean over the splits."""

    def __init__(
        self, job: Callable[[Table, int], dict[str, Outcome]], tables: list[Table]
    ) -> None:
        run = delayed(resuming(job, SOURCES))
        found = Parallel(n_jobs=-1, verbose=10)(run(t, seed) for t in tables for seed in SPLITS)
        self.tables = tables
        self.rows, self.columns = np.transpose([each.shape() for each in tables])
        self.errors: dict[str, Column] = {}
        self.seconds: dict[str, Column] = {}
        for name in found[0]:
            outcomes = np.reshape([each[name] for each in found], (len(tables), len(SPLITS), 2))
            self.errors[name], self.seconds[name] = outcomes.mean(axis=1).T

    def ratios(self, name: str) -> Column:
        return self.errors[name] / self.errors["SVM"]

    def time_ratios(self, name: str) -> Column:
        """On the tables that have the most rows."""
        return (self.seconds[name] / self.seconds["SVM"])[self.rows == MOST_ROWS]


def summary(ratios: Column) -> str:
    """The geometric mean, and its standard error from table to table."""
    return f"{gmean(ratios):.2f} ± {gmean(ratios) * sem(np.log(ratios)):.2f}"


def shapes(*groups: Results) -> str:
    lines = [
        [each.name, each.label, "a number" if each.regression else "a class", f"{rows:,}", columns]
        for group in groups
        for each, rows, columns in zip(group.tables, group.rows, group.columns, strict=True)
    ]
    return table(["table", "label", "which is", "rows to fit", "columns"], lines)


def standings(results: Results) -> str:
    names = [name for name in results.errors if name != "SVM"]
    ratios, lines = np.transpose([results.ratios(name) for name in names]), []
    for each, svm, line in zip(results.tables, results.errors["SVM"], ratios.round(2), strict=True):
        error = f"{svm:,.0f}" if svm >= 100 else f"{svm:#.3g}" + "%" * (not each.regression)
        cells = [f"**{r:.2f}**" if r == min(1, *line) else f"{r:.2f}" for r in line]
        lines.append([each.name, f"**{error}**" if min(line) >= 1 else error, *cells])
    for title, average in [("*mean*", gmean), ("*median*", np.median)]:
        lines.append([title, "", *(f"{each:.2f}" for each in average(ratios, axis=0))])
    return table(["table", "SVM's error", *names], lines)


def parts_removed(whole: Results, parts: Results) -> str:
    errors = parts.errors | {"chained": whole.errors["chained"]}
    return table(
        ["learner", "its error ÷ one level's", "its error ÷ chained's"],
        [
            [name, *("1" if name == by else summary(found / errors[by]) for by in BOTH_ENDS)]
            for name, found in errors.items()
        ],
    )


def head_to_head(*groups: Results) -> str:
    """The chained estimator against each rival, and against the best of them on each table."""
    names, full = list(groups[0].errors), np.hstack([g.rows for g in groups]) == MOST_ROWS
    errors = {name: np.hstack([g.errors[name] for g in groups]) for name in names}
    seconds = {name: gmean(np.hstack([g.seconds[name] for g in groups])[full]) for name in names}
    ours, lines = errors.pop("chained"), []
    errors["the best of these"] = np.min(list(errors.values()), axis=0)
    for name, theirs in errors.items():
        wins, losses = np.sum(TIE * ours < theirs), np.sum(TIE * theirs < ours)
        tally = f"{wins}, {len(ours) - wins - losses}, {losses}"
        time = f"{seconds[name]:.1f}" if name in seconds else ""
        lines.append([name, summary(ours / theirs), tally, time])
    lines.append(["chained itself", "1", "", f"{seconds['chained']:.1f}"])
    return table(["rival", "chained's error ÷ rival's", "wins, ties, losses", "seconds"], lines)


def time_against_svm(*groups: Results) -> str:
    ratios = np.hstack([group.time_ratios("chained") for group in groups])
    line = [f"{each:.2f}" for each in (gmean(ratios), min(ratios), max(ratios))]
    return table(["chained's time ÷ the SVM's search: mean", "least", "most"], [line])


def main() -> None:
    familiar, aside = Results(contest, FAMILIAR), Results(contest, KEPT_ASIDE)
    parts = Results(ingredients, FAMILIAR)
    large = {
        (name, rows): resuming(in_fresh_process, SOURCES)(at_size, DIAMONDS, rows, name)
        for name in ("chained", "SVM", "boosting")
        for rows in (FEW, MANY)
    }
    growth = [
        [name, f"{rows:,}", f"{fit.error:,.0f}", f"{fit.seconds:.1f}", f"{peak / 1024:.1f}"]
        for (name, rows), (fit, peak) in large.items()
    ]
    sections = {
        "shapes": shapes(familiar, aside),
        "familiar": standings(familiar),
        "aside": standings(aside),
        "rivals": head_to_head(familiar, aside),
        "ingredients": parts_removed(familiar, parts),
        "growth": table(["learner", "rows", "error, dollars", "seconds", "GiB"], growth),
        "time": time_against_svm(familiar, aside),
    }
    record("tables", "make tables", *(f"% {name}\n\n{text}" for name, text in sections.items()))


if __name__ == "__main__":
    main()
