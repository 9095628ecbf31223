"""A list of pictures with captions."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from kmeans_gui.ui.look.texts import tip


class Cards(QListWidget):
    def __init__(self, name: str, picture: QSize, cell: QSize) -> None:
        super().__init__()
        self._cell = cell
        self.setAccessibleName(name)
        self.setProperty("role", "cards")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setIconSize(picture)
        self.setSpacing(2)

    def fill(self, captions: Sequence[str], helps: Sequence[str]) -> None:
        self.clear()
        for caption, words in zip(captions, helps, strict=True):
            item = QListWidgetItem(caption, self)
            item.setToolTip(tip(words))
            item.setSizeHint(self._cell)
            item.setTextAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom)

    def show_pictures(self, pictures: Sequence[QImage]) -> None:
        for index, picture in enumerate(pictures):
            icon = QIcon(pixmap := QPixmap.fromImage(picture))
            icon.addPixmap(pixmap, QIcon.Mode.Selected)
            self.item(index).setIcon(icon)
