"""The elbow chart, the other criteria beside it, and the verdict on k."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from kmeans_gui.model.analysis.verdict import Criterion
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.fits import Swept
from kmeans_gui.ui.labels import label
from kmeans_gui.ui.layouts import column
from kmeans_gui.ui.panels.chart import Chart, compact
from kmeans_gui.ui.panels.panel import Panel
from kmeans_gui.ui.store import Store
from kmeans_gui.ui.texts import number, tip
from kmeans_gui.ui.theme import Theme, faded
from kmeans_gui.ui.watch import Watch
from kmeans_gui.ui.widgets import Segments, show_value, spin

USUAL_K_MAX = 10
AUTOMATIC = 1  # the spin box's lowest value
# Stretched to the full height, a wobble that means nothing would look like a peak.
LEAST_SPANS = {"Gap statistic": 0.6, "Silhouette": 0.3}
SHORT_NAMES = {"Calinski-Harabasz": "C-H", "Gap statistic": "Gap"}


class ElbowChart(Chart):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__("Elbow chart")
        self.costs: list[float] = []
        self._cost_name = ""
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_sweep(
        self, swept: Swept, k_max: int, cost_name: str, criterion: Criterion | None, current: int | None, theme: Theme
    ) -> None:
        self.restyle(theme)
        self.costs, self._cost_name = [trace.sse for trace in swept.traces], cost_name
        costs, ks, verdict = self.costs, range(1, len(self.costs) + 1), swept.verdict
        top, last = max(costs, default=1) or 1, len(costs) if verdict else max(len(costs), k_max)
        every = last // 13 + 1
        self.plotItem.getAxis("bottom").setTicks([[(k, str(k)) for k in range(every, last + 1, every)]])
        self.plotItem.setRange(xRange=(0.4, last + 0.6), yRange=(-0.05 * top, 1.17 * top), padding=0)
        self.write(f"{cost_name} by k", last + 0.6, 1.02 * top, theme.muted, theme, (1, 0))
        if verdict:
            band = (verdict.suggested_k - 0.4, verdict.suggested_k + 0.4)
            self.plotItem.addItem(
                pg.LinearRegionItem(band, brush=faded(theme.accent, 0.12), pen=pg.mkPen(None), movable=False)
            )
            side = min(max((verdict.suggested_k - 1) / max(last - 1, 1), 0.2), 0.8)
            self.write("suggested", verdict.suggested_k, 1.17 * top, theme.accent, theme, (side, 0))
        self._show_criterion(criterion, top, theme)
        sizes = [theme.px(11 if k == current else 7 if last <= 25 else 4) for k in ks]
        fills = [theme.accent if k == current else theme.surface for k in ks]
        line, rim = self.pen(theme.accent, 2 * theme.scale), self.pen(theme.accent, 1.6)
        if costs:
            dots = {"symbol": "o", "symbolSize": sizes, "symbolBrush": fills, "symbolPen": rim}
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
        axis.setTicks([[(share * top, compact(low + share * span)) for share in (0, 0.5, 1)]])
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


class ElbowPanel(Panel):
    key, title, live = "elbow", "Elbow", True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.sweep: Watch[Swept] = self.watch()
        self.chart = ElbowChart()
        self.chart.picked.connect(lambda k: store.edit(f"Show k = {k}", edits.show_swept, store.markers, k))
        self.verdict, self.remark = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self.criteria = Segments("The k that each criterion chooses", {None: "Elbow\n…"})
        self.criteria.chosen.connect(lambda name: store.edit("Show criterion", edits.with_display, criterion=name))
        self.k_max = spin("Largest k tried", AUTOMATIC, MAX_K, self._set_range)
        self.k_max.setSpecialValueText("k up to: auto")
        self.k_max.setPrefix("k up to: ")
        self.extras.addWidget(self.k_max)
        self.assemble(column(self.chart, self.verdict, self.remark, self.criteria, spacing=5, grow=self.chart))

    def _set_range(self, value: int) -> None:
        if self.store.scene.controls.k_max is None and value == AUTOMATIC + 1:
            value = len(self.chart.costs) + 1  # a step up from "auto" means one more than it shows
        self.store.edit("Change the range of k", edits.with_controls, k_max=None if value == AUTOMATIC else value)

    def refresh(self) -> str | None:
        store, scene = self.store, self.store.scene
        if store.drafting:
            self.chart.plotItem.setOpacity(1 if scene.sweep == self.sweep.request else 0.3)
            return self.empty.text() if self.is_empty else None
        self.chart.plotItem.setOpacity(1)
        show_value(self.k_max, scene.controls.k_max or AUTOMATIC)
        if self.no_points():
            self.sweep.want(None)
            return "The cost for each k appears here once there are points."
        swept = self.sweep.want(scene.sweep) or self.sweep.partial
        if self.sweep.stopped or self.sweep.error:
            return ""
        fit = store.fit
        current = fit.k if fit else None
        if self.differs("sweep", swept, scene.display.criterion, current, scene.sweep):
            self._show(swept or Swept(()), current)
        return None

    def _show(self, swept: Swept, current: int | None) -> None:
        scene, verdict = self.store.scene, swept.verdict
        criteria = {criterion.name: criterion for criterion in verdict.criteria} if verdict else {}
        shown = criteria.get(scene.display.criterion or "")
        k_max = scene.controls.k_max or USUAL_K_MAX
        self.chart.show_sweep(swept, k_max, scene.setup.cost_name, shown, current, self.store.theme)
        self.verdict.setText(verdict.sentence if verdict else "Finding the best fit for each k…")
        self.criteria.setEnabled(verdict is not None)
        remarks = []
        if verdict:
            chips = {name: f"{SHORT_NAMES.get(name, name)}\n{one.choice or '–'}" for name, one in criteria.items()}
            self.criteria.offer({None: f"Elbow\n{verdict.elbow or '–'}", **chips})
            self.criteria.show_value(shown and shown.name)
            for name in criteria:
                self.criteria.buttons[name].setToolTip(tip(f"{name}: click for its curve"))
            if shown:
                remarks.append(f"{shown.name}, dashed: {'higher' if shown.higher_is_better else 'lower'} is better.")
            if sampled := [one for one in criteria.values() if one.sample_size]:
                names = ", ".join(SHORT_NAMES.get(one.name, one.name) for one in sampled)
                remarks.append(f"{names}: up to {max(one.sample_size or 0 for one in sampled):,} sampled rows.")
        else:
            self.criteria.offer(
                {key: f"{chip.text().split(chr(10))[0]}\n…" for key, chip in self.criteria.buttons.items()}
            )
        self.remark.setText(" ".join(remarks))
        self.remark.setVisible(bool(remarks))
