"""The list of columns: a tick, a small histogram and the missing count, or why a column starts unticked."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from kmeans_gui.model.tables.summaries import Summary
from kmeans_gui.model.tables.table import Column, Table
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.texts import tip
from kmeans_gui.ui.look.theme import faded
from kmeans_gui.ui.widgets.grid import LEFT, RIGHT, Index

HISTOGRAM_WIDTH = 42


def _remark(column: Column, summary: Summary | None) -> str:
    """A second line, for a column of numbers. A text column has room for its reason on the first."""
    if column.values is None:
        return ""
    return " · ".join(
        filter(None, [column.reason, f"{summary.missing:,} missing" if summary and summary.missing else ""])
    )


class _Delegate(QStyledItemDelegate):
    def __init__(self, owner: "ColumnList") -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, self._owner.store.theme.px(38 if _remark(*self._owner.described(index.row())) else 26))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        owner, theme, whole = self._owner, self._owner.store.theme, option.rect
        column, summary = owner.described(index.row())
        ticked = owner.item(index.row()).checkState() == Qt.CheckState.Checked
        painter.save()
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(whole, QColor(theme.accent_soft))
        line = QRect(whole.left(), whole.top(), whole.width(), theme.px(26))
        if column.values is not None:
            box = QStyleOptionViewItem(option)
            box.rect = QRect(line.left() + 1, line.center().y() - 7, 16, 16)
            box.state = QStyle.StateFlag.State_Enabled | (
                QStyle.StateFlag.State_On if ticked else QStyle.StateFlag.State_Off
            )
            owner.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck, box, painter, owner)
        bars = summary.histogram if summary else None
        beside = HISTOGRAM_WIDTH
        if column.values is None:
            painter.setFont(theme.font(11))
            painter.setPen(QColor(theme.muted))
            painter.drawText(line, RIGHT, column.reason or "text")
            beside = painter.fontMetrics().horizontalAdvance(column.reason or "text")
        name = (column.name, 13, line.adjusted(24, 0, -beside - 6, 0), ticked)
        below = (_remark(column, summary), 11, whole.adjusted(24, theme.px(20), 0, -2), False)
        for text, size, place, strong in name, below:
            painter.setFont(theme.font(size))
            painter.setPen(QColor(theme.text if strong else theme.muted))
            shown = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, place.width())
            painter.drawText(place, LEFT, shown)
        for at, height in enumerate(() if bars is None else bars.tolist()):
            tall = max(height * 15, 1 if height else 0)
            bar = QRectF(line.right() - HISTOGRAM_WIDTH + 3 * at, line.center().y() + 8 - tall, 2, tall)
            painter.fillRect(bar, faded(theme.accent if ticked else theme.faint, 0.8))
        painter.restore()


class ColumnList(QListWidget):
    toggled = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._columns: Sequence[Column] = ()
        self._summaries: Sequence[Summary] = ()
        self.setAccessibleName("Columns to cluster")
        self.setProperty("takes_space", True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setItemDelegate(_Delegate(self))
        self.setLayoutMode(QListWidget.LayoutMode.Batched)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(56)
        self.clicked.connect(lambda index: self._toggle(index.row()))

    def described(self, row: int) -> tuple[Column, Summary | None]:
        return self._columns[row], self._summaries[row] if self._summaries else None

    def show_table(self, table: Table, summaries: Sequence[Summary] | None) -> None:
        same = [(c.name, c.reason) for c in table.columns] == [(c.name, c.reason) for c in self._columns]
        self._summaries = summaries or (self._summaries if same else ())
        if not same:
            self.clear()
        self._columns = table.columns
        for column in () if same else table.columns:
            item = QListWidgetItem(column.name, self)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setToolTip(tip(f"{column.name}\n{column.reason}".strip()))
        self.doItemsLayout()

    def show_ticks(self, names: Sequence[str]) -> None:
        ticked = set(names)
        for row, column in enumerate(self._columns):
            self.item(row).setCheckState(Qt.CheckState.Checked if column.name in ticked else Qt.CheckState.Unchecked)

    def _toggle(self, row: int) -> None:
        if row >= 0 and self._columns[row].values is not None:
            self.toggled.emit(self._columns[row].name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle(self.currentRow())
        else:
            super().keyPressEvent(event)
