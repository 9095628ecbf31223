"""What is drawn over the points: centroids, their ghosts, the VAT walk, and captions."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QRegion

from kmeans_gui.model.analysis.vat.matrix import Ordering
from kmeans_gui.model.basics import Floats
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.session.legend import Tag
from kmeans_gui.ui.canvas.drawing.marks import shape_path
from kmeans_gui.ui.canvas.drawing.points import point_radius
from kmeans_gui.ui.canvas.drawing.strokes import bounded_point, round_pen
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.texts import cell_text
from kmeans_gui.ui.look.theme import Theme, faded, ink_on

MOST_NUMBERED_ROWS = 30
MOST_LABELS, LABEL_LETTERS = 250, 24
MOST_EDGES = 2500
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush


def centroid_radius(k: int, theme: Theme) -> float:
    return (12.5 if k <= 20 else 10 if k <= 60 else 8) * theme.scale


def draw_centroid(painter: QPainter, at: QPointF, tag: Tag, colour: QColor, radius: float, theme: Theme) -> None:
    painter.setPen(NO_PEN)
    for size, fill in (radius + 7, faded(colour, 0.25)), (radius + 3.4, faded(theme.text, 0.8)):
        painter.setBrush(fill)
        painter.drawEllipse(at, size, size)
    painter.setPen(round_pen(theme.surface, 2.2))
    painter.setBrush(colour)
    painter.drawEllipse(at, radius + 1, radius + 1)
    if theme.shapes:
        painter.setPen(round_pen(theme.text, 1))
        painter.drawPath(shape_path(tag.colour, radius * 0.4).translated(at + QPointF(radius, -radius)))
    painter.setPen(ink_on(colour))
    painter.setFont(theme.font(radius / theme.scale * (1.1 if tag.number < 100 else 0.85), bold=True))
    box = QRectF(at.x() - 2 * radius, at.y() - radius, 4 * radius, 2 * radius)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(tag.number))


def draw_centroids(
    painter: QPainter, frame: Frame, viewport: Viewport, theme: Theme, held: tuple[int, QPointF] | None = None
) -> None:
    """`held` is a centroid that is being dragged: it follows the pointer without waiting for a frame."""
    if frame.trails is None:
        return
    radius, area = centroid_radius(len(frame.tags), theme), viewport.pixel_rect
    for index, (tag, colour) in enumerate(zip(frame.tags, frame.colours, strict=True)):
        at = held[1] if held and held[0] == index else bounded_point(viewport, frame.trails[-1, index])
        draw_centroid(painter, at, tag, colour, radius, theme)
        if tag.name and area.contains(at):
            draw_caption(painter, [tag.name], at + QPointF(0, radius + 6), area, theme, centred=True)


def draw_ghosts(
    painter: QPainter, starts: Floats, ends: Floats, colours: Sequence[QColor], viewport: Viewport, theme: Theme
) -> None:
    """Hollow rings at `ends`. A centroid often ends on a point, and a filled ghost would seem to recolour it."""
    radius = centroid_radius(len(ends), theme) * 0.95
    painter.setBrush(NO_BRUSH)
    for start, end, colour in zip(starts, ends, colours, strict=True):
        way = QLineF(bounded_point(viewport, start), centre := bounded_point(viewport, end))
        if way.length() > radius:
            way.setLength(way.length() - radius)
            painter.setPen(round_pen(faded(colour, 0.8), 1.3, Qt.PenStyle.DotLine))
            painter.drawLine(way)
        for pen in round_pen(theme.surface, 6), round_pen(colour, 2.2, Qt.PenStyle.DashLine):
            painter.setPen(pen)
            painter.drawEllipse(centre, radius, radius)


def draw_row_labels(painter: QPainter, frame: Frame, viewport: Viewport, theme: Theme) -> None:
    """The chosen column's cells, as many as fit. A table small enough to follow by eye has its rows' numbers."""
    rows, plane = frame.features.rows, frame.plane
    if frame.row_labels is None and len(rows) > MOST_NUMBERED_ROWS:
        return
    column = frame.setup.table.column(frame.row_labels) if frame.row_labels else None
    painter.setFont(theme.font(11) if column else theme.font(13, bold=True))
    painter.setPen(QColor(theme.text))
    away, metrics = point_radius(len(rows)) * theme.scale + 3, painter.fontMetrics()
    seen, taken = plane.within(*viewport.bounds), QRegion()
    for point in seen[sample_rows(len(seen), MOST_LABELS)]:
        words = " ".join(cell_text(column, rows[point])[:LABEL_LETTERS].split()) if column else str(rows[point] + 1)
        at = viewport.point(plane.x[point], plane.y[point]) + QPointF(away, -away / (2 if column else 1))
        if not (column and taken.intersects(place := metrics.boundingRect(words).translated(at.toPoint()))):
            painter.drawText(at, words)
            taken = taken.united(place) if column else taken


def draw_frame_overlays(painter: QPainter, frame: Frame, viewport: Viewport, theme: Theme) -> None:
    """Leaves the painter clipped to the plot and antialiased, for the centroids."""
    painter.setClipRect(viewport.pixel_rect)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    draw_row_labels(painter, frame, viewport, theme)


def draw_walk(
    painter: QPainter, frame: Frame, ordering: Ordering, position: int, blend: float, viewport: Viewport, theme: Theme
) -> None:
    """The farthest pair, then the tree as far as `position`, whose own edge is `blend` grown."""
    plane, order = frame.plane, ordering.order

    def place(point: int) -> QPointF:
        return bounded_point(viewport, np.array([plane.x[point], plane.y[point]]))

    def ring(at: QPointF) -> None:
        painter.setPen(round_pen(theme.alert, 2.2 * theme.scale))
        painter.drawEllipse(at, *[(point_radius(len(plane.x)) + 5) * theme.scale] * 2)

    painter.setBrush(NO_BRUSH)
    if position == 0:
        first, other = map(place, ordering.farthest)
        painter.setPen(round_pen(theme.alert, 1.8 * theme.scale, Qt.PenStyle.DashLine))
        painter.drawLine(first, other)
        ring(first)
        return
    older = sample_rows(position - 1, MOST_EDGES) + 1
    ends = [viewport.to_pixels(plane.x[at], plane.y[at]) for at in (order[older], order[ordering.parents[older]])]
    painter.setPen(round_pen(theme.accent, 2.4 * theme.scale if len(order) <= 200 else 1))
    painter.drawLines([QLineF(*line) for line in np.column_stack([*ends[0], *ends[1]]).tolist()])
    parent, newest = place(order[ordering.parents[position]]), place(order[position])
    painter.setPen(round_pen(theme.alert, 3 * theme.scale))
    painter.drawLine(parent, parent + (newest - parent) * blend)
    ring(newest)


def draw_new_rows(painter: QPainter, at: Floats, flagged: np.ndarray, viewport: Viewport, theme: Theme) -> None:
    """The rows of a second table as crosses, ringed where they are outliers."""
    size = 3.5 * theme.scale
    painter.setBrush(NO_BRUSH)
    for place, odd in zip(at, flagged, strict=True):
        point = bounded_point(viewport, place)
        painter.setPen(round_pen(theme.alert if odd else theme.text, 1.6 if odd else 1))
        painter.drawLines([QLineF(point - arm, point + arm) for arm in (QPointF(size, size), QPointF(size, -size))])
        if odd:
            painter.drawEllipse(point, size * 2.4, size * 2.4)


def draw_caption(
    painter: QPainter, lines: Sequence[str], at: QPointF, within: QRectF, theme: Theme, *, centred: bool = False
) -> QRectF:
    """A card of plain text with its corner, or the middle of its top, at `at`. The first line is bold."""
    fonts = [theme.font(12, bold=index == 0) for index in range(len(lines))]
    metrics = [QFontMetricsF(font) for font in fonts]
    room = min(within.width() - 24, 460 * theme.scale)
    texts = [
        m.elidedText(" ".join(s.split()), Qt.TextElideMode.ElideRight, room)
        for m, s in zip(metrics, lines, strict=True)
    ]
    height, pad = metrics[0].height() + 1, 4 * theme.scale
    width = max(m.horizontalAdvance(text) for m, text in zip(metrics, texts, strict=True)) + 4 * pad
    card = QRectF(at.x() - (width / 2 if centred else 0), at.y(), width, height * len(lines) + 2 * pad)
    card.moveLeft(max(min(card.left(), within.right() - width - 3), within.left() + 3))
    card.moveTop(max(min(card.top(), within.bottom() - card.height() - 3), within.top() + 3))
    painter.setPen(round_pen(theme.border, 1))
    painter.setBrush(faded(theme.surface, 0.94))
    painter.drawRoundedRect(card, 6, 6)
    for index, (text, font) in enumerate(zip(texts, fonts, strict=True)):
        painter.setFont(font)
        painter.setPen(QColor(theme.muted if index else theme.text))
        painter.drawText(QPointF(card.left() + 2 * pad, card.top() + pad + height * index + metrics[0].ascent()), text)
    return card
