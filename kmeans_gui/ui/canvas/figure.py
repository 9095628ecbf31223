"""A frame with its axes and centroids: the part of the canvas that exports share with the screen."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter

from kmeans_gui.ui.canvas.axes import draw_axes, plot_area
from kmeans_gui.ui.canvas.drawing import overlays
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme


def draw_figure(
    painter: QPainter,
    whole: QRect,
    frame: Frame,
    viewport: Viewport,
    theme: Theme,
    ground: Callable[[], None] | None = None,
) -> None:
    """Leaves the painter in the plot's pixels and clipped to it, ready for the centroids.

    `ground` draws in place of the frame's image. That image is stretched while one for `viewport` is on its way.
    """
    painter.fillRect(whole, QColor(theme.surface))
    painter.translate(plot_area(whole, theme).topLeft())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    draw_axes(painter, frame.plane, viewport, theme)
    painter.setClipRect(QRectF(0, 0, viewport.width, viewport.height))
    if ground:
        ground()
    elif frame.image and frame.viewport == viewport:
        painter.drawImage(0, 0, frame.image)
    elif frame.image and 0.01 < viewport.unit / frame.viewport.unit < 100:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(viewport.rect(frame.viewport.bounds), frame.image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    overlays.draw_row_numbers(painter, frame, viewport, theme)
