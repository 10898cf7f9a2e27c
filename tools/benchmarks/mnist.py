"""Full MNIST: ``python -m tools.benchmarks.mnist [FOLDER [WORD]]``. It resumes if stopped.

With a word, only the rows whose names hold it are run again, and the others stay as recorded.
"""

import sys

from tools.benchmarks.mnist_rows import ROWS, TEST, Outcome, run
from tools.benchmarks.running import in_fresh_process, resuming
from tools.record import record, recorded_lines, table

COMMAND = "make mnist"
# Per cent, as tabulated by Ladický and Torr (2011).
PUBLISHED = {"512 anchors": 2.64, "4,096 anchors": 1.90}


def result(name: str, outcome: Outcome) -> list[str]:
    stderr = (outcome.test * (100 - outcome.test) / TEST) ** 0.5
    published = "none"
    if theirs := PUBLISHED.get(name):
        verdict = "ours is lower" if outcome.test < theirs else "ours is higher"
        published = f"{theirs:.2f}: {'a tie' if abs(outcome.test - theirs) <= stderr else verdict}"
    return [name, f"{outcome.test:.2f} ± {stderr:.2f}", published]


def method(name: str, outcome: Outcome) -> list[str]:
    validation = "not used" if outcome.validation is None else f"{outcome.validation:.2f}"
    return [name, outcome.settings, validation, f"{outcome.minutes:.0f} min, {outcome.gib:.1f} GiB"]


def main(folder: str | None = None, word: str = "") -> None:
    if not any(word in name for name in ROWS):
        sys.exit(f"no row has {word!r} in its name; the rows are: {'; '.join(ROWS)}")
    kept = recorded_lines("mnist", COMMAND) if word else []
    lines = {name: [line for line in kept if line[0] == name] for name in ROWS}
    for name in ROWS:
        if word in name:
            outcome = resuming(in_fresh_process, "mnist_*.py")(run, name, folder)
            print(name, outcome, flush=True)
            lines[name] = [result(name, outcome), method(name, outcome)]
    results, methods = zip(*lines.values(), strict=True)
    record(
        "mnist",
        COMMAND,
        "% errors",
        table(["row", "test error, %", "published, %"], results),
        "% settings",
        table(["row", "settings", "validation error, %", "cost"], methods),
    )


if __name__ == "__main__":
    main(*sys.argv[1:3])
