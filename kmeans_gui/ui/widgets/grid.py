"""A table view over a function of row and column, so that only the cells in sight are ever made."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate, chain
from typing import Any, cast

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QLocale,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyledItemDelegate, QTableView

from kmeans_gui.model.basics import KMeansError, Progress
from kmeans_gui.ui.look.texts import as_cell, tip
from kmeans_gui.ui.look.theme import Theme, ink_on
from kmeans_gui.ui.widgets.sheet import LONGEST_SIDE, MOST_ITEMS, Block, limit_words

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MOST_COPIED = 2_000_000  # cells
LONGEST_CELL = 500  # letters
# Limits on a picture of a grid, which keep the time to draw it short.
MOST_CELLS, MOST_COLUMNS, MOST_PIXELS, WIDEST_COLUMN = 1000, 100, 2_500_000, 900
PADDING, SWATCH = 8, 17  # pixels


@dataclass(frozen=True)
class Heading:
    text: str
    numeric: bool = False
    help: str = ""
    width: int = 0  # 0: to fit the first rows
    swatch: QColor | None = None


@dataclass(frozen=True)
class Cell:
    text: str
    swatch: QColor | None = None
    fill: QColor | None = None
    ink: QColor | None = None
    help: str = ""
    editable: str | None = None  # the text that editing starts from


@lru_cache(maxsize=600)
def _swatch(rgba: int) -> QPixmap:
    pixmap = QPixmap(44, 44)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor.fromRgba(rgba))
        painter.drawEllipse(2, 2, 40, 40)
    pixmap.setDevicePixelRatio(4)
    return pixmap


# Looked up by number: data() is called for every role of every cell in sight.
_ROLES: dict[int, Callable[[Cell], Any]] = {
    Role.DisplayRole.value: lambda cell: cell.text[:LONGEST_CELL],
    Role.EditRole.value: lambda cell: cell.editable,
    Role.ToolTipRole.value: lambda cell: tip((cell.help or cell.text)[:LONGEST_CELL]),
    Role.DecorationRole.value: lambda cell: cell.swatch and _swatch(cell.swatch.rgba()),
    Role.BackgroundRole.value: lambda cell: cell.fill,
    Role.ForegroundRole.value: lambda cell: cell.ink or (cell.fill and ink_on(cell.fill)),
}
_ALIGNMENT = Role.TextAlignmentRole.value
_SHOWN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _SHOWN | Qt.ItemFlag.ItemIsEditable


class _Model(QAbstractTableModel):
    edited = Signal(int, str)

    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[Heading] = ()
        self.rows = 0
        self.cell: Callable[[int, int], Cell] = lambda row, column: Cell("")

    def rowCount(self, parent: Index | None = None) -> int:
        return self.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.headings):
            return None
        heading = self.headings[section]
        if role == _ALIGNMENT:
            return RIGHT if heading.numeric else LEFT
        if role == Role.ToolTipRole:
            return tip(heading.help or heading.text)
        return heading.text if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == _ALIGNMENT:
            return RIGHT if self.headings[index.column()].numeric else LEFT
        return _ROLES[role](self.cell(index.row(), index.column())) if role in _ROLES else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.isValid() and self.cell(index.row(), index.column()).editable is not None else _SHOWN

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        self.edited.emit(index.row(), str(value))
        return True


def _as_text(
    headings: Sequence[Heading], cell: Callable[[int, int], Cell], spans: list[range], progress: Progress
) -> str:
    """The headings and some rows, with tabs between the cells, as spreadsheets paste them."""
    count, columns = sum(map(len, spans)), range(len(headings))
    if count * len(headings) > MOST_COPIED:
        raise KMeansError(f"Up to {MOST_COPIED:,} cells can be copied. Select fewer rows, or export them.")
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    writer.writerow(as_cell(heading.text) for heading in headings)
    for done, row in enumerate(chain(*spans)):
        progress(done / count)
        writer.writerow(as_cell(cell(row, column).text) for column in columns)
    return text.getvalue()


class _Padded(QStyledItemDelegate):
    """Room at the sides of the text. Padding in the style sheet would cost the cells their own fill."""

    def displayText(self, value: Any, locale: QLocale | QLocale.Language) -> str:
        return f"\u00a0{' '.join(str(value).splitlines())}\u00a0"


class _Header(QHeaderView):
    """Underlines a heading in its swatch's colour."""

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        painter.save()
        super().paintSection(painter, rect, section)
        painter.restore()
        if swatch := cast(_Model, self.model()).headings[section].swatch:
            painter.fillRect(rect.left() + 2, rect.bottom() - 3, rect.width() - 2, 4, swatch)


