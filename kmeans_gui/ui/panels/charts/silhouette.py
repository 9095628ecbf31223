"""The silhouette plot: each cluster's points, from the best placed to the worst."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from kmeans_gui.model.analysis.profiles.silhouette import Silhouettes
from kmeans_gui.model.basics import Labels
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.ui.look.theme import Theme, faded
from kmeans_gui.ui.panels.charts.chart import Chart

POINTS_A_CURVE = 120


class SilhouetteChart(Chart):
    def __init__(self) -> None:
        super().__init__("Silhouette plot")
        self.setMinimumHeight(60)

    def show_values(
        self, found: Silhouettes, labels: Labels, tags: Tags, colours: Sequence[QColor], theme: Theme
    ) -> None:
        self.restyle(theme)
        gap, left, ticks, clusters = 0.012 * len(found.values), 0.0, [], labels[found.rows]
        for cluster, (tag, colour) in enumerate(zip(tags, colours, strict=True)):
            values = np.sort(found.values[clusters == cluster])[::-1]
            if len(values):
                shares = np.linspace(0, 1, POINTS_A_CURVE)
                heights = values[(shares * (len(values) - 1)).round().astype(int)]
                curve = pg.PlotCurveItem(left + shares * len(values), heights, pen=colour, antialias=True)
                curve.setFillLevel(0)
                curve.setBrush(faded(colour, 0.75))
                self.plotItem.addItem(curve)
                ticks.append((left + len(values) / 2, str(tag.number)))
                left += len(values) + gap
        mean = float(found.values.mean())
        self.plotItem.addLine(y=mean, pen=pg.mkPen(theme.text, style=Qt.PenStyle.DashLine))
        sample = f" on {len(found.values):,} sampled rows" if found.sampled else ""
        self.write(f"Mean silhouette {mean:.2f}{sample}", left, 1.25, theme.text, theme, (1, 0))
        self.plotItem.getAxis("bottom").setTicks([ticks])
        self.plotItem.getAxis("left").setTicks([[(value, f"{value:g}") for value in (-1, -0.5, 0, 0.5, 1)]])
        self.plotItem.setRange(xRange=(-gap, left), yRange=(min(found.values.min(), 0) - 0.08, 1.25), padding=0)
