"""A condition on a column, which rows must meet to be clustered."""

from typing import get_args

from PySide6.QtWidgets import QComboBox, QWidget

from kmeans_gui.model.session import setup_edits
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.filters import Comparison, condition_on
from kmeans_gui.model.tables.table import DATES
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Dialog
from kmeans_gui.ui.widgets.controls import Choice, Notice
from kmeans_gui.ui.widgets.layouts import STRETCH, column, label, row

SIGNS = {"!=": "≠", "<=": "≤", ">=": "≥"}


class FilterDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, store, "Filter rows", "Filter")
        names = [one.name for one in store.scene.setup.table.columns]
        self.column = Choice("Column", self._show, dict(zip(names, names, strict=True)), letters=18)
        self.comparison, self.problem = Choice("Comparison", lambda _: None, letters=2), Notice()
        self.value = QComboBox(editable=True, minimumContentsLength=16)
        self.value.setAccessibleName("Value")
        self.value.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        advice = label("The other rows stay in the table and its export, with no cluster.", "muted")
        condition = row(self.column, self.comparison, self.value, grow=self.value)
        self.assemble(
            column(label("Cluster only the rows in which"), condition, advice, self.problem, STRETCH, spacing=10)
        )
        self._show(next(iter(store.scene.setup.columns), names[0]))

    def _show(self, name: str) -> None:
        chosen = self.store.scene.setup.table.column(name)
        self.column.show_value(name)
        comparisons = ("=", "!=") if chosen.values is None and chosen.reason != DATES else get_args(Comparison)
        self.comparison.offer({one: SIGNS.get(one, one) for one in comparisons})
        self.comparison.show_value("=" if chosen.is_label or chosen.values is None else "<")
        self.value.clear()
        self.value.addItems(chosen.categories[1] if chosen.is_label else ())
        self.value.setFocus()

    def accept(self) -> None:
        def filtered(scene: Scene) -> Scene:
            table, typed = scene.setup.table, self.value.currentText()
            condition = condition_on(table, self.column.value, self.comparison.value, typed)
            return setup_edits.add_filter(scene, self.store.shown_centroids, condition)

        self.apply("Filter rows", filtered, self.problem)
