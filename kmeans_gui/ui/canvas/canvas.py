"""The scatter canvas: it asks for frames, shows the newest, and hands gestures to the tools."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.state import KeptRun, Rectangle
from kmeans_gui.ui.canvas.annotations import Annotations
from kmeans_gui.ui.canvas.axes import ScatterPlot
from kmeans_gui.ui.canvas.drawing import overlays
from kmeans_gui.ui.canvas.drawing.cards import Card, CardView, draw_ways
from kmeans_gui.ui.canvas.frame import Frame, FrameRequest
from kmeans_gui.ui.canvas.hover import CentroidCard, PointCard
from kmeans_gui.ui.canvas.picking import Picker
from kmeans_gui.ui.canvas.plot import ARROWS
from kmeans_gui.ui.canvas.tools import TOOLS, CanvasTool
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.playback.player import Player

CAPTION_HEIGHT = 20  # pixels above the plot, where a hint hides no point
OVERDUE_MS = 35  # how long a repaint waits for a frame that is on its way
QUICK_CELLS = 50_000  # a run on so few cells is over before a frame without it would be seen
CROSSHAIR_STEP, PAN_STEP = 14, 40  # pixels for each press of an arrow key
MOST_ZOOM_IN, MOST_ZOOM_OUT = 1e9, 50  # from the fitted view
FINEST_PIXEL = 1e-13  # as a share of the coordinates; in a finer one, rounding would show


class Canvas(ScatterPlot):
    def __init__(self, store: Store, player: Player) -> None:
        super().__init__()
        self.store, self.player = store, player
        self.frames: Watch[Frame] = store.watch(self._frame_arrived, preview=True, compiled=False)
        self.annotations = Annotations(store, self.refresh)
        self.picker = Picker(store, self, self.frames)
        self.card: Watch[Card] = store.watch(self._card_arrived, preview=True, compiled=False)
        self.card_view = CardView(self)
        self.hovered: int | None = None  # the point under the pointer
        self.caption = ""  # the line above the plot, as last drawn
        self._by_keyboard = False  # the pointer is the crosshair, and not the mouse
        self._overdue = QTimer(self, singleShot=True, interval=OVERDUE_MS)
        self._overdue.timeout.connect(self.update)
        self._subject: object = None  # the crosshair goes when this changes
        self._looked_at: object = None  # what `hovered` was found for
        self._aiming_at: object = None  # the playhead when the pointer last moved
        self.setAccessibleName("Scatter canvas")
        self.setAccessibleDescription("Shift and the arrow keys move a crosshair, and Enter clicks there.")
        self.setMinimumSize(320, 200)
        self.image.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)  # a frame is opaque: no blending
        store.changed.connect(self.refresh)
        store.interrupted.connect(self.gestures.abandon)
        store.replaced.connect(self._forget)
        player.ticked.connect(self.refresh)

    @property
    def frame(self) -> Frame | None:
        return self.frames.last

    @property
    def _held(self) -> tuple[int, QPointF] | None:
        return tool.held if isinstance(tool := self.gestures.dragging, CanvasTool) else None

    @property
    def _card(self) -> Card | None:
        card = self.card.last
        return card if card and self.frame and card.frame.plane is self.frame.plane else None

    @property
    def _playhead(self) -> object:
        view = self.store.scene.view
        return self.store.run_request, view.step, view.picks

    @property
    def _crosshair(self) -> QPointF:
        at = self.gestures.pointer
        return self.mapping.pixel_rect.center() if at is None else self.mapping.kept_inside(at)

    def new_tool(self) -> CanvasTool:
        return TOOLS[self.store.tool](self.picker)

    def store_zoom(self, bounds: Rectangle) -> None:
        self.store.look(zoom=bounds)

    def zoom(self, factor: float) -> None:
        """Magnify about the pointer, or about the middle."""
        self.zoom_about(self._crosshair, factor)

    def zoom_limits(self) -> tuple[float, float] | None:
        if (plane := self.store.plane.value) is None:
            return None
        now, fitted = (
            self.mapping,
            Viewport.showing(plane.bounds, self.width(), self.height(), equal=plane.keeps_distances).unit,
        )
        return fitted / MOST_ZOOM_OUT, min(fitted * MOST_ZOOM_IN, 1 / FINEST_PIXEL / max(map(abs, now.bounds)))

    def remove_centroid(self) -> None:
        """The one under the pointer, or else the last."""
        at, count = self.gestures.pointer, len(self.store.shown_centroids.tags)
        index = None if at is None else self.picker.centroid_at(at)
        if count:
            self.new_tool().remove_centroid(count - 1 if index is None else index)

    def click_at_crosshair(self) -> None:
        self.setFocus()
        self._by_keyboard, self.gestures.pointer = True, self._crosshair
        self.gestures.press(self._crosshair)
        self.gestures.release()
        self.update()

    def put_crosshair_away(self) -> None:
        if self._by_keyboard:
            self._by_keyboard, self.gestures.pointer = False, None
            self._point_out()
            self.update()

    def _forget(self) -> None:
        self._aiming_at = None
        self.frames.want(None)
        self.card.want(None)

    def _run_to_show(self) -> KeptRun | None:
        """The current run, unless a frame with it would have to wait long for its result."""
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
        if self._subject != (subject := (store.history, store.session.index, store.theme, player.playing)):
            self._subject = subject
            self.put_crosshair_away()
        plane = store.plane.value or (self.frame.plane if self.frame else None)
        self.show_plane(plane, scene.view.zoom, store.theme, store.theme.px(CAPTION_HEIGHT) if store.exploring else 2)
        if store.features.error or store.plane.error:
            self.frames.want(None)
        elif self.isVisible() and (store.plane.value or store.drafting):
            ratio = self.devicePixelRatioF()
            display = scene.display if store.exploring else replace(scene.display, trails=False)
            request = FrameRequest(scene.setup, display, self.mapping, ratio, store.theme, emphasis)
            if not player.walking and (run := self._run_to_show()):
                request = replace(
                    request, run=run, step=scene.view.step, picks=scene.view.picks, dragging=store.drafting
                )
                if player.came_from is not None:
                    request = replace(request, came_from=player.came_from, blend=player.blend)
            self.frames.want(request)
        self._point_out()
        self._foresee()
        self._repaint()

    def _frame_arrived(self) -> None:
        self._overdue.stop()
        if self.frame:
            self.show_image(self.frame.pixels, self.frame.pixel_bounds)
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
        store, at, request = self.store, self.gestures.pointer, None
        if store.scene.display.ghosts and store.tool == "centroids" and store.run_request and not self.player.walking:
            aiming = self._aiming_at == self._playhead and not self.player.playing and not store.picks
            # Once a point has a cluster, pointing at it asks why, and ghosts would only cross the answer.
            aiming &= self.hovered is None or self.frame is None or self.frame.labels is None
            if self.gestures.dragging:
                request = store.run_request if self._held else None
            elif aiming and at is not None and self.takes_press(at) and self.picker.centroid_at(at) is None:
                tagged, centroid = store.shown_centroids, self.picker.in_units(at)
                if centroid and len(tagged.tags) < MAX_K:
                    request = edits.placed_request(store.scene, tagged.added(centroid))
        self.annotations.foresee(request, adding=not self._held)

    def _point_out(self) -> None:
        """Ask for the card of what is under the pointer. It stays while the run is stepped, and follows it."""
        frame, at, request = self.frame, self.gestures.pointer, None
        pointing = self.isVisible() and not self.gestures.dragging and self.store.tool in ("centroids", "select")
        if frame is None or at is None or not pointing or not self.takes_press(at):
            self.hovered = self._looked_at = None
        elif (cluster := self.picker.centroid_at(at)) is not None and cluster < len(frame.tags):
            self.hovered, self._looked_at, request = None, None, CentroidCard(frame, cluster)
        elif self._looked_at != (looked_at := (at, frame.plane, self.mapping)):  # a search of all the points
            self.hovered, self._looked_at = self.picker.point_at(at), looked_at
        self.card.want(PointCard(frame, self.hovered) if frame and self.hovered is not None else request)
        self.card_view.show_card(self._card, self.mapping, self.area.topLeft(), self.store.theme)

    def _card_arrived(self) -> None:
        self._point_out()
        self._repaint()

    def pointer_moved(self) -> None:
        at, cursor = self.gestures.pointer, Qt.CursorShape.CrossCursor
        if self._held:
            cursor = Qt.CursorShape.ClosedHandCursor
        elif at is not None and self.store.tool == "centroids" and self.picker.centroid_at(at) is not None:
            cursor = Qt.CursorShape.OpenHandCursor
        self.viewport().setCursor(cursor)
        self._aiming_at = self._playhead
        self._point_out()
        self._foresee()
        self._repaint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._by_keyboard = False
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        if not self._by_keyboard:
            super().leaveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = ARROWS.get(Qt.Key(event.key()))
        control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if direction is not None and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._by_keyboard = True
            if control:
                self.gestures.press(self._crosshair)
            self.gestures.move(self.mapping.kept_inside(self._crosshair + direction * CROSSHAIR_STEP))
        elif direction is not None and control:
            self.pan(direction * -PAN_STEP)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click_at_crosshair()
        else:
            event.ignore()
            return
        self.pointer_moved()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if self._by_keyboard and event.key() in (Qt.Key.Key_Control, Qt.Key.Key_Shift):
            self.gestures.release()

    def showEvent(self, event: QEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QEvent) -> None:
        self._point_out()

    def _hint(self, frame: Frame) -> str:
        store = self.store
        if frame.points.chances:
            by_chance = frame.points.chances.run.origin == "kmeans++"
            return f"The larger a point, the {'likelier it is to be picked next' if by_chance else 'farther it is'}"
        idle = store.tool == "centroids" and not (store.run_request or self.player.walking or store.session.is_lesson)
        return "Click anywhere to place a centroid" if idle and len(frame.features.rows) else ""

    def _draw_caption(self, painter: QPainter) -> None:
        theme, room = self.store.theme, QRectF(0, -self.area.top(), self.area.width(), self.area.top() - 2)
        painter.setClipping(False)
        painter.setFont(theme.font(12, bold=True))
        painter.setPen(QColor(theme.muted))
        words = painter.fontMetrics().elidedText(self.caption, Qt.TextElideMode.ElideMiddle, self.area.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter, words)

    def draw_overlays(self, painter: QPainter, *, live: bool) -> None:
        frame, mapping, theme, at = self.frame, self.mapping, self.store.theme, self.gestures.pointer
        if frame is None:  # the axes and the image are left from earlier data
            painter.fillRect(self.rect().translated(-self.area.topLeft()), QColor(theme.surface))
            return
        overlays.begin(painter, mapping)
        if (ordering := self.player.ordering.value) and frame.setup == self.store.scene.setup:
            grown = 1.0 if self.player.came_from is None else self.player.blend
            overlays.draw_walk(painter, frame, ordering, self.player.timeline().position, grown, mapping, theme)
        overlays.draw_names(painter, frame, mapping, theme, backed=self.player.walking)
        self.annotations.draw_new_rows(painter, frame, mapping)
        if live:
            self.caption = self.annotations.draw_preview(painter, frame, mapping) or self._hint(frame)
        if live and (card := self._card) and self.hovered is not None:
            draw_ways(painter, card, mapping, theme)
        overlays.draw_centroids(painter, frame, mapping, theme, self._held if live else None)
        if not live:
            return
        if not len(frame.features.rows):
            hint, area = (
                ["Type points in the Table, or drag to paint some", "or choose a sample from the Data menu"],
                mapping.pixel_rect,
            )
            larger = replace(theme, scale=theme.scale * 1.15)
            overlays.draw_caption(painter, hint, area.center() - QPointF(0, 24), area, larger, centred=True)
        if at is not None:
            (self.gestures.dragging or self.new_tool()).draw(painter, at)
            if self._by_keyboard:
                painter.setPen(QPen(QColor(theme.text), 1.5))
                painter.drawLines([QLineF(at - arm, at + arm) for arm in (QPointF(11, 0), QPointF(0, 11))])
        self._draw_caption(painter)

    def underlay(self, ratio: float) -> Callable[[QPainter], None]:
        """What paints the frame afresh under the figure, on any thread: a PNG is sharp and an SVG gets shapes."""
        frame, request, corner, work = self.frame, self.frames.request, self.area.topLeft(), Work(self.store.results)
        clip = self.mapping.pixel_rect

        def draw(painter: QPainter) -> None:
            if frame and isinstance(request, FrameRequest):
                painter.translate(corner)
                painter.setClipRect(clip)
                replace(request, viewport=frame.viewport, ratio=ratio).draw(painter, frame, work)

        return draw

    def draw_figure(self, painter: QPainter, ratio: float) -> None:
        self.image.hide()
        super().draw_figure(painter, ratio)
        self.image.show()
