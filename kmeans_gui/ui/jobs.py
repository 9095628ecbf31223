"""Work off the GUI thread, with its progress and its result brought back to that thread."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Generic

from PySide6.QtCore import QObject, Qt, Signal

from kmeans_gui.model.clustering.warm import warm_up
from kmeans_gui.model.errors import Cancelled, KMeansError
from kmeans_gui.model.session.results import Request, Results, Value

log = logging.getLogger(__name__)
REPORT_EVERY = 0.1  # seconds


def explain(error: BaseException) -> str:
    """A line for the user. What is not a refusal is a fault, and is logged."""
    if isinstance(error, KMeansError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or use a part of the data."
    log.error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error}). Your work can still be saved. See Help > Log."


class Job:
    """`work` runs on a worker thread. `on_end` and `on_progress` are called on the GUI thread."""

    def __init__(
        self, work: Callable[[Job], Any], on_end: Callable[[Job], None], on_progress: Callable[[], None] = lambda: None
    ) -> None:
        self.work, self.on_end, self.on_progress = work, on_end, on_progress
        self.post: Callable[[Callable[[], None]], None] = lambda call: call()
        self.cancelled = False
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
        self._pool = ThreadPoolExecutor(48, thread_name_prefix="job")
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
            job.value = job.work(job)
        except BaseException as error:
            job.error = error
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


class Watch(Generic[Value]):
    """Keeps one result up to date with a changing request. One job runs at a time, and the newest request is next.

    A job whose request is out of date is cancelled, unless this is a `preview`: then it finishes and is
    kept in `last`, so that a picture moves during a gesture instead of starving.
    """

    def __init__(
        self,
        jobs: Jobs,
        results: Callable[[], Results],
        on_change: Callable[[], None],
        *,
        preview: bool = False,
        compiled: bool = True,
    ) -> None:
        self._jobs, self._results, self._on_change = jobs, results, on_change
        self._compiled = compiled
        self._job: Job | None = None
        self._computing: Request[Value] | None = None
        self.preview = preview
        self.request: Request[Value] | None = None
        self.value: Value | None = None  # of `request`
        self.last: Value | None = None  # the latest to arrive, for whichever request
        self.error = ""
        self.stopped = False

    @property
    def busy(self) -> bool:
        return self.request is not None and self.value is None and not self.error and not self.stopped

    @property
    def _current_job(self) -> Job | None:
        return self._job if self.busy and self._computing == self.request else None

    @property
    def done(self) -> float | None:
        return job.done if (job := self._current_job) else None

    @property
    def partial(self) -> Value | None:
        return job.partial if (job := self._current_job) else None

    def want(self, request: Request[Value] | None) -> Value | None:
        if request != self.request:
            self.request, self.value, self.error, self.stopped = request, None, "", False
            if self._job and (request is None or not self.preview):
                self._job.cancelled = True
            if request is None:
                self.last = None
        self._advance()
        return self.value

    def stop(self) -> None:
        if self.busy:
            self.stopped = True
            if self._job:
                self._job.cancelled = True
            self._on_change()

    def resume(self) -> None:
        self.stopped, self.error = False, ""
        self._advance()
        self._on_change()

    def _advance(self) -> None:
        request, results = self.request, self._results()
        if request is None or self.value is not None:
            return
        if (cached := results.peek(request)) is not None:
            self.value = self.last = cached
            self.error, self.stopped = "", False
            if self._job and self._computing != request:
                self._job.cancelled = True
        elif self.busy and self._job is None:

            def work(job: Job) -> Value:
                while self._compiled and not self._jobs.warm.wait(0.05):
                    job.progress(0)
                return results.get(request, job.progress, job.publish)

            self._computing = request
            self._job = self._jobs.start(Job(work, self._ended, self._on_change))

    def _ended(self, job: Job) -> None:
        current, self._job, self._computing = self._computing == self.request, None, None
        if job.error is None and current:
            self.value = self.last = job.value
        elif job.error is None and self.preview and not job.cancelled:
            self.last = job.value
        elif job.error is not None and current and not isinstance(job.error, Cancelled):
            self.error = explain(job.error)
        self._advance()
        self._on_change()
