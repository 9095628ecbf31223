"""A pyqtgraph plot in the program's look."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtWidgets import QFrame

from kmeans_gui.ui.look.texts import compact
from kmeans_gui.ui.look.theme import Theme


class _CompactAxis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [compact(value) for value in values]


class Chart(pg.PlotWidget):
    def __init__(self, name: str) -> None:
        super().__init__(axisItems={"left": _CompactAxis("left")}, enableMenu=False)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAntialiasing(True)
        self.setMinimumHeight(90)
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.disableAutoRange()

    def restyle(self, theme: Theme) -> None:
        self.plotItem.clear()
        self.setBackground(theme.surface)
        for side in "left", "bottom", "right":
            axis = self.plotItem.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(pg.mkPen(theme.border))
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=theme.font(11), tickLength=0, maxTickLevel=0, tickTextOffset=4)
        self.plotItem.getAxis("left").setWidth(theme.px(38))
        self.plotItem.getAxis("bottom").setHeight(theme.px(20))

    def pen(self, colour: Any, width: float, **options: Any) -> Any:
        """pyqtgraph counts a pen's width in device pixels, which makes lines thin on a sharp screen."""
        return pg.mkPen(colour, width=width * self.devicePixelRatioF(), **options)

    def write(self, text: str, x: float, y: float, colour: Any, theme: Theme, anchor: tuple[float, float]) -> None:
        item = pg.TextItem(text, color=colour, anchor=anchor)
        item.setFont(theme.font(11, bold=True))
        item.setPos(x, y)
        self.plotItem.addItem(item)
