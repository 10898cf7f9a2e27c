"""Write the result of a long experiment where the book includes it, with how it was obtained."""

import platform
import resource
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import joblib

ROOT = Path(__file__).parents[1]
RECORDED = ROOT / "book" / "_recorded"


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
    paths = [*(ROOT / "lcc_lib").rglob("*.py"), *(ROOT / "benchmarks").glob(sources)]
    code = joblib.hash([_versions(), *(path.read_bytes() for path in sorted(paths))])
    return joblib.Memory(ROOT / ".benchmarks" / code, verbose=0).cache(job)


def against(ratio: float, aim: float) -> str:
    return f"{aim:g}" + ", missed" * (ratio < aim)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def _versions() -> str:
    return ", ".join(f"{p} {version(p)}" for p in ["numpy", "scipy", "scikit-learn", "numba"])


def _origin(command: str) -> str:
    return (
        f"*Recorded by `{command}` on {joblib.cpu_count()} {platform.machine()} cores under "
        f"{platform.system()}, with Python {platform.python_version()}, {_versions()}.*"
    )


def record(name: str, command: str, *parts: str) -> None:
    text = "\n\n".join([*parts, _origin(command)]) + "\n"
    (RECORDED / f"{name}.txt").write_text(text, encoding="utf-8")
    print(text)


def recorded_lines(name: str, command: str) -> list[list[str]]:
    """The cells of each line in a record's tables, if new lines could share its origin."""
    text = (RECORDED / f"{name}.txt").read_text(encoding="utf-8")
    if _origin(command) not in text:
        sys.exit(f"the record is from another machine or other versions; run all of `{command}`")
    return [line[2:-2].split(" | ") for line in text.splitlines() if line.startswith("| ")]
