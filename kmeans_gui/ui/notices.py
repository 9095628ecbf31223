"""The lines that float over the canvas: problems, advice, and work in progress."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QVBoxLayout, QWidget

from kmeans_gui.model.clustering.run import Trace
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.ranking import excess_words
from kmeans_gui.ui.jobs import Watch
from kmeans_gui.ui.store import Store
from kmeans_gui.ui.tasks import Tasks
from kmeans_gui.ui.widgets import Notice

WORTH_SAYING = 0.005  # how far above the best a run must end
SAID_FOR_MS = 3500
SLOW_START_MS = 1500


class Notices:
    """They lie over the canvas and not beside it, so that the points never move under the pointer."""

    def __init__(self, canvas: QWidget, store: Store, tasks: Tasks) -> None:
        self._store, self._tasks = store, tasks
        self.problem, self.offer, self.advice, self.status = Notice(), Notice("info"), Notice("info"), Notice("info")
        self._best: Watch[Trace] = store.watch(self._advise)
        self._dismissed: object = None
        self._said = ""
        self._layout = QVBoxLayout(canvas)
        self._layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        for notice in self.problem, self.offer, self.status, self.advice:
            notice.setCursor(Qt.CursorShape.ArrowCursor)
            notice.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
            self._layout.addWidget(notice)
        self._layout.insertStretch(2, 1)  # what is only good to know lies over the axis, where it hides no point
        self._quiet = QTimer(canvas, singleShot=True, interval=SAID_FOR_MS)
        self._quiet.timeout.connect(lambda: self._say(""))
        self._slow_start = QTimer(canvas, singleShot=True, interval=SLOW_START_MS)
        self._slow_start.timeout.connect(self._show_status)
        self._slow_start.start()
        store.changed.connect(self._refresh)
        tasks.changed.connect(self._show_status)
        tasks.said.connect(self._say)

    def _refresh(self) -> None:
        store = self._store
        self._layout.setContentsMargins(store.theme.px(66), 8, store.theme.px(12), 4)
        lasting = store.features.error or store.plane.error or store.trace.error
        if store.problem:
            self.problem.say(store.problem, {"Dismiss": lambda: store.refuse("")})
        elif store.trace.stopped:
            self.problem.say("The run was cancelled.", {"Run it": store.trace.resume})
        else:
            self.problem.say(lasting)
        self._advise()
        self._show_status()

    def _advise(self) -> None:
        store, fit, trace = self._store, self._store.finished_fit, self._store.trace.value
        ended = fit and trace and store.moment and store.moment.at_end and store.scene.view.walk is None
        if not (fit and trace and ended and not fit.is_best and fit != self._dismissed and trace.stop == "converged"):
            self._best.want(None)
            self.advice.say("")
            return
        better = edits.best_fit_of(store.scene, fit.k)
        best = self._best.want(better)
        if best is None or trace.sse <= best.sse * (1 + WORTH_SAYING):
            self.advice.say("")
            return
        remedies: dict[str, Callable[[], object]] = {
            "Show the best fit": lambda: store.edit("Best fit", edits.show_fit, store.markers, better),
            "Dismiss": self._dismiss,
        }
        self.advice.say(
            f"This start ended in a worse optimum ({fit.setup.cost_name} {excess_words(trace.sse, best.sse)}).",
            remedies,
        )

    def _dismiss(self) -> None:
        self._dismissed = self._store.fit
        self._advise()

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
            self.status.say("Compiling the k-means engine for this computer. This happens only once.")
        elif store.plane.done is not None:
            self.status.say(f"Preparing the points… {store.plane.done:.0%}")
        else:
            self.status.say(self._said)
