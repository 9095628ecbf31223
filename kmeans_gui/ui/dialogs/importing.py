"""The import dialog: overriding how a table is read, with a live preview."""

from dataclasses import replace
from functools import partial
from math import isnan
from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QWidget

from kmeans_gui.model.files.options import ReadOptions
from kmeans_gui.model.files.reading import Preview, preview
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Dialog
from kmeans_gui.ui.widgets.controls import Choice, Notice, spin
from kmeans_gui.ui.widgets.grid import Cell, Grid, Heading
from kmeans_gui.ui.widgets.layouts import STRETCH, boxed, column, form, label, row

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, no byte order mark",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    "mac_roman": "Mac Roman",
    "cp850": "DOS",
}
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Blanks", "|": "Bar", ":": "Colon"}
DECIMALS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
CHOICES = {"sheet": "Sheet", "encoding": "Encoding", "separator": "Separator", "decimal": "Decimal mark"}
AUTOMATIC_HEADER = -1


class _PreviewRequest(Request[Preview]):
    source: Path | str
    options: ReadOptions
    keep = 0  # the file may change

    def compute(self, work: Work) -> Preview:
        return preview(self.source, self.options)


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store, source: Path | str, options: ReadOptions, question: str) -> None:
        super().__init__(
            parent, store, f"Import {source.name if isinstance(source, Path) else 'pasted text'}", "Import"
        )
        self._source, self._question, self._asked_with = source, question, options
        self.options = options
        self.choices = {key: Choice(name, partial(self._set, key), letters=17) for key, name in CHOICES.items()}
        self.header = spin("Header row; 0 for none", AUTOMATIC_HEADER, 10_000, self._set_header)
        self.missing = QLineEdit("; ".join(options.missing), placeholderText="such as: -99; unknown")
        self.missing.setAccessibleName("More missing-value codes, with semicolons between them")
        self.missing.textEdited.connect(
            lambda text: self._set("missing", tuple(filter(None, map(str.strip, text.split(";")))))
        )
        self.problem, self.notes, self.grid = Notice(), label(role="muted", wrap=True), Grid("Preview")
        self.grid.setMinimumSize(420, 120)
        self.resize(960, 540)
        choices = [(name, self.choices[key]) for key, name in CHOICES.items()]
        self._form = form(*choices, ("Header row", self.header), ("Missing", self.missing))
        side = boxed(column(self._form, label("Header row 0 means no header.", "muted"), STRETCH, spacing=10))
        shown = column(self.problem, self.grid, self.notes, grow=self.grid)
        self.assemble(row(side, shown, spacing=18, grow=shown))
        self._preview = self.watch(self._refresh)
        self.header.setValue(AUTOMATIC_HEADER if options.header_row is None else options.header_row)
        self._refresh()

    def _set(self, option: str, value: Any) -> None:
        self.options = replace(self.options, **{option: value})
        self._refresh()

    def _set_header(self, value: int) -> None:
        self._set("header_row", None if value == AUTOMATIC_HEADER else value)

    def _refresh(self) -> None:
        found: Preview | None = self._preview.want(_PreviewRequest(self._source, self.options))
        self.ok.setEnabled(bool(found and found.table))
        if found is None:
            self.problem.say(self._preview.error)
            return
        self.problem.say(found.problem or (self._question if self.options == self._asked_with else ""))
        offered = {"sheet": {name: name for name in found.sheets}, "encoding": ENCODINGS, "separator": SEPARATORS}
        for key, choice in self.choices.items():
            names, chosen, used = offered.get(key, DECIMALS), getattr(self.options, key), getattr(found.options, key)
            automatic = f"Automatic ({names.get(used, used)})" if used and chosen is None else "Automatic"
            choice.offer({None: automatic, **names})
            choice.show_value(chosen)
        self._form.setRowVisible(self.choices["sheet"], bool(found.sheets))
        for key in "encoding", "separator":
            self._form.setRowVisible(self.choices[key], found.is_text)
        worked_out = self.options.header_row is None and found.options.header_row is not None
        self.header.setSpecialValueText(
            f"Automatic ({found.options.header_row or 'none'})" if worked_out else "Automatic"
        )
        self._show_table(found)

    def _show_table(self, found: Preview) -> None:
        columns, muted = found.table.columns if found.table else (), QColor(self.store.theme.muted)

        def cell(at: int, index: int) -> Cell:
            one = columns[index]
            if one.values is None:
                return Cell(one.text(at), ink=muted)
            value = float(one.values[at])
            words, ink = ("missing", muted) if isnan(value) else (f"{value:.10g}", None)
            return Cell(words, ink=ink, help=one.text(at))

        headings = [Heading(one.name, one.values is not None) for one in columns]
        self.grid.fill(headings, found.table.n_rows if found.table else 0, cell)
        notes = ["Numbers are shown as they were understood.", *found.table.notes[:4]] if found.table else []
        self.notes.setText(" ".join(notes))
