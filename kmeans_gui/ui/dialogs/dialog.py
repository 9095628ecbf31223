"""The frame that the program's dialogs share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QWidget

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.session.state import Scene
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.theme import retint
from kmeans_gui.ui.widgets.controls import Notice
from kmeans_gui.ui.widgets.layouts import column

Button = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    def __init__(self, parent: QWidget, store: Store, title: str, accept: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.store = store
        self._watches: list[Watch[Any]] = []
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.ok = self.buttons.button(Button.Ok)
        self.ok.setText(accept)

    def watch(self, on_change: Callable[[], None]) -> Watch[Any]:
        watch = self.store.watch(lambda: on_change() if self._watches else None, preview=True, compiled=False)
        self._watches.append(watch)
        return watch

    def assemble(self, body: QLayout) -> None:
        self.setLayout(column(body, self.buttons, spacing=14, grow=body, margins=(18, 18, 18, 16)))
        retint(self, self.store.theme)

    def apply(self, label: str, change: Callable[[Scene], Scene], problem: Notice) -> None:
        """Make the edit and close, or stay open and show in `problem` why it is refused."""
        try:
            changed = change(self.store.scene)
        except KMeansError as error:
            problem.say(str(error))
        else:
            self.store.edit(label, lambda _: changed)
            super().accept()

    def ask(self) -> bool:
        """Show the dialog until it is closed, and say whether it was accepted."""
        accepted = bool(self.exec())
        while self._watches:
            self._watches.pop().want(None)
        self.deleteLater()
        return accepted
