"""Plain keys are shortcuts, except where the control that has the focus needs them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QTabBar,
    QWidget,
)

from kmeans_gui.ui.look.keys import DELETE_KEYS

Key = Qt.Key
MOVES = (Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End)


def _needs(widget: QObject, key: int) -> bool:
    if key == Key.Key_Space:
        return isinstance(widget, QAbstractButton | QComboBox) or bool(widget.property("takes_space"))
    if key in DELETE_KEYS:
        return isinstance(widget, QAbstractItemView)
    return key in MOVES and isinstance(widget, QAbstractItemView | QAbstractSlider | QTabBar)


def finish_typing() -> None:
    """Enter what is being typed: menus and buttons do not take the focus, which would have done that."""
    if isinstance(typing := QApplication.focusWidget(), QLineEdit | QAbstractSpinBox):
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
        if isinstance(new, QAbstractButton | QComboBox | QAbstractItemView | QAbstractSlider | QTabBar):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and _needs(watched, event.key())
        ):
            event.accept()
            return True
        return False
