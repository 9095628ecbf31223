"""The table panel: every row as typed, with its cluster."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QAbstractItemView, QLayout, QLineEdit

from kmeans_gui.model.basics import Ints, Labels
from kmeans_gui.model.session.requests.listing import ListingRequest
from kmeans_gui.model.tables import rowsets
from kmeans_gui.model.tables.features import Features
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.texts import cell_text
from kmeans_gui.ui.panels.panel import Panel, Place, Services, on_request
from kmeans_gui.ui.widgets.controls import check, tool_button
from kmeans_gui.ui.widgets.grid import Cell, Grid, Heading
from kmeans_gui.ui.widgets.layouts import column, label

ROW, CLUSTER, FIRST_COLUMN = range(3)


class TablePanel(Panel):
    key, title = "table", "Table"
    place = Place("tab", 100, on_request)

    def build(self, store: Store, services: Services) -> QLayout:
        self._listing: Watch[Ints] = self.watch(compiled=False)
        self._labels: Watch[Labels | Ints] = self.watch(preview=True)
        self._picked = b""
        self.grid = Grid("All rows")
        self.grid.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.grid.picked.connect(self._select)
        self.grid.allow_sorting(self.follow)
        self.only = check("Selected only", lambda _: self.follow())
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("List only the rows with this text in any cell")
        self.search.setMaximumWidth(130)
        self.search.textChanged.connect(self.follow)
        self.setFocusProxy(self.search)
        self.count = label(role="muted")
        export = QAction(
            "Export rows", self, iconText="Rows", toolTip="Export the rows that are listed here, in this order"
        )
        export.setProperty("icon_name", "export")
        export.triggered.connect(lambda: services.exporter.rows(self._request()))
        self.export = tool_button(export, text=True)
        for control in self.count, self.search, self.only, self.export:
            self.extras.addWidget(control)
        return column(self.grid)

    def forget(self) -> None:
        self.search.clear()
        super().forget()

    def _select(self, spans: list[range]) -> None:
        if (rows := self._listing.value) is not None and not self.only.isChecked():
            self._picked = rowsets.pack(np.concatenate([rows[:0], *(rows[span.start : span.stop] for span in spans)]))
            self.store.look(selection=self._picked)

    def _request(self) -> ListingRequest:
        scene, header = self.store.scene, self.grid.horizontalHeader()
        section, columns = header.sortIndicatorSection(), scene.setup.table.columns
        by = columns[section - FIRST_COLUMN].name if 0 <= section - FIRST_COLUMN < len(columns) else None
        return ListingRequest(
            scene.setup,
            self.store.labels_at_playhead if section == CLUSTER else by,
            header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
            scene.view.selection if self.only.isChecked() else None,
            self.search.text().strip(),
        )

    def refresh(self) -> str | None:
        store, scene = self.store, self.store.scene
        selection, features = scene.view.selection, store.features.value
        rows, labels = self._listing.want(self._request()), self._labels.want(store.labels_at_playhead)
        self.export.defaultAction().setEnabled(bool(store.finished_request and rows is not None and len(rows)))
        if rows is None:
            return None if self.grid.rows else "Listing the rows…"
        if self.differs("rows", rows, labels, features, store.tags, selection):
            selected = rowsets.as_mask(selection, scene.setup.table.n_rows)
            self.count.setText(f"{np.count_nonzero(selected):,} selected" if selection else "")
            self._list(rows, labels, features, selected)
            reordered, reselected = self.differs("order", rows), self.differs("selection", selection)
            if reordered or (reselected and selection != self._picked):
                self._picked = b""
                self.grid.mark(None)
                if selection and len(rows):
                    self.grid.scroll_to(int(selected[rows].argmax()))
        if not len(rows) and self.search.text().strip():
            return "No row holds that text."
        if not len(rows):
            return "Select some points to list them." if self.only.isChecked() else "Paint some points or open a file."
        return None

    def _list(self, rows: Ints, labels: Labels | Ints | None, features: Features | None, selected: np.ndarray) -> None:
        setup, theme, tags, colours = self.store.scene.setup, self.store.theme, self.store.tags, self.store.colours
        columns, clustered = setup.table.columns, {name: index for index, name in enumerate(setup.columns)}
        lit, muted = QColor(theme.accent_soft), QColor(theme.muted)

        def cell(at: int, column: int) -> Cell:
            row = int(rows[at])
            fill = lit if selected[row] else None
            if column == ROW:
                return Cell(f"{row + 1:,}", fill=fill, ink=muted)
            point = int(np.searchsorted(features.rows, row)) if features else 0
            used = features is not None and point < len(features.rows) and features.rows[point] == row
            if column == CLUSTER:
                if used and labels is not None and labels[point] < len(tags):
                    return Cell(tags[labels[point]].title, colours[labels[point]], fill)
                return Cell("" if used or not features else "left out", fill=fill, ink=muted)
            shown = columns[column - FIRST_COLUMN]
            if features and used and features.filled is not None and shown.name in clustered:
                feature = clustered[shown.name]
                if features.filled[point, feature] and not features.each[feature].levels:
                    words = f"({features.each[feature].fill:.6g})"
                    return Cell(words, fill=QColor(theme.warning_soft), help="Missing: filled with the median")
            return Cell(cell_text(shown, row), fill=fill)

        row_width = self.grid.fontMetrics().horizontalAdvance(f"{max(setup.table.n_rows, 1000):,}") + 28
        headings = [Heading("Row", True, width=row_width), Heading("Cluster", width=theme.px(110))]
        self.grid.fill([*headings, *(Heading(one.name, one.values is not None) for one in columns)], len(rows), cell)
