"""How a long job is run: with a peak of memory all its own, and only once."""

import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import joblib

from tools.record import ROOT, versions


def peak_mib() -> float:
    """The most memory that this process has held."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def in_fresh_process(job: Callable[..., Any], *arguments: object) -> Any:
    """Run a job where it has a peak of memory all its own."""
    # A child inherits its parent's peak, so the parent must be a small one.
    with ProcessPoolExecutor(1, get_context("forkserver")) as fresh:
        return fresh.submit(job, *arguments).result()


def resuming(job: Callable[..., Any], sources: str) -> Callable[..., Any]:
    """`job`, with its results kept until the library or the benchmarks' `sources` change."""
    paths = [*(ROOT / "lcc_lib").rglob("*.py"), *Path(__file__).parent.glob(sources)]
    code = joblib.hash([versions(), *(path.read_bytes() for path in sorted(paths))])
    return joblib.Memory(ROOT / ".benchmarks" / code, verbose=0).cache(job)
