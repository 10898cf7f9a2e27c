"""The learners of the benchmark on tables, and how each is measured.

Every search sees the training rows alone, in the same three folds. Every learner has one thread.
"""

import time
from typing import Any, NamedTuple

import numpy as np
from catboost import CatBoostClassifier, CatBoostRegressor
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    VotingClassifier,
    VotingRegressor,
)
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from threadpoolctl import threadpool_limits

from lcc_lib import ChainedClassifier, ChainedRegressor, LCCClassifier, LCCRegressor
from tools.benchmarks.running import peak_mib
from tools.benchmarks.tables_data import Split, Table
from tools.benchmarks.tables_rivals import FeatureMachine, Ranged

SEED = 0


class Outcome(NamedTuple):
    error: float  # the root mean square, or the percentage of mistakes
    seconds: float  # to fit, with any search


def tuned(learner: Any, regression: bool, **grid: Any) -> Any:
    scoring = "neg_mean_squared_error" if regression else "accuracy"
    return GridSearchCV(learner, grid, scoring=scoring, cv=3, error_score="raise")


def standardised(regressor: Any) -> Any:
    return TransformedTargetRegressor(regressor, transformer=StandardScaler())


def contenders(regression: bool, columns: int) -> dict[str, Any]:
    def pick(regressor: Any, classifier: Any) -> Any:
        return regressor if regression else classifier

    strengths = np.logspace(-3, 3, 7)
    linear = pick(
        tuned(Ridge(), True, alpha=strengths),
        tuned(LogisticRegression(max_iter=5000), False, C=strengths),
    )
    neighbours = tuned(
        pick(KNeighborsRegressor, KNeighborsClassifier)(),
        regression,
        n_neighbors=[1, 3, 5, 10, 20, 40],
        weights=["uniform", "distance"],
    )
    widths = np.array([0.1, 0.3, 1, 3]) / columns
    svm = tuned(pick(SVR, SVC)(), regression, C=[1, 10, 100], gamma=widths)
    rescaled = tuned(
        Pipeline([("columns", Ranged()), ("svm", pick(SVR, SVC)())]),
        regression,
        columns__values=[0, 2, np.inf],
        svm__C=[1, 10, 100],
        svm__gamma=widths,
    )
    boosting = pick(HistGradientBoostingRegressor, HistGradientBoostingClassifier)
    return {
        "SVM": pick(standardised(svm), svm),
        "linear": linear,
        "k-NN": neighbours,
        "boosting": boosting(random_state=SEED),
        "tuned boosting": tuned(boosting(random_state=SEED), regression, max_leaf_nodes=[3, 8, 31]),
        "CatBoost": pick(CatBoostRegressor, CatBoostClassifier)(
            random_seed=SEED, thread_count=1, verbose=False, allow_writing_files=False
        ),
        "LCC": pick(LCCRegressor, LCCClassifier)(random_state=SEED),
        "rescaled SVM": pick(standardised(rescaled), rescaled),
        "RFM": FeatureMachine(regression),
        "chained": pick(ChainedRegressor, ChainedClassifier)(random_state=SEED),
    }


def measure(learner: Any, split: Split, regression: bool) -> Outcome:
    with threadpool_limits(1):
        start = time.perf_counter()
        learner.fit(split.X, split.y)
        seconds, found = time.perf_counter() - start, np.ravel(learner.predict(split.new))
    if regression:
        return Outcome(float(np.sqrt(np.mean((found - split.truth) ** 2))), seconds)
    return Outcome(100 * float(np.mean(found != split.truth)), seconds)


def warm_up() -> None:
    """Load the compiled kernels, which is no part of a fit's time."""
    X = np.random.default_rng(SEED).normal(size=(50, 2))
    for learner in (ChainedRegressor(), LCCRegressor()):
        learner.fit(X, X[:, 0]).predict(X)


def contest(table: Table, seed: int) -> dict[str, Outcome]:
    split = table.split(seed)
    warm_up()
    learners = contenders(table.regression, split.X.shape[1])
    return {name: measure(each, split, table.regression) for name, each in learners.items()}


def ingredients(table: Table, seed: int) -> dict[str, Outcome]:
    """The chained estimator with parts of it taken away."""
    split, regression = table.split(seed), table.regression
    chained = ChainedRegressor if regression else ChainedClassifier
    sizes = [[3**j] for j in range(7) if 3**j <= len(split.X) / 2]
    single = tuned(chained(rounds=1, random_state=SEED), regression, levels=sizes)
    found = {"one level": measure(single, split, regression)}

    starts = [(str(start), chained(rounds=1, random_state=start)) for start in range(4)]
    others = {
        "all levels": chained(rounds=1, random_state=SEED),
        "all levels, four times": VotingRegressor(starts)
        if regression
        else VotingClassifier(starts, voting="soft"),
        "one level, norm": chained(**single.best_params_, random_state=SEED),
    }
    return found | {name: measure(each, split, regression) for name, each in others.items()}


def at_size(table: Table, rows: int, name: str) -> tuple[Outcome, float]:
    """One fit to a table of numbers, and the peak of memory in MiB."""
    split = table.split(SEED, rows)
    warm_up()
    learners = contenders(True, split.X.shape[1])
    if name == "SVM":  # one fit, with the settings that the search picks on 2,000 of the rows
        search = learners[name].fit(split.X[:2000], split.y[:2000]).regressor_
        learners[name] = standardised(SVR(**search.best_params_, cache_size=2000))
    return measure(learners[name], split, regression=True), peak_mib()
