"""What a click and a drag do on the canvas. Each tool is a small state machine; places are in the plot's pixels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPen, QPolygonF

from kmeans_gui.model.arrays import Floats, Ints
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.tables import rowsets
from kmeans_gui.ui.canvas.drawing.marks import blank_image, pixels_of
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.core.jobs import Job
from kmeans_gui.ui.look.theme import faded

if TYPE_CHECKING:
    from kmeans_gui.ui.canvas.canvas import Canvas

BRUSH_RADIUS = 26
POINTS_PER_PUFF = 4


class Tool:
    """A drag pans, unless a tool has a better use for it."""

    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.store = canvas, canvas.store
        self.last = QPointF()

    def click(self, at: QPointF) -> None:
        pass

    def begin(self, at: QPointF) -> None:
        self.last = at

    def drag(self, at: QPointF) -> None:
        self.store.look(zoom=self.canvas.viewport.panned(at - self.last).bounds)
        self.last = at

    def end(self) -> None:
        pass

    def draw(self, painter: QPainter, pointer: QPointF | None) -> None:
        pass


class CentroidTool(Tool):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.held: tuple[int, QPointF] | None = None
        self._tagged = TaggedCentroids()
        self._grip = QPointF()

    def click(self, at: QPointF) -> None:
        if self.canvas.centroid_at(at) is None and (centroid := self.canvas.in_units(at)):
            self.store.edit("Place centroid", edits.place, self.store.shown_centroids.added(centroid))

    def begin(self, at: QPointF) -> None:
        super().begin(at)
        if (index := self.canvas.centroid_at(at)) is not None:
            centre = self.canvas.centroid_places()[index]
            self.held, self._tagged, self._grip = (index, centre), self.store.shown_centroids, centre - at

    def drag(self, at: QPointF) -> None:
        if self.held is None:
            super().drag(at)
        elif centroid := self.canvas.in_units(to := self.canvas.kept_inside(at + self._grip)):
            self.held = self.held[0], to
            self.store.draft(edits.place, self._tagged.moved(self.held[0], centroid))

    def end(self) -> None:
        if self.held:
            self.held = None
            self.store.commit_draft("Move centroid")


def _inside(outline: QPolygonF, frame: Frame, viewport: Viewport) -> Ints:
    mask = blank_image(viewport.width, viewport.height, 1)
    with QPainter(mask) as painter:
        painter.setBrush(Qt.GlobalColor.black)
        painter.drawPolygon(outline, Qt.FillRule.WindingFill)
    seen = frame.plane.within(*viewport.bounds)
    x, y = viewport.to_pixels(frame.plane.x[seen], frame.plane.y[seen])
    hit = pixels_of(mask)[y.astype(int).clip(0, viewport.height - 1), x.astype(int).clip(0, viewport.width - 1)]
    return frame.features.rows[seen[hit > 0]]


class SelectTool(Tool):
    """A lasso, or a click on a point or on a centroid. With Shift, the selection grows."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._outline = QPolygonF()

    def _kept(self) -> bytes:
        adding = QGuiApplication.keyboardModifiers() == Qt.KeyboardModifier.ShiftModifier
        return self.store.scene.view.selection if adding else b""

    def click(self, at: QPointF) -> None:
        frame, cluster, point = self.canvas.frame, self.canvas.centroid_at(at), self.canvas.point_at(at)
        if frame and cluster is not None and frame.labels is not None:
            rows = frame.features.rows[frame.labels == cluster]
        else:
            rows = frame.features.rows[[point]] if frame and point is not None else np.zeros(0, np.int64)
        self.store.look(selection=rowsets.union(self._kept(), rowsets.pack(rows)))

    def begin(self, at: QPointF) -> None:
        self._outline = QPolygonF([at])

    def drag(self, at: QPointF) -> None:
        self._outline.append(at)

    def end(self) -> None:
        outline, self._outline = self._outline, QPolygonF()
        frame, viewport, kept = self.canvas.frame, self.canvas.viewport, self._kept()
        if frame is None:
            return

        def found(job: Job) -> None:
            if job.error:
                raise job.error
            if self.store.scene.setup.table is frame.setup.table:
                self.store.look(selection=rowsets.union(kept, job.value))

        self.store.jobs.start(Job(lambda job: rowsets.pack(_inside(outline, frame, viewport)), found))

    def draw(self, painter: QPainter, pointer: QPointF | None) -> None:
        painter.setPen(QPen(QColor(self.store.theme.accent), 1.4, Qt.PenStyle.DashLine))
        painter.setBrush(faded(self.store.theme.accent, 0.1))
        painter.drawPolygon(self._outline, Qt.FillRule.WindingFill)


