"""The scatter canvas: it asks for frames, shows the newest, and hands gestures to the tools."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.legend import Centroid, as_array
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.state import KeptRun
from kmeans_gui.ui.canvas.annotations import Annotations
from kmeans_gui.ui.canvas.axes import FIT_MARGIN, plot_area
from kmeans_gui.ui.canvas.drawing import overlays
from kmeans_gui.ui.canvas.figure import draw_figure
from kmeans_gui.ui.canvas.frame import Frame, FrameRequest
from kmeans_gui.ui.canvas.gestures import Gestures
from kmeans_gui.ui.canvas.hover import draw_hover
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.playback.player import Player

HOVER_REACH = 8
OVERDUE_MS = 25
QUICK_CELLS = 50_000  # a run on so few cells is over before a frame without it would be seen
ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class Canvas(QWidget):
    def __init__(self, store: Store, player: Player) -> None:
        super().__init__()
        self.store, self.player = store, player
        self.frames: Watch[Frame] = store.watch(self._frame_arrived, preview=True, compiled=False)
        self.annotations = Annotations(store, self.refresh)
        self.gestures = Gestures(self)
        self.hovered: int | None = None
        self._overdue = QTimer(self, singleShot=True, interval=OVERDUE_MS)
        self._overdue.timeout.connect(self.update)
        self._showing: object = None
        self._aiming_at: object = None  # the playhead when the pointer last moved
        self.setAccessibleName("Scatter canvas")
        self.setAccessibleDescription("Shift and the arrow keys move a crosshair, and Enter clicks there.")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(QSize(320, 200))
        store.changed.connect(self.refresh)
        store.interrupted.connect(self.gestures.abandon)
        store.replaced.connect(self._forget)
        player.ticked.connect(self.refresh)

    @property
    def frame(self) -> Frame | None:
        return self.frames.last

    @property
    def area(self) -> QRect:
        return plot_area(self.rect(), self.store.theme)

    @property
    def viewport(self) -> Viewport:
        size, zoom, plane = self.area.size(), self.store.scene.view.zoom, self.store.plane.value
        if zoom:
            return Viewport.showing(zoom, size.width(), size.height())
        if plane is None and self.frame:
            return self.frame.viewport
        bounds = plane.bounds if plane else (0, 1, 0, 1)
        return Viewport.showing(bounds, size.width(), size.height(), self.store.theme.px(FIT_MARGIN))

    def put_crosshair_away(self) -> None:
        if self.gestures.by_keyboard:
            self.gestures.by_keyboard, self.gestures.pointer, self.hovered = False, None, None
            self.update()

    def _forget(self) -> None:
        self._aiming_at = None
        self.frames.want(None)

    def _run_to_show(self) -> KeptRun | None:
        store = self.store
        run, features = store.scene.run, store.features.value
        if run is None or (not store.jobs.warm.is_set() and self.frame is None):
            return None
        if store.record.value or (run.request.origin == "placed" and (store.scene.view.step == 0 or store.drafting)):
            return run
        quick = features and features.points.size <= QUICK_CELLS and run.request.origin == "placed"
        return run if quick and store.record.busy else None

    def refresh(self) -> None:
        store, player, scene = self.store, self.player, self.store.scene
        emphasis = self.annotations.emphasis()
        if self._showing != (showing := (store.history, store.session.index, store.theme, player.playing)):
            self._showing = showing
            self.put_crosshair_away()
        if store.features.error or store.plane.error:
            self.frames.want(None)
        elif self.isVisible() and (store.plane.value or store.drafting):
            request = FrameRequest(
                scene.setup, scene.display, self.viewport, self.devicePixelRatioF(), store.theme, emphasis
            )
            if not player.walking and (run := self._run_to_show()):
                request = replace(request, run=run, step=scene.view.step, dragging=store.drafting)
                if player.came_from is not None:
                    request = replace(request, came_from=player.came_from, blend=player.blend)
            self.frames.want(request)
        self._foresee()
        self._repaint()

    def _frame_arrived(self) -> None:
        self.hovered = None
        self._overdue.stop()
        self.refresh()
        self.update()

    def _repaint(self) -> None:
        """A frame that is on its way repaints when it comes, so painting now as well would only delay it."""
        if not self.frames.busy:
            self.update()
        elif not self._overdue.isActive():
            self._overdue.start()

    def _foresee(self) -> None:
        """Ghosts, for a centroid that is being dragged or that a click here would place."""
        store, at = self.store, self.gestures.pointer
        request = None
        if store.scene.display.ghosts and store.tool == "centroids" and store.run_request and not self.player.walking:
            aiming = (
                at is not None
                and not self.gestures.dragging
                and self._aiming_at == (store.run_request, store.scene.view.step)
            )
            if self.gestures.held:
                request = store.run_request
            elif at is not None and aiming and not self.player.playing and self.centroid_at(at) is None:
                tagged, centroid = store.shown_centroids, self.in_units(at)
                if centroid and len(tagged.tags) < MAX_K and self.kept_inside(at) == at:
                    request = edits.placed_request(store.scene, tagged.added(centroid))
        self.annotations.foresee(request, adding=not self.gestures.held)

    def kept_inside(self, at: QPointF) -> QPointF:
        return QPointF(min(max(at.x(), 0), self.area.width()), min(max(at.y(), 0), self.area.height()))

    def in_units(self, at: QPointF) -> Centroid | None:
        plane, features = self.store.plane.value, self.store.features.value
        if plane is None or features is None:
            return None
        return tuple(features.to_units(plane.lift(*self.viewport.to_plane(at.x(), at.y()))).tolist())

    def centroid_places(self) -> list[QPointF]:
        plane, features, tagged = self.store.plane.value, self.store.features.value, self.store.shown_centroids
        if plane is None or features is None or not tagged.tags:
            return []
        viewport = self.viewport
        return [viewport.point(*at) for at in plane.project(features.from_units(as_array(tagged.centroids)))]

    def centroid_at(self, at: QPointF) -> int | None:
        apart = [QLineF(at, place).length() for place in self.centroid_places()]
        reach = overlays.centroid_radius(len(apart), self.store.theme) + 4
        return min((index for index, gap in enumerate(apart) if gap <= reach), key=apart.__getitem__, default=None)

    def point_at(self, at: QPointF) -> int | None:
        if self.frame is None:
            return None
        plane, (x, y), reach = (
            self.frame.plane,
            self.viewport.to_plane(at.x(), at.y()),
            HOVER_REACH / self.viewport.unit,
        )
        near = plane.within(x - reach, x + reach, y - reach, y + reach)
        return int(near[np.hypot(plane.x[near] - x, plane.y[near] - y).argmin()]) if len(near) else None

    def remove_centroid(self, index: int | None = None) -> None:
        """By default the one under the pointer, or else the last."""
        tagged, at = self.store.shown_centroids, self.gestures.pointer
        if index is None and at is not None:
            index = self.centroid_at(at)
        if tagged.tags:
            self.store.edit(
                "Remove centroid", edits.place, tagged.removed(len(tagged.tags) - 1 if index is None else index)
            )

    def click_at_crosshair(self) -> None:
        self.setFocus()
        self.gestures.click_at_crosshair()
        self.update()

    def zoom(self, factor: float) -> None:
        viewport, plane = self.viewport, self.store.plane.value
        if plane is not None:
            fitted = Viewport.showing(plane.bounds, viewport.width, viewport.height).unit
            closest = min(fitted * 1e9, 1e13 / (max(map(abs, viewport.bounds)) or 1))
            factor = min(max(factor, fitted / 50 / viewport.unit), max(closest / viewport.unit, 1))
            self.store.look(zoom=viewport.zoomed(factor, self.gestures.crosshair()).bounds)

    def _pointer_moved(self) -> None:
        at, gestures = self.gestures.pointer, self.gestures
        on_centroid = at is not None and self.store.tool == "centroids" and self.centroid_at(at) is not None
        naming = (
            at is not None and not gestures.dragging and not on_centroid and self.store.tool in ("centroids", "select")
        )
        self.hovered = self.point_at(at) if at is not None and naming else None
        self._aiming_at = self.store.run_request, self.store.scene.view.step
        grip = Qt.CursorShape.ClosedHandCursor if gestures.dragging else Qt.CursorShape.OpenHandCursor
        self.setCursor(grip if on_centroid or gestures.held else gestures.tool.cursor)
        self._foresee()
        self._repaint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.gestures.press(event.position() - self.area.topLeft(), event.button())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.gestures.by_keyboard = False
        self.gestures.move(event.position() - self.area.topLeft())
        self._pointer_moved()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.gestures.release(event.button())
        self._pointer_moved()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.gestures.by_keyboard:
            self.gestures.pointer = None
            self._pointer_moved()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.gestures.pointer = event.position() - self.area.topLeft()
        self.zoom(1.0015 ** event.angleDelta().y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = ARROWS.get(Qt.Key(event.key()))
        shift, control = (
            bool(event.modifiers() & key)
            for key in (Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier)
        )
        if direction is not None and shift:
            self.gestures.nudge(direction, dragging=control)
        elif direction is not None and control:
            self.store.look(zoom=self.viewport.panned(direction * -40).bounds)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click_at_crosshair()
        else:
            event.ignore()
            return
        self._pointer_moved()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if self.gestures.by_keyboard and event.key() in (Qt.Key.Key_Control, Qt.Key.Key_Shift):
            self.gestures.release(Qt.MouseButton.LeftButton)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def showEvent(self, event: QEvent) -> None:
        self.refresh()

    def _hint(self, frame: Frame) -> list[str]:
        if not len(frame.features.rows):
            return ["Drag to paint some points", "or choose a sample from the Data menu"]
        if (
            self.store.run_request is None
            and self.store.tool == "centroids"
            and not self.player.walking
            and not self.store.session.is_lesson
        ):
            return ["Click anywhere to place a centroid"]
        return []

    def draw_still(self, painter: QPainter, *, ratio: float | None = None) -> None:
        """The picture without what follows the pointer. With `ratio`, it is drawn afresh and that sharp, for export."""
        frame, store, viewport, request = self.frame, self.store, self.viewport, self.frames.request
        if frame is None:
            painter.fillRect(self.rect(), QColor(store.theme.surface))
            return

        def afresh() -> None:
            assert isinstance(request, FrameRequest)
            replace(request, viewport=frame.viewport, ratio=ratio or 1).draw(painter, frame, Work(store.results))

        draw_figure(painter, self.rect(), frame, viewport, store.theme, afresh if ratio else None)
        ordering = self.player.ordering.value
        if ordering and frame.setup == store.scene.setup:
            grown = 1.0 if self.player.came_from is None else self.player.blend
            overlays.draw_walk(painter, frame, ordering, self.player.timeline().position, grown, viewport, store.theme)
        self.annotations.draw(painter, frame, viewport)
        if ratio is None:
            self.annotations.draw_preview(painter, frame, viewport)
        overlays.draw_centroids(painter, frame, viewport, store.theme, self.gestures.held)

    def draw_figure(self, painter: QPainter, ratio: float) -> None:
        self.draw_still(painter, ratio=ratio)

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, theme, at = self.frame, self.store.theme, self.gestures.pointer
        with QPainter(self) as painter:
            self.draw_still(painter)
            if frame is None:
                return
            area = QRectF(0, 0, self.area.width(), self.area.height())
            if hint := self._hint(frame):
                middle = QPointF(area.center().x(), 8 if len(frame.features.rows) else area.center().y() - 24)
                overlays.draw_caption(
                    painter, hint, middle, area, replace(theme, scale=theme.scale * 1.15), centred=True
                )
            self.gestures.tool.draw(painter, at)
            if at is not None and self.gestures.by_keyboard:
                painter.setPen(QPen(QColor(theme.text), 1.5))
                painter.drawLines([QLineF(at - arm, at + arm) for arm in (QPointF(11, 0), QPointF(0, 11))])
            if self.hovered is not None:
                draw_hover(painter, frame, self.hovered, self.viewport, theme)
