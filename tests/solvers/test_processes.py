"""The library among threads, forks, signals and folders that it cannot write to."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_info, threadpool_limits

import lcc_lib as lcc
from lcc_lib._solvers.codes import lasso

FORK = """
import multiprocessing
import numpy as np, lcc_lib as lcc

def fit():
    X = np.random.default_rng(0).normal(size=(600, 4))
    lcc.LCCClassifier(20, rounds=1, random_state=0).fit(X, X[:, 0] > 0)

fit()
child = multiprocessing.get_context("fork").Process(target=fit, daemon=True)
child.start()
child.join(120)
print(child.exitcode)
"""
KERNEL = """
import lcc_lib as lcc
from lcc_lib._solvers.codes import active_set, affine
print(lcc.__file__, lcc.fit_ridge([[1] * 200] * 100, [201] * 100, "squared", 1).weights[0].round(6))
"""


def run(script, cwd=None, **variables):
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=cwd,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fit_in_a_forked_child_finishes():
    assert run(FORK, OMP_NUM_THREADS="2") == ["0"]


def test_kernels_compile_with_nowhere_to_cache_them(tmp_path):
    package = tmp_path / "lcc_lib"
    shutil.copytree(
        Path(lcc.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    # A file where the folder should be stops even root from writing there.
    for module in package.rglob("__init__.py"):
        (blocked := module.with_name("__pycache__")).touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert run(KERNEL, tmp_path, **homes) == [str(package / "__init__.py"), "1.0"]


def test_the_kernels_also_run_as_plain_python():
    script = "print(*lcc.sparse_codes([[0.2, 0.1]], [[0, 0], [1, 0], [0, 1], [2, 2]], 0.1).data)"
    found = run(f"import lcc_lib as lcc; {script}", NUMBA_DISABLE_JIT="1")
    compiled = lcc.sparse_codes([[0.2, 0.1]], [[0, 0], [1, 0], [0, 1], [2, 2]], 0.1)
    assert_allclose(np.array(found, float), compiled.data)


def test_the_number_of_threads_changes_no_prediction(rng):
    X = rng.integers(2, size=(1500, 14)).astype(float)
    y = X[:, 0] * X[:, 1] + X[:, 2]
    predictions = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            predictions.append(lcc.LCCRegressor(100, rounds=3, random_state=0).fit(X, y).predict(X))
    assert_allclose(*predictions, atol=1e-9)


def test_fits_in_a_thread_pool_leave_blas_as_it_was(rng, monkeypatch):
    monkeypatch.setattr("lcc_lib._solvers.blocks.BLOCK", 500)
    X = rng.normal(size=(60, 3))

    def fit(seed):
        with parallel_config(n_jobs=2):
            lcc.LCCRegressor(8, mu=0.1, rounds=0, lam=0.01, random_state=seed).fit(X, X[:, 0])

    fit(0)  # loads every library first
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        list(pool.map(fit, range(40)))
        assert threadpool_info() == before


def test_hard_rows_give_python_a_turn_in_which_to_see_ctrl_c(rng, monkeypatch):
    """A signal is handled only between calls of the kernel, so each must be short."""
    kernel, starts = lasso.code_rows, []

    def counted(*arguments):
        starts.append(arguments[-1])
        return kernel(*arguments)

    monkeypatch.setattr(lasso, "code_rows", counted)
    codes = lcc.sparse_codes(rng.normal(size=(12, 300)), rng.normal(size=(1000, 300)), 1e-3)
    assert np.diff([*starts, 12]).max() <= 3
    assert (codes.sum(axis=1) == 1).all()
