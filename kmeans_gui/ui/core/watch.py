"""Keeping a result up to date with a request."""

from collections.abc import Callable
from typing import Generic

from kmeans_gui.model.basics import Cancelled
from kmeans_gui.model.session.requests.results import Request, Results, Value
from kmeans_gui.ui.core.jobs import Job, Jobs, explain


class Watch(Generic[Value]):
    """One job runs at a time, and the newest request is next.

    A job whose request is out of date is cancelled, unless this is a `preview`: then it finishes and is
    kept in `last`, so that a picture still updates during a gesture that outruns it.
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
        """Follow `request` from now on, and return its result if that is already here."""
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
