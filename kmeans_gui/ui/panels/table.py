"""The table panel: every row as typed, with its cluster. Small tables can be edited in it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QAbstractItemView, QLayout, QLineEdit

from kmeans_gui.model.basics import Ints, KMeansError, Labels
from kmeans_gui.model.session import cell_edits, setup_edits
from kmeans_gui.model.session.requests.listing import ListingRequest
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables import rowsets
from kmeans_gui.model.tables.features import Features
from kmeans_gui.model.tables.names import point_name
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.texts import cell_text
from kmeans_gui.ui.panels.panel import Panel, Place, Services, on_request
from kmeans_gui.ui.widgets.controls import Notice, check, tool_button
from kmeans_gui.ui.widgets.editable_grid import EditableGrid
from kmeans_gui.ui.widgets.grid import Cell, Heading
from kmeans_gui.ui.widgets.layouts import column, label

ROW, CLUSTER, FIRST_COLUMN = range(3)
NEW_ROW = {ROW: "+", FIRST_COLUMN: "Type or paste points"}  # the words only while there are no others


class TablePanel(Panel):
    key, title = "table", "Table"
    place = Place("tab", 100, on_request)

    def build(self, store: Store, services: Services) -> QLayout:
        self._listing: Watch[Ints] = self.watch(compiled=False)
        self._labels: Watch[Labels | Ints] = self.watch(preview=True)
        self._picked = b""
        self._rows: Ints = np.empty(0, np.int64)  # those listed
        self._searched: ListingRequest | None = None  # while editing
        self._wants_editing: bool | None = None  # None until the user chooses: a sheet is edited, other tables are not
        self._open_as_table = {"Open it as a table": services.actions["paste"].trigger}
        self.problem = Notice()
        self.grid = EditableGrid("All rows", FIRST_COLUMN, self._text_of, self._type)
        self.grid.pasted.connect(self._paste)
        self.grid.removed.connect(self._remove)
        self.grid.cancelled.connect(lambda: self.problem.say(""))
        self.edit = check("Edit", self._set_editing)
        self.edit.setToolTip("Type, paste and delete rows. This changes the session, and never the file it came from")
        self.start = tool_button(services.actions["start_from_rows"], text=True)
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
        # Those that come and go stand first, so that the others keep their places.
        for control in self.count, self.start, self.only, self.search, self.edit, self.export:
            self.extras.addWidget(control)
        return column(self.problem, self.grid, grow=self.grid)

    def forget(self) -> None:
        self._wants_editing, self._rows = None, np.empty(0, np.int64)
        self.search.clear()
        super().forget()
        self.grid.stop_typing()

    def _set_editing(self, editing: bool) -> None:
        self._wants_editing = editing
        self.follow()
        if editing:
            self.grid.setFocus()

    @property
    def _search(self) -> str:
        return self.search.text().strip()

    def _row_at(self, at: int) -> int:
        """The table's row for one of the grid, whose empty last row stands for a new one."""
        return int(self._rows[at]) if at < len(self._rows) else self.store.scene.setup.table.n_rows

    def _text_of(self, at: int, column: int) -> str:
        columns = self.store.scene.setup.table.columns
        return columns[column - FIRST_COLUMN].text(self._row_at(at)) if at < len(self._rows) else ""

    def _change(
        self, label: str, change: Callable[..., Scene], *args: Any, remedies: Mapping[str, Any] | None = None
    ) -> bool:
        """Make the edit, or say above the rows why it is refused."""
        try:
            changed = change(self.store.scene, self.store.shown_centroids, *args)
        except KMeansError as error:
            self.problem.say(str(error), remedies)
            return False
        if self.store.tool == "paint":  # as on an empty sheet; after typing, the next click is for a centroid
            self.store.set_tool("centroids")
        self.store.edit(label, lambda _: changed)
        return True

    def _type(self, at: int, column: int, text: str) -> bool:
        table, place = self.store.scene.setup.table, (self._row_at(at), column - FIRST_COLUMN)
        if table.is_sheet and cell_edits.whole_points(table, *place, text):
            return self._enter_rows("Type points", place, text)
        if taken := self._change("Type in a cell", cell_edits.type_cell, *place, text):
            self.grid.go_to(at, column)  # the rest of a new row is still to be typed
        return taken

    def _paste(self, at: int, column: int, text: str) -> None:
        self._enter_rows("Paste cells", (self._row_at(at), column - FIRST_COLUMN), text, self._open_as_table)

    def _enter_rows(
        self, label: str, place: tuple[int, int], text: str, remedies: Mapping[str, Any] | None = None
    ) -> bool:
        """After several points the cursor goes to the empty row, so that the next one overwrites none."""
        points = cell_edits.whole_points(self.store.scene.setup.table, *place, text)
        if self._search and (len(points) > 1 or "\n" in text.strip()):
            self.problem.say("Several rows would overwrite some that the search hides. Clear the search first.")
            return False
        taken = self._change(label, cell_edits.paste, *place, text, remedies=remedies)
        if taken and len(points) > 1:
            self.grid.go_to(len(self._rows), self.grid.place[1])
        return taken

    def _remove(self) -> None:
        if selection := self.store.scene.view.selection:
            self._change("Delete rows", cell_edits.remove_rows, selection)

    def _follow_mode(self) -> bool:
        """Show the controls for editing or those for looking rows up, and return whether it is editing."""
        store, table = self.store, self.store.scene.setup.table
        possible = setup_edits.can_change_rows(table)
        wanted = table.is_sheet if self._wants_editing is None else self._wants_editing
        editing = possible and wanted
        if self.differs("mode", editing):
            self.grid.set_editing(editing)
            self._searched = None
        if self.differs("table", table, store.scene.setup.erased, editing):
            self.grid.stop_typing()
            self.problem.say("")
            if editing and not table.n_rows:
                QTimer.singleShot(0, self.grid, self.grid.setFocus)
        self.edit.setChecked(editing)
        shown = {self.edit: possible, self.count: not editing, self.only: not editing}
        for control, visible in (shown | {self.start: editing and bool(store.scene.view.selection)}).items():
            if control.parentWidget():
                control.setVisible(visible)
        return editing

    def _select(self, spans: list[range]) -> None:
        if self.grid.editing or (self._listing.value is not None and not self.only.isChecked()):
            rows = self._rows
            self._picked = rowsets.pack(np.concatenate([rows[:0], *(rows[span.start : span.stop] for span in spans)]))
            self.store.look(selection=self._picked)

    def _request(self) -> ListingRequest:
        scene, header = self.store.scene, self.grid.horizontalHeader()
        if self.grid.editing:
            return ListingRequest(scene.setup, search=self._search)
        section, columns = header.sortIndicatorSection(), scene.setup.table.columns
        by = columns[section - FIRST_COLUMN].name if 0 <= section - FIRST_COLUMN < len(columns) else None
        return ListingRequest(
            scene.setup,
            self.store.labels_at_playhead if section == CLUSTER else by,
            header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
            scene.view.selection if self.only.isChecked() else None,
            self._search,
        )

    def _edited_rows(self) -> Ints:
        """At once, since the next key may be for the row that has just been added."""
        setup = self.store.scene.setup
        # A correction is no cause to search again, which would take the row from under the cursor.
        if self.differs("search", self._search, setup.table.name, setup.table.n_rows) or not self._searched:
            self._searched = ListingRequest(setup, search=self._search) if self._search else None
        found = self._listing.want(self._searched)
        rows = np.flatnonzero(~rowsets.as_mask(setup.erased, setup.table.n_rows))
        if self._searched:
            rows = np.intersect1d(rows, self._rows if found is None else found)
        return self._rows if np.array_equal(rows, self._rows) else rows

    def refresh(self) -> str | None:
        store, scene = self.store, self.store.scene
        selection, features = scene.view.selection, store.features.value
        editing = self._follow_mode()
        rows = self._edited_rows() if editing else self._listing.want(self._request())
        labels, can_add = self._labels.want(store.labels_at_playhead), editing and not self._search
        self.export.defaultAction().setEnabled(bool(store.finished_request and rows is not None and len(rows)))
        if rows is None:
            return None if self.grid.rows else "Listing the rows…"
        if self.differs("rows", rows, labels, features, store.tags, selection, scene.setup.table, editing, can_add):
            was_adding, self._rows = self.grid.place[0] >= len(self._rows), rows
            selected = rowsets.as_mask(selection, scene.setup.table.n_rows)
            self.count.setText(f"{np.count_nonzero(selected):,} selected" if selection else "")
            self._list(rows, labels, features, selected, can_add)
            reordered, reselected = self.differs("order", rows), self.differs("selection", selection)
            if reordered or (reselected and selection != self._picked):
                self._picked = b""
                self.grid.mark(None)
                if reordered and can_add and was_adding:
                    self._stay_on_new_row()
                if selection and len(rows):
                    self.grid.scroll_to(int(selected[rows].argmax()))
        if can_add:
            return None
        if not len(rows) and self._search:
            return "No row holds that text."
        if not len(rows):
            return (
                "Select some points to list them."
                if self.only.isChecked()
                else "Tick Edit to type some points, or open a file."
            )
        return None

    def _stay_on_new_row(self) -> None:
        """Follow it down as rows are added. Only someone who is typing needs it in sight."""
        top = self.grid.verticalScrollBar().value()
        self.grid.go_to(len(self._rows), self.grid.place[1])
        if not self.grid.hasFocus():
            self.grid.scroll_to(top)

    def _list(
        self, rows: Ints, labels: Labels | Ints | None, features: Features | None, selected: np.ndarray, can_add: bool
    ) -> None:
        setup, theme, tags, colours = self.store.scene.setup, self.store.theme, self.store.tags, self.store.colours
        columns, clustered = setup.table.columns, {name: index for index, name in enumerate(setup.columns)}
        lit, muted = QColor(theme.accent_soft), QColor(theme.muted)

        def cell(at: int, column: int) -> Cell:
            if at == len(rows):
                return Cell(NEW_ROW.get(column, "") if not at or column == ROW else "", ink=muted)
            row = int(rows[at])
            fill = lit if selected[row] else None
            if column == ROW:
                return Cell(f"{row + 1:,}", fill=fill, ink=muted)
            point = features.point_of(row) if features else None
            if column == CLUSTER:
                if point is not None and labels is not None and labels[point] < len(tags):
                    return Cell(tags[labels[point]].title, colours[labels[point]], fill)
                return Cell("" if point is not None or not features else "left out", fill=fill, ink=muted)
            shown = columns[column - FIRST_COLUMN]
            if features and point is not None and features.filled is not None and shown.name in clustered:
                feature = clustered[shown.name]
                if features.filled[point, feature] and not features.each[feature].levels:
                    words = f"({features.each[feature].fill:.6g})"
                    return Cell(words, fill=QColor(theme.warning_soft), help="Missing: filled with the median")
            if setup.table.is_sheet and column == FIRST_COLUMN and not shown.text(row):
                return Cell(point_name(setup.table, None, row), fill=fill, ink=muted)
            return Cell(cell_text(shown, row), fill=fill)

        row_width = self.grid.fontMetrics().horizontalAdvance(f"{max(setup.table.n_rows, 1000):,}") + 28
        headings = [Heading("Row", True, width=row_width), Heading("Cluster", width=theme.px(110))]
        width = theme.px(130) if setup.table.is_sheet else 0
        headings += [Heading(one.name, one.values is not None, width=width) for one in columns]
        self.grid.fill(headings, len(rows) + can_add, cell)
