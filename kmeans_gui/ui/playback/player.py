"""Playback: the playhead moves along the current run, or along the VAT walk."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QEasingCurve, QElapsedTimer, QObject, Qt, QTimer, Signal

from kmeans_gui.model.analysis.vat.matrix import Ordering
from kmeans_gui.model.analysis.vat.working import walk_sentence
from kmeans_gui.model.basics import Floats
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.methods.centroid import start_sentence
from kmeans_gui.model.methods.seeding import Pick
from kmeans_gui.model.session.narration import cost_name_at, is_picking, pick_sentence, subject_at
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.runs import MovedCostRequest, PicksRequest
from kmeans_gui.model.tables.names import point_name
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.texts import number

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
HALF_STEP_MS = 750
MOVING_SHARE = 0.65  # of a half-step; the rest is a pause in which to look
TICK_MS = 15
LONGEST_WALK = 120  # steps; a longer walk takes several rows at a time
UNHURRIED_STEPS, FASTEST_PACE = 16, 6  # a walk or a start of more steps goes faster
EASING = QEasingCurve(QEasingCurve.Type.InOutCubic)


@dataclass(frozen=True, eq=False)
class Timeline:
    subject: str
    sentence: str
    position: int = 0
    last: int = 0
    curve: Floats | None = None  # a value for each position
    reading: str = ""
    start: int = 0  # the position of the whole start. Those before it are its picks, which have no value on the curve.


class Player(QObject):
    measured = Signal()  # the timeline has a new reading
    ticked = Signal()  # an animation frame, or playing began or ended

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.playing = False
        self.came_from: int | None = None  # the position that is being eased away from, counted from the start
        self.blend = 1.0
        self.ordering: Watch[Ordering] = store.watch(store.publish)
        self._moved_cost: Watch[float] = store.watch(self.measured.emit)
        self._picks: Watch[tuple[Pick, ...]] = store.watch(self.measured.emit)
        self._subject: object = None
        self._expected: int | None = None
        self._clock = QElapsedTimer()
        self._clock.start()
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        store.changed.connect(self._follow)

    @property
    def walking(self) -> bool:
        return self.store.scene.view.walk is not None

    @property
    def available(self) -> bool:
        return self.walking or (self.store.run_request is not None and not self.store.record.error)

    def timeline(self) -> Timeline:
        store = self.store
        if self.walking:
            return self._walk_timeline()
        record, moment, request = store.record.value, store.moment, store.run_request
        if request is None:
            method = method_for(store.scene.setup.metric, store.scene.controls.method_name)
            return Timeline(method.title, "Click to place centroids" if method.takes_start else "Choose Best fit")
        title = request.method.title
        if store.record.error or store.record.stopped:
            return Timeline(title, "The run was cancelled" if store.record.stopped else "The run could not be made")
        if record is None or moment is None:
            if request.origin == "placed" and store.scene.view.step == 0 and not self.playing:
                return Timeline(title, start_sentence(request.k))
            return Timeline(title, "Searching for the best fit…" if request.is_best else "Running…")
        # A run records the cost at each assignment. After a move it is drawn halfway, and measured when shown.
        costs = np.interp(np.arange(moment.last + 1), np.arange(1, moment.last + 1, 2), record.costs)
        start, cost = len(request.pick_stops), self._moved_cost.value
        if is_picking(request, moment):
            count, features = request.picks_at(0, store.scene.view.picks) or request.k, store.features.value
            position, words = count - 1, f"Pick {count} of {request.k}"
            if features and (picks := self._picks.value):
                words = pick_sentence(request, picks[:count], features.rows, store.scene.display.row_labels)
                cost = picks[count - 1].total
        else:
            position = start + moment.position
            words = request.method.describe(record, moment, [tag.number for tag in store.tags])
            cost = cost if self._moved_cost.request else float(costs[moment.position])
        unknown = "…" if self._moved_cost.busy or self._picks.busy else "–"
        reading = f"{cost_name_at(request, moment)} {unknown if cost is None else number(cost, 6)}"
        return Timeline(subject_at(request, moment), words, position, start + moment.last, costs, reading, start)

    def _walk_timeline(self) -> Timeline:
        scene, ordering, features = self.store.scene, self.ordering.value, self.store.features.value
        if ordering is None or features is None:
            return Timeline("VAT ordering", self.ordering.error or "Ordering the rows…")
        last = len(ordering.order) - 1
        position = min(scene.view.walk or 0, last)
        name = partial(point_name, scene.setup.table, scene.display.row_labels)
        words = walk_sentence(ordering, lambda point: name(int(features.rows[point])), position)
        return Timeline("VAT ordering", words, position, last, ordering.joins)

    def _follow(self) -> None:
        """Playing stops when what is played changes, and easing stops when something else moves the playhead."""
        store = self.store
        self.ordering.want(OrderingRequest(store.scene.setup) if self.walking else None)
        request, moment = store.finished_request, store.moment
        moved = moment and moment.position and not moment.is_assign
        self._moved_cost.want(MovedCostRequest(request, moment.centroid_step) if request and moment and moved else None)
        picking = request and moment and is_picking(request, moment)
        self._picks.want(PicksRequest(request) if request and picking else None)
        subject = (store.session.index, store.scene.setup, self.walking or store.run_request)
        if subject != self._subject or not self.available:
            self._subject, self.playing, self.came_from = subject, False, None
        elif self.came_from is not None and self.timeline().position != self._expected:
            self.came_from = None

    def seek(self, position: int, *, eased: bool = False) -> None:
        line = self.timeline()
        position = min(max(position, 0), line.last)
        if line.curve is None or position == line.position:
            return
        self.came_from, self.blend, self._expected = line.position - line.start if eased else None, 0.0, position
        self._clock.restart()
        self._timer.start()
        if self.walking:
            self.store.look(walk=position)
        elif position < line.start:
            self.store.look(step=0, picks=position + 1, placing=False)
        else:
            self.store.look(step=None if position == line.last else position - line.start, picks=None, placing=False)

    def jump(self, position: int) -> None:
        self.pause()
        self.seek(position)

    def finish(self) -> None:
        """To the end, also of a run that has not got there yet."""
        self.jump(self.timeline().last)
        if not self.walking:
            self.store.look(step=None, picks=None, placing=False)

    def change_speed(self, factor: float) -> None:
        self.store.look(speed=min(max(self.store.scene.view.speed * factor, SPEEDS[0]), SPEEDS[-1]))

    def step(self, by: int) -> None:
        self.pause()
        self.seek(self.timeline().position + by, eased=True)

    def pause(self) -> None:
        if self.playing:
            self.playing = False
            self.ticked.emit()

    def toggle(self) -> None:
        if self.playing or not self.available:
            self.pause()
            return
        self.playing = True
        self._timer.start()
        self._advance(self.timeline())
        self.ticked.emit()

    def _advance(self, line: Timeline) -> None:
        if line.position == line.last:
            self.seek(0)
        else:
            self.seek(line.position + (line.last // LONGEST_WALK + 1 if self.walking else 1), eased=True)

    def _tick(self) -> None:
        view, line = self.store.scene.view, self.timeline()
        hurried = line.last if self.walking else line.start if line.position < line.start else 0
        pace = min(max(hurried / UNHURRIED_STEPS, 1), FASTEST_PACE)
        elapsed = self._clock.elapsed() * view.speed * pace / HALF_STEP_MS
        if self.came_from is not None:
            self.blend = EASING.valueForProgress(min(elapsed / MOVING_SHARE, 1))
            self.came_from = None if elapsed >= MOVING_SHARE else self.came_from
            self.ticked.emit()
        at_end = line.curve is not None and line.position == line.last
        if self.playing and at_end and not view.loop:
            self.pause()
        elif self.playing and elapsed >= (2.5 if at_end else 1):
            self._advance(line)
        elif not self.playing and self.came_from is None:
            self._timer.stop()

    def stop(self) -> None:
        self._timer.stop()
