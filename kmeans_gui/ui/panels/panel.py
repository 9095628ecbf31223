"""What all panels share: their place, following the store while in sight, and their empty, busy and error states."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from kmeans_gui.model.session.state import Session
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.tasks import Tasks
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.documents.exporting import Exporter
from kmeans_gui.ui.look.keys import with_key_names
from kmeans_gui.ui.look.theme import retint
from kmeans_gui.ui.widgets.controls import Busy, Notice
from kmeans_gui.ui.widgets.grid import Cell, Grid
from kmeans_gui.ui.widgets.layouts import boxed, column, label, row
from kmeans_gui.ui.widgets.sheet import Block, Sheet, Text


@dataclass(frozen=True)
class Place:
    """Where a panel sits in the window, and when it is in sight."""

    area: Literal["left", "right", "tab", "centre"]  # the centre is that of the Results arrangement
    order: int  # among all panels, lowest first
    usual: Callable[[Session], object] = lambda session: True  # in sight until the user chooses otherwise
    pinned: bool = False  # in sight exactly when it is usual, whatever the user chooses
    wide: bool = False  # its side of the window gets more room


@dataclass(frozen=True)
class Services:
    """What a panel may use besides the store."""

    actions: Mapping[str, QAction]  # by the command's key
    tasks: Tasks
    exporter: Exporter


def on_request(session: Session) -> bool:
    """The `Place.usual` of a panel that waits to be asked for."""
    return False


def exploring(session: Session) -> bool:
    return session.scene.view.arrangement == "explore"


def has_pictures(session: Session) -> bool:
    return bool(session.scene.setup.table.picture or session.scene.setup.table.tile)


def _same(a: object, b: object) -> bool:
    return a is b or (not isinstance(a, np.ndarray) and not isinstance(b, np.ndarray) and a == b)


class Panel(QWidget):
    """A subclass implements `build` and `refresh`."""

    key = ""  # names it in saved sessions
    title = ""
    place: ClassVar[Place]
    exportable = True
    live = False  # whether it follows a gesture, or waits for the release

    def __init__(self, store: Store, services: Services) -> None:
        super().__init__(accessibleName=self.title, autoFillBackground=True)
        self.store, self._services = store, services
        self.busy = Busy(self._cancel)
        self.extras = row()  # controls for the panel's header
        self._watches: list[Watch[Any]] = []
        self._seen: dict[str, tuple[object, ...]] = {}
        if self.place.usual(store.session):
            self.prepare()

    def prepare(self) -> None:
        """Builds the panel, once. One that is out of sight waits until it is shown, which shortens the launch."""
        if self.layout() is not None:
            return
        store, services = self.store, self._services
        self.notice = Notice()
        self.empty = label(role="empty", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self.body = boxed(self.build(store, services))
        for grid in self.body.findChildren(Grid):
            grid.copied.connect(lambda text: services.tasks.run("Copying", text, QGuiApplication.clipboard().setText))
        self._pages.addWidget(self.body)
        self._pages.addWidget(self.empty)
        self._layout = column(self.notice, self._pages, grow=self._pages, margins=(12, 2, 12, 10))
        self.setLayout(self._layout)
        retint(self, store.theme)
        if header := self.extras.parentWidget():
            retint(header, store.theme)
        store.changed.connect(self.follow)
        store.replaced.connect(self.forget)

    def build(self, store: Store, services: Services) -> QLayout:
        """Make the panel's widgets, and return the layout of its body."""
        raise NotImplementedError

    @property
    def figure(self) -> QWidget:
        """What an export of this panel shows."""
        parts = [Text(self.empty.text() or self.notice.text)] if self.is_empty else self.pictured()
        return Sheet(self.title, parts, self.store.theme) if parts else self.body

    def pictured(self) -> Sequence[Block | Text]:
        """The whole content of a panel that scrolls, for its picture. With none, the body is drawn as it is."""
        return [grid.whole(self.store.theme) for grid in self.body.findChildren(Grid)]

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
        """Drop the panel's requests, and say how to get a run that shows `subject`."""
        self._release()
        if self.store.record.stopped:
            return f"The run was cancelled. Choose Run it, over the canvas, to see {subject}."
        if self.store.run_request and not self.store.record.error:
            return f"Play the run to its end, or press {with_key_names('End')}, to see {subject}."
        return f"Place centroids or choose Best fit to see {subject}."

    def follow(self) -> None:
        if not self.isVisible() or (self.store.drafting and not self.live):
            return
        advice = self.refresh()
        error = next((watch.error for watch in self._watches if watch.error), "")
        if any(watch.stopped for watch in self._watches):
            self.notice.say("Cancelled.", {"Compute": self._resume})
        else:
            self.notice.say("" if self.store.features.error else error)  # that one is said once, over the canvas
        # Advice such as "Scoring the rows…" is untrue once the work has failed or been cancelled.
        blocked = "There is nothing to show until the problem over the canvas is solved." if error else advice
        self.empty.setText("" if self.notice.text else blocked or "")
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
        self.prepare()
        # Qt lays out and shows a widget's children before this event, and these may be newer.
        self._pages.show()
        self._layout.activate()
        self.follow()

    def hideEvent(self, event: QEvent) -> None:
        if not event.spontaneous():
            self._release()
