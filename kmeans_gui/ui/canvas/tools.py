"""What a click and a drag do on the canvas. Places are in pixels from the plot area's top left corner."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPen, QPolygonF

from kmeans_gui.model.basics import Floats, Ints
from kmeans_gui.model.session import edits, setup_edits
from kmeans_gui.model.tables import rowsets
from kmeans_gui.ui.canvas.drawing.marks import blank_image, pixels_of
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.gestures import Tool
from kmeans_gui.ui.canvas.picking import Picker
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.core.jobs import Job
from kmeans_gui.ui.look.theme import faded

BRUSH_RADIUS = 26  # pixels
POINTS_PER_DAB = 4


class CanvasTool(Tool):
    held: tuple[int, QPointF] | None = None  # the centroid that is being dragged, and where it is

    def __init__(self, picker: Picker) -> None:
        self.picker, self.store, self.plot = picker, picker.store, picker.plot
        self.tagged = picker.store.shown_centroids  # as they were when the gesture began

    def right_click(self, at: QPointF) -> None:
        if (index := self.picker.centroid_at(at)) is not None:
            self.remove_centroid(index)

    def remove_centroid(self, index: int) -> None:
        self.store.edit("Remove centroid", edits.place, self.tagged.removed(index))


class CentroidTool(CanvasTool):
    def click(self, at: QPointF) -> None:
        if self.picker.centroid_at(at) is None and (centroid := self.picker.in_units(at)):
            self.store.edit("Place centroid", edits.place, self.tagged.added(centroid))

    def begin(self, at: QPointF) -> bool:
        if (index := self.picker.centroid_at(at)) is not None:
            centre = self.picker.centroid_places()[index]
            self.held, self._grip = (index, centre), centre - at
        return index is not None

    def drag(self, at: QPointF) -> None:
        if self.held and (centroid := self.picker.in_units(to := self.plot.mapping.kept_inside(at + self._grip))):
            self.held = self.held[0], snapped[0] if (snapped := self.picker.snap(to)) else to
            self.store.draft(edits.place, self.tagged.moved(self.held[0], centroid))

    def end(self) -> None:
        self.store.commit_draft("Move centroid")


def _rows_inside(outline: QPolygonF, frame: Frame, viewport: Viewport) -> Ints:
    mask = blank_image(viewport.width, viewport.height, 1)
    with QPainter(mask) as painter:
        painter.setBrush(Qt.GlobalColor.black)
        painter.drawPolygon(outline, Qt.FillRule.WindingFill)
    seen = frame.plane.within(*viewport.bounds)
    x, y = viewport.to_pixels(frame.plane.x[seen], frame.plane.y[seen])
    hit = pixels_of(mask)[y.astype(int).clip(0, viewport.height - 1), x.astype(int).clip(0, viewport.width - 1)]
    return frame.features.rows[seen[hit > 0]]


class SelectTool(CanvasTool):
    """A lasso, or a click on a point or on a centroid. With Shift, the selection grows."""

    _outline = QPolygonF()

    def _kept(self) -> bytes:
        adding = QGuiApplication.keyboardModifiers() == Qt.KeyboardModifier.ShiftModifier
        return self.store.scene.view.selection if adding else b""

    def click(self, at: QPointF) -> None:
        frame, cluster, point = self.picker.frames.last, self.picker.centroid_at(at), self.picker.point_at(at)
        if frame and cluster is not None and frame.labels is not None:
            rows = frame.features.rows[frame.labels == cluster]
        else:
            rows = frame.features.rows[[point]] if frame and point is not None else np.zeros(0, np.int64)
        self.store.look(selection=rowsets.union(self._kept(), rowsets.pack(rows)))

    def begin(self, at: QPointF) -> bool:
        self._outline = QPolygonF([at])
        return True

    def drag(self, at: QPointF) -> None:
        self._outline.append(at)

    def end(self) -> None:
        frame, viewport, kept = self.picker.frames.last, self.plot.mapping, self._kept()
        if frame is None:
            return

        def found(job: Job) -> None:
            if job.error:
                raise job.error
            if self.store.scene.setup.table is frame.setup.table:
                self.store.look(selection=rowsets.union(kept, job.value))

        self.store.jobs.start(Job(lambda job: rowsets.pack(_rows_inside(self._outline, frame, viewport)), found))

    def draw(self, painter: QPainter, pointer: QPointF) -> None:
        painter.setPen(QPen(QColor(self.store.theme.accent), 1.4, Qt.PenStyle.DashLine))
        painter.setBrush(faded(self.store.theme.accent, 0.1))
        painter.drawPolygon(self._outline, Qt.FillRule.WindingFill)


class Brush(CanvasTool):
    """Changes the rows along a stroke, as one undo step, with the clustering following."""

    label = ""

    def dab(self, places: Floats, frame: Frame) -> None:
        """Apply the brush at `places`, (n, 2) in pixels."""
        raise NotImplementedError

    def _dab_along(self, places: list[QPointF]) -> None:
        self._last = places[-1]
        if frame := self.picker.frames.last:
            self.dab(np.array([(at.x(), at.y()) for at in places]), frame)

    def click(self, at: QPointF) -> None:
        self.begin(at)
        self.end()

    def begin(self, at: QPointF) -> bool:
        # Otherwise the view would refit to the changing points under the brush.
        self.store.look(zoom=self.plot.mapping.bounds)
        self._dab_along([at])
        return True

    def drag(self, at: QPointF) -> None:
        stroke = QLineF(self._last, at)
        if count := int(stroke.length() / (BRUSH_RADIUS / 4)):
            self._dab_along([stroke.pointAt((index + 1) / count) for index in range(count)])

    def end(self) -> None:
        self.store.commit_draft(self.label)

    def draw(self, painter: QPainter, pointer: QPointF) -> None:
        painter.setPen(QPen(QColor(self.store.theme.muted), 1.2, Qt.PenStyle.DashLine))
        painter.setBrush(faded(self.store.theme.muted, 0.08))
        painter.drawEllipse(pointer, BRUSH_RADIUS, BRUSH_RADIUS)


class PaintTool(Brush):
    label = "Paint points"
    _painted: Floats = np.empty((0, 2))  # on the plane

    def dab(self, places: Floats, frame: Frame) -> None:
        sprayed = places.repeat(POINTS_PER_DAB, axis=0)
        offsets = np.random.default_rng(self.store.scene.setup.table.n_rows).normal(size=sprayed.shape) / 2.2
        self.add(sprayed + offsets / np.hypot(*offsets.T).clip(1)[:, None] * BRUSH_RADIUS, frame, self._painted)

    def add(self, places: Floats, frame: Frame, earlier: Floats) -> None:
        """Draft new rows at `places`, (n, 2) in pixels, after those at `earlier`, (m, 2) on the plane."""
        if not frame.plane.shows_everything:
            self.store.refuse("Points can be painted in one or two columns. Untick the others first.")
            return
        self._painted = np.vstack([earlier, np.column_stack(self.plot.mapping.to_plane(*places.T))])
        values = frame.features.to_units(self._painted @ frame.plane.basis)
        self.store.draft(setup_edits.paint, self.tagged, dict(zip(frame.setup.columns, values.T, strict=True)))


class PointTool(PaintTool):
    label = "Add point"

    def dab(self, places: Floats, frame: Frame) -> None:
        self.add(places, frame, self._painted[:0])

    def drag(self, at: QPointF) -> None:
        self._dab_along([at])

    def draw(self, painter: QPainter, pointer: QPointF) -> None: ...


class EraseTool(Brush):
    label = "Erase points"
    _erased = b""

    def dab(self, places: Floats, frame: Frame) -> None:
        plane, mapping, (xs, ys) = frame.plane, self.plot.mapping, places.T
        near = plane.within(*mapping.around(xs.min(), xs.max(), ys.min(), ys.max(), BRUSH_RADIUS))
        (near_x, near_y), hit = mapping.to_pixels(plane.x[near], plane.y[near]), np.zeros(len(near), bool)
        for x, y in zip(xs, ys, strict=True):
            hit |= (near_x - x) ** 2 + (near_y - y) ** 2 <= BRUSH_RADIUS**2
        if hit.any():
            self._erased = rowsets.union(self._erased, rowsets.pack(frame.features.rows[near[hit]]))
            self.store.draft(setup_edits.erase, self.tagged, self._erased)


TOOLS: dict[str, type[CanvasTool]] = {
    "centroids": CentroidTool,
    "select": SelectTool,
    "paint": PaintTool,
    "point": PointTool,
    "erase": EraseTool,
}
