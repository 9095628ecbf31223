"""The one way in which kernels are compiled. Importing this imports numba."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numba
from numba.core.caching import FunctionCache


class _OptionalCache(FunctionCache):
    """A full disk costs the next launch a compile, and this one nothing."""

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit`, bare or with options: compiled at the first call, cached, without the GIL or zero checks."""
    if function is None:
        return partial(kernel, **options)
    compiled = numba.njit(**{"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options})(function)
    with suppress(RuntimeError):  # raised where no folder can be written
        compiled._cache = _OptionalCache(function)
    return compiled
