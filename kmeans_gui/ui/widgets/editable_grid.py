"""A grid that can be typed in as a spreadsheet is. Its last row is an empty one, for adding to it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QLineEdit

from kmeans_gui.ui.look.keys import DELETE_KEYS
from kmeans_gui.ui.widgets.grid import Cell, Grid, Heading

Key = Qt.Key
ENTER_KEYS, TAB_KEYS = (Key.Key_Return, Key.Key_Enter), (Key.Key_Tab, Key.Key_Backtab)
KEPT_KEYS = Key.Key_Escape, Key.Key_PageUp, Key.Key_PageDown  # from the window, beside those that any field keeps
ROW_STEPS: dict[int, int] = {Key.Key_Up: -1, Key.Key_Down: 1}


def _is_typing(event: QKeyEvent) -> bool:
    """Windows reports AltGr as Ctrl with Alt. Space is left to play the run."""
    held = event.modifiers()
    command = bool(held & Qt.KeyboardModifier.ControlModifier) != bool(held & Qt.KeyboardModifier.AltModifier)
    return bool(event.text().strip()) and event.text().isprintable() and not command


class EditableGrid(Grid):
    """The editor is its own, since Qt's closes on a refused cell and whenever a row is added."""

    pasted = Signal(int, int, str)  # row, column and text
    removed = Signal()  # the selected rows
    cancelled = Signal()

    def __init__(self, name: str, first: int, text_of: Callable[[int, int], str], take: Callable[..., bool]) -> None:
        """Columns from `first` on can be typed in. `take(row, column, text)` says whether it accepts the text."""
        super().__init__(name)
        self.editing, self._first, self._text_of, self._take = False, first, text_of, take
        self._typing_at: tuple[int, int] | None = None
        self._home: int | None = None  # the column where a run of Tabs began, to which Enter returns
        self.editor = QLineEdit(self.viewport(), maxLength=1_000_000)
        self.editor.hide()
        self.editor.setAccessibleName("Cell")
        self.editor.installEventFilter(self)
        self.doubleClicked.connect(lambda: self._begin())
        self.pressed.connect(self._forget_home)

    def set_editing(self, editing: bool) -> None:
        self.editing = editing
        self.stop_typing()
        self.setShowGrid(editing)
        self.horizontalHeader().setSortIndicatorShown(not editing)
        self.horizontalHeader().setSectionsClickable(not editing)

    @property
    def place(self) -> tuple[int, int]:
        """The row and the column of the cell that typing goes to."""
        return max(self.currentIndex().row(), 0), max(self.currentIndex().column(), self._first)

    def go_to(self, row: int, column: int) -> None:
        """Without selecting the row, which would pick out its point in every view."""
        index = self.model().index(min(max(row, 0), self.rows - 1), min(column, self.model().columnCount() - 1))
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.scrollTo(index)
        self.viewport().update()

    def fill(self, headings: Sequence[Heading], rows: int, cell: Callable[[int, int], Cell]) -> None:
        place = self.place
        super().fill(headings, rows, cell)
        if self.editing and rows and not self.currentIndex().isValid():
            self.updateGeometries()
            self.go_to(*place)

    def _forget_home(self) -> None:
        self._home = None

    def _begin(self, text: str | None = None) -> None:
        if self.editing and self.rows:
            self._typing_at = self.place
            self.go_to(*self.place)
            self.editor.setText(self._text_of(*self.place) if text is None else text)
            self._place_editor()
            self.editor.show()
            self.editor.setFocus()

    def _place_editor(self) -> None:
        if self._typing_at:
            self.editor.setFont(self.font())
            self.editor.setGeometry(self.visualRect(self.model().index(*self._typing_at)))

    def stop_typing(self) -> None:
        self._typing_at = None
        if self.editor.hasFocus():
            self.setFocus()
        self.editor.hide()

    def _finish(self) -> bool:
        """Hand over what was typed. Text that is refused stays in the editor."""
        if (at := self._typing_at) is None:
            return True
        text, self._typing_at = self.editor.text(), None
        if text == self._text_of(*at) or self._take(*at, text):
            self.stop_typing()
            return True
        self._typing_at = at
        self.go_to(*at)
        self.editor.selectAll()
        return False

    def _move_on(self, key: int) -> bool:
        """Whether there was a cell to move to. If not, Tab leaves the grid."""
        (row, column), width = self.place, self.model().columnCount() - self._first
        if key in TAB_KEYS:
            self._home = column if self._home is None else self._home
            down, across = divmod(column - self._first + (1 if key == Key.Key_Tab else -1), width)
            if not 0 <= row + down < self.rows:
                return False
            row, column, self._home = row + down, self._first + across, None if down else self._home
        else:
            column = self._home if key in ENTER_KEYS and self._home is not None else column
            row, self._home = row + ROW_STEPS.get(key, 1), None
        self.clearSelection()
        self.go_to(row, column)
        return True

    def _editor_key(self, event: QKeyEvent) -> bool:
        key, clipboard = event.key(), QGuiApplication.clipboard()
        if key == Key.Key_Escape:
            self.stop_typing()
            self.cancelled.emit()
        elif key in (*ENTER_KEYS, *TAB_KEYS, *ROW_STEPS):
            self.go_to(*(at := self._typing_at or self.place))
            if self._finish() and self.place == at:  # unless whoever took the text has moved on already
                self._move_on(key)
        elif event.matches(QKeySequence.StandardKey.Paste) and {"\t", "\n"} & set(clipboard.text().strip()):
            self.stop_typing()
            self.pasted.emit(*self.place, clipboard.text())
        else:
            return False
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not getattr(self, "editor", None):
            return super().eventFilter(watched, event)
        if isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
                self._finish()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._editor_key(event)
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in KEPT_KEYS:
            event.accept()
            return True
        return False

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self.editing:
            is_text = _is_typing(event) or event.matches(QKeySequence.StandardKey.Paste)
            if event.type() == QEvent.Type.ShortcutOverride and is_text:
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress and event.key() in TAB_KEYS and self._move_on(event.key()):
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.editor.hasFocus():  # a key that the editor has no use for
            return
        if not (self.editing and self.rows):
            super().keyPressEvent(event)
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.pasted.emit(*self.place, QGuiApplication.clipboard().text())
        elif event.key() in DELETE_KEYS and self.picked_spans():
            self.removed.emit()
        elif event.key() in DELETE_KEYS:
            self._begin("")
        elif event.key() in ENTER_KEYS:
            self._move_on(event.key())
        elif event.key() == Key.Key_F2 or _is_typing(event):
            self._begin(None if event.key() == Key.Key_F2 else event.text())
        else:
            self._forget_home()
            super().keyPressEvent(event)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if hasattr(self, "editor"):  # Qt calls this while the grid is being built
            self._place_editor()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._typing_at:  # a message above the grid would push the refused cell out of sight
            self.scrollTo(self.model().index(*self._typing_at))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.editing and self.hasFocus():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(self.palette().link().color(), 2))
                painter.drawRect(self.visualRect(self.model().index(*self.place)).adjusted(1, 1, -1, -1))
