"""The data panel: which columns are clustered, and how they are scaled."""

from functools import partial
from itertools import zip_longest
from typing import Any

from PySide6.QtWidgets import QLayout

from kmeans_gui.model.session import setup_edits
from kmeans_gui.model.session.names import filter_words
from kmeans_gui.model.session.requests.data import SummariesRequest
from kmeans_gui.model.tables.features import SCALING_NAMES
from kmeans_gui.model.tables.filters import Condition, Exclusion
from kmeans_gui.model.tables.summaries import Summary
from kmeans_gui.model.words import counted
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.dialogs.column import ColumnDialog
from kmeans_gui.ui.panels.column_list import ColumnList
from kmeans_gui.ui.panels.notes import ReadingNotes
from kmeans_gui.ui.panels.panel import Panel, Place, Services
from kmeans_gui.ui.widgets.controls import Choice, Notice, check, tool_button
from kmeans_gui.ui.widgets.layouts import Line, column, form
from kmeans_gui.ui.widgets.sheet import Block, Text


class DataPanel(Panel):
    key, title = "data", "Data"
    place = Place("left", 20, lambda session: not session.is_lesson)

    def build(self, store: Store, services: Services) -> QLayout:
        self._summaries: Watch[tuple[Summary, ...]] = self.watch(compiled=False)
        self.name, self.rows = Line("strong"), Line("muted")
        self.columns = ColumnList(store)
        self.columns.toggled.connect(self._toggle)
        self.columns.opened.connect(lambda name: ColumnDialog(self, store, name).ask())
        self._filters = column(spacing=3)
        self.filters: list[Notice] = []
        for key in "filter", "column":
            self.extras.addWidget(tool_button(services.actions[key]))
        self.scaling = Choice("Scaling", lambda scaling: self._change("Change scaling", scaling=scaling), SCALING_NAMES)
        self.missing = Choice(
            "Rows with a missing value",
            lambda fill: self._change("Change missing values", fill_missing=fill),
            {False: "Leave out", True: "Fill with median"},
        )
        self.labels = Choice(
            "Known labels, to compare the clusters with",
            lambda name: store.edit("Choose known labels", setup_edits.choose_labels, store.shown_centroids, name),
        )
        self.missing_codes = check("", lambda on: self._change("Change missing values", codes_are_missing=on))
        self.notes, self.dominance = ReadingNotes(), Notice()
        self._form = form(("Scaling", self.scaling), ("Gaps", self.missing), ("Labels", self.labels))
        heading = column(self.name, self.rows, spacing=1)
        return column(
            heading,
            self._filters,
            self.columns,
            self.notes,
            self.dominance,
            self.missing_codes,
            self._form,
            grow=self.columns,
        )

    def pictured(self) -> list[Block | Text]:
        size = Text(f"{self.rows.text()} · Scaling: {self.scaling.currentText()}")
        filters = (Text(line.text) for line in self.filters)
        return [Text(self.name.text(), 14, strong=True), size, *filters, self.columns.whole(), Text(self.notes.whole)]

    def _change(self, label: str, **changes: Any) -> None:
        self.store.edit(label, setup_edits.change_setup, self.store.shown_centroids, **changes)

    def _toggle(self, name: str) -> None:
        setup = self.store.scene.setup
        ticked = set(setup.columns) ^ {name}
        self._change("Change columns", columns=tuple(c.name for c in setup.table.columns if c.name in ticked))

    def _show_filters(self, filters: list[Condition | Exclusion]) -> None:
        def remove(chosen: Condition | Exclusion) -> None:
            self.store.edit("Remove a filter", setup_edits.remove_filter, self.store.shown_centroids, chosen)

        while len(self.filters) < len(filters):
            self.filters.append(Notice("info"))
            self._filters.addWidget(self.filters[-1])
        for line, chosen in zip_longest(self.filters, filters):
            words = filter_words(self.store.scene, self.store.results, chosen) if chosen else ""
            line.say(words, {"Remove": partial(remove, chosen)})

    def refresh(self) -> None:
        scene, features = self.store.scene, self.store.features.value
        setup, table = scene.setup, scene.setup.table
        summaries = self._summaries.want(SummariesRequest(table, setup.codes_are_missing))
        if not self.differs("data", setup, features, summaries, scene.display.known_labels):
            return
        if self.differs("table", table, summaries):
            self.columns.show_table(table, summaries)
            likely_first = sorted(table.columns, key=lambda one: not one.is_label)
            self.labels.offer({None: "None"} | {one.name: one.name for one in likely_first})
        self.columns.show_setup(setup, features)
        self._show_filters([*setup.conditions, *setup.exclusions])
        self.name.setText(table.name)
        used = f"{len(features.rows):,} of " if features and len(features.rows) < table.n_rows else ""
        size = counted(table.n_rows, "pixel" if table.picture else "row")
        self.rows.setText(f"{used}{size} · {len(setup.columns):,} ticked")
        self.scaling.show_value(setup.scaling)
        self.missing.show_value(setup.fill_missing)
        self.labels.show_value(scene.display.known_labels)
        self._form.setRowVisible(self.missing, any(summary.missing for summary in summaries or ()))
        codes = sorted({code for one in table.columns for code in one.missing_codes})
        self.missing_codes.setText(f"{', '.join(f'{code:g}' for code in codes[:2])} means missing")
        self.missing_codes.setChecked(setup.codes_are_missing)
        self.missing_codes.setVisible(bool(codes))
        dominant = features and setup.scaling == "none" and features.dominant and not table.picture
        scale = {"Scale": lambda: self._change("Change scaling", scaling="auto")}
        self.dominance.say(f"{features.dominant} decides nearly everything." if features and dominant else "", scale)
        self.notes.show_notes(table, features)
