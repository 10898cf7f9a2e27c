"""Work is done in blocks: they bound the memory and do not change the answer."""

import tracemalloc

import numpy as np
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose
from scipy import sparse

import lcc_lib as lcc


@pytest.mark.parametrize(("n", "d"), [(10**6, 2), (10**4, 16)], ids=["tree", "matrix product"])
def test_memory_is_a_few_blocks_and_the_answer(n, d, rng):
    X, anchors = rng.random((n, d)), rng.random((4096, d))
    tracemalloc.start()
    try:
        codes = lcc.neighbor_codes(X, anchors, 3)
        lcc.localization(X, anchors, codes, 1, 1, 1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert isinstance(codes, sparse.csr_array)
    assert codes.shape == (n, 4096)
    assert peak < 64 * 2**20 + 200 * n  # all the distances would take 32,768 bytes a point


@pytest.mark.parametrize("jobs", [1, 2])
def test_blocks_do_not_change_the_answer(jobs, rng, monkeypatch):
    X, anchors = rng.normal(size=(2, 23, 3))
    coding = lcc.tangent_coding(anchors, rng.normal(size=(23, 2, 3)), 1)

    def everything():
        codes = [lcc.neighbor_codes(X, anchors, 4), lcc.nearest_codes(X, anchors), coding(X)]
        terms = lcc.localization_terms(X, anchors, codes[0])
        return np.column_stack([sparse.hstack(codes).toarray(), *terms])

    whole = everything()
    monkeypatch.setattr("lcc_lib._solvers.blocks.BLOCK", 25)
    with parallel_config(n_jobs=jobs):
        assert_allclose(everything(), whole, rtol=1e-12)