class Grid(QTableView):
    picked = Signal(object)  # the ranges of rows that the user selected
    edited = Signal(int, str)
    copied = Signal(object)  # a function of a progress callback that gives the text, which may take a while

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self._model = _Model()
        self._model.edited.connect(self.edited)
        self._quiet = False
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        self.setModel(self._model)
        self.setItemDelegate(_Padded(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        # A header asks whether each column is wholly selected, which visits every row. So it gets its own selection.
        for header in self.horizontalHeader(), self.verticalHeader():
            header.setSelectionModel(QItemSelectionModel(self._model, self))
        self.horizontalHeader().setSectionsClickable(False)
        self.selectionModel().selectionChanged.connect(self._on_selection)

    @property
    def rows(self) -> int:
        return self._model.rows

    def text(self, row: int, column: int) -> str:
        return self._model.cell(row, column).text

    def fill(self, headings: Sequence[Heading], rows: int, cell: Callable[[int, int], Cell]) -> None:
        model, cell = self._model, lru_cache(maxsize=2048)(cell)
        self.ensurePolished()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        if (list(headings), rows) == (list(model.headings), model.rows):
            model.cell = cell
            self.viewport().update()
        else:
            self._quiet = True
            model.beginResetModel()
            model.headings, model.rows, model.cell = headings, rows, cell
            model.endResetModel()
            self._quiet = False
        self._fit_columns()

    def _fit_columns(self) -> None:
        metrics, model = self.fontMetrics(), self._model
        padding = 2 * (PADDING + metrics.horizontalAdvance("\u00a0"))
        rows = range(min(model.rows, 20 if len(model.headings) < 20 else 4))
        for column, heading in enumerate(model.headings[:60]):
            cells = [model.cell(row, column) for row in rows]
            widths = [metrics.horizontalAdvance(cell.text[:60]) + SWATCH * bool(cell.swatch) for cell in cells]
            width = max([round(metrics.horizontalAdvance(heading.text[:40]) * 1.06), *widths]) + padding
            self.setColumnWidth(column, heading.width or min(width, 22 * metrics.height()))

    def whole(self, theme: Theme) -> Block:
        """The headings and cells for a picture, in columns as wide as their text."""
        model, font, bold = self._model, theme.font(12), theme.font(12, bold=True)
        metrics, headings = QFontMetrics(bold), model.headings[:MOST_COLUMNS]
        line, listed = metrics.height() + 9, range(min(model.rows, MOST_ITEMS, MOST_CELLS // max(len(headings), 1)))
        columns = [
            [Cell(heading.text, heading.swatch, ink=QColor(theme.muted)), *(model.cell(row, at) for row in listed)]
            for at, heading in enumerate(headings)
        ]

        def words(cell: Cell) -> str:
            text = " ".join(cell.text[:LONGEST_CELL].splitlines())
            return metrics.elidedText(text, Qt.TextElideMode.ElideRight, WIDEST_COLUMN)

        widths = [
            2 * PADDING + max(metrics.horizontalAdvance(words(cell)) + SWATCH * bool(cell.swatch) for cell in cells)
            for cells in columns
        ]
        edges = [edge for edge in accumulate(widths, initial=0) if edge <= LONGEST_SIDE]
        rows = min(len(listed), MOST_PIXELS // (line * max(edges[-1], 1)))

        def draw(painter: QPainter) -> None:
            for heading, cells, left, width in zip(headings, columns, edges[:-1], widths, strict=False):
                for row, cell in enumerate(cells[: rows + 1]):
                    place = QRect(left, row * line, width, line)
                    if cell.fill:
                        painter.fillRect(place, cell.fill)
                    if cell.swatch:
                        painter.drawPixmap(left + PADDING, place.center().y() - 4, _swatch(cell.swatch.rgba()))
                    painter.setFont(font if row else bold)
                    painter.setPen(cell.ink or (ink_on(cell.fill) if cell.fill else QColor(theme.text)))
                    place.adjust(PADDING + SWATCH * bool(cell.swatch), 0, -PADDING, 0)
                    painter.drawText(
                        place, (RIGHT if heading.numeric else LEFT) | Qt.TextFlag.TextDontClip, words(cell)
                    )
            painter.fillRect(0, line - 1, edges[-1], 1, QColor(theme.border))

        limit = limit_words(rows=(rows, model.rows), columns=(len(edges) - 1, len(model.headings)))
        return Block(QSize(edges[-1], (rows + 1) * line), draw, limit)

    def allow_sorting(self, on_change: Callable[[], object]) -> None:
        """The owner sorts; the header only keeps the choice."""
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda *_: on_change())
        # Otherwise a click on a heading would select its column, and so every row.
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would make every cell of a million rows."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        header, column = self.horizontalHeader(), self.currentIndex().column()
        if event.matches(QKeySequence.StandardKey.Copy):
            spans = sorted(self.picked_spans(), key=lambda span: span.start) or [range(self.rows)]
            self.copied.emit(partial(_as_text, self._model.headings, self._model.cell, spans))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and header.isSortIndicatorShown() and column >= 0:
            rising = header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            again = rising and header.sortIndicatorSection() == column
            header.setSortIndicator(column, Qt.SortOrder.DescendingOrder if again else Qt.SortOrder.AscendingOrder)
        else:
            super().keyPressEvent(event)

    def scroll_to(self, row: int) -> None:
        self.verticalScrollBar().setValue(row)

    def mark(self, row: int | None) -> None:
        """Select a row without reporting it as the user's pick."""
        self._quiet = True
        if row is None:
            self.clearSelection()
        elif not any(row in span for span in self.picked_spans()):
            self.selectRow(row)
        self._quiet = False

    def picked_spans(self) -> list[range]:
        selection = self.selectionModel().selection()
        spans = (selection.at(index) for index in range(selection.count()))
        return [range(span.top(), span.bottom() + 1) for span in spans]

    def _on_selection(self) -> None:
        if not self._quiet:
            self.picked.emit(self.picked_spans())
