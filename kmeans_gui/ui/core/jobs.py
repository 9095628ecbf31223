"""Work off the GUI thread, with its progress and its result brought back to that thread."""

from __future__ import annotations

import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from kmeans_gui.model.basics import Cancelled, KMeansError
from kmeans_gui.model.files.atomic import describe
from kmeans_gui.model.methods.lloyd import warm_up

log = logging.getLogger(__name__)
REPORT_EVERY = 0.1  # seconds
THREADS = 48  # more than there are watches, each of which runs one job at most, so that no job waits for a thread


def explain(error: BaseException) -> str:
    """One line for the user. An unexpected error is also logged, with its traceback."""
    if isinstance(error, KMeansError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or use a part of the data."
    if isinstance(error, OSError) and error.filename:
        return describe(error)
    log.error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error}). Your work can still be saved. See Help > Log."


def _lower_priority() -> None:
    """Keeps the GUI thread responsive when jobs fill the cores. Only Linux sets niceness for each thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(10)


class Job:
    """`work` runs on a worker thread. `on_end` and `on_progress` are called on the GUI thread."""

    def __init__(
        self, work: Callable[[Job], Any], on_end: Callable[[Job], None], on_progress: Callable[[], None] = lambda: None
    ) -> None:
        self.work, self.on_end, self.on_progress = work, on_end, on_progress
        self.post: Callable[[Callable[[], None]], None] = lambda call: call()
        self.cancelled = False
        self.worked = threading.Event()  # set once `work` has returned or raised
        self.done: float | None = None  # stays None for work too quick to be worth a progress bar
        self.partial: Any = None
        self.value: Any = None
        self.error: BaseException | None = None
        self._reported = time.monotonic() + REPORT_EVERY

    def progress(self, done: float) -> None:
        if self.cancelled:
            raise Cancelled
        if (now := time.monotonic()) - self._reported > REPORT_EVERY:
            self._reported, self.done = now, done
            self.post(self.on_progress)

    def publish(self, partial: Any) -> None:
        self.partial = partial


class Jobs(QObject):
    _posted = Signal(object)
    warmed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._pool = ThreadPoolExecutor(THREADS, thread_name_prefix="job", initializer=_lower_priority)
        self._running: set[Job] = set()
        self.closed = False
        self.warm = threading.Event()

    @property
    def idle(self) -> bool:
        return not self._running

    def warm_up(self) -> None:
        """Compiles or loads the kernels that the first click needs. Other jobs wait, as numba compiles serially."""

        def finished(job: Job) -> None:
            self.warm.set()
            self.warmed.emit()

        self.start(Job(lambda job: warm_up(), finished))

    def start(self, job: Job) -> Job:
        if not self.closed:
            job.post = self._posted.emit
            self._running.add(job)
            self._pool.submit(self._run, job)
        return job

    def _run(self, job: Job) -> None:
        try:
            if job.cancelled:
                raise Cancelled
            job.value = job.work(job)
        except BaseException as error:
            job.error = error
        job.worked.set()
        self._posted.emit(partial(self._finish, job))

    def _finish(self, job: Job) -> None:
        self._running.discard(job)
        job.on_end(job)
        # Break the reference cycles now: the garbage collector runs seldom, and a result may be large.
        job.value = job.partial = job.error = None
        job.work = job.on_end = lambda job: None

    def _deliver(self, call: Callable[[], None]) -> None:
        if not self.closed:
            call()

    def close(self) -> None:
        """Cancels every job and waits for it. No `on_end` is called after this."""
        self.closed = True
        for job in self._running:
            job.cancelled = True
        self._pool.shutdown()
        self._running.clear()
