"""The elbow chart, the other criteria beside it, and the verdict on k."""

from PySide6.QtWidgets import QLayout

from kmeans_gui.model.analysis.choose_k.verdict import Verdict
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.requests.runs import SweepRecord
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.texts import tip
from kmeans_gui.ui.panels.charts.elbow import ElbowChart
from kmeans_gui.ui.panels.panel import Panel, Place, Services
from kmeans_gui.ui.widgets.controls import Segments, action_button, show_value, spin
from kmeans_gui.ui.widgets.layouts import column, label

WORKING = "Finding the best fit for each k…"
USUAL_K_MAX = 10
AUTOMATIC = 1  # the spin box's lowest value
SHORT_NAMES = {"Calinski-Harabasz": "C-H", "Gap statistic": "Gap"}


class ElbowPanel(Panel):
    key, title, live = "elbow", "Elbow", True
    place = Place("right", 50)
    _concealed = False

    def build(self, store: Store, services: Services) -> QLayout:
        self.sweep: Watch[SweepRecord] = self.watch()
        self.verdict, self.remark = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self.criteria = Segments(
            "The k that each criterion chooses",
            lambda name: store.edit("Show criterion", edits.with_display, criterion=name),
            {None: "Elbow\n…"},
        )
        self.k_max = spin("Largest k tried", AUTOMATIC, MAX_K, self._set_range)
        self.k_max.setSpecialValueText("k up to: auto")
        self.k_max.setPrefix("k up to: ")
        self.extras.addWidget(self.k_max)
        self.offer = action_button(services.actions["suggested"], "", "primary")
        self.chart = ElbowChart()
        self.chart.picked.connect(
            lambda k: store.edit(f"Show k = {k}", edits.show_from_sweep, store.shown_centroids, k)
        )
        return column(self.chart, self.verdict, self.offer, self.remark, self.criteria, spacing=5, grow=self.chart)

    def present(self, *, concealed: bool) -> None:
        """Before a question is answered, there is only the curve."""
        self._concealed = concealed
        self.k_max.hide()
        for part in self.verdict, self.criteria:
            part.setVisible(not concealed)
        self.follow()

    def _set_range(self, value: int) -> None:
        if self.store.scene.controls.k_max is None and value == AUTOMATIC + 1:
            value = len(self.chart.costs) + 1  # a step up from "auto" means one more than it shows
        self.store.edit("Change the range of k", edits.with_controls, k_max=None if value == AUTOMATIC else value)

    def refresh(self) -> str | None:
        store, scene = self.store, self.store.scene
        self.chart.plotItem.setOpacity(0.3 if store.drafting and scene.sweep != self.sweep.request else 1)
        if store.drafting:
            return self.empty.text() if self.is_empty else None
        show_value(self.k_max, scene.controls.k_max or AUTOMATIC)
        if self.no_points():
            self.sweep.want(None)
            return "The cost for each k appears here once there are points."
        sweep_record = self.sweep.want(scene.sweep) or self.sweep.partial
        if self.sweep.stopped or self.sweep.error:
            return WORKING
        request = store.run_request
        current = request.k if request and request.method_name == "kmeans" else None
        if self._concealed:
            sweep_record, current = SweepRecord(sweep_record.records if sweep_record else ()), None
        self._offer(sweep_record.verdict if sweep_record else None)
        if self.differs("sweep", sweep_record, self._concealed, scene.display.criterion, current, scene.sweep):
            self._show(sweep_record or SweepRecord(()), current)
        return None

    def _offer(self, verdict: Verdict | None) -> None:
        """The better method in one click, until it is on screen."""
        scene = self.store.scene
        better = (
            scene.sweep.run_of(verdict.suggested_k, verdict.method) if verdict and verdict.status == "shapes" else None
        )
        if better:
            self.offer.setText(f"Find them by {better.method_name}")
        self.offer.setVisible(better not in (None, self.store.run_request))

    def _show(self, sweep_record: SweepRecord, current: int | None) -> None:
        scene, verdict = self.store.scene, sweep_record.verdict
        criteria = {criterion.name: criterion for criterion in verdict.criteria} if verdict else {}
        shown = criteria.get(scene.display.criterion or "")
        k_max = scene.controls.k_max or USUAL_K_MAX
        self.chart.show_sweep(
            sweep_record, k_max, method_for(scene.setup.metric).cost_name, shown, current, self.store.theme
        )
        self.verdict.setText(verdict.sentence.replace(" = ", "\u00a0=\u00a0") if verdict else WORKING)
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
