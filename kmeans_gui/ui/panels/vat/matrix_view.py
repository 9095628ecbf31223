"""The VAT matrix as a plot: its layout, and hovering and selecting in it."""

from math import floor

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent

from kmeans_gui.model.session.state import Rectangle
from kmeans_gui.model.tables.names import point_name
from kmeans_gui.ui.canvas.drawing.lettering import FEW_POINTS
from kmeans_gui.ui.canvas.drawing.overlays import draw_caption
from kmeans_gui.ui.canvas.gestures import Tool
from kmeans_gui.ui.canvas.plot import ARROWS, Plot
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.texts import number
from kmeans_gui.ui.look.theme import faded
from kmeans_gui.ui.panels.vat.matrix_image import MatrixImage
from kmeans_gui.ui.panels.vat.matrix_painting import (
    NAME_GAP,
    STRIP,
    MatrixMarks,
    draw_marks,
    draw_names,
    name_font,
    square,
)

NEAR_DIAGONAL, SMALLEST_NAMED_CELL, SCALE_ROOM = 14, 9, 50  # pixels
NAME_SHARE = 0.25  # of the side; a longer name is cut short
FEWEST_CELLS = 2  # along an edge, at the closest zoom


class MatrixView(Plot):
    resized = Signal()
    selected = Signal(int, int)  # places begin..end; an empty range clears
    wheel_zoom = 1.003

    def __init__(self, store: Store) -> None:
        super().__init__(())
        self.store = store
        self.matrix: MatrixImage | None = None
        self.marks = MatrixMarks()
        self.names: list[str] = []  # of the places along an edge, where they fit
        self._name_room = QSize(0, 0)
        self.dimmed = False  # the matrix is of other points than the session's
        self.setAccessibleName("Dissimilarity matrix")
        self.setAccessibleDescription("Z and Shift+Z zoom, Ctrl and the arrow keys pan, and 1 to 9 select a block.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(150, 110)
        self.refresh()

    @property
    def n(self) -> int:
        return len(self.matrix.rows) if self.matrix else 1

    def refresh(self) -> None:
        theme, n = self.store.theme, self.n
        if theme != self.theme:
            self.restyle(theme)
        self.names, self._name_room = self._fitting_names()
        beside, above = self._margins(self._name_room)
        side = self._side(self._name_room)
        spare = self.width() - beside - theme.px(SCALE_ROOM) - side, self.height() - above - side
        self.box.setLimits(xMin=0, xMax=n, yMin=-n, yMax=0)
        area = QRect(beside + max(spare[0], 0) // 2, above + max(spare[1], 0) // 2, side, side)
        self.lay_out(area, self.store.scene.view.matrix_zoom or (0, n, -n, 0))
        if self.matrix:
            self.show_image(self.matrix.pixels, self.matrix.bounds)
        self.update()

    def _margins(self, names: QSize) -> tuple[int, int]:
        """Left of the matrix and above it."""
        edge = STRIP + (3 if names.isNull() else NAME_GAP)
        return edge + names.width(), edge + names.height()

    def _side(self, names: QSize) -> int:
        beside, above = self._margins(names)
        return max(min(self.width() - beside - self.store.theme.px(SCALE_ROOM), self.height() - above - 2), 10)

    def _name(self, matrix: MatrixImage, place: int) -> str:
        # A matrix of other points stays in sight for a moment, and its table may not have the column.
        column = self.store.scene.display.row_labels if matrix.setup.table is self.store.scene.setup.table else None
        return point_name(matrix.setup.table, column, int(matrix.rows[place]))

    def _fitting_names(self) -> tuple[list[str], QSize]:
        """The name at each place, and the room that they take beside and above; none if they cannot be read."""
        theme, matrix, nothing = self.store.theme, self.matrix, QSize(0, 0)
        cell = self._side(nothing) / self.n
        numbered = self.store.scene.display.row_labels or self.n <= FEW_POINTS
        if matrix is None or self.marks.concealed or not numbered or cell < SMALLEST_NAMED_CELL:
            return [], nothing
        names, metrics = [self._name(matrix, place) for place in range(self.n)], QFontMetrics(name_font(cell, theme))
        width = min(max(map(metrics.horizontalAdvance, names)) + 1, round(self._side(nothing) * NAME_SHARE))
        room = QSize(width, metrics.height())
        if width >= self._side(room) / self.n - 2:
            room.setHeight(width)
        return (names, room) if self._side(room) / self.n >= SMALLEST_NAMED_CELL else ([], nothing)

    def new_tool(self) -> Tool:
        return _SelectRows(self)

    def takes_press(self, at: QPointF) -> bool:
        return self.matrix is not None and not self.dimmed and not self.marks.concealed

    def zoom_limits(self) -> tuple[float, float] | None:
        return None if self.dimmed else (self.area.width() / self.n, self.area.width() / FEWEST_CELLS)

    def store_zoom(self, bounds: Rectangle) -> None:
        self.store.look(matrix_zoom=None if bounds[1] - bounds[0] > self.n - 1e-6 else bounds)

    def cell_at(self, at: QPointF) -> tuple[int, int]:
        x, y = self.mapping.to_plane(at.x(), at.y())
        return floor(-y), floor(x)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.store.look(matrix_zoom=None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (direction := ARROWS.get(Qt.Key(event.key()))) is not None:
            self.pan(direction * (-self.area.width() / 8))
        elif event.text() in ("z", "Z"):
            self.zoom_about(self.mapping.pixel_rect.center(), 1.5 if event.text() == "z" else 1 / 1.5)
        elif event.text().isdecimal() and 0 < int(event.text()) <= len(self.marks.blocks):
            self.selected.emit(*self.marks.blocks[int(event.text()) - 1])
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def hover_lines(self) -> list[str]:
        at, matrix = self.gestures.pointer, None if self.marks.concealed else self.matrix
        cell = matrix.distance_at(*self.cell_at(at)) if matrix and at is not None else None
        if not (cell and matrix) or self.gestures.dragging or max(cell[:2]) > (self.marks.walk or self.n):
            return []
        kind = "Largest step between them" if matrix.mode == "ivat" else "Distance"
        return [f"{self._name(matrix, cell[0])} and {self._name(matrix, cell[1])}", f"{kind}: {number(cell[2])}"]

    def draw_overlays(self, painter: QPainter, *, live: bool) -> None:
        theme, at = self.store.theme, self.gestures.pointer
        whole = QRectF(self.rect()).translated(-self.area.topLeft())
        if self.matrix:
            draw_marks(painter, self.matrix, self.marks, self.mapping, self.store.scene.display.contrast, theme)
            walked = self.names if self.marks.walk is None else self.names[: self.marks.walk + 1]
            draw_names(painter, walked, self.mapping, self._name_room, theme)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.dimmed:
            painter.fillRect(whole, faded(theme.surface, 0.7))
        elif live and at is not None and self.gestures.dragging:
            self.gestures.dragging.draw(painter, at)
        elif live and at is not None and (lines := self.hover_lines()):
            below = at.y() < self.area.height() - theme.px(64)
            draw_caption(painter, lines, at + QPointF(10, 16 if below else -theme.px(52)), whole, theme)


class _SelectRows(Tool):
    """A click selects a block. A drag selects a range, but off the diagonal of a zoomed matrix it pans."""

    def __init__(self, view: MatrixView) -> None:
        self._view = view

    def _place(self, at: QPointF) -> int:
        return min(max(sum(self._view.cell_at(at)) // 2, 0), self._view.n - 1)

    def click(self, at: QPointF) -> None:
        first, last = sorted(self._view.cell_at(at))
        blocks = ((begin, end) for begin, end in self._view.marks.blocks if begin <= first and last < end)
        self._view.selected.emit(*next(blocks, (0, 0)))

    def begin(self, at: QPointF) -> bool:
        view, self._start, (down, across) = self._view, self._place(at), self._view.cell_at(at)
        return view.store.scene.view.matrix_zoom is None or abs(down - across) * view.mapping.unit <= NEAR_DIAGONAL

    def drag(self, at: QPointF) -> None:
        self._range = min(self._start, self._place(at)), max(self._start, self._place(at)) + 1

    def end(self) -> None:
        self._view.selected.emit(*self._range)

    def draw(self, painter: QPainter, pointer: QPointF) -> None:
        accent = self._view.store.theme.accent
        painter.setPen(QPen(faded(accent, 1), 1.5))
        painter.setBrush(faded(accent, 0.3))
        painter.drawRect(square(self._view.mapping, *self._range))
