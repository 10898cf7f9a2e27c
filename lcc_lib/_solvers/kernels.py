"""The one way in which a loop is compiled. Importing this loads numba, so callers do it late."""

from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar

import numba
import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def kernel(
    *, reorder_sums: bool = False, inline: bool = False
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Compile on first use. The kernel releases the GIL, and divides by zero as NumPy does.

    A sum is vectorised only with `reorder_sums`, which may also undo a careful subtraction.
    The cache notices edits to a kernel's own file alone, so kernels call none from another.
    """

    def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        if numba.config.DISABLE_JIT:
            return np.errstate(all="ignore")(function)
        dispatcher = numba.njit(
            function,
            nogil=True,
            error_model="numpy",
            fastmath={"reassoc", "contract"} if reorder_sums else False,
            inline="always" if inline else "never",
        )
        with suppress(RuntimeError):  # there is nowhere to write, so each process compiles
            dispatcher.enable_caching()
        return dispatcher

    return compiled
