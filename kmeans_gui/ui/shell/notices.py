"""The lines that float over the canvas: problems, offers and work in progress."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QVBoxLayout, QWidget

from kmeans_gui.model.session import edits
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.tasks import Tasks
from kmeans_gui.ui.widgets.controls import Notice

SAID_FOR_MS = 3500
SLOW_START_MS = 1500
EARLIER_ROWS = "This run has the rows from before you changed them."


class Notices:
    """Laid over the canvas, so that showing one does not resize it and move the points under the pointer."""

    def __init__(self, canvas: QWidget, store: Store, tasks: Tasks) -> None:
        self._store, self._tasks = store, tasks
        self.problem, self.offer, self.status = Notice(), Notice("info"), Notice("info", wrap=False)
        self.earlier = Notice("info")
        self._all = self.problem, self.offer, self.earlier, self.status
        self._said, self._dismissed = "", False
        self._layout = QVBoxLayout(canvas)
        self._layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        for notice in self._all:
            notice.setCursor(Qt.CursorShape.ArrowCursor)
            notice.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
            self._layout.addWidget(notice)
        self._layout.setAlignment(self.status, Qt.AlignmentFlag.AlignRight)
        self._layout.addStretch(1)
        self._quiet = QTimer(canvas, singleShot=True, interval=SAID_FOR_MS)
        self._quiet.timeout.connect(lambda: self._say(""))
        self._slow_start = QTimer(canvas, singleShot=True, interval=SLOW_START_MS)
        self._slow_start.timeout.connect(self._show_status)
        self._slow_start.start()
        store.changed.connect(self._refresh)
        tasks.changed.connect(self._show_status)
        tasks.said.connect(self._say)

    def lay_over(self, widget: QWidget) -> None:
        """Move to a widget that has no layout of its own, for when the canvas is out of sight."""
        if self._layout.parentWidget() is not widget:
            widget.setLayout(self._layout)
        for notice in self._all:
            notice.raise_()

    def _refresh(self) -> None:
        store = self._store
        self._layout.setContentsMargins(store.theme.px(72), 8, store.theme.px(18), 0)
        lasting = store.features.error or store.plane.error or store.record.error
        if store.problem:
            self.problem.say(store.problem, {"Dismiss": lambda: store.refuse("")})
        elif store.record.stopped:
            self.problem.say("The run was cancelled.", {"Run it": store.record.resume})
        else:
            self.problem.say(lasting)
        self._show_earlier()
        self._show_status()

    def _show_earlier(self, *, dismiss: bool = False) -> None:
        store, later, stored = self._store, self._store.scene.run_on_later_rows, self._store.session.page.stored
        self._dismissed = later is not None and (dismiss or self._dismissed)
        if later is None or self._dismissed or (stored and later in stored.runs):
            self.earlier.say("")
            return
        back = partial(store.edit, "Back to the changed rows", edits.restore_run, later.id)
        self.earlier.say(EARLIER_ROWS, {"Latest rows": back, "Dismiss": lambda: self._show_earlier(dismiss=True)})

    def _say(self, words: str) -> None:
        self._said = words
        if words:
            self._quiet.start()
        self._show_status()

    def _show_status(self) -> None:
        store, current = self._store, self._tasks.current
        if current and current[1].done is not None:
            self.status.say(f"{current[0]}… {current[1].done:.0%}", {"Cancel": self._tasks.cancel})
        elif not store.jobs.warm.is_set() and not self._slow_start.isActive():
            self.status.say("Starting the k-means engine. The first time, it is compiled for this computer.")
        elif store.plane.done is not None:
            self.status.say(f"Preparing the points… {store.plane.done:.0%}")
        else:
            self.status.say(self._said)
