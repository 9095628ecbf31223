"""Running a decoder as a process of its own.

A damaged file, or a sheet with one cell in a far corner, makes its decoder ask for terabytes
and then abort, which would take unsaved work with it. A process can also be capped and cancelled.
"""

import json
import logging
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from kmeans_gui.model.basics import KMeansError, Progress

log = logging.getLogger(__name__)
log.addHandler(logging.NullHandler())  # Without a log, the user gets the refusal alone.
_LOGGED_BYTES = 4000
_BASE_MEMORY = 1 << 30  # bytes, for the interpreter and the library
_PACKING = 150  # bytes of memory for each byte of a sound file
_POLL_SECONDS = 0.05
# What a missing or outdated library raises. A damaged file does not.
_OUR_FAULT = re.compile(r"(?:Import|ModuleNotFound|Attribute|Type)Error\b")


class Decoder:
    def __init__(
        self, process: subprocess.Popen[bytes], listener: ThreadPoolExecutor, failure: KMeansError, progress: Progress
    ) -> None:
        assert process.stdout is not None
        self._process, self._output, self._listener = process, process.stdout, listener
        self._failure, self._progress = failure, progress
        self.done = 0.0

    def cap_memory(self, size: int) -> None:
        """To `size` bytes more than any decoder needs."""
        if sys.platform == "linux":
            import resource

            with suppress(OSError, ValueError):  # It has ended, or has a lower limit already.
                resource.prlimit(self._process.pid, resource.RLIMIT_CORE, (0, 0))
                ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
                resource.prlimit(self._process.pid, resource.RLIMIT_DATA, (_BASE_MEMORY + size, ceiling))

    def description(self) -> Any:
        """The line of JSON that a decoder prints first."""
        line = self._awaited(self._output.readline)
        if not line:
            raise self._failure
        return json.loads(line)

    def read(self, size: int) -> bytes:
        """Fewer than `size` bytes only at the end of a decoder that has succeeded."""
        data = self._awaited(lambda: self._output.read(size))
        if len(data) < size and self._process.wait():
            raise self._failure
        return data

    def _awaited(self, read: Callable[[], bytes]) -> bytes:
        future = self._listener.submit(read)
        self._progress(self.done)
        while wait([future], timeout=_POLL_SECONDS).not_done:
            self._progress(self.done)
        return future.result()


@contextmanager
def isolated(script: str, path: Path, *arguments: str, failure: KMeansError, progress: Progress) -> Iterator[Decoder]:
    """Runs one of the scripts beside this file on `path`, with memory in proportion to that file."""
    with (
        TemporaryFile() as errors,
        subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name(script)), str(path.resolve()), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process,
        ThreadPoolExecutor(1) as listener,
    ):
        try:
            decoder = Decoder(process, listener, failure, progress)
            decoder.cap_memory(_PACKING * path.stat().st_size)
            yield decoder
        except KMeansError as error:
            if error is failure:
                errors.seek(max(errors.seek(0, 2) - _LOGGED_BYTES, 0))
                said = errors.read().decode(errors="replace").strip()
                log.error("%s failed on %s:\n%s", script, path.name, said)
                if _OUR_FAULT.match(last := said.rpartition("\n")[2]):
                    raise KMeansError(
                        f"The reader for {path.name} does not work ({last}). Install K-Means Lab again."
                    ) from None
            raise
        finally:
            process.kill()
