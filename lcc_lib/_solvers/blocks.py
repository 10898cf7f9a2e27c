"""Work in pieces, wherever ``joblib.parallel_config`` says: by default, one after another."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import threadpool_limits

BLOCK = 2**20  # numbers in a block's largest temporary: 8 MiB

Item = TypeVar("Item")
Result = TypeVar("Result")


def by_blocks(job: Callable[..., Result], *arrays: Any, cost: int, label: str = "") -> list[Result]:
    """Apply `job` to matching row blocks of `arrays`, where a row needs `cost` numbers of scratch.

    With a `label`, a long run shows a progress bar.
    """
    step = max(1, BLOCK // max(1, cost))
    starts = range(0, arrays[0].shape[0], step)
    if len(starts) == 1:
        return [job(*arrays)]
    shown = progress(starts, label) if label else starts
    blocks = ([array[i : i + step] for array in arrays] for i in shown)
    workers = effective_n_jobs(None)  # asked for here, since preferring threads resets it to one
    # Parallel blocks already fill the cores, and BLAS's own threads would fight them.
    with _blas.on_one_thread() if workers > 1 else nullcontext():
        return _run(Parallel(workers, prefer="threads"), job, blocks)


def each(job: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
    """Apply `job` to every item."""
    return _run(Parallel(), job, ([item] for item in progress(items, label)))


def progress(items: Iterable[Item], label: str) -> Iterable[Item]:
    """The items, with a progress bar if they take over two seconds. ``TQDM_DISABLE=1`` hides it."""
    from tqdm import tqdm

    return tqdm(items, label, delay=2, leave=False)


@dataclass(eq=False)
class _Shared:
    """A job, with whatever arrays it holds, on its way to the workers.

    joblib sends an argument of a task to a cluster once, and not with every task, if it is large.
    It cannot see the arrays inside a job, so this says that it is.
    """

    job: Callable[..., Any]

    def __sizeof__(self) -> int:
        return BLOCK

    def run(self, *arguments: Any) -> Any:
        return self.job(*arguments)


def _run(parallel: Parallel, job: Callable[..., Result], tasks: Iterable[Any]) -> list[Result]:
    shared = _Shared(job)
    return list(parallel(delayed(_Shared.run)(shared, *arguments) for arguments in tasks))


class _Blas:
    """Its limit is global, so of calls that overlap the first sets it and the last restores it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.callers = 0
        self.limit = ExitStack()

    @contextmanager
    def on_one_thread(self) -> Iterator[None]:
        with self.lock:
            if self.callers == 0:
                self.limit.enter_context(threadpool_limits(1, user_api="blas"))
            self.callers += 1
        try:
            yield
        finally:
            with self.lock:
                self.callers -= 1
                if self.callers == 0:
                    self.limit.close()


_blas = _Blas()
