"""Where logistic regression is the true model, the chained classifier loses little to it."""

import numpy as np
import pytest
from estimators.made_up import Classifier
from numpy.testing import assert_allclose
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

pytestmark = pytest.mark.filterwarnings("error")


def expected_loss(model, X, chances):
    return -np.mean(np.sum(chances * np.log(model.predict_proba(X)), axis=1))


def test_five_classes_of_very_different_sizes(rng):
    X = rng.normal(size=(6000, 4))
    chances = softmax(X @ np.eye(4, 5, 1) + np.log([0.8, 0.24, 0.05, 0.013, 0.005]), axis=1)
    y = rng.multinomial(1, chances[:1000]).argmax(axis=1)
    ours, logistic = (model.fit(X[:1000], y) for model in (Classifier(), LogisticRegression()))
    assert_allclose(ours.predict_proba(X[1000:]).mean(axis=0), np.bincount(y) / 1000, rtol=0.25)
    new = X[1000:], chances[1000:]
    assert expected_loss(ours, *new) < 1.1 * expected_loss(logistic, *new)


def test_a_rare_risk(rng):
    X = rng.normal(size=(5800, 3))
    risk = expit(2 * X[:, 0] - 5)
    y = rng.random(800) < risk[:800]
    ours, logistic = (model.fit(X[:800], y) for model in (Classifier(), LogisticRegression()))
    low, high = ours.predict_proba([[-1, 0, 0], [2.5, 0, 0]])[:, 1]
    assert low < 0.005 and high > 0.25
    new = X[800:], np.column_stack([1 - risk, risk])[800:]
    assert expected_loss(ours, *new) < 1.1 * expected_loss(logistic, *new)


def test_the_scores_are_the_log_odds(rng):
    X = rng.normal(size=(100, 2))
    model = Classifier(rounds=1).fit(X, rng.random(100) < expit(X[:, 0]))
    assert_allclose(model.predict_proba(X)[:, 1], expit(model.decision_function(X)))


@pytest.mark.parametrize("n", [6, 9])
def test_a_handful_of_rows_gives_little_confidence(rng, n):
    sure = []
    for seed in range(6):
        X, new = rng.normal(size=(n, 4)), rng.normal(size=(200, 4))
        model = Classifier(random_state=seed).fit(X, np.arange(n) % 3 == 0)
        sure.append(model.predict_proba(new).max(axis=1) > 0.95)
    assert np.mean(sure) < 0.2


def test_a_balanced_table_of_categories_gives_much():
    x = np.arange(100)[:, None] % 2
    assert Classifier().fit(x, x[:, 0]).predict_proba([[0], [1]]).diagonal().min() > 0.98
