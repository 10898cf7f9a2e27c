"""The outputs of each page's last run, so that a build need not repeat it.

The build and the tests both keep their runs. One is used only while the page's code, the library,
the tools that ran it and the seed are all as they were.
"""

import hashlib
import json
import os
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lcc_lib._passed import AS_DATA
from tools import pages

FOLDER = pages.ROOT / ".runs"
KERNEL_VARIABLES = {AS_DATA: "1", "TQDM_DISABLE": "1"}  # no progress bar may reach a page
_INPUTS = [
    *("lcc_lib/**/*.py", "requirements.lock", "_config.yml"),
    *("tools/runs.py", "tools/chapter_tests.py", "tools/site/patches.py"),
]


@dataclass
class Run:
    cells: list[list[Any]] = field(default_factory=list)  # the outputs of each code cell
    values: dict[str, list[Any]] = field(default_factory=dict)  # and of each {eval}, by its key


def key(cells_before: int, expression: str) -> str:
    return f"{cells_before}: {' '.join(expression.split())}"


def fingerprint(page: Path) -> str:
    steps = [(step.code, step.is_cell) for step in pages.steps(page)]
    digest = hashlib.sha256(repr([steps, sys.prefix, os.environ.get("LCC_SEED")]).encode())
    for path in sorted(path for pattern in _INPUTS for path in pages.ROOT.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def recall(page: Path, version: str) -> Run | None:
    file = _folder(page) / f"{version}.json"
    return Run(**json.loads(file.read_bytes())) if file.exists() else None


def keep(page: Path, version: str, run: Run) -> None:
    """Unless it failed or warned, or something was edited meanwhile."""
    outputs = [output for each in [*run.cells, *run.values.values()] for output in each]
    faulty = any(each["output_type"] == "error" or each.get("name") == "stderr" for each in outputs)
    if faulty or not all(run.values.values()) or version != fingerprint(page):
        return
    (folder := _folder(page)).mkdir(parents=True, exist_ok=True)
    for old in folder.glob("*.json"):
        if old.stem != version:
            old.unlink(missing_ok=True)
    draft = folder / f"{os.getpid()}.draft"  # `make chapter` builds and tests at once
    draft.write_text(json.dumps(asdict(run)), encoding="utf-8")
    draft.replace(folder / f"{version}.json")


def _folder(page: Path) -> Path:
    return FOLDER / page.resolve().relative_to(pages.ROOT.resolve())
