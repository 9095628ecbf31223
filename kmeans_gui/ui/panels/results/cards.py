"""A card for each segment: its name, its share of the rows and what sets it apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from PySide6.QtCore import QPointF, QRect, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QListView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from kmeans_gui.model.session.legend import Tag
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.texts import tip
from kmeans_gui.ui.look.theme import Theme, ink_on
from kmeans_gui.ui.widgets.grid import Index
from kmeans_gui.ui.widgets.sheet import MOST_ITEMS, Block, limit_words

NARROWEST, PICTURED_WIDTH, PADDING, GAP, BADGE = 138, 190, 9, 6, 9  # pixels
MOST_ROWS, PICTURED_ACROSS = 2, 4  # of cards; more rows scroll
WRAPPED = Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Card:
    tag: Tag
    colour: QColor
    name: str
    size: str
    description: str

    def parts(self, width: int, theme: Theme) -> list[tuple[str, int, bool, QRect]]:
        """Each text with its size, whether it is bold, and its place on a card `width` wide."""
        parts, top = [], PADDING + 3
        texts = (
            (self.size, 13, True, theme.px(2 * BADGE + 6)),
            (self.name, 12, True, 0),
            (self.description, 11, False, 0),
        )
        for words, size, bold, indent in texts:
            room = QRect(PADDING + indent, top, width - GAP - 2 * PADDING - indent, 0)
            room.setHeight(QFontMetrics(theme.font(size, bold=bold)).boundingRect(room, WRAPPED, words).height())
            parts.append((words, size, bold, room))
            top = room.bottom() + 5
        return parts

    def height(self, width: int, theme: Theme) -> int:
        return self.parts(width, theme)[-1][-1].bottom() + PADDING + GAP

    def draw(self, painter: QPainter, place: QRect, theme: Theme, *, chosen: bool = False) -> None:
        painter.save()
        painter.translate(place.topLeft())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        face = QRectF(0, 0, place.width() - GAP, place.height() - GAP)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.accent_soft if chosen else theme.raised))
        painter.drawRoundedRect(face, 6, 6)
        painter.setBrush(self.colour)
        painter.drawRoundedRect(QRectF(0, 0, face.width(), 4), 2, 2)
        badge = QRectF(QPointF(PADDING, PADDING + 2), QSize(1, 1) * theme.px(2 * BADGE))
        painter.drawEllipse(badge)
        painter.setPen(ink_on(self.colour))
        painter.setFont(theme.font(11, bold=True))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, str(self.tag.number))
        for words, size, bold, room in self.parts(place.width(), theme):
            painter.setPen(QColor(theme.text if bold else theme.muted))
            painter.setFont(theme.font(size, bold=bold))
            painter.drawText(room, WRAPPED, words)
        painter.restore()


class _Delegate(QStyledItemDelegate):
    def __init__(self, owner: "SegmentCards") -> None:
        super().__init__(owner)
        self._owner = owner

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        self._owner.cards[index.row()].draw(painter, option.rect, self._owner.store.theme, chosen=chosen)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        place = self._owner.cards[index.row()].parts(option.rect.width(), self._owner.store.theme)[1][-1]
        editor.setGeometry(place.translated(option.rect.topLeft()).adjusted(-4, -4, 4, 4))


class SegmentCards(QListWidget):
    renamed = Signal(int, str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.cards: Sequence[Card] = ()
        self.setAccessibleName("Segments")
        self.setItemDelegate(_Delegate(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(lambda item: self.renamed.emit(self.row(item), item.text()))

    def show_cards(self, cards: Sequence[Card]) -> None:
        with QSignalBlocker(self):
            if len(cards) != self.count():
                self.clear()
            self.cards = cards
            for at, card in enumerate(cards):
                item = self.item(at) or QListWidgetItem(self)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setText(card.name)
                item.setToolTip(tip(f"{card.name}: {card.description}\nDouble-click to name it"))
        self._lay_out()

    def _lay_out(self) -> None:
        """In even rows, each card as tall as the longest text needs."""
        theme, count = self.store.theme, len(self.cards)
        if not count:
            return
        rows = ceil(count / max(self.width() // theme.px(NARROWEST), 1))
        room = self.width() - 2 - self.verticalScrollBar().sizeHint().width() * (rows > MOST_ROWS)
        width = room // ceil(count / rows)
        size = QSize(width, max(card.height(width, theme) for card in self.cards))
        with QSignalBlocker(self):
            for at in range(count):
                self.item(at).setSizeHint(size)
        shown = Qt.ScrollBarPolicy.ScrollBarAlwaysOn if rows > MOST_ROWS else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setVerticalScrollBarPolicy(shown)
        self.setFixedHeight(min(rows, MOST_ROWS) * size.height() + 2)
        self.doItemsLayout()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def whole(self) -> Block:
        """The cards for a picture."""
        theme, cards = self.store.theme, self.cards[:MOST_ITEMS]
        width = theme.px(PICTURED_WIDTH)
        height = max(card.height(width, theme) for card in cards)

        def draw(painter: QPainter) -> None:
            for at, card in enumerate(cards):
                down, across = divmod(at, PICTURED_ACROSS)
                card.draw(painter, QRect(across * width, down * height, width, height), theme)

        size = QSize(min(len(cards), PICTURED_ACROSS) * width, ceil(len(cards) / PICTURED_ACROSS) * height)
        return Block(size, draw, limit_words(segments=(len(cards), len(self.cards))))
