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

from kmeans_gui.model.errors import Cancelled, KMeansError
from kmeans_gui.model.files.atomic import describe
from kmeans_gui.model.methods.warm import warm_up

log = logging.getLogger(__name__)
REPORT_EVERY = 0.1  # seconds


def explain(error: BaseException) -> str:
    """A line for the user. What is not a refusal is a fault, and is logged."""
    if isinstance(error, KMeansError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or use a part of the data."
    if isinstance(error, OSError) and error.filename:
        return describe(error)
    log.error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error}). Your work can still be saved. See Help > Log."


def _give_way() -> None:
    """Several jobs on few cores would crowd out the GUI thread. Only on Linux has a thread a niceness of its own."""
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
        # Each watch runs one job at most, so this many threads means that none waits behind another.
        self._pool = ThreadPoolExecutor(48, thread_name_prefix="job", initializer=_give_way)
        self._running: set[Job] = set()
        self.closed = False
        self.warm = threading.Event()

    @property
    def idle(self) -> bool:
        return not self._running

    def warm_up(self) -> None:
        """Get the kernels of the first click ready. Other work waits, as numba compiles one thing at a time."""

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
        # The collector runs seldom here, and a result may be large.
        job.value = job.partial = job.error = None
        job.work = job.on_end = lambda job: None

    def _deliver(self, call: Callable[[], None]) -> None:
        if not self.closed:
            call()

    def close(self) -> None:
        self.closed = True
        for job in self._running:
            job.cancelled = True
        self._pool.shutdown()
        self._running.clear()
