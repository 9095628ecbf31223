"""Drawing points: few of them as shapes, and many by stamping small pictures of those shapes."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import ceil, cos, pi, sin
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPainterPath, QPen, QPolygonF

from kmeans_gui.model.basics import Floats, Ints
from kmeans_gui.model.geometry.points import frozen
from kmeans_gui.ui.canvas.viewport import Viewport

MOST_DRAWN_AS_SHAPES = 1500
MOST_SHAPES_AMONG_MANY = 40
PREMULTIPLIED = QImage.Format.Format_ARGB32_Premultiplied
# Corners, the angle of the first, and the radii that they alternate between. No corners is a circle.
SHAPES = (
    (0, 0.0, 1.0, 1.0),
    (4, pi / 4, 1.27, 1.27),
    (3, -pi / 2, 1.5, 1.5),
    (4, 0.0, 1.3, 1.3),
    (3, pi / 2, 1.5, 1.5),
    (10, -pi / 2, 1.55, 0.7),
    (8, pi / 4, 1.6, 0.6),
    (8, 0.0, 1.6, 0.6),
    (3, 0.0, 1.5, 1.5),
    (3, pi, 1.5, 1.5),
)


@dataclass(frozen=True)
class Mark:
    radius: float
    fill: int  # ARGB
    outline: int = 0
    line: float = 0.0
    shape: int = 0


@dataclass(frozen=True, eq=False)
class Layer:
    """Some of the points, each drawn as `marks[style]`."""

    marks: Sequence[Mark]
    styles: NDArray[Any]  # for every point
    points: Ints | None = None  # None for all


@cache
def shape_path(shape: int, radius: float) -> QPainterPath:
    corners, angle, *radii = SHAPES[shape % len(SHAPES)]
    path = QPainterPath()
    if not corners:
        path.addEllipse(QPointF(), radius, radius)
        return path
    turns = ((radius * radii[i % 2], angle + 2 * pi * i / corners) for i in range(int(corners)))
    path.addPolygon(QPolygonF([QPointF(reach * cos(turn), reach * sin(turn)) for reach, turn in turns]))
    path.closeSubpath()
    return path


def _draw(painter: QPainter, mark: Mark, x: Sequence[float], y: Sequence[float]) -> None:
    painter.setPen(QPen(QColor.fromRgba(mark.outline), mark.line) if mark.line else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(QColor.fromRgba(mark.fill))
    path = shape_path(mark.shape, mark.radius)
    for across, down in zip(x, y, strict=True):
        painter.drawPath(path.translated(across, down))


def pixels_of(image: QImage) -> NDArray[np.uint32]:
    return np.frombuffer(image.bits(), np.uint32).reshape(image.height(), image.width())


def blank_image(width: float, height: float, ratio: float, kind: QImage.Format = PREMULTIPLIED) -> QImage:
    image = QImage(max(ceil(width * ratio), 1), max(ceil(height * ratio), 1), kind)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    return image


@lru_cache(maxsize=1024)
def _picture(draw: Callable[..., None], looks: tuple[Hashable, ...], reach: int, ratio: float) -> QImage:
    image = blank_image(2 * reach, 2 * reach, ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(reach, reach)
        draw(painter, *looks)
    return image


def draw_symbol(
    painter: QPainter, places: Iterable[QPointF], reach: float, draw: Callable[..., None], *looks: Hashable
) -> None:
    """At each of `places`, what `draw(painter, *looks)` draws within `reach` pixels of the origin.

    Qt is slow at smooth strokes, so on screen a picture of it is kept and copied. An export gets the strokes.
    """
    on_pixels = painter.paintEngine().type() == QPaintEngine.Type.Raster and not painter.worldTransform().isScaling()
    if on_pixels:
        corner = QPointF(side := ceil(reach), side)
        picture = _picture(draw, looks, side, painter.device().devicePixelRatioF())
        for at in places:
            painter.drawImage(at - corner, picture)
        return
    for at in places:
        painter.translate(at)
        draw(painter, *looks)
        painter.translate(-at)


@lru_cache(maxsize=32)
def _sprites(marks: tuple[Mark, ...], ratio: float) -> tuple[NDArray[np.uint32], Ints]:
    """A small picture of each mark, and how many pixels each reaches from its centre."""
    extents = [mark.radius * (1.6 if mark.shape else 1) + mark.line / 2 for mark in marks]
    reaches = np.array([max(ceil(extent * ratio - 0.55), 0) for extent in extents])
    side = 2 * int(reaches.max()) + 1
    sprites = np.empty((len(marks), side, side), np.uint32)
    for index, mark in enumerate(marks):
        image = blank_image(side, side, 1)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(reaches[index] + 0.5, reaches[index] + 0.5)
            painter.scale(ratio, ratio)
            _draw(painter, mark, [0], [0])
        sprites[index] = pixels_of(image)
    return sprites, reaches


def _stamp(image: QImage, x: Floats, y: Floats, styles: NDArray[Any], layer: Layer, viewport: Viewport) -> None:
    from kmeans_gui.ui.canvas.drawing.stamp_kernels import stamp

    ratio = image.devicePixelRatio()
    sprites, reaches = _sprites(tuple(layer.marks), ratio)
    covered = np.zeros((image.height(), image.width()), np.uint8)
    origin = float(viewport.left), float(viewport.top), float(viewport.unit * ratio), float(viewport.unit_up * ratio)
    stamp(
        frozen(x), frozen(y), styles.astype(np.uint16, copy=False), *origin, sprites, reaches, covered, pixels_of(image)
    )


def draw_layers(
    painter: QPainter,
    layers: Sequence[Layer],
    x: Floats,
    y: Floats,
    viewport: Viewport,
    ratio: float,
    onto: QImage | None = None,
) -> None:
    """`onto` is the image that `painter` draws on, where there is one: stamping straight onto it saves a copy."""
    for layer in layers:
        some = slice(None) if layer.points is None else layer.points
        across, up, styles = x[some], y[some], layer.styles[some]
        if len(across) > (MOST_DRAWN_AS_SHAPES if len(x) <= MOST_DRAWN_AS_SHAPES else MOST_SHAPES_AMONG_MANY):
            image = onto or blank_image(viewport.width, viewport.height, ratio)
            _stamp(image, across, up, styles, layer, viewport)
            if onto is None:
                painter.drawImage(0, 0, image)
            continue
        across, down = viewport.to_pixels(across, up)
        seen = (across > -40) & (across < viewport.width + 40) & (down > -40) & (down < viewport.height + 40)
        for style in np.unique(styles[seen]):
            alike = seen & (styles == style)
            _draw(painter, layer.marks[style], across[alike].tolist(), down[alike].tolist())
