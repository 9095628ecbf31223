"""The cost for each k, with one other criterion over it."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from kmeans_gui.model.analysis.choose_k.verdict import Criterion
from kmeans_gui.model.session.requests.runs import SweepRecord
from kmeans_gui.ui.look.texts import compact, number
from kmeans_gui.ui.look.theme import Theme, faded
from kmeans_gui.ui.panels.charts.chart import Chart

# Stretched to the full height, a wobble that means nothing would look like a peak.
LEAST_SPANS = {"Gap statistic": 0.6, "Silhouette": 0.3}


class ElbowChart(Chart):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__("Elbow chart")
        self.costs: list[float] = []
        self._cost_name = ""
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_sweep(
        self,
        sweep_record: SweepRecord,
        k_max: int,
        cost_name: str,
        criterion: Criterion | None,
        current: int | None,
        theme: Theme,
    ) -> None:
        self.restyle(theme)
        self.costs, self._cost_name = [record.sse for record in sweep_record.records], cost_name
        costs, ks, verdict = self.costs, range(1, len(self.costs) + 1), sweep_record.verdict
        top, last = max(costs, default=1) or 1, len(costs) if verdict else max(len(costs), k_max)
        every = last // 13 + 1
        self.plotItem.getAxis("bottom").setTicks([[(k, str(k)) for k in range(every, last + 1, every)]])
        self.plotItem.setRange(xRange=(0.4, last + 0.6), yRange=(-0.05 * top, 1.17 * top), padding=0)
        self.write(f"{cost_name} by k", last + 0.3, 1.02 * top, theme.muted, theme, (1, 0))
        if verdict and not (verdict.status == "too_few_rows" and verdict.suggested_k == 1):
            band = (verdict.suggested_k - 0.4, verdict.suggested_k + 0.4)
            self.plotItem.addItem(
                pg.LinearRegionItem(band, brush=faded(theme.accent, 0.12), pen=pg.mkPen(None), movable=False)
            )
            side = min(max((verdict.suggested_k - 1) / max(last - 1, 1), 0.2), 0.8)
            self.write("suggested", verdict.suggested_k, 1.17 * top, theme.accent, theme, (side, 0))
        self._show_criterion(criterion, top, theme)
        sizes = [theme.px(11 if k == current else 7 if last <= 25 else 4) for k in ks]
        fills = [theme.accent if k == current else theme.surface for k in ks]
        line, outline = self.pen(theme.accent, 2 * theme.scale), self.pen(theme.accent, 1.6)
        if costs:
            dots = {"symbol": "o", "symbolSize": sizes, "symbolBrush": fills, "symbolPen": outline}
            self.plotItem.plot(list(ks), costs, pen=line, antialias=True, **dots)
        if verdict and verdict.elbow:
            at = verdict.elbow, costs[verdict.elbow - 1]
            ring = {"symbolSize": theme.px(18), "symbolBrush": None, "symbolPen": self.pen(theme.text, 1.4)}
            self.plotItem.plot([at[0]], [at[1]], symbol="o", antialias=True, **ring)
            self.write("elbow", *at, theme.text, theme, (-0.1, 1.2))

    def _show_criterion(self, criterion: Criterion | None, top: float, theme: Theme) -> None:
        """On a scale of its own, stretched over the height of the cost curve."""
        self.plotItem.showAxis("right", bool(criterion and criterion.values))
        if criterion is None or not criterion.values:
            return
        values, colour = np.array(criterion.values), theme.cluster(5)
        low, span = values.min(), max(np.ptp(values), LEAST_SPANS.get(criterion.name, 0)) or 1
        axis = self.plotItem.getAxis("right")
        axis.setTextPen(colour)
        axis.setWidth(theme.px(42))
        step = next(one for factor in (1, 2, 5, 10) if span / (one := factor * 10 ** np.floor(np.log10(span / 5))) <= 5)
        # The chart begins a little below the curve, which leaves room for a round value just under its lowest.
        ticks = step * np.arange(np.ceil((low - 0.04 * span) / step), (low + 1.1 * span) / step)
        axis.setTicks([[((tick - low) / span * top, compact(tick + 0.0)) for tick in ticks]])
        sizes = [theme.px(10 if k == criterion.choice else 4) for k in criterion.ks]
        pen = self.pen(colour, 1.6 * theme.scale, style=Qt.PenStyle.DashLine)
        dots = {"symbol": "d", "symbolSize": sizes, "symbolBrush": colour, "symbolPen": colour}
        self.plotItem.plot(criterion.ks, (values - low) / span * top, pen=pen, antialias=True, **dots)

    def _k_at(self, event: QMouseEvent) -> int | None:
        k = round(self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint())).x())
        return k if 1 <= k <= len(self.costs) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (k := self._k_at(event)):
            self.picked.emit(k)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        k = self._k_at(event)
        self.setToolTip(f"k = {k}: {self._cost_name} {number(self.costs[k - 1], 6)}. Click to show." if k else "")
