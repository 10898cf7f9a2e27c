"""Write the result of a long experiment where the book includes it, with how it was obtained."""

import platform
import sys
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

import joblib

ROOT = Path(__file__).parents[1]
RECORDED = ROOT / "book" / "_recorded"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def versions() -> str:
    return ", ".join(f"{p} {version(p)}" for p in ["numpy", "scipy", "scikit-learn", "numba"])


def _origin(command: str) -> str:
    return (
        f"*Recorded by `{command}` on {joblib.cpu_count()} {platform.machine()} cores under "
        f"{platform.system()}, with Python {platform.python_version()}, {versions()}.*"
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
