"""A slim progress bar with a way to cancel."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QProgressBar, QWidget

from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.widgets.controls import icon_button
from kmeans_gui.ui.widgets.layouts import row


class Busy(QWidget):
    def __init__(self, on_cancel: Callable[[], object]) -> None:
        super().__init__()
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(64)
        self.cancel = icon_button("close", "Cancel", on_cancel)
        self.setLayout(row(self._bar, self.cancel, spacing=2))
        self.hide()

    def show_progress(self, done: float | None) -> None:
        self.setVisible(done is not None)
        if done is not None:
            self._bar.setValue(round(100 * done))

    def follow(self, *watches: Watch[Any]) -> None:
        self.show_progress(min((watch.done for watch in watches if watch.done is not None), default=None))
