"""What all panels share: following the store while in sight, and their empty, busy and error states."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.widgets.busy import Busy
from kmeans_gui.ui.widgets.controls import Notice
from kmeans_gui.ui.widgets.grid import Cell, Grid
from kmeans_gui.ui.widgets.labels import label
from kmeans_gui.ui.widgets.layouts import boxed, column, row

Actions = Mapping[str, QAction]


def _same(a: object, b: object) -> bool:
    return a is b or (not isinstance(a, np.ndarray) and not isinstance(b, np.ndarray) and a == b)


class Panel(QWidget):
    key = ""
    title = ""
    exportable = True
    live = False  # whether it follows a gesture, or waits for the release

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.notice = Notice()
        self.busy = Busy(self._cancel)
        self.extras = row()  # controls for the panel's header
        self.empty = label(role="empty", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout()
        self._watches: list[Watch[Any]] = []
        self._seen: dict[str, tuple[object, ...]] = {}
        self.setAccessibleName(self.title)
        self.setAutoFillBackground(True)
        store.changed.connect(self.follow)
        store.replaced.connect(self.forget)

    def assemble(self, body: QLayout) -> None:
        self.body = boxed(body)
        self._pages.addWidget(self.body)
        self._pages.addWidget(self.empty)
        layout = column(self.notice, self._pages, grow=self._pages)
        layout.setContentsMargins(12, 2, 12, 10)
        self.setLayout(layout)

    @property
    def figure(self) -> QWidget:
        """What an export of this panel shows."""
        return self.body

    @property
    def is_empty(self) -> bool:
        return self._pages.currentWidget() is self.empty

    def refresh(self) -> str | None:
        """Bring the panel up to date. Where there is nothing to show, return what the user can do about it."""
        raise NotImplementedError

    def watch(self, **options: bool) -> Watch[Any]:
        self._watches.append(self.store.watch(self.follow, **options))
        return self._watches[-1]

    def differs(self, what: str, *inputs: object) -> bool:
        """Whether these inputs, or the theme, have changed since `what` was last drawn."""
        before, now = self._seen.get(what, ()), (*inputs, self.store.theme)
        self._seen[what] = now
        return len(before) != len(now) or not all(map(_same, before, now))

    def without_run(self, subject: str) -> str:
        for watch in self._watches:
            watch.want(None)
        if self.store.run_request and not self.store.record.error:
            return f"Play the run to its end, or press End, to see {subject}."
        return f"Place centroids or choose Best fit to see {subject}."

    def follow(self) -> None:
        if not self.isVisible() or (self.store.drafting and not self.live):
            return
        advice = self.refresh()
        # A problem with the data itself is said once, over the canvas.
        errors = [watch.error for watch in self._watches if watch.error and not self.store.features.error]
        if stopped := [watch for watch in self._watches if watch.stopped]:
            self.notice.say("Cancelled.", {"Compute": self._resume})
        else:
            self.notice.say(errors[0] if errors else "")
        self.empty.setText("" if errors or stopped else advice or "")
        self._pages.setCurrentWidget(self.body if advice is None else self.empty)
        self.busy.follow(*self._watches)

    def no_points(self) -> bool:
        features = self.store.features
        return bool(features.error or (features.value and not len(features.value.rows)))

    def _cancel(self) -> None:
        for watch in self._watches:
            watch.stop()

    def _resume(self) -> None:
        for watch in self._watches:
            watch.resume()

    def _release(self) -> None:
        for watch in self._watches:
            watch.want(None)

    def forget(self) -> None:
        """Let go of the last document, which may be large, even while out of sight."""
        self._release()
        self._seen.clear()
        for grid in self.findChildren(Grid):
            grid.fill([], 0, lambda row, column: Cell(""))

    def showEvent(self, event: QEvent) -> None:
        self.follow()

    def hideEvent(self, event: QEvent) -> None:
        if not event.spontaneous():
            self._release()
