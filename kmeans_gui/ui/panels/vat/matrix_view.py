"""The VAT matrix as a widget: zoom, pan, hover and selection."""

from math import floor

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from kmeans_gui.ui.canvas.drawing.overlays import MOST_NUMBERED_ROWS, draw_caption
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.texts import number
from kmeans_gui.ui.look.theme import faded
from kmeans_gui.ui.panels.vat.matrix_image import MatrixImage
from kmeans_gui.ui.panels.vat.matrix_painting import STRIP, MatrixMarks, draw_matrix

NEAR_DIAGONAL = 14  # pixels
FEWEST_CELLS = 2
KEY_PANS = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class MatrixView(QWidget):
    resized = Signal()
    selected = Signal(int, int)  # places begin..end; an empty range clears

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.matrix: MatrixImage | None = None
        self.marks = MatrixMarks()
        self.dimmed = False
        self._pointer: QPointF | None = None
        self._pressed: QPointF | None = None
        self._gesture = ""
        self.setAccessibleName("Dissimilarity matrix")
        self.setAccessibleDescription("Z and Shift+Z zoom, Ctrl and the arrow keys pan, and 1 to 9 select a block.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(150, 110)

    @property
    def _named(self) -> bool:
        return self.matrix is not None and len(self.matrix.rows) <= MOST_NUMBERED_ROWS

    @property
    def area(self) -> QRect:
        theme = self._store.theme
        edge, scale = STRIP + 3 + (theme.px(16) if self._named else 0), theme.px(50)
        side = max(min(self.width() - edge - scale, self.height() - edge - 2), 10)
        return QRect(
            edge + (self.width() - edge - scale - side) // 2, edge + (self.height() - edge - side) // 2, side, side
        )

    @property
    def viewport(self) -> Viewport:
        n, side = len(self.matrix.rows) if self.matrix else 1, self.area.width()
        return Viewport.showing(self._store.scene.view.matrix_zoom or (0, n, -n, 0), side, side)

    def _look(self, viewport: Viewport) -> None:
        """Zoom to `viewport`, kept within the matrix."""
        n = len(self.matrix.rows) if self.matrix else 1
        span = min(viewport.width / viewport.unit, n)
        left, top = min(max(viewport.left, 0), n - span), max(min(viewport.top, 0), span - n)
        self._store.look(matrix_zoom=None if span >= n else (left, left + span, top - span, top))

    def _zoom(self, factor: float, about: QPointF) -> None:
        viewport = self.viewport
        self._look(viewport.zoomed(min(factor, viewport.width / FEWEST_CELLS / viewport.unit), about))

    def _cell(self, at: QPointF) -> tuple[int, int]:
        x, y = self.viewport.to_plane(at.x(), at.y())
        return floor(-y), floor(x)

    def _swept(self) -> tuple[int, int]:
        assert self.matrix and self._pressed is not None and self._pointer is not None
        ends = [
            min(max(sum(self._cell(at)) // 2, 0), len(self.matrix.rows) - 1) for at in (self._pressed, self._pointer)
        ]
        return min(ends), max(ends) + 1

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.matrix and not self.dimmed:
            self._pressed = self._pointer = event.position() - self.area.topLeft()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, at = self._pointer, event.position() - self.area.topLeft()
        self._pointer = at
        if self._pressed is not None and not self._gesture:
            if (at - self._pressed).manhattanLength() >= QApplication.startDragDistance():
                down, across = self._cell(self._pressed)
                on_diagonal = abs(down - across) * self.viewport.unit <= NEAR_DIAGONAL
                whole = self._store.scene.view.matrix_zoom is None
                left = event.buttons() == Qt.MouseButton.LeftButton
                self._gesture = "select" if left and (on_diagonal or whole) else "pan"
        elif self._gesture == "pan" and before is not None:
            self._look(self.viewport.panned(at - before))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and self.matrix:
            down, across = self._cell(self._pressed)
            if self._gesture == "select":
                self.selected.emit(*self._swept())
            elif not self._gesture:
                inside = (
                    span for span in self.marks.blocks if span[0] <= min(down, across) and max(down, across) < span[1]
                )
                self.selected.emit(*next(inside, (0, 0)))
        self._pressed, self._gesture = None, ""
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._store.look(matrix_zoom=None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(1.003 ** event.angleDelta().y(), event.position() - self.area.topLeft())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, side = Qt.Key(event.key()), self.area.width()
        if key in KEY_PANS:
            self._look(self.viewport.panned(QPointF(*KEY_PANS[key]) * (side / 8)))
        elif event.text() in ("z", "Z"):
            self._zoom(1.5 if event.text() == "z" else 1 / 1.5, QPointF(side / 2, side / 2))
        elif event.text().isdecimal() and 0 < int(event.text()) <= len(self.marks.blocks):
            self.selected.emit(*self.marks.blocks[int(event.text()) - 1])
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        if self._pressed is None:
            self._pointer = None
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def hover_lines(self) -> list[str]:
        cell = self.matrix and self._pointer is not None and self.matrix.distance_at(*self._cell(self._pointer))
        if not (cell and self.matrix) or self._gesture or max(cell[:2]) > (self.marks.walk or len(self.matrix.rows)):
            return []
        first, second = self.matrix.rows[list(cell[:2])] + 1
        kind = "Largest step between them" if self.matrix.mode == "ivat" else "Distance"
        return [f"Rows {first:,} and {second:,}", f"{kind}: {number(cell[2])}"]

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.matrix is None:
            return
        theme, viewport, contrast = self._store.theme, self.viewport, self._store.scene.display.contrast
        with QPainter(self) as painter:
            painter.translate(self.area.topLeft())
            painter.setOpacity(0.3 if self.dimmed else 1)
            draw_matrix(painter, self.matrix, self.marks, viewport, contrast, theme, named=self._named)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._gesture == "select":
                begin, end = self._swept()
                painter.setPen(QPen(faded(theme.accent, 1), 1.5))
                painter.setBrush(faded(theme.accent, 0.3))
                painter.drawRect(viewport.rect((begin, end, -end, -begin)))
            if self._pointer is not None and not self.dimmed and (lines := self.hover_lines()):
                below = self._pointer.y() < viewport.height - theme.px(64)
                at = self._pointer + QPointF(10, 16 if below else -theme.px(52))
                draw_caption(painter, lines, at, QRectF(self.rect()).translated(-self.area.topLeft()), theme)
