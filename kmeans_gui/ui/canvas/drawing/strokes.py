"""Lines on the canvas: from points to their centroids, and the trails behind the centroids."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.tables.projection import Plane
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme, faded

MOST_LINES = 1200
MOST_LINKS = 6000  # more are too short to see between their points
ELLIPSE_CORNERS = 72
FARTHEST_PIXEL = 20_000.0
STOP_SPACING = 9  # pixels; stops any closer would only smear


def round_pen(colour: QColor | str, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def bounded_point(viewport: Viewport, at: Floats | Sequence[float]) -> QPointF:
    """A place on screen, pulled in from far outside: Qt is slow at dashing a line a million pixels long."""
    point = viewport.point(*at)
    reach = max(abs(point.x()), abs(point.y()))
    return point if reach <= FARTHEST_PIXEL else point * (FARTHEST_PIXEL / reach)


def draw_lines(
    painter: QPainter,
    plane: Plane,
    labels: Labels | Ints,
    centroids: Floats,
    colours: Sequence[QColor],
    viewport: Viewport,
) -> None:
    some = sample_rows(len(labels), MOST_LINES)
    starts = np.column_stack(viewport.to_pixels(plane.x[some], plane.y[some]))
    for cluster, colour in enumerate(colours):
        end = viewport.point(*centroids[cluster])
        painter.setPen(QPen(faded(colour, 0.7 if len(some) < 80 else 0.3), 0))
        painter.drawLines([QLineF(QPointF(x, y), end) for x, y in starts[labels[some] == cluster].tolist()])


def draw_trails(painter: QPainter, trails: Floats, colours: Sequence[QColor], viewport: Viewport, theme: Theme) -> None:
    """`trails` are (steps, k, 2), on the plane."""
    moves = np.diff(trails, axis=0, prepend=trails[:1]) * [viewport.unit, viewport.unit_up]
    travelled = np.linalg.norm(moves, axis=2).cumsum(axis=0)
    spaced = np.diff(travelled // (STOP_SPACING * theme.scale), axis=0, prepend=-1) > 0
    spaced[-1] = True
    for cluster in np.flatnonzero(travelled[-1] >= 1).tolist():
        stops = [bounded_point(viewport, at) for at in trails[spaced[:, cluster], cluster].tolist()]
        ink = colours[cluster].lighter(125) if theme.dark else colours[cluster].darker(125)
        for pen in round_pen(faded(theme.surface, 0.8), 4.5 * theme.scale), round_pen(ink, 2 * theme.scale):
            painter.setPen(pen)
            painter.drawPolyline(QPolygonF(stops))
        for dots, size in (stops[1:-1], 6.6), (stops[:1], 10.2):  # the start is larger
            for pen in round_pen(ink, size * theme.scale), round_pen(theme.surface, (size - 3) * theme.scale):
                painter.setPen(pen)
                painter.drawPoints(QPolygonF(dots))


def draw_links(
    painter: QPainter, plane: Plane, edges: Ints, labels: Labels | Ints, colours: Sequence[QColor], viewport: Viewport
) -> None:
    """The tree's edges so far, (count, 2), each in the colour of its first point."""
    lines = np.stack(viewport.to_pixels(plane.x[edges], plane.y[edges]), axis=2).reshape(-1, 4)
    for cluster, colour in enumerate(colours):
        painter.setPen(QPen(faded(colour.darker(135), 0.8), 1.4 if len(labels) <= MOST_LINES else 1))
        painter.drawLines([QLineF(*line) for line in lines[labels[edges[:, 0]] == cluster].tolist()])


def draw_ellipses(
    painter: QPainter, centres: Floats, covariances: Floats, colours: Sequence[QColor], viewport: Viewport, theme: Theme
) -> None:
    """At one and at two standard deviations from `centres`, (k, 2). `covariances` are (k, 2, 2), on the plane."""
    turns = np.linspace(0, 2 * np.pi, ELLIPSE_CORNERS, endpoint=False)
    variances, axes = np.linalg.eigh(covariances)
    outlines = (
        np.column_stack([np.cos(turns), np.sin(turns)]) * np.sqrt(variances.clip(0))[:, None] @ axes.swapaxes(1, 2)
    )
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for centre, outline, colour in zip(centres, outlines, colours, strict=True):
        for deviations, width in (1, 1.1), (2, 2.0):
            painter.setPen(round_pen(colour.lighter(125) if theme.dark else colour.darker(125), width * theme.scale))
            painter.drawPolygon(QPolygonF([bounded_point(viewport, at) for at in centre + deviations * outline]))
