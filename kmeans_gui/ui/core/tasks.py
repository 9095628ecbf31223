"""Work that the user asked for by name, such as opening, saving and exporting."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from kmeans_gui.model.basics import Cancelled, Progress
from kmeans_gui.ui.core.jobs import Job, explain
from kmeans_gui.ui.core.store import Store


class Tasks(QObject):
    """One at a time and in order, so that two saves never race."""

    changed = Signal()
    said = Signal(str)  # a passing message, such as "Saved work.kmeans."

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._queue: list[tuple[str, Job]] = []

    @property
    def current(self) -> tuple[str, Job] | None:
        return self._queue[0] if self._queue else None

    def run(
        self,
        title: str,
        work: Callable[[Progress], Any],
        then: Callable[[Any], object] = lambda value: None,
        failed: Callable[[BaseException], object] | None = None,
    ) -> None:
        """Queues `work` for a worker thread. `then` gets its result and `failed` its error, on the GUI thread."""

        def ended(job: Job) -> None:
            self._queue.pop(0)
            if self._queue:
                self._store.jobs.start(self._queue[0][1])
            if job.error is None:
                then(job.value)
            elif isinstance(job.error, Cancelled):
                self._store.refuse(f"{title} was cancelled.")
            else:
                failed(job.error) if failed else self._store.refuse(explain(job.error))
            self.changed.emit()

        self._queue.append((title, Job(lambda job: work(job.progress), ended, self.changed.emit)))
        if len(self._queue) == 1:
            self._store.jobs.start(self._queue[0][1])
        self.changed.emit()

    def cancel(self) -> None:
        if self._queue:
            self._queue[0][1].cancelled = True

    def cancel_all(self) -> None:
        for _, job in self._queue:
            job.cancelled = True

    def wait(self, seconds: float) -> None:
        """Blocks until the running task has ended, and so has removed its scratch files."""
        if self._queue:
            self._queue[0][1].worked.wait(seconds)
