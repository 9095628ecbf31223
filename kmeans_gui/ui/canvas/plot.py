"""An image in a pyqtgraph view, with the pan and zoom that the canvas and the VAT heatmap share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QInputDevice, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QPinchGesture

from kmeans_gui.model.session.state import Rectangle
from kmeans_gui.ui.canvas.gestures import Gestures, Tool
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme

ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class Plot(pg.GraphicsView):
    """A `ViewBox` with an `ImageItem` in it and an `AxisItem` on each of `sides`.

    The session holds the zoom: a gesture moves the box and calls `store_zoom`, and `refresh` shows what is stored.
    """

    wheel_zoom = 1.0015  # for each eighth of a degree that the wheel turns

    def __init__(self, sides: Sequence[str]) -> None:
        super().__init__()
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False)
        self.image = pg.ImageItem(axisOrder="row-major")
        self.box.addItem(self.image)
        self.axes = {side: pg.AxisItem(side, linkView=self.box, maxTickLength=0) for side in sides}
        for item in self.box, *self.axes.values():
            self.addItem(item)
        self.theme: Theme | None = None
        self.gestures = Gestures(self.new_tool, self.pan)
        self.area = QRect(0, 0, 1, 1)  # of the box, in the widget
        self.mapping = Viewport(0, 1, 1, 1, 1)  # between the plane and the pixels of `area`
        # Repaints are asked for by `update`, so that one for a new range can wait for its image.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)
        self.viewport().setAutoFillBackground(False)  # the view fills its own
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().grabGesture(Qt.GestureType.PinchGesture)

    def refresh(self) -> None:
        """Bring the plot up to date with the session and with its own size."""

    def store_zoom(self, bounds: Rectangle) -> None: ...

    def zoom_limits(self) -> tuple[float, float] | None:
        """The fewest and the most pixels to one unit of the plane, or None while there is nothing to zoom."""

    def new_tool(self) -> Tool:
        return Tool()

    def draw_overlays(self, painter: QPainter, *, live: bool) -> None:
        """Draw over the image, in the pixels of `area`. What follows the pointer is drawn only when `live`."""

    def pointer_moved(self) -> None:
        self.update()

    def takes_press(self, at: QPointF) -> bool:
        return self.mapping.kept_inside(at) == at

    def restyle(self, theme: Theme) -> None:
        self.theme = theme
        self.setBackground(theme.surface)
        for axis in self.axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setPen(None)
            axis.setTextPen(theme.muted)

    def lay_out(self, area: QRect, bounds: Rectangle, margin: float = 0, *, equal: bool = True) -> None:
        """Put the box at `area`, showing `bounds` with `margin` pixels to spare, and the axes in the room round it."""
        self.area = area
        x, y, width, height = area.x(), area.y(), area.width(), area.height()
        self.box.setGeometry(x, y, width, height)
        self.mapping = Viewport.showing(bounds, width, height, margin, equal=equal)
        left, right, bottom, top = self.mapping.bounds
        self.box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)
        below = self.height() - y - height
        beside = {"left": (4, y, x - 4, height), "top": (x, 0, width, y), "bottom": (x, y + height, width, below)}
        for side, axis in self.axes.items():
            axis.setWidth(x - 4) if side == "left" else axis.setHeight(beside[side][3])
            axis.setGeometry(*beside[side])

    def show_image(self, pixels: np.ndarray, bounds: Rectangle) -> None:
        """Stretch uint8 `pixels`, (rows, columns) grey or (rows, columns, 4) RGBA, over `bounds`. Row 0 is the top."""
        left, right, bottom, top = bounds
        self.image.setImage(pixels, autoLevels=False, rect=QRectF(left, top, right - left, bottom - top))

    def pan(self, by: QPointF) -> None:
        """Move the picture by so many pixels."""
        self.zoom_about(QPointF(), 1, by)

    def zoom_about(self, at: QPointF, factor: float, shift: QPointF | None = None) -> None:
        """Magnify by `factor` about the pixel `at`, then move the picture by `shift` pixels."""
        if (limits := self.zoom_limits()) is None:
            return
        unit, (least, most) = self.mapping.unit, limits
        # A stored zoom may lie beyond the limits, and must not jump back to them.
        scale = unit / min(max(unit * factor, min(least, unit)), max(most, unit))
        self.box.scaleBy((scale, scale), self.mapping.to_plane(at.x(), at.y()))
        if shift is not None:
            self.box.translateBy((-shift.x() * scale / unit, shift.y() * scale / self.mapping.unit_up))
        (left, right), (bottom, top) = self.box.viewRange()
        self.store_zoom((left, right, bottom, top))

    def _in_area(self, at: QPointF) -> QPointF:
        return at - self.area.topLeft()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Two fingers on a touchpad pan. A wheel zooms, as does either with Ctrl."""
        on_touchpad = event.deviceType() == QInputDevice.DeviceType.TouchPad and not event.pixelDelta().isNull()
        scrolls = on_touchpad or event.phase() != Qt.ScrollPhase.NoScrollPhase
        if scrolls and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan(QPointF(event.pixelDelta()))
        else:
            self.zoom_about(self._in_area(event.position()), self.wheel_zoom ** event.angleDelta().y())

    def viewportEvent(self, event: Any) -> bool:
        """A pinch comes as a native gesture from a touchpad, and as a `QPinchGesture` from a touch screen."""
        kind = event.type()
        if kind == QEvent.Type.NativeGesture and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_about(self._in_area(event.position()), max(1 + event.value(), 0.1))
        elif kind == QEvent.Type.Gesture and isinstance(
            pinch := event.gesture(Qt.GestureType.PinchGesture), QPinchGesture
        ):
            self.gestures.finish()  # the first finger also came as a mouse press
            if pinch.state() == Qt.GestureState.GestureUpdated:
                before = self._in_area(self.mapFromGlobal(pinch.lastCenterPoint()))
                self.zoom_about(before, pinch.scaleFactor(), pinch.centerPoint() - pinch.lastCenterPoint())
        else:
            return bool(super().viewportEvent(event))
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.takes_press(at := self._in_area(event.position())):
            self.gestures.press(at, event.button())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.gestures.move(self._in_area(event.position()))
        self.pointer_moved()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.gestures.release(event.button())
        self.pointer_moved()

    def leaveEvent(self, event: QEvent) -> None:
        self.gestures.pointer = None
        self.pointer_moved()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph passes None while it builds the view
            self.refresh()

    def sizeHint(self) -> QSize:
        return QSize(self.minimumSize())

    def update(self) -> None:
        self.viewport().update()

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.translate(self.area.topLeft())
        self.draw_overlays(painter, live=True)

    def draw_figure(self, painter: QPainter, ratio: float) -> None:
        """Paint the plot for export: at its own size, on no background, and with `ratio` device pixels to a pixel."""
        self.scene().render(painter, QRectF(self.rect()), QRectF(self.rect()))
        painter.save()
        painter.translate(self.area.topLeft())
        self.draw_overlays(painter, live=False)
        painter.restore()
