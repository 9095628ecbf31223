"""Drawing the VAT matrix with its strips, blocks, numbers and scale. The painter's origin is the matrix's corner."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPen, QTransform

from kmeans_gui.model.arrays import Labels, Mask
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.texts import compact
from kmeans_gui.ui.look.theme import Theme, faded
from kmeans_gui.ui.panels.vat.matrix_image import MatrixImage, brightness

STRIP = 6
CENTRED = Qt.AlignmentFlag.AlignCenter
OUTLINE = "#FF3B5C"  # shows on black and on white, and is no cluster's colour


@dataclass(frozen=True, eq=False)
class MatrixMarks:
    labels: Labels | None = None  # for every point
    colours: Sequence[QColor] = ()
    selected: Mask | None = None  # for each place along an edge
    blocks: Sequence[tuple[int, int]] = ()
    walk: int | None = None  # the last place filled


def _in_view(viewport: Viewport, n: int) -> tuple[range, range]:
    left, right, bottom, top = viewport.bounds
    down, across = (range(max(floor(a + 1e-6), 0), min(ceil(b - 1e-6), n)) for a, b in ((-top, -bottom), (left, right)))
    return down, across


def _square(viewport: Viewport, begin: int, end: int) -> QRectF:
    return viewport.rect((begin, end, -end, -begin))


def _draw_bands(painter: QPainter, argb: np.ndarray, viewport: Viewport, offset: float, depth: float) -> None:
    """One colour a place, across the top and down the left. Where places share a pixel, the most opaque wins."""
    down, across = _in_view(viewport, len(argb))
    for places, sideways in (across, False), (down, True):
        if not places:
            continue
        some = argb[places.start : places.stop]
        starts = np.unique(np.linspace(0, len(some), viewport.width, endpoint=False).astype(int))
        line = np.ascontiguousarray(some[starts] if some.min() else np.maximum.reduceat(some, starts))
        span = _square(viewport, places.start, places.stop)
        painter.save()
        if sideways:
            painter.setTransform(QTransform(0, 1, 1, 0, 0, 0), True)
        painter.setClipRect(QRectF(0, offset, viewport.width, depth))
        image = QImage(line.data, len(line), 1, 4 * len(line), QImage.Format.Format_ARGB32).copy()
        painter.drawImage(QRectF(span.top() if sideways else span.left(), offset, span.width(), depth), image)
        painter.restore()


def _draw_numbers(painter: QPainter, matrix: MatrixImage, viewport: Viewport, theme: Theme) -> None:
    left, right, bottom, top = matrix.bounds
    if viewport.unit < 21 or matrix.distances.shape != (top - bottom, right - left):
        return
    painter.setFont(theme.font(min(viewport.unit * 0.38 / theme.scale, 15)))
    for (i, j), distance in np.ndenumerate(matrix.distances):
        painter.setPen(QColor("white" if matrix.image.pixelColor(j, i).lightness() < 140 else "black"))
        words = compact(float(f"{distance:.{2 if viewport.unit < 44 and distance < 100 else 3}g}"))
        painter.drawText(viewport.rect((left + j, left + j + 1, top - i - 1, top - i)), CENTRED, words)


def _draw_row_names(painter: QPainter, matrix: MatrixImage, viewport: Viewport, theme: Theme, last: int) -> None:
    down, across = _in_view(viewport, last + 1)
    painter.setFont(theme.font(min(viewport.unit * 0.72 / theme.scale, 12), bold=True))
    painter.setPen(QColor(theme.muted))
    room = theme.px(16)
    for place in down:
        cell = _square(viewport, place, place + 1)
        painter.drawText(
            QRectF(-STRIP - 2 - room, cell.top(), room, cell.height()), CENTRED, str(matrix.rows[place] + 1)
        )
    for place in across:
        cell = _square(viewport, place, place + 1)
        painter.drawText(
            QRectF(cell.left() - 4, -STRIP - 2 - room, cell.width() + 8, room), CENTRED, str(matrix.rows[place] + 1)
        )


def _draw_scale(painter: QPainter, matrix: MatrixImage, contrast: float, side: int, theme: Theme) -> None:
    bar = QRectF(side + 8, 0, 8, side)
    gradient, shares = QLinearGradient(bar.bottomLeft(), bar.topLeft()), np.linspace(0, 1, 33)
    for share, grey in zip(shares, brightness(shares, contrast), strict=True):
        gradient.setColorAt(share, QColor.fromRgbF(grey, grey, grey))
    painter.setPen(QPen(QColor(theme.faint), 0))
    painter.setBrush(gradient)
    painter.drawRect(bar)
    painter.setFont(theme.font(11))
    painter.setPen(QColor(theme.muted))
    beside = QRectF(bar.right() + 4, -2, 80, side + 4)
    painter.drawText(beside, Qt.AlignmentFlag.AlignTop, f"{compact(matrix.largest)}\nfar")
    painter.drawText(beside, Qt.AlignmentFlag.AlignBottom, "near\n0")


def draw_matrix(
    painter: QPainter,
    matrix: MatrixImage,
    marks: MatrixMarks,
    viewport: Viewport,
    contrast: float,
    theme: Theme,
    *,
    named: bool,
) -> None:
    n, whole = len(matrix.rows), QRectF(0, 0, viewport.width, viewport.height)
    last = n - 1 if marks.walk is None else marks.walk
    painter.fillRect(whole, QColor(theme.raised))
    painter.save()
    painter.setClipRect(whole.intersected(_square(viewport, 0, last + 1)))
    painter.drawImage(viewport.rect(matrix.bounds), matrix.image)
    _draw_numbers(painter, matrix, viewport, theme)
    painter.setClipRect(whole.adjusted(-1, -1, 1, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(OUTLINE), 1.6 * theme.scale))
    outlines = [_square(viewport, begin, end) for begin, end in marks.blocks]
    for outline in outlines if marks.walk is None else [viewport.rect((0, last + 1, -last - 1, -last))]:
        painter.drawRect(outline.intersected(whole.adjusted(-5, -5, 5, 5)))
    painter.restore()
    if marks.labels is not None:
        palette = np.array([colour.rgba() for colour in marks.colours], np.uint32)
        _draw_bands(painter, palette[marks.labels[matrix.points]], viewport, -STRIP - 2, STRIP)
    if marks.selected is not None:
        _draw_bands(painter, marks.selected * np.uint32(faded(theme.accent, 0.3).rgba()), viewport, 0, viewport.width)
        _draw_bands(painter, marks.selected * np.uint32(QColor(theme.accent).rgba()), viewport, 0, 3)
    if named:
        _draw_row_names(painter, matrix, viewport, theme, last)
    _draw_scale(painter, matrix, contrast, viewport.width, theme)
