"""Keys are shortcuts, except where the control that has the focus needs them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QSpinBox,
    QTabBar,
    QWidget,
)

from kmeans_gui.ui.look.keys import DELETE_KEYS

Key = Qt.Key
Box = QLineEdit | QAbstractSpinBox
MOVES = (Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End)
Standard = QKeySequence.StandardKey
TEXT_KEYS = (Standard.SelectAll, Standard.Copy, Standard.Cut, Standard.Paste)


def _needs(widget: QObject, key: int) -> bool:
    if key == Key.Key_Space:
        return isinstance(widget, QAbstractButton | QComboBox) or bool(widget.property("takes_space"))
    if key in DELETE_KEYS:
        return isinstance(widget, QAbstractItemView)
    return key in MOVES and isinstance(widget, QAbstractItemView | QAbstractSlider | QTabBar)


def _is_half_typed(box: QSpinBox | QDoubleSpinBox) -> bool:
    entered = box.prefix() + box.textFromValue(box.value()) + box.suffix()  # type: ignore[arg-type]
    return not box.text() or box.text() not in (entered, box.specialValueText())


def _is_for_window(box: QObject, event: QKeyEvent) -> bool:
    """A text box claims Ctrl+Z with nothing to undo and, on Linux, Ctrl+E and others as ways to edit its line."""
    if event.matches(Standard.Undo) or event.matches(Standard.Redo):
        if isinstance(box, QLineEdit):
            return not (box.isUndoAvailable() if event.matches(Standard.Undo) else box.isRedoAvailable())
        return not (isinstance(box, QSpinBox | QDoubleSpinBox) and _is_half_typed(box))
    is_letter = event.modifiers() == Qt.KeyboardModifier.ControlModifier and Key.Key_A <= event.key() <= Key.Key_Z
    return is_letter and not any(map(event.matches, TEXT_KEYS))


def finish_typing() -> None:
    """Enter what is being typed: menus and buttons do not take the focus, which would have done that."""
    if isinstance(typing := QApplication.focusWidget(), Box):
        typing.clearFocus()


class KeyGuard(QObject):
    """Watches only the focused widget: a filter on the whole application would slow every event."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._move)

    def _move(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None:
            old.removeEventFilter(self)
        if isinstance(new, Box | QAbstractButton | QComboBox | QAbstractItemView | QAbstractSlider | QTabBar):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        if isinstance(watched, Box) and _is_for_window(watched, event):
            event.ignore()
            return True
        if _needs(watched, event.key()):
            event.accept()
            return True
        return False
