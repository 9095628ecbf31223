"""The card that names the row under the pointer."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, Qt

from kmeans_gui.ui.canvas.drawing.overlays import draw_caption
from kmeans_gui.ui.canvas.drawing.points import point_radius
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.thumbnails import tile_image
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.texts import cell_text
from kmeans_gui.ui.look.theme import Theme

MOST_VALUES = 5
MOST_NAMES = 2


def describe_point(frame: Frame, point: int) -> list[str]:
    table, row = frame.setup.table, int(frame.features.rows[point])
    heading = f"Row {row + 1:,}"
    if frame.labels is not None and frame.labels[point] < len(frame.tags):
        heading += f"  ·  {frame.tags[frame.labels[point]].title}"
    if frame.model and (shares := frame.model.memberships(frame.features.points[[point]])):
        heading += f" ({shares.probability[0]:.0%} likely)"
    names = [column for column in table.columns if column.values is None or column.is_label][:MOST_NAMES]
    on_axes = [axis.label for axis in frame.plane.axes if axis and axis.label in frame.setup.columns]
    values = [] if table.tile else list(dict.fromkeys([*on_axes, *frame.setup.columns]))[:MOST_VALUES]
    shown = dict.fromkeys([*names, *map(table.column, values)])
    return [heading, *(f"{column.name}: {cell_text(column, row)[:200] or 'missing'}" for column in shown)]


def draw_hover(painter: QPainter, frame: Frame, point: int, viewport: Viewport, theme: Theme) -> None:
    at, area = viewport.point(frame.plane.x[point], frame.plane.y[point]), viewport.pixel_rect
    painter.setPen(QPen(QColor(theme.text), 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(at, *[point_radius(len(frame.plane.x)) * theme.scale + 2.5] * 2)
    card = draw_caption(painter, describe_point(frame, point), at + QPointF(16, 14), area, theme)
    if frame.setup.table.tile:
        side = theme.px(84)
        top = card.top() - side - 4 if card.top() > side + 8 else card.bottom() + 4
        image = tile_image(frame.setup, frame.features.to_units(frame.features.points[point]))
        painter.drawImage(QRectF(card.left(), top, side, side), image)
