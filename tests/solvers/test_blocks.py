import threading

import numpy as np
from joblib import parallel_config

from lcc_lib._solvers.blocks import BLOCK, by_blocks


def test_two_jobs_really_run_two_blocks_at_once():
    meeting = threading.Barrier(2, timeout=60)
    with parallel_config(n_jobs=2):
        assert sorted(by_blocks(lambda rows: meeting.wait(), np.arange(2), cost=BLOCK)) == [0, 1]
