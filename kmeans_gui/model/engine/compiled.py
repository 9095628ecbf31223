"""The one way in which kernels are compiled and cached. Importing this imports numba.

numba has no public way to extend a cache's key, to check its files, or to ask what it compiles for. So this file uses
private parts: `numba.core.caching`, `cpu_target`, `rtsys`, a dispatcher's `_cache` and the `_nrt` option. That is why
pyproject.toml puts an upper bound on numba's version. Raise it when tests/model/test_engine.py and, twice so that the
second run loads every kernel from the cache, tests/test_precompile.py pass on a new one.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

# The float64 lanes of a vector: two registers' worth on the processor that numba compiles for, which its settings can
# make another than the host. Four running sums then keep both multipliers busy and still fit the registers.
VECTOR_WIDTH = 16 if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2] else 8


@cache
def _imported_kernels(module: str) -> tuple[bytes, ...]:
    """Checksums of the other kernel modules that `module` imports names from, directly or through them."""
    homes = {str(getattr(value, "__module__", "")) for value in vars(sys.modules[module]).values()} - {module}
    checksums: list[bytes] = []
    for home in sorted(home for home in homes if home.endswith("_kernels")):
        checksums += sha256(Path(str(sys.modules[home].__file__)).read_bytes()).digest(), *_imported_kernels(home)
    return tuple(checksums)


def _intact(path: str) -> bool:
    content = Path(path).read_bytes()
    return sha256(content[:-32]).digest() == content[-32:]


class _CheckedFiles(IndexDataCacheFile):
    """Cache files that end in a checksum. A damaged one counts as missing, so it is compiled and written again."""

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[BytesIO]:
        yield (content := BytesIO())
        with super()._open_for_write(path) as file:
            file.write(content.getvalue() + sha256(content.getvalue()).digest())

    def _load_index(self) -> Any:
        with suppress(Exception):  # an intact index can still name a class that an upgrade has removed
            if _intact(self._index_path):
                return super()._load_index()
        return {}

    def _load_data(self, name: str) -> Any:
        with suppress(Exception):
            if _intact(self._data_path(name)):
                return super()._load_data(name)
        return None

    def save(self, key: Any, data: Any) -> None:
        # Data files are numbered, and an interrupted or simultaneous save can leave other code under a number.
        super().save(key, (key, self._source_stamp, data))

    def load(self, key: Any) -> Any:
        saved = super().load(key)
        return saved[2] if saved and saved[:2] == (key, self._source_stamp) else None


class _Cache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        # numba's key covers neither inlined code from other files nor the width, which sets the size of work arrays.
        return *super()._index_key(sig, codegen), VECTOR_WIDTH, _imported_kernels(self._py_func.__module__)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba's own first imports all that it can compile, and SciPy. Cached code needs only its run-time.
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # on a full or read-only disk, the next launch compiles again
            super().save_overload(sig, data)


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit`, bare or with options: compiled at the first call, cached, without the GIL or zero checks."""
    if function is None:
        return partial(kernel, **options)
    compiled = numba.njit(**{"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options})(function)
    with suppress(RuntimeError, OSError):  # raised where no folder can be written
        compiled._cache = _Cache(function)
    return compiled


# For kernels that allocate nothing. Without reference counts they compile sooner, and threads share arrays freely.
lean_kernel = kernel(_nrt=False)
# For those that only other kernels call.
inner_kernel = kernel(_nrt=False, no_cpython_wrapper=True, forceinline=True)
