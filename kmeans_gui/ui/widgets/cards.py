"""A list of pictures with captions."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from kmeans_gui.ui.look.texts import tip
from kmeans_gui.ui.look.theme import Theme
from kmeans_gui.ui.widgets.sheet import MOST_ITEMS, Block, limit_words

ACROSS = 5  # cards in a row of a picture


class Cards(QListWidget):
    def __init__(self, name: str, picture: QSize, cell: QSize) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setIconSize(picture)
        self.setSpacing(2)
        self._cell = cell
        self.setProperty("role", "cards")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)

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

    def whole(self, theme: Theme) -> Block:
        """The cards for a picture, in rows."""
        cards = [(self.item(at).icon(), self.item(at).text()) for at in range(min(self.count(), MOST_ITEMS))]
        picture = self.iconSize()
        width, height = theme.px(self._cell.width()), picture.height() + theme.px(46)

        def draw(painter: QPainter) -> None:
            painter.setFont(theme.font(12))
            painter.setPen(QColor(theme.text))
            for at, (icon, caption) in enumerate(cards):
                place = QRect(at % ACROSS * width, at // ACROSS * height, width, picture.height())
                icon.paint(painter, place)
                painter.drawText(place.translated(0, picture.height() + 4), Qt.AlignmentFlag.AlignHCenter, caption)

        size = QSize(min(len(cards), ACROSS) * width, -(-len(cards) // ACROSS) * height)
        return Block(size, draw, limit_words(cards=(len(cards), self.count())))
