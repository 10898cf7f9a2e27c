"""Time and memory as the data grow, and as cores are added."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from joblib import parallel_config
from threadpoolctl import threadpool_limits

import lcc_lib as lcc
from tools.benchmarks.running import in_fresh_process, peak_mib
from tools.record import table

CODERS = ["neighbor_codes", "sparse_codes"]


def prepare(name: str, n: int) -> Callable[[], object]:
    rng = np.random.default_rng(0)
    X, anchors = lcc.Sphere().sample(n, rng), lcc.Sphere().sample(4096, rng)
    if name == "fit_ridge":
        codes, y = lcc.neighbor_codes(X, anchors[:1000], 5), np.sign(X[:, 0] + rng.normal(size=n))
        return lambda: lcc.fit_ridge(codes, y, "logistic", 1e-4)
    return {
        "neighbor_codes": lambda: lcc.neighbor_codes(X, anchors, 5),
        "sparse_codes": lambda: lcc.sparse_codes(X, anchors, 0.1),
        "epsilon_net": lambda: lcc.epsilon_net(X, 0.05),
    }[name]


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def measure(name: str, n: int) -> tuple[float, float]:
    prepare(name, 1000)()  # imports and compilation are not the job
    job = prepare(name, n)
    with threadpool_limits(1):
        return seconds(job), peak_mib()


def gain(job: Callable[[], object], tries: int, **workers: Any) -> float:
    """The best time on one core over the best with these workers. The two take turns."""
    alone, shared = [], []
    with threadpool_limits(1):
        for _ in range(tries):
            alone.append(seconds(job))
            with parallel_config(**workers):
                shared.append(seconds(job))
    return min(alone) / min(shared)


def gain_from_threads(name: str) -> float:
    prepare(name, 1000)()
    return gain(prepare(name, 10**6), tries=3, n_jobs=2)


def gain_from_dask() -> float:
    from distributed import Client

    rng = np.random.default_rng(0)
    X, anchors = rng.normal(size=(10**5, 64)), rng.normal(size=(2048, 64))
    cluster = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with Client(**cluster, dashboard_address=None) as client:
        warm_up = partial(lcc.sparse_codes, X[:10], anchors, 0.1)
        warm_up()
        client.run(warm_up)
        return gain(lambda: lcc.sparse_codes(X, anchors, 0.1), tries=1, backend="dask")


def import_seconds() -> float:
    return seconds(lambda: subprocess.run([sys.executable, "-c", "import lcc_lib"], check=True))


def growth() -> list[str]:
    sizes = []
    for name in [*CODERS, "fit_ridge", "epsilon_net"]:
        runs = [in_fresh_process(measure, name, n) for n in (10**5, 10**6)]
        sizes.append([f"`{name}`", *(f"{taken:.2f} s, {peak:.0f} MiB" for taken, peak in runs)])
    gains = [
        (f"`{name}`, two threads", in_fresh_process(gain_from_threads, name)) for name in CODERS
    ]
    gains.append(("`sparse_codes`, two Dask workers", gain_from_dask()))
    cores = [[job, f"{ratio:.2f}"] for job, ratio in gains]
    return [
        table(["job", "10⁵ points", "10⁶ points"], sizes),
        table(["job", "times as fast as one core"], cores),
        f"Starting Python and importing `lcc_lib` takes "
        f"{min(import_seconds() for _ in range(3)):.2f} s.",
    ]
