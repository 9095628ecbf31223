"""The one way in which kernels are compiled. Importing this imports numba."""

import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache


@cache
def _borrowed_code(module: str) -> tuple[int, ...]:
    """Checksums of the other kernel modules from which `module` imports names."""
    homes = {str(getattr(value, "__module__", "")) for value in vars(sys.modules[module]).values()} - {module}
    files = (sys.modules[home].__file__ for home in sorted(homes) if home.endswith("_kernels"))
    return tuple(zlib.crc32(Path(file).read_bytes()) for file in files if file)


class _Cache(FunctionCache):
    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        # Alone, numba would go on using code compiled from an older version of another file.
        return *super()._index_key(sig, codegen), _borrowed_code(self._py_func.__module__)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk costs the next launch a compile, and this one nothing
            super().save_overload(sig, data)


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit`, bare or with options: compiled at the first call, cached, without the GIL or zero checks."""
    if function is None:
        return partial(kernel, **options)
    compiled = numba.njit(**{"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options})(function)
    with suppress(RuntimeError):  # raised where no folder can be written
        compiled._cache = _Cache(function)
    return compiled


# For kernels that allocate nothing. Without reference counts they compile sooner, and threads share arrays freely.
lean_kernel = kernel(_nrt=False)
# For those that only other kernels call.
inner_kernel = kernel(_nrt=False, no_cpython_wrapper=True, forceinline=True)
