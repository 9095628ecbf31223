"""Questions and statements, in plain text."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

Button = QMessageBox.StandardButton


def ask(
    parent: QWidget, title: str, text: str, buttons: Button, default: Button, names: Mapping[Button, str] | None = None
) -> Button:
    """The button that was pressed. `names` gives buttons other words than their usual ones."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    for which, name in {Button.Discard: "&Don't save", **(names or {})}.items():
        if button := box.button(which):
            button.setText(name)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def tell(parent: QWidget, title: str, text: str) -> None:
    ask(parent, title, text, Button.Ok, Button.Ok)
