"""The outliers panel: rows ranked by how odd they are, and the threshold that flags them."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDoubleSpinBox, QLayout

from kmeans_gui.model.session import edits
from kmeans_gui.model.session.export.report import share_shifts
from kmeans_gui.model.session.export.tables import scores_request, threshold_of
from kmeans_gui.model.session.requests.findings import Scored
from kmeans_gui.model.tables import rowsets
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.texts import cell_text, number
from kmeans_gui.ui.panels.notes import ReadingNotes
from kmeans_gui.ui.panels.panel import Panel, Place, Services, on_request
from kmeans_gui.ui.widgets.controls import Choice, button, drafting_slider, show_value, tool_button, typed
from kmeans_gui.ui.widgets.grid import Cell, Grid, Heading
from kmeans_gui.ui.widgets.layouts import STRETCH, boxed, column, label, row
from kmeans_gui.ui.widgets.sheet import Block, Text

UNITS = {False: "rows", True: "% of rows"}
METHODS = {
    "neighbours": "Far from other rows",
    "relative": "Relative to its cluster",
    "distance": "Distance to the centre",
}
NOTCHES = 400
MOST_PERCENT = 99
MOST_NAMING_COLUMNS = 3


class OutliersPanel(Panel):
    key, title, live = "outliers", "Outliers", True
    place = Place("tab", 90, on_request)

    def build(self, store: Store, services: Services) -> QLayout:
        self.scores: Watch[Scored] = self.watch()
        self._notches = np.geomspace(1, 2, NOTCHES + 1)
        self.method = Choice(
            "Outlier score",
            lambda name: store.edit("Change score", edits.with_display, outlier_method=name, threshold=None),
            METHODS,
        )
        self.threshold = drafting_slider(
            "Outlier threshold", NOTCHES, self._draft, lambda: store.commit_draft("Change threshold")
        )
        self.count, self.source = label(role="strong"), label(role="muted", wrap=True)
        self.default = button(
            "Default", lambda: store.edit("Change threshold", edits.with_display, threshold=None, top=None), "link"
        )
        self.back = button("Back to my data", lambda: store.edit("Close new data", edits.check_new_data, None), "link")
        self.grid = Grid("Rows, oddest first")
        self.grid.picked.connect(self._select)
        self.check = tool_button(services.actions["check_new_data"], text=True)
        for control in tool_button(services.actions["bubbles"], text=True), self.check, self.back:
            self.extras.addWidget(control)
        self.top = typed(QDoubleSpinBox(prefix="Top ", decimals=0), "Flag so many of the oddest rows")
        self.top.valueChanged.connect(self._set_top)
        self.unit = Choice("Count them in rows or as a share", lambda _: self._set_top(self.top.value()), UNITS)
        top = row(self.top, self.unit, grow=self.top)
        threshold = row(self.threshold, self.default, grow=self.threshold)
        self._side = boxed(
            column(self.count, self.source, threshold, top, self.method, STRETCH, spacing=4, margins=(0, 4, 0, 0))
        )
        self.notes = ReadingNotes()
        listing = column(self.notes, self.grid, spacing=2, grow=self.grid)
        return row(self._side, listing, spacing=14, grow=listing)

    def pictured(self) -> list[Block | Text]:
        score = Text(f"{self.source.text()} ({self.method.currentText().lower()}). {self.notes.whole}".strip())
        return [Text(self.count.text(), 14, strong=True), score, self.grid.whole(self.store.theme)]

    def _draft(self, notch: int) -> None:
        self.store.draft(edits.with_display, threshold=float(self._notches[notch]), top=None)

    def _set_top(self, value: float) -> None:
        top = min(value, MOST_PERCENT) / 100 if self.unit.value else round(value)
        self.store.edit("Flag the oddest rows", edits.with_display, top=top)

    def _show_top(self, flagged: int, rows: int) -> None:
        top = self.store.scene.display.top
        is_share = top is not None and 0 < top < 1
        self.unit.show_value(is_share)
        with QSignalBlocker(self.top):
            self.top.setDecimals(2 * is_share)
            self.top.setMaximum(MOST_PERCENT if is_share else rows)
            self.top.setValue(flagged if top is None else 100 * top if is_share else top)

    def _select(self, spans: list[range]) -> None:
        if spans and (scored := self.scores.value) and self.store.scene.new_data is None:
            self.store.look(selection=rowsets.pack(scored.features.rows[scored.outliers.ranking[[spans[0].start]]]))

    def refresh(self) -> str | None:
        scene, request = self.store.scene, self.store.ended_run
        self.back.setVisible(scene.new_data is not None)
        self.check.setVisible(scene.new_data is None)
        self._side.setFixedWidth(self.store.theme.px(196))
        if request is None:
            return self.without_run("the rows that fit no cluster")
        scored = self.scores.want(scores_request(scene, new_data=True))
        if scored is None:
            return "Scoring the rows…"
        found, threshold = scored.outliers, threshold_of(scene, scored)
        names, record = [tag.title for tag in self.store.tags], self.store.record.value
        shifts = [f"Shares: {share_shifts(names, record.sizes.tolist(), scored.sizes.tolist())}."] if record else []
        self.notes.show_notes(scored.setup.table if scene.new_data else None, scored.features, *shifts)
        if not len(found.scores):
            return f"The new data has no rows to score. {self.notes.whole}".strip()
        if not scene.view.selection:
            self.grid.mark(None)
        if self.differs("outliers", scored, threshold, scene.display.top, self.store.tags):
            middle, top = found.scores[found.ranking[[len(found.ranking) // 2, 0]]]
            high = max(top, found.threshold) * 1.05 or 1
            self._notches = np.geomspace(max(min(middle, found.threshold / 2), high / 1e4), high, NOTCHES + 1)
            show_value(self.threshold, int(np.abs(self._notches - threshold).argmin()))
            flagged = int(np.count_nonzero(found.scores > threshold))
            self.count.setText(f"{flagged:,} of {len(found.scores):,} flagged")
            self._show_top(flagged, len(found.scores))
            origin = f" in {scene.new_data.name}" if scene.new_data else ""
            origin += f". Not scored: {scored.not_scored}." if scene.new_data and scored.not_scored else ""
            self.source.setText(f"Score above {number(threshold, 3)}{origin}")
            self.default.setEnabled((scene.display.threshold, scene.display.top) != (None, None))
            self.method.show_value(scene.display.outlier_method)
            self._list(scored, threshold)
        return None

    def _list(self, scored: Scored, threshold: float) -> None:
        found, table, tags, colours = scored.outliers, scored.setup.table, self.store.tags, self.store.colours
        naming = [one for one in table.columns if not one.suggested][:MOST_NAMING_COLUMNS]
        alert = QColor(self.store.theme.alert)

        def cell(at: int, column: int) -> Cell:
            point = found.ranking[at]
            row, cluster = int(scored.features.rows[point]), scored.labels[point]
            if column == 0:
                return Cell(f"{row + 1:,}")
            if column == 1:
                flagged = found.scores[point] > threshold
                return Cell(f"{'● ' * bool(flagged)}{number(found.scores[point], 3)}", ink=alert if flagged else None)
            if column == 2:
                return Cell(tags[cluster].title, colours[cluster])
            if column == 3:
                odd = scored.odd_column(point)
                return Cell(f"{'A combination with ' * scored.is_combination(point)}{odd.name}: {cell_text(odd, row)}")
            return Cell(cell_text(naming[column - 4], row))

        headings = [Heading("Row", True), Heading("Score", True), Heading("Cluster"), Heading("Odd in")]
        self.grid.fill([*headings, *(Heading(one.name) for one in naming)], len(found.ranking), cell)
