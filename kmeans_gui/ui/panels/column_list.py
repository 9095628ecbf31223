"""The list of columns: a tick, a small histogram, the missing count, and any reason or hint from the reader."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.model.tables.summaries import Summary
from kmeans_gui.model.tables.table import Column, Table
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.keys import with_key_names
from kmeans_gui.ui.look.texts import tip
from kmeans_gui.ui.look.theme import Theme, faded
from kmeans_gui.ui.widgets.grid import LEFT, RIGHT, Index
from kmeans_gui.ui.widgets.sheet import MOST_ITEMS, NARROWEST, Block, limit_words

HISTOGRAM_WIDTH = 42
State = QStyle.StateFlag


class _Entry(NamedTuple):
    column: Column
    summary: Summary | None  # once it is here
    ticked: bool
    treatment: str  # what is done to it, in a few words

    @property
    def remark(self) -> str:
        """A second line. An unticked text column has room for its reason on the first."""
        column, summary = self.column, self.summary
        if column.values is None:
            return self.treatment
        missing = f"{summary.missing:,} missing" if summary and summary.missing else ""
        return " · ".join(filter(None, [self.treatment, column.reason, column.hint, missing]))

    def height(self, theme: Theme) -> int:
        return theme.px(38 if self.remark else 26)


def _help(column: Column) -> str:
    return "\n".join(filter(None, [column.name, column.reason, column.hint]))


def _paint(painter: QPainter, whole: QRect, entry: _Entry, owner: "ColumnList") -> None:
    theme, (column, summary, ticked, _) = owner.store.theme, entry
    line = QRect(whole.left(), whole.top(), whole.width(), theme.px(26))
    beside = HISTOGRAM_WIDTH
    if column.values is None:
        reason = "" if ticked else "category" if column.is_label else column.reason or "text"
        painter.setFont(theme.font(11))
        painter.setPen(QColor(theme.muted))
        painter.drawText(line, RIGHT, reason)
        beside = painter.fontMetrics().horizontalAdvance(reason)
    box = QStyleOptionViewItem()
    box.rect = QRect(line.left() + 1, line.center().y() - 7, 16, 16)
    box.state = State.State_Enabled | (State.State_On if ticked else State.State_Off)
    owner.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck, box, painter, owner)
    name = (column.name, 13, line.adjusted(24, 0, -beside - 6, 0), theme.text if ticked else theme.muted)
    doubt = theme.warning if ticked and column.hint else theme.muted
    below = (entry.remark, 11, whole.adjusted(24, theme.px(20), 0, -2), doubt)
    for text, size, place, ink in name, below:
        painter.setFont(theme.font(size))
        painter.setPen(QColor(ink))
        shown = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, place.width())
        painter.drawText(place, LEFT, shown)
    bars = summary.histogram if summary else None
    for at, height in enumerate(() if bars is None else bars.tolist()):
        tall = max(height * 15, 1 if height else 0)
        bar = QRectF(line.right() - HISTOGRAM_WIDTH + 3 * at, line.center().y() + 8 - tall, 2, tall)
        painter.fillRect(bar, faded(theme.accent if ticked else theme.faint, 0.8))


class _Delegate(QStyledItemDelegate):
    def __init__(self, owner: "ColumnList") -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, self._owner.described(index.row()).height(self._owner.store.theme))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & State.State_HasFocus:
            painter.fillRect(option.rect, QColor(self._owner.store.theme.accent_soft))
        _paint(painter, option.rect, self._owner.described(index.row()), self._owner)
        painter.restore()


class ColumnList(QListWidget):
    toggled = Signal(str)
    opened = Signal(str)  # its settings are asked for

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName("Columns to cluster")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumHeight(56)
        self.store = store
        self._columns: Sequence[Column] = ()
        self._summaries: Sequence[Summary] = ()
        self._treatments: dict[str, str] = {}
        self.setProperty("takes_space", True)
        self.setItemDelegate(_Delegate(self))
        self.setLayoutMode(QListWidget.LayoutMode.Batched)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: self._toggle(index.row()))

    def described(self, row: int) -> _Entry:
        column, ticked = self._columns[row], self.item(row).checkState() == Qt.CheckState.Checked
        summary = self._summaries[row] if self._summaries else None
        return _Entry(column, summary, ticked, self._treatments.get(column.name, "") * ticked)

    def whole(self) -> Block:
        """The columns for a picture, which widens for long names."""
        theme, listed = self.store.theme, [self.described(row) for row in range(min(self.count(), MOST_ITEMS))]
        heights, metrics = [entry.height(theme) for entry in listed], QFontMetrics(theme.font())
        longest = max((metrics.horizontalAdvance(entry.column.name[:100]) for entry in listed), default=0)
        width = max(theme.px(NARROWEST), longest + theme.px(NARROWEST // 2))

        def draw(painter: QPainter) -> None:
            for described, height in zip(listed, heights, strict=True):
                _paint(painter, QRect(0, 0, width, height), described, self)
                painter.translate(0, height)

        return Block(QSize(width, sum(heights)), draw, limit_words(columns=(len(listed), self.count())))

    def show_table(self, table: Table, summaries: Sequence[Summary] | None) -> None:
        same = list(map(_help, table.columns)) == list(map(_help, self._columns))
        self._summaries = summaries or (self._summaries if same else ())
        if not same:
            self.clear()
        self._columns = table.columns
        for column in () if same else table.columns:
            item = QListWidgetItem(column.name, self)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setToolTip(tip(f"{_help(column)}\nRight-click or {with_key_names('F2')} for its settings"))
        self.doItemsLayout()

    def show_setup(self, setup: Setup, features: Features | None) -> None:
        ticked, weights = set(setup.columns), {one.column: one.weight for one in setup.treatments if one.weight != 1}
        if features:
            self._treatments = {
                one.name: " · ".join(
                    filter(None, [one.transform, f"× {weights[one.name]:g}" if one.name in weights else ""])
                )
                for one in features.each
            }
            self.scheduleDelayedItemsLayout()
        for row, column in enumerate(self._columns):
            self.item(row).setCheckState(Qt.CheckState.Checked if column.name in ticked else Qt.CheckState.Unchecked)

    def _toggle(self, row: int) -> None:
        if row >= 0:
            self.toggled.emit(self._columns[row].name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle(self.currentRow())
        elif event.key() == Qt.Key.Key_F2 and self.currentRow() >= 0:
            self.opened.emit(self._columns[self.currentRow()].name)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (row := self.indexAt(event.pos()).row()) >= 0:
            self.opened.emit(self._columns[row].name)
