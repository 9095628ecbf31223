"""A column's name, and how it is clustered: its transform, its weight and the order of its answers."""

from dataclasses import replace

from PySide6.QtWidgets import QAbstractItemView, QDoubleSpinBox, QLineEdit, QListWidget, QWidget

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.limits import MAX_WEIGHT
from kmeans_gui.model.session import setup_edits
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.categories import answers_in_order, transforms_for
from kmeans_gui.model.tables.feature import Treatment
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Dialog
from kmeans_gui.ui.widgets.controls import Choice, Notice, button, typed
from kmeans_gui.ui.widgets.layouts import STRETCH, boxed, column, form, label, row

TRANSFORMS = {
    "auto": "Automatic",
    "linear": "Plain numbers",
    "log": "Log: compare by ratio",
    "ordered": "Ordered categories",
    "unordered": "Unordered categories",
}


class ColumnDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store, name: str | None = None) -> None:
        super().__init__(parent, store, "Column settings", "Apply")
        names = [one.name for one in store.scene.setup.table.columns]
        self.column = Choice("Column", self._show, dict(zip(names, names, strict=True)), letters=40)
        self.name, self.problem = QLineEdit(), Notice()
        self.name.setAccessibleName("Name")
        self.transform = Choice("Transform", lambda _: self._show_order())
        self.weight = typed(QDoubleSpinBox(minimum=0.01, maximum=MAX_WEIGHT, singleStep=0.5, prefix="× "), "Weight")
        self.order = QListWidget()
        self.order.setAccessibleName("Answers, from low to high")
        self.order.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.up, self.down = button("Up", lambda: self._move(-1)), button("Down", lambda: self._move(1))
        advice = row(label("From low to high. Drag to reorder.", "muted"), STRETCH, self.up, self.down)
        self._ordering = boxed(column(advice, self.order))
        fields = ("Column", self.column), ("Name", self.name), ("Transform", self.transform), ("Weight", self.weight)
        self.assemble(column(form(*fields), self._ordering, self.problem, STRETCH, spacing=12, grow=self._ordering))
        self._show(name or next(iter(store.scene.setup.columns), names[0]))

    def _show(self, name: str) -> None:
        setup = self.store.scene.setup
        self._column, self._treatment = setup.table.column(name), setup.treatment(name)
        self.column.show_value(name)
        self.name.setText(name)
        self.name.home(False)
        self.transform.offer({one: TRANSFORMS[one] for one in transforms_for(self._column)})
        self.transform.show_value(self._treatment.transform)
        self.weight.setValue(self._treatment.weight)
        self._show_order()

    def _show_order(self) -> None:
        self.problem.say("")
        try:
            self._usual = answers_in_order(self._column, replace(self._treatment, transform=self.transform.value))
        except KMeansError as error:
            self._usual = ()
            self.problem.say(str(error) * (self.transform.value == "ordered"))
        self.order.clear()
        self.order.addItems(self._usual)
        self._ordering.setVisible(bool(self._usual))

    def _move(self, by: int) -> None:
        if (at := self.order.currentRow()) >= 0 and 0 <= at + by < self.order.count():
            self.order.insertItem(at + by, self.order.takeItem(at))
            self.order.setCurrentRow(at + by)

    def accept(self) -> None:
        order = tuple(self.order.item(at).text() for at in range(self.order.count()))
        order = self._treatment.order if order and order == self._usual else order
        treatment, tagged = (
            Treatment(self._column.name, self.transform.value, self.weight.value(), order),
            self.store.shown_centroids,
        )

        def changed(scene: Scene) -> Scene:
            scene = scene if treatment == self._treatment else setup_edits.treat(scene, tagged, treatment)
            return setup_edits.rename_column(scene, treatment.column, self.name.text())

        self.apply("Change a column", changed, self.problem)
