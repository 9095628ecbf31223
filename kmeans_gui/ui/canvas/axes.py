"""The canvas's axes, which read in the file's units."""

from math import ceil, floor, log10

from PySide6.QtCore import QLineF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from kmeans_gui.model.tables.projection import Axis, Plane
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme, faded

FIT_MARGIN = 26  # pixels round the data when the view is fitted
Ticks = list[tuple[float, str]]


def plot_area(whole: QRect, theme: Theme) -> QRect:
    return whole.adjusted(theme.px(66), 2, -theme.px(12), -theme.px(38))


def _ticks(axis: Axis, low: float, high: float, pixels: int, gap: float) -> Ticks:
    """Round values in the file's units, at least `gap` pixels apart, each with its place on the plane."""
    first, last = axis.to_units(low), axis.to_units(high)
    rough = (last - first) * gap / max(pixels, 1)
    if not 1e-300 < rough < 1e300:
        return []
    power = floor(log10(rough))
    step = next(multiple * 10.0**power for multiple in (1, 2, 5, 10) if multiple * 10.0**power >= rough)
    decimals = max(-floor(log10(step) + 1e-9), 0)

    def written(value: float) -> str:
        if value and step >= 1e5 and abs(value) < 1e15:
            unit, suffix = (1e9, "B") if step >= 1e8 else (1e6, "M")
            return f"{value / unit:,.10g}{suffix}"
        return f"{value:,.{decimals}f}" if decimals < 7 and abs(value) < 1e15 else f"{value:.6g}"

    values = (count * step for count in range(ceil(first / step), floor(last / step) + 1))
    return [(axis.from_units(value), written(value)) for value in values]


def _both_ticks(plane: Plane, viewport: Viewport, theme: Theme) -> tuple[Ticks, Ticks]:
    left, right, bottom, top = viewport.bounds
    across, up = plane.axes
    x_ticks = _ticks(across, left, right, viewport.width, 56 * theme.scale)
    if (longest := max((len(text) for _, text in x_ticks), default=0)) > 7:
        x_ticks = _ticks(across, left, right, viewport.width, 8 * longest * theme.scale)
    return x_ticks, _ticks(up, bottom, top, viewport.height, 40 * theme.scale) if up else []


def draw_grid(painter: QPainter, plane: Plane, viewport: Viewport, theme: Theme) -> None:
    x_ticks, y_ticks = _both_ticks(plane, viewport, theme)
    columns = (round(viewport.point(x, 0).x()) for x, _ in x_ticks)
    rows = (round(viewport.point(0, y).y()) for y, _ in y_ticks)
    painter.setPen(QPen(faded(theme.text, 0.05), 0))
    painter.drawLines([QLineF(x, 0, x, viewport.height) for x in columns])
    painter.drawLines([QLineF(0, y, viewport.width, y) for y in rows])


def draw_axes(painter: QPainter, plane: Plane, viewport: Viewport, theme: Theme) -> None:
    """Outside the plot, whose top left corner is the painter's origin."""
    x_ticks, y_ticks = _both_ticks(plane, viewport, theme)
    width, height, line = viewport.width, viewport.height, theme.px(16)
    centred = Qt.AlignmentFlag.AlignCenter
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(theme.border), 1))
    painter.drawRect(QRectF(-0.5, -0.5, width + 1, height + 1))
    painter.setPen(QColor(theme.muted))
    painter.setFont(theme.font(11))
    metrics = QFontMetricsF(painter.font())
    for x, text in x_ticks:
        at = viewport.point(x, 0).x()
        if at + metrics.horizontalAdvance(text) / 2 < width + theme.px(12):
            painter.drawText(QRectF(at - 100, height + 3, 200, line), centred, text)
    for y, text in y_ticks:
        at, room = viewport.point(0, y).y(), theme.px(44)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideLeft, room)
        if at > line / 3:
            beside = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(QRectF(-room - 5, at - line / 2, room, line), beside, text)
    painter.setFont(theme.font(12, bold=True))

    def title(axis: Axis, area: QRectF) -> None:
        text = " ".join(axis.label.split())
        shown = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, centred, shown)

    title(plane.axes[0], QRectF(0, height + line + 3, width, line))
    if plane.axes[1]:
        painter.save()
        painter.rotate(-90)
        title(plane.axes[1], QRectF(-height, -theme.px(64), height, line))
        painter.restore()