class Brush(Tool):
    """Changes the rows along a stroke, as one undo step, with the clustering following."""

    label = ""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.tagged = TaggedCentroids()

    def dab(self, places: list[QPointF], frame: Frame) -> None:
        raise NotImplementedError

    def click(self, at: QPointF) -> None:
        self.begin(at)
        self.end()

    def begin(self, at: QPointF) -> None:
        self.last, self.tagged = at, self.store.shown_centroids
        # Otherwise the view would refit to the changing points under the brush.
        self.store.look(zoom=self.canvas.viewport.bounds)
        if self.canvas.frame:
            self.dab([at], self.canvas.frame)

    def drag(self, at: QPointF) -> None:
        stroke = QLineF(self.last, at)
        count = int(stroke.length() / (BRUSH_RADIUS / 4))
        if count and self.canvas.frame:
            self.last = at
            self.dab([stroke.pointAt((index + 1) / count) for index in range(count)], self.canvas.frame)

    def end(self) -> None:
        self.store.commit_draft(self.label)

    def draw(self, painter: QPainter, pointer: QPointF | None) -> None:
        if pointer is not None:
            painter.setPen(QPen(QColor(self.store.theme.muted), 1.2, Qt.PenStyle.DashLine))
            painter.setBrush(faded(self.store.theme.muted, 0.08))
            painter.drawEllipse(pointer, BRUSH_RADIUS, BRUSH_RADIUS)


class PaintTool(Brush):
    label = "Paint points"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._painted: list[Floats] = []
        self._random = np.random.default_rng(0)

    def begin(self, at: QPointF) -> None:
        self._painted = []
        super().begin(at)

    def scatter(self, places: Floats) -> Floats:
        sprayed = places.repeat(POINTS_PER_PUFF, axis=0)
        offsets = self._random.normal(size=sprayed.shape) / 2.2
        return sprayed + offsets / np.hypot(*offsets.T).clip(1)[:, None] * BRUSH_RADIUS

    def dab(self, places: list[QPointF], frame: Frame) -> None:
        if not frame.plane.shows_everything:
            self.store.refuse("Points can be painted in one or two columns. Untick the others first.")
            return
        pixels = self.scatter(np.array([(at.x(), at.y()) for at in places]))
        on_plane = np.column_stack(self.canvas.viewport.to_plane(*pixels.T))
        self._painted.append(frame.features.to_units(on_plane @ frame.plane.basis))
        columns = dict(zip(frame.setup.columns, np.concatenate(self._painted).T, strict=True))
        self.store.draft(edits.paint, self.tagged, columns)


class PointTool(PaintTool):
    label = "Add point"

    def scatter(self, places: Floats) -> Floats:
        return places

    def drag(self, at: QPointF) -> None:
        self._painted = []
        if self.canvas.frame:
            self.dab([at], self.canvas.frame)

    def draw(self, painter: QPainter, pointer: QPointF | None) -> None:
        pass


class EraseTool(Brush):
    label = "Erase points"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._erased = b""

    def begin(self, at: QPointF) -> None:
        self._erased = b""
        super().begin(at)

    def dab(self, places: list[QPointF], frame: Frame) -> None:
        viewport, plane = self.canvas.viewport, frame.plane
        reach = BRUSH_RADIUS / viewport.unit
        xs, ys = viewport.to_plane(*np.array([(at.x(), at.y()) for at in places]).T)
        near = plane.within(xs.min() - reach, xs.max() + reach, ys.min() - reach, ys.max() + reach)
        near_x, near_y, hit = plane.x[near], plane.y[near], np.zeros(len(near), bool)
        for x, y in zip(xs, ys, strict=True):
            hit |= (near_x - x) ** 2 + (near_y - y) ** 2 <= reach**2
        if hit.any():
            self._erased = rowsets.union(self._erased, rowsets.pack(frame.features.rows[near[hit]]))
            self.store.draft(edits.erase, self.tagged, self._erased)


TOOLS: dict[str, type[Tool]] = {
    "centroids": CentroidTool,
    "select": SelectTool,
    "paint": PaintTool,
    "point": PointTool,
    "erase": EraseTool,
}
