"""Loads polars' library, on Windows, from a thread that never ends.

Under Wine, once the thread that loaded it has ended, the next thread to use polars crashes the process. polars is
imported late, by whichever thread needs it first, so the library is loaded here ahead of that import.
"""

import sys
import threading
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path


def _load_and_stay() -> None:
    import ctypes

    if (runtime := find_spec("_polars_runtime_compat")) and runtime.origin:
        for library in Path(runtime.origin).parent.glob("*.pyd"):
            with suppress(OSError):  # the import will say what is wrong
                ctypes.CDLL(str(library))
        threading.Event().wait()


def hold_polars() -> None:
    if sys.platform == "win32":
        threading.Thread(target=_load_and_stay, name="polars", daemon=True).start()
