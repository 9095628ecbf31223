"""A plot with the canvas's axes, which read in the file's units."""

from itertools import pairwise, product
from math import floor, log10

import pyqtgraph as pg
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics

from kmeans_gui.model.session.state import Rectangle
from kmeans_gui.model.tables.projection import Axis, Plane
from kmeans_gui.ui.canvas.plot import Plot
from kmeans_gui.ui.look.texts import number
from kmeans_gui.ui.look.theme import Theme

# In pixels, at the theme's normal scale.
FIT_MARGIN = 26  # round the data when the view is fitted
LABEL_WIDTH = 30  # the least that the left axis keeps for its labels
TITLE_HEIGHT = 28
LABEL_GAP = 14


def tick_label(value: float, spacing: float) -> str:
    """With every digit that tells it from a tick `spacing` away."""
    value = round(value / spacing) * spacing
    decimals = max(-floor(log10(spacing) + 1e-9), 0)
    if decimals > 6 or abs(value) >= 1e15:
        return f"{value:,.15g}"
    if value and spacing >= 1e6:
        return f"{value / 1e9:,.15g}B" if spacing >= 1e9 else f"{value / 1e6:,.15g}M"
    return f"{value:,.{decimals}f}"


def ticks_in_units(
    item: pg.AxisItem, axis: Axis, pixels: int, metrics: QFontMetrics, span: tuple[float, float]
) -> dict[float, str]:
    """Labels of round values in the file's units, by their places on the plane, for an item `pixels` long.
    They lie within `span`, on the plane.

    pyqtgraph spaces the values evenly. On a curved scale, such as a logarithm, they crowd at one end, so those with no
    room are dropped and each gap that still curves gets ticks of its own.
    """
    unit = pixels / (item.range[1] - item.range[0])
    low, high = max(span[0], item.range[0]), min(span[1], item.range[1])
    ticks: dict[float, str] = {}

    def has_room(at: float, label: str) -> bool:
        needed = metrics.horizontalAdvance(label) + LABEL_GAP if item.orientation == "bottom" else 2 * metrics.height()
        return all(abs(at - other) * unit >= needed for other in ticks)

    def fill(begin: float, end: float) -> None:
        first, last, count = axis.to_units(begin), axis.to_units(end), len(ticks)
        if not 1e-300 < last - first < 1e300:
            return
        curves = abs(axis.from_units((first + last) / 2) - (begin + end) / 2) * unit > LABEL_GAP
        for (spacing, values), odd in product(item.tickValues(first, last, (high - low) * unit), (0, 1)):
            before, batch = dict(ticks), [value for value in values if round(value / spacing) % 2 == odd]
            for value in batch:
                if has_room(at := axis.from_units(value), label := tick_label(value, spacing)):
                    ticks[at] = label
            if not curves and len(before) > max(count, 1) and len(ticks) < len(before) + len(batch):
                for at in ticks.keys() - before.keys():  # a straight scale takes all of a batch or none
                    del ticks[at]
                break
        if curves and len(ticks) > count:
            for gap in pairwise([begin, *sorted(at for at in ticks if begin < at < end), end]):
                fill(*gap)

    for at, label in axis.level_ticks.items():
        ticks |= {at: label} if has_room(at, label) else {}
    if not axis.level_ticks:
        fill(low, high)
    return ticks


class ScatterPlot(Plot):
    def __init__(self) -> None:
        super().__init__(("bottom", "left"))
        self._shown: object = None
        self._label_width = 0

    def restyle(self, theme: Theme) -> None:
        super().restyle(theme)
        self.box.setBorder(theme.border, cosmetic=False)
        for item in self.axes.values():
            item.setGrid(255)
            item.setTickPen(theme.text)
            item.setTickDensity(1.7)
            item.setStyle(tickFont=theme.font(11), tickAlpha=0.05, maxTickLevel=0, tickTextOffset=5)
            item.label.setFont(theme.font(12, bold=True))
            item.label.setDefaultTextColor(theme.muted)
            item.showLabel()

    def show_plane(self, plane: Plane | None, zoom: Rectangle | None, theme: Theme, headroom: int = 2) -> None:
        """Lay the plot out for `zoom`, or for all of `plane`, with room for the longest label and `headroom` above."""
        if theme != self.theme:
            self.restyle(theme)
        if plane is None or self._shown == (shown := (plane, zoom, theme, self.size(), headroom)):
            return
        self._shown = shown
        # While zoomed the room only grows, so that the plot does not shake as labels come and go.
        self._label_width = max(self._label_width if zoom else 0, theme.px(LABEL_WIDTH))
        metrics, title = QFontMetrics(theme.font(11)), theme.px(TITLE_HEIGHT)
        fitted = None if zoom or len(plane.x) < 2 else plane.bounds
        while True:
            area = QRect(self.rect()).adjusted(
                title + self._label_width, headroom, -theme.px(12), -title - theme.px(10)
            )
            self.lay_out(area, zoom or plane.bounds, 0 if zoom else theme.px(FIT_MARGIN), equal=plane.keeps_distances)
            labels = self._label_axis("left", plane.axes[1], area.height(), theme, fitted and fitted[2:])
            if (widest := max(map(metrics.horizontalAdvance, labels), default=0)) <= self._label_width:
                break
            self._label_width = widest
        self._label_axis("bottom", plane.axes[0], area.width(), theme, fitted and fitted[:2])

    def _label_axis(
        self, side: str, axis: Axis | None, pixels: int, theme: Theme, data: tuple[float, float] | None
    ) -> list[str]:
        """`data` is the range of the points while the view is fitted to them.

        One scale for both axes leaves spare room along one. That gets no labels, or hours would run from -30 to 50.
        """
        item, metrics, pixels = self.axes[side], QFontMetrics(theme.font(11)), max(pixels, 1)
        margin = theme.px(FIT_MARGIN) * (item.range[1] - item.range[0]) / pixels
        if axis is None:
            ticks = {}
        elif data and data[1] - data[0] < margin and not axis.level_ticks:  # squashed flat by the other axis
            ticks = {sum(data) / 2: " to ".join(dict.fromkeys(number(axis.to_units(end)) for end in data))}
        else:
            ticks = ticks_in_units(
                item, axis, pixels, metrics, (data[0] - margin, data[1] + margin) if data else item.range
            )
        item.setTicks([list(ticks.items())])
        name = " ".join(axis.title.split()) if axis else ""
        title = QFontMetrics(item.label.font()).elidedText(name, Qt.TextElideMode.ElideRight, pixels)
        if title != item.label.toPlainText():
            item.label.setPlainText(title)  # `setLabel` would read a column's name as HTML
        item.resizeEvent()  # centres the title
        return list(ticks.values())
