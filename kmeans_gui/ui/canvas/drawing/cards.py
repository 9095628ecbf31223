"""A card of figures beside a point or a centroid, and the lines that go with it."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.basics import Floats
from kmeans_gui.ui.canvas.drawing.lettering import beside, centroid_radius, square
from kmeans_gui.ui.canvas.drawing.overlays import draw_panel
from kmeans_gui.ui.canvas.drawing.points import point_radius
from kmeans_gui.ui.canvas.drawing.strokes import bounded_point, round_pen
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme, faded

TEXT, LINE, PAD, DOT, TILE, WIDEST = 12, 17, 8, 14, 84, 380  # pixels
SIDES = 45, 135, 315, 225, 0, 180  # in degrees, clockwise from the right
GAPS = 3, 7, 12, 18, 26, 40  # from what a card tells of, in radii of a centroid
POINTS_AVOIDED = 1000
HIDDEN_STEPS = 30  # a card moves farther off only to spare one in so many points


@dataclass(frozen=True)
class Row:
    text: str
    value: str = ""
    cluster: int | None = None  # whose colour it has
    strong: bool = False
    begins: bool = False  # a new part of the card


@dataclass(frozen=True, eq=False)
class Card:
    frame: Frame
    at: Floats  # (2,) on the plane
    rows: list[Row]
    ways: list[Floats] = field(default_factory=list)  # to its cluster and the runner-up: (corners, 2)
    tile: QImage | None = None


def draw_ways(painter: QPainter, card: Card, viewport: Viewport, theme: Theme) -> None:
    """A whole line to the point's own cluster, a dashed one to the runner-up, and a ring round the point."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for way, style in zip(card.ways, (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine), strict=False):
        corners = QPolygonF([bounded_point(viewport, at) for at in way])
        painter.setPen(round_pen(faded(theme.surface, 0.9), 4.5 * theme.scale))
        painter.drawPolyline(corners)
        painter.setPen(round_pen(theme.text, 1.6 * theme.scale, style))
        painter.drawPolyline(corners)
    painter.setPen(round_pen(theme.text, 1.5))
    painter.drawEllipse(viewport.point(*card.at), *[point_radius(len(card.frame.plane.x)) * theme.scale + 2.5] * 2)


def _size(card: Card, theme: Theme) -> QSizeF:
    pad, tile = theme.px(PAD), theme.px(TILE) * bool(card.tile)
    widths = (
        QFontMetricsF(theme.font(TEXT, bold=row.strong)).horizontalAdvance(row.text + row.value)
        + theme.px(DOT) * (row.cluster is not None)
        + (2 * pad if row.value else 2)
        for row in card.rows
    )
    height = sum(theme.px(LINE) + pad * row.begins for row in card.rows) + tile
    return QSizeF(min(max(tile, *widths), theme.px(WIDEST)) + 2 * pad, height + 1.5 * pad)


def _place(card: Card, size: QSizeF, viewport: Viewport, window: QRectF, theme: Theme) -> QRectF:
    """Off the lines and off the points; and within that, as near as can be. It leaves the plot only sideways."""
    at, area, plane = viewport.point(*card.at), viewport.pixel_rect.adjusted(3, 3, -3, -3), card.frame.plane
    reach, some = centroid_radius(len(card.frame.tags), theme), plane.sample[:: len(plane.sample) // POINTS_AVOIDED + 1]
    on_ways = np.vstack([card.at, *(np.linspace(way[:-1], way[1:], 12).reshape(-1, 2) for way in card.ways)])
    ways, points = viewport.to_pixels(*on_ways.T), viewport.to_pixels(plane.x[some], plane.y[some])

    def under(box: QRectF, x: Floats, y: Floats) -> int:
        across, down = np.abs(x - box.center().x()), np.abs(y - box.center().y())
        return int(np.count_nonzero((across < box.width() / 2 + reach) & (down < box.height() / 2 + reach)))

    def harm(box: QRectF) -> tuple[bool, int, int]:
        return (
            box.intersects(square(at, reach)),
            under(box, *ways),
            under(box, *points) * HIDDEN_STEPS // max(len(some), 1),
        )

    boxes = [box.translated(at) for box in beside(size, [gap * reach for gap in GAPS], SIDES)]
    for box in boxes:
        box.moveLeft(max(min(box.left(), window.right() - box.width()), window.left()))
        box.moveTop(max(min(max(box.top(), area.top()), area.bottom() - box.height()), window.top()))
    return min(boxes, key=harm)


class CardView(QWidget):
    """It floats in the window and not in the plot, so that it can stand beside a small one."""

    def __init__(self, plot: QWidget) -> None:
        super().__init__(plot)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._plot = plot
        self._shown: tuple[Card, Viewport, Theme] | None = None
        plot.destroyed.connect(self.deleteLater)

    def show_card(self, card: Card | None, viewport: Viewport, corner: QPoint, theme: Theme) -> None:
        """`corner` is that of the viewport, in the plot's widget."""
        if self._shown == (shown := (card, viewport, theme) if card else None):
            return
        self._shown = shown
        if card:
            if self.parent() is not (window := self._plot.window()):
                self.setParent(window)
            corner = self._plot.mapTo(window, corner)
            room = QRectF(window.rect().translated(-corner))
            if window.isFullScreen():  # a slide's note stands beside the plot
                room.setLeft(0)
            box = _place(card, _size(card, theme), viewport, room, theme)
            self.setGeometry(box.toAlignedRect().translated(corner))
            self.raise_()
            self.update()
        self.setVisible(card is not None)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw(painter, self._shown[0], self._shown[2])

    def _draw(self, painter: QPainter, card: Card, theme: Theme) -> None:
        pad, dot, line, tile = theme.px(PAD), theme.px(DOT), theme.px(LINE), theme.px(TILE)
        draw_panel(painter, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), theme)
        place = QRectF(pad, 0.75 * pad, self.width() - 2 * pad, line)
        if card.tile:
            painter.drawImage(QRectF(place.left(), place.top(), tile, tile), card.tile)
            place.translate(0, tile)
        for row in card.rows:
            one = QFontMetricsF(font := theme.font(TEXT, bold=row.strong))
            if row.begins:
                painter.setPen(round_pen(theme.border, 1))
                painter.drawLine(place.topLeft() + QPointF(0, pad / 2), place.topRight() + QPointF(0, pad / 2))
                place.translate(0, pad)
            if row.cluster is not None:
                painter.setPen(round_pen(card.frame.colours[row.cluster], dot * 0.64))
                painter.drawPoint(QPointF(place.left() + dot * 0.32, place.center().y()))
            words, elide = place.adjusted(dot * (row.cluster is not None), 0, 0, 0), Qt.TextElideMode.ElideRight
            least = min(one.horizontalAdvance(row.text), words.width() / 2)
            value = one.elidedText(" ".join(row.value.split()), elide, words.width() - least - pad)
            text = one.elidedText(" ".join(row.text.split()), elide, words.width() - one.horizontalAdvance(value))
            painter.setFont(font)
            painter.setPen(QColor(theme.text if row.strong or row.cluster is not None else theme.muted))
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, text)
            painter.setPen(QColor(theme.text))
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, value)
            place.translate(0, line)
