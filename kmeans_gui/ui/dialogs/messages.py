"""Questions and statements, in plain text."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

Button = QMessageBox.StandardButton


def ask(parent: QWidget, title: str, text: str, buttons: Button, default: Button) -> Button:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    if discard := box.button(Button.Discard):
        discard.setText("&Don't save")
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def tell(parent: QWidget, title: str, text: str) -> None:
    ask(parent, title, text, Button.Ok, Button.Ok)
