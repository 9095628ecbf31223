"""Any widget as a PNG or SVG. One that has `draw_figure(painter, ratio)` paints itself, at its own size."""

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from kmeans_gui.ui.canvas.drawing.marks import blank_image
from kmeans_gui.ui.look.theme import Theme

SHARPNESS = 2.0


def _paint(figure: QWidget, painter: QPainter, theme: Theme) -> None:
    painter.fillRect(figure.rect(), QColor(theme.surface))
    if draw_figure := getattr(figure, "draw_figure", None):
        draw_figure(painter, SHARPNESS)
    else:
        figure.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)


def figure_image(figure: QWidget, theme: Theme) -> QImage:
    image = blank_image(figure.width(), figure.height(), SHARPNESS)
    with QPainter(image) as painter:
        _paint(figure, painter, theme)
    return image


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def figure_svg(figure: QWidget, theme: Theme) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(figure.size())
    generator.setViewBox(figure.rect())
    generator.setResolution(figure.logicalDpiX())
    generator.setTitle(figure.accessibleName())
    generator.setDescription("Made with K-Means Lab")
    with QPainter(generator) as painter:
        _paint(figure, painter, theme)
    return bytes(buffer.data().data()).replace(b'font-family="Inter"', b'font-family="Inter, Arial, sans-serif"')
