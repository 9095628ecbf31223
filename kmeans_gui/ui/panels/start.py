"""The start panel: how the next run begins, and when a run stops."""

from typing import Any, get_args

from PySide6.QtWidgets import QDoubleSpinBox, QLayout, QSizePolicy

from kmeans_gui.model.limits import LARGEST_COUNT, MAX_K
from kmeans_gui.model.methods.catalogue import method_titles
from kmeans_gui.model.methods.seeding import Seeding
from kmeans_gui.model.session import edits, setup_edits
from kmeans_gui.model.session.requests.runs import ORIGIN_NAMES
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.panels.panel import Panel, Place, Services, exploring
from kmeans_gui.ui.widgets.controls import Choice, action_button, show_value, spin, tool_button, typed
from kmeans_gui.ui.widgets.layouts import column, form, label, row


class _Epsilon(QDoubleSpinBox):
    """Shows 0.0001 without the zeros that would pad it to the full precision."""

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "f", self.decimals()).rstrip("0").rstrip(self.locale().decimalPoint())


class StartPanel(Panel):
    key, title, exportable = "start", "Start", False
    place = Place("left", 30, exploring)

    def build(self, store: Store, services: Services) -> QLayout:
        self.k = spin("Number of clusters for the next start", 1, MAX_K, lambda k: self._set("Change k", k=k))
        self.seeding = Choice(
            "How New start chooses its centroids",
            lambda name: self._set("Change the kind of start", seeding=name),
            {name: ORIGIN_NAMES[name] for name in get_args(Seeding)},
        )
        self.seed = spin(
            "Seed of the next start", 0, LARGEST_COUNT // 2, lambda seed: self._set("Change seed", seed=seed)
        )
        self.method = Choice(
            "Method: k-means for round groups, a mixture for long ones, linkage for rings and chains",
            lambda name: store.edit("Change method", edits.change_method, store.shown_centroids, name),
        )
        self.distance = Choice(
            "Distance. Manhattan gives k-medians",
            lambda name: store.edit("Change distance", setup_edits.change_setup, store.shown_centroids, metric=name),
            {"euclidean": "Euclidean", "manhattan": "Manhattan"},
        )
        self.max_iter = spin("Stop after this many iterations", 1, 10_000, lambda _: self._set_stopping())
        self.epsilon = typed(_Epsilon(decimals=9, maximum=1e9, singleStep=0.01, prefix="ε "), "Epsilon")
        self.epsilon.setToolTip("Epsilon: stop when the centroids move no more than this, in scaled units")
        self.epsilon.valueChanged.connect(lambda _: self._set_stopping())
        for field in self.k, self.seed, self.epsilon, self.max_iter:
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        seed = label("Seed", "muted")
        seed.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.new_start = action_button(services.actions["new_start"], "New start")
        self.best_fit = action_button(services.actions["best_fit"], "Best fit", "primary")
        self.extras.addWidget(tool_button(services.actions["type_centroids"], text=True))
        self.extras.addWidget(tool_button(services.actions["clear"], text=True))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        fields = form(
            ("Method", self.method),
            ("Clusters", row(self.k, seed, self.seed)),
            ("New start", self.seeding),
            ("Distance", self.distance),
            ("Stop at", row(self.max_iter, self.epsilon)),
        )
        return column(fields, row(self.new_start, self.best_fit), spacing=9)

    def _set(self, label: str, **changes: Any) -> None:
        self.store.edit(label, edits.with_controls, **changes)

    def _set_stopping(self) -> None:
        self.store.edit("Change when a run stops", edits.change_stopping, self.max_iter.value(), self.epsilon.value())

    def refresh(self) -> None:
        controls = self.store.scene.controls
        if self.differs("controls", controls, self.store.scene.setup.metric):
            show_value(self.k, controls.k)
            show_value(self.seed, controls.seed)
            show_value(self.max_iter, controls.max_iter)
            show_value(self.epsilon, controls.epsilon)
            self.method.offer(method_titles(self.store.scene.setup.metric))
            self.method.show_value(controls.method_name)
            for field in self.seeding, self.max_iter, self.epsilon:
                field.setEnabled(edits.takes_start(self.store.scene))
            self.seeding.show_value(controls.seeding)
            self.distance.show_value(self.store.scene.setup.metric)
