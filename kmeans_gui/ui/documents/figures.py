"""Any widget as a PNG or SVG.

One that has `draw_figure(painter, ratio)` paints itself, at its own size. It may leave the slow part, which lies under
the rest, to the function that its `underlay(ratio)` returns, and a worker then paints that.
"""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QBuffer, QPoint, QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from kmeans_gui.ui.canvas.drawing.marks import blank_image
from kmeans_gui.ui.look.theme import Theme

SHARPNESS = 2.0
CONTROLS = bytes(range(32)).translate(None, b"\t\n\r")  # a cell may have them, and XML may not
Drawing = Callable[[QPainter], None]


def _paint(figure: QWidget, painter: QPainter) -> None:
    if draw_figure := getattr(figure, "draw_figure", None):
        draw_figure(painter, SHARPNESS)
    else:
        figure.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)


def _ground(figure: QWidget, theme: Theme) -> Drawing:
    whole, underlay = figure.rect(), figure.underlay(SHARPNESS) if hasattr(figure, "underlay") else None

    def draw(painter: QPainter) -> None:
        painter.fillRect(whole, QColor(theme.surface))
        if underlay:
            underlay(painter)

    return draw


def _image(whole: QRect, draw: Drawing) -> QImage:
    image = blank_image(whole.width(), whole.height(), SHARPNESS)
    with QPainter(image) as painter:
        draw(painter)
    return image


def begin_image(figure: QWidget, theme: Theme) -> Callable[[], QImage]:
    """Draws what only the GUI thread may. The function that comes back finishes the image, on any thread."""
    whole, ground = figure.rect(), _ground(figure, theme)
    top = _image(whole, partial(_paint, figure))

    def finish() -> QImage:
        with QPainter(image := _image(whole, ground)) as painter:
            painter.drawImage(0, 0, top)
        return image

    return finish


def figure_image(figure: QWidget, theme: Theme) -> QImage:
    return begin_image(figure, theme)()


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


class _SvgPainter(QPainter):
    """Qt holds the GIL while it packs an image into an SVG, but not while it saves one. So a one-pixel stand-in is
    drawn, and `with_images` packs the real one in its place."""

    def __init__(self, generator: QSvgGenerator) -> None:
        super().__init__(generator)
        self._images: list[tuple[QImage, QImage]] = []

    def drawImage(self, *arguments: Any) -> None:
        match arguments:
            case (x, y, QImage() as image):
                stand_in = QImage(1, 1, QImage.Format.Format_RGB32)
                stand_in.fill(len(self._images))
                self._images.append((stand_in, QImage(image)))
                super().drawImage(QRectF(QPointF(x, y), image.deviceIndependentSize()), stand_in)
            case _:
                super().drawImage(*arguments)

    def with_images(self, drawing: bytes) -> bytes:
        for stand_in, image in self._images:
            drawing = drawing.replace(b64encode(png_bytes(stand_in)), b64encode(png_bytes(image)), 1)
        return drawing


def _svg(whole: QRect, dpi: int, title: str, draw: Drawing) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(whole.size())
    generator.setViewBox(whole)
    generator.setResolution(dpi)
    generator.setTitle(title)
    generator.setDescription("Made with K-Means Lab")
    with (painter := _SvgPainter(generator)):
        draw(painter)
    return painter.with_images(bytes(buffer.data().data()).translate(None, CONTROLS))


def bare_svg(figure: QWidget) -> bytes:
    """Without its background and its underlay."""
    drawing = _svg(figure.rect(), figure.logicalDpiX(), figure.accessibleName(), partial(_paint, figure))
    return drawing.replace(b'font-family="Inter"', b'font-family="Inter, Arial, sans-serif"')


def begin_svg(figure: QWidget, theme: Theme) -> Callable[[], bytes]:
    """As `begin_image`."""
    top, ground = bare_svg(figure), partial(_svg, figure.rect(), figure.logicalDpiX(), "", _ground(figure, theme))

    def finish() -> bytes:
        # Each drawing numbers its clip paths from 0, so those of the one that is put under the other are renamed.
        under = ground().replace(b'clipPath id="', b'clipPath id="under-').replace(b"url(#clip", b"url(#under-clip")
        return top.replace(b"</desc>", b"</desc>" + under.partition(b"</desc>")[2].rpartition(b"</svg>")[0], 1)

    return finish


def figure_svg(figure: QWidget, theme: Theme) -> bytes:
    return begin_svg(figure, theme)()
