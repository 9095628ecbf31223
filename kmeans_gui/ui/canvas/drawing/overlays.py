"""What is drawn over the points: centroids, their ghosts, the VAT walk, and captions."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from kmeans_gui.model.analysis.vat.matrix import Ordering
from kmeans_gui.model.basics import Floats
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.session.legend import Tag
from kmeans_gui.ui.canvas.drawing.lettering import FEW_POINTS, centroid_radius, name_font, square, title_font
from kmeans_gui.ui.canvas.drawing.marks import draw_symbol, shape_path
from kmeans_gui.ui.canvas.drawing.points import point_radius
from kmeans_gui.ui.canvas.drawing.strokes import bounded_point, round_pen
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme, faded, ink_on

NEAR_NAME = 18  # pixels; a name any farther from its point is tied to it by a line
MOST_EDGES = 2500
NO_BRUSH = Qt.BrushStyle.NoBrush
CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


def _disc(painter: QPainter, tag: Tag, rgb: int, radius: float, theme: Theme) -> None:
    painter.setPen(round_pen(theme.surface, 1.5))
    painter.setBrush(QColor(rgb))
    painter.drawEllipse(QPointF(), radius, radius)
    if theme.shapes:
        painter.setPen(round_pen(theme.text, 1))
        painter.drawPath(shape_path(tag.colour, radius * 0.4).translated(radius, -radius))
    painter.setPen(ink_on(QColor(rgb)))
    painter.setFont(theme.font(radius / theme.scale * (1.5 - 0.2 * len(str(tag.number))), bold=True))
    painter.drawText(square(QPointF(), 2 * radius), CENTRED, str(tag.number))


def _cross(painter: QPainter, radius: float, edged: bool, theme: Theme) -> None:
    """The place of a centroid, in ink to stand out from its own points."""
    arms = [QLineF(-arm * radius, arm * radius) for arm in (QPointF(0.58, 0.58), QPointF(0.58, -0.58))]
    for ink, width in (theme.surface, 0.62 if edged else 0.3), (theme.text, 0.3):
        painter.setPen(round_pen(ink, width * radius))
        painter.drawLines(arms)


def _ghost(painter: QPainter, rgb: int, radius: float, theme: Theme) -> None:
    """Hollow, as a centroid often ends on a point, and a filled ghost would seem to recolour it."""
    painter.setBrush(NO_BRUSH)
    for pen in round_pen(theme.surface, 6), round_pen(QColor(rgb), 2.2, Qt.PenStyle.DashLine):
        painter.setPen(pen)
        painter.drawEllipse(QPointF(), radius, radius)


def draw_centroid(painter: QPainter, at: QPointF, tag: Tag, colour: QColor, radius: float, theme: Theme) -> None:
    """The disc with a centroid's number."""
    draw_symbol(painter, [at], 2 * radius, _disc, tag, colour.rgb(), radius, theme)


def _draw_leader(painter: QPainter, at: QPointF, box: QRectF, colour: QColor) -> None:
    """A line from `at` to the nearest edge of `box`."""
    painter.setPen(round_pen(colour, 1))
    painter.drawLine(at, QPointF(min(max(at.x(), box.left()), box.right()), min(max(at.y(), box.top()), box.bottom())))


