"""The library beside its peers: ``python -m tools.benchmarks.speed [WORD]``.

With a word, only the jobs whose names contain it are run, and nothing is recorded.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

from threadpoolctl import threadpool_limits

from tools.benchmarks.growth import growth
from tools.benchmarks.jobs import Job, jobs
from tools.record import record, table

PATIENCE = 3  # seconds after which a job is not run again


def timed(run: Callable[[], Any]) -> tuple[float, Any]:
    """The best time of up to seven runs, and the answer."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < PATIENCE:
        start = time.perf_counter()
        answer = run()
        times.append(time.perf_counter() - start)
    return min(times), answer


def race(job: Job) -> list[str]:
    with threadpool_limits(1):
        job.ours()  # imports and compilation are not the job
        (ours, our_answer), (theirs, their_answer) = timed(job.ours), timed(job.theirs)
    job.agree(our_answer, their_answer)
    ratio = theirs / job.fraction / ours
    peer = job.peer + f", on {job.fraction:.0%}" * (job.fraction < 1)
    row = [job.name, peer, f"{1000 * ours:,.0f}", f"{ratio:,.{int(ratio < 20)}f}"]
    print(*row, sep="  |  ", flush=True)
    return row


def main(word: str = "") -> None:
    rows = [race(job) for job in jobs() if word in job.name]
    if not word:
        header = ["job", "peer", "our ms", "times faster"]
        record("speed", "make bench", table(header, rows), *growth())


if __name__ == "__main__":
    main(*sys.argv[1:2])
