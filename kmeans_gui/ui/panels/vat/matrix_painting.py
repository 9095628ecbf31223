"""The strips, blocks, numbers and scale round the VAT matrix. The painter's origin is the matrix's corner."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QLinearGradient, QPainter, QPen, QTransform

from kmeans_gui.model.basics import Ints, Labels, Mask
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.texts import compact
from kmeans_gui.ui.look.theme import Theme, faded
from kmeans_gui.ui.panels.vat.matrix_image import MatrixImage, brightness

STRIP, NAME_GAP = 6, 6
CENTRED, UNCLIPPED = Qt.AlignmentFlag.AlignCenter, Qt.TextFlag.TextDontClip
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | UNCLIPPED
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | UNCLIPPED
OUTLINE = "#FF3B5C"  # shows on black and on white, and is no cluster's colour


@dataclass(frozen=True, eq=False)
class MatrixMarks:
    labels: Labels | Ints | None = None  # for every point
    colours: Sequence[QColor] = ()
    selected: Mask | None = None  # for each place along an edge
    blocks: Sequence[tuple[int, int]] = ()
    walk: int | None = None  # the last place filled
    concealed: bool = False  # no figure is shown, since it would tell which data this is


def square(viewport: Viewport, begin: int, end: int) -> QRectF:
    return viewport.rect((begin, end, -end, -begin))


def _draw_bands(painter: QPainter, argb: np.ndarray, viewport: Viewport, offset: float, depth: float) -> None:
    """One colour a place, across the top and down the left. Where places share a pixel, the most opaque wins."""
    side = viewport.width
    for first, to_edge in (viewport.left, QTransform()), (-viewport.top, QTransform(0, 1, 1, 0, 0, 0)):
        places = (first + np.arange(side + 1) / viewport.unit + 1e-6).astype(int)  # at the start of each pixel
        starts = places[:-1].clip(0, len(argb) - 1)
        line = argb[starts] if argb.min() else np.maximum.reduceat(argb[: max(places[-1], starts[-1] + 1)], starts)
        painter.save()
        painter.setTransform(to_edge, True)
        painter.drawImage(
            QRectF(0, offset, side, depth), QImage(line.data, side, 1, QImage.Format.Format_ARGB32).copy()
        )
        painter.restore()


def draw_names(painter: QPainter, names: Sequence[str], viewport: Viewport, room: QSize, theme: Theme) -> None:
    """The names of the first places, in the `room` left of the matrix and above it. Above, long ones stand on end."""
    font = name_font(viewport.unit, theme)
    metrics, away = QFontMetricsF(font), STRIP + NAME_GAP
    upright = room.height() < room.width() or all(metrics.horizontalAdvance(name) < viewport.unit - 2 for name in names)
    painter.setFont(font)
    painter.setPen(QColor(theme.text))
    for place, name in enumerate(names):
        cell = square(viewport, place, place + 1)
        words = metrics.elidedText(name, Qt.TextElideMode.ElideRight, room.width())
        if 0 <= cell.center().y() <= viewport.height:
            painter.drawText(QRectF(-away - room.width(), cell.top(), room.width(), cell.height()), RIGHT, words)
        if 0 <= cell.center().x() <= viewport.width:
            painter.save()
            painter.translate(cell.center().x(), -away)
            if upright:
                painter.drawText(QRectF(0, -metrics.height(), 0, metrics.height()), CENTRED | UNCLIPPED, words)
            else:
                painter.rotate(-90)
                painter.drawText(QRectF(), LEFT, words)
            painter.restore()


def name_font(cell: float, theme: Theme) -> QFont:
    """For cells of so many pixels."""
    return theme.font(min(max(cell * 0.8, 1) / theme.scale, 12 if theme.scale == 1 else 15))


def _draw_numbers(painter: QPainter, matrix: MatrixImage, viewport: Viewport, theme: Theme) -> None:
    left, right, bottom, top = matrix.bounds
    if viewport.unit < 21 or matrix.distances.shape != (top - bottom, right - left):
        return
    painter.setFont(theme.font(min(viewport.unit * 0.38 / theme.scale, 15)))
    for (i, j), distance in np.ndenumerate(matrix.distances):
        painter.setPen(QColor("white" if matrix.pixels[i, j] < 140 else "black"))
        words = compact(float(f"{distance:.{2 if viewport.unit < 44 and distance < 100 else 3}g}"))
        painter.drawText(viewport.rect((left + j, left + j + 1, top - i - 1, top - i)), CENTRED, words)


def _draw_scale(
    painter: QPainter, matrix: MatrixImage, contrast: float, side: int, theme: Theme, *, figures: bool
) -> None:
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
    painter.drawText(beside, Qt.AlignmentFlag.AlignTop, f"{compact(matrix.white)}\nfar" if figures else "far")
    painter.drawText(beside, Qt.AlignmentFlag.AlignBottom, "near\n0" if figures else "near")


def draw_marks(
    painter: QPainter, matrix: MatrixImage, marks: MatrixMarks, viewport: Viewport, contrast: float, theme: Theme
) -> None:
    whole = viewport.pixel_rect
    painter.save()
    painter.setClipRect(whole)
    if not marks.concealed:
        _draw_numbers(painter, matrix, viewport, theme)
    outlines = [square(viewport, begin, end) for begin, end in marks.blocks]
    if marks.walk is not None:  # cover the rows and columns that the walk has yet to reach
        n, reached = len(matrix.rows), marks.walk + 1
        for rest in (reached, n, -n, 0), (0, n, -n, -reached):
            painter.fillRect(viewport.rect(rest), QColor(theme.raised))
        outlines = [viewport.rect((0, reached, -reached, 1 - reached))]
    painter.setClipRect(whole.adjusted(-1, -1, 1, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(OUTLINE), 1.6 * theme.scale))
    for outline in outlines:
        painter.drawRect(outline.intersected(whole.adjusted(-5, -5, 5, 5)))
    painter.restore()
    if marks.labels is not None:
        palette = np.array([colour.rgba() for colour in marks.colours], np.uint32)
        _draw_bands(painter, palette[marks.labels[matrix.points]], viewport, -STRIP - 2, STRIP)
    if marks.selected is not None:
        _draw_bands(painter, marks.selected * np.uint32(faded(theme.accent, 0.3).rgba()), viewport, 0, viewport.width)
        _draw_bands(painter, marks.selected * np.uint32(QColor(theme.accent).rgba()), viewport, 0, 3)
    _draw_scale(painter, matrix, contrast, viewport.width, theme, figures=not marks.concealed)