def draw_centroids(
    painter: QPainter, frame: Frame, viewport: Viewport, theme: Theme, held: tuple[int, QPointF] | None = None
) -> None:
    """`held` is a centroid that is being dragged: it follows the pointer without waiting for a frame."""
    if frame.trails is None:
        return
    radius, places = centroid_radius(len(frame.tags), theme), [bounded_point(viewport, at) for at in frame.trails[-1]]
    if held and held[0] < len(places):
        places[held[0]] = held[1]
    for title in frame.lettering.titles:
        painter.setFont(title_font(theme))
        box, colour = title.box.translated(places[title.owner]), frame.colours[title.owner]
        _draw_leader(painter, places[title.owner], box, faded(theme.text, 0.6))
        painter.setPen(round_pen(colour, 1.4))
        painter.setBrush(faded(theme.surface, 0.9))
        painter.drawRoundedRect(box, 5, 5)
        painter.setPen(QColor(theme.text))
        painter.drawText(box, CENTRED, title.text)
    edged = len(frame.plane.x) > FEW_POINTS  # an edge parts it from a crowd, but would hide a single point
    draw_symbol(painter, places, radius + 1, _cross, radius, edged, theme)
    for at, aside, tag, colour in zip(places, frame.lettering.numbers, frame.tags, frame.colours, strict=True):
        # Its side was chosen for where it stops. On the way there it may pass close under the plot's top.
        disc = at + aside
        disc.setY(max(disc.y(), min(radius, at.y())))
        draw_centroid(painter, disc, tag, colour, radius, theme)


def draw_ghosts(
    painter: QPainter, starts: Floats, ends: Floats, colours: Sequence[QColor], viewport: Viewport, theme: Theme
) -> None:
    """Rings at `ends`, with dotted lines from `starts`. Both are (k, 2), on the plane."""
    radius = centroid_radius(len(ends), theme) * 1.2
    for start, end, colour in zip(starts, ends, colours, strict=True):
        way = QLineF(bounded_point(viewport, start), centre := bounded_point(viewport, end))
        if way.length() > radius:
            way.setLength(way.length() - radius)
            painter.setPen(QPen(faded(colour, 0.8), 1.3, Qt.PenStyle.DotLine))
            painter.drawLine(way)
        draw_symbol(painter, [centre], radius + 4, _ghost, colour.rgb(), radius, theme)


def begin(painter: QPainter, viewport: Viewport) -> None:
    """Comes before any overlay."""
    painter.setClipRect(viewport.pixel_rect)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def draw_names(painter: QPainter, frame: Frame, viewport: Viewport, theme: Theme, *, backed: bool = False) -> None:
    """Of the points. `backed` ones hide what is under them, so that no line strikes them through."""
    painter.setFont(name_font(len(frame.plane.x), theme))
    for name in frame.lettering.names:
        at = viewport.point(frame.plane.x[name.owner], frame.plane.y[name.owner])
        if not name.box.intersects(square(QPointF(), NEAR_NAME * theme.scale)):
            _draw_leader(painter, at, name.box.translated(at), faded(theme.muted, 0.7))
        if backed:
            painter.fillRect(name.box.translated(at), faded(theme.surface, 0.9))
        painter.setPen(QColor(theme.text))
        painter.drawText(name.box.translated(at), CENTRED, name.text)


def draw_walk(
    painter: QPainter, frame: Frame, ordering: Ordering, position: int, blend: float, viewport: Viewport, theme: Theme
) -> None:
    """The farthest pair, then the tree as far as `position`, whose own edge is `blend` grown."""
    plane, order = frame.plane, ordering.order

    def place(point: int) -> QPointF:
        return bounded_point(viewport, np.array([plane.x[point], plane.y[point]]))

    def ring(at: QPointF) -> None:
        painter.setPen(round_pen(theme.alert, 2.2 * theme.scale))
        painter.drawEllipse(at, *[(max(point_radius(len(plane.x)), 4) + 2.5) * theme.scale] * 2)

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


def draw_panel(painter: QPainter, box: QRectF, theme: Theme) -> None:
    painter.setPen(round_pen(theme.border, 1))
    painter.setBrush(faded(theme.surface, 0.94))
    painter.drawRoundedRect(box, 6, 6)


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
    draw_panel(painter, card, theme)
    for index, (text, font) in enumerate(zip(texts, fonts, strict=True)):
        painter.setFont(font)
        painter.setPen(QColor(theme.muted if index else theme.text))
        painter.drawText(QPointF(card.left() + 2 * pad, card.top() + pad + height * index + metrics[0].ascent()), text)
    return card
