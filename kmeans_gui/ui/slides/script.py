"""The words of a slide: its title, its note and its answer, in type as large as fits."""

from bisect import bisect_left
from dataclasses import replace

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QFontMetrics, QTextCursor
from PySide6.QtWidgets import QFrame, QWidget

from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.keys import with_key_names
from kmeans_gui.ui.panels.lesson import page_words
from kmeans_gui.ui.widgets.controls import button
from kmeans_gui.ui.widgets.layouts import label
from kmeans_gui.ui.widgets.note import TEXT_SIZE, Note

# The note's type, in pixels at the theme's scale of 1.
SMALLEST, LARGEST = 10, 22
UNWRAPPED_DOWN_TO = 12  # the type shrinks this far to keep each row of a table whole
TITLE_RATIO = 1.35
ANSWER_SHARE = 0.42  # of the width, where the answer stands beside the note


def _height(note: Note, width: int) -> int:
    note.document().setTextWidth(width)
    return 0 if note.document().isEmpty() else round(note.document().size().height()) + 1


def _wraps_a_row(note: Note) -> bool:
    """A block of code is a table of one column, and has its own size of type."""
    block = note.document().begin()
    while block.isValid():
        table = QTextCursor(block).currentTable()
        if table and table.columns() > 1 and block.layout().lineCount() > 1:
            return True
        block = block.next()
    return False


class Script(QWidget):
    """The answer's room is kept from the start, so that nothing moves when it is shown."""

    outdated = Signal()  # formulas have arrived, so `fit` would give another result

    def __init__(self, parent: QWidget, store: Store, forward: QAction) -> None:
        super().__init__(parent)
        self._store = store
        self.title, self.note, self.answer = label(wrap=True), Note(), Note()
        self.title.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.answer.setAccessibleName("Answer")
        self._card = QFrame()
        self._card.setProperty("role", "info")
        self.ask = button(with_key_names("Show the answer (Page Down)"), forward.trigger)
        for part in self.title, self.note, self._card, self.ask:
            part.setParent(self)
        self.answer.setParent(self._card)
        self.answer.setStyleSheet("QTextBrowser { background: transparent; }")
        self._fitting = False
        self._fitted: object = None
        self._used = 0
        for note in self.note, self.answer:
            note.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            note.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            note.textChanged.connect(self._formulas_arrived)

    def _formulas_arrived(self) -> None:
        if not self._fitting:
            self._fitted = None
            self.outdated.emit()

    def fit(self, room: QSize, *, across: bool) -> int:
        """Lay the page's words out in `room`, and return the height taken. `across` puts the answer beside the note."""
        store = self._store
        title, words = store.session.page.title, page_words(store)
        if self._fitted != (wanted := (title, words, room, across, store.theme)):
            self._fitted, self._fitting = wanted, True
            self.title.setText(title)
            sizes = range(store.theme.px(LARGEST), store.theme.px(SMALLEST) - 1, -1)

            def fits(size: int) -> bool:
                height = self._set_type(size, words, room, across=across)
                wraps = size > store.theme.px(UNWRAPPED_DOWN_TO) and any(map(_wraps_a_row, (self.note, self.answer)))
                return height <= room.height() and not wraps

            fits(sizes[len(sizes) // 2])
            if self.note.ready and self.answer.ready:  # else each new size would start the typesetting again
                size = sizes[min(bisect_left(sizes, True, key=fits), len(sizes) - 1)]
                self._set_type(size, words, room, across=across)
            self._fitting = False
        self._card.setVisible(store.revealed and bool(words[1]))
        self.ask.setVisible(store.answer_is_hidden)
        return self._used

    def _set_type(self, size: int, words: tuple[str, str], room: QSize, *, across: bool) -> int:
        """Place the parts for type of `size` pixels, and return the height that they need."""
        theme, pad = replace(self._store.theme, scale=size / TEXT_SIZE), size * 2 // 3
        across = across and bool(words[1])
        card_width = round(room.width() * ANSWER_SHARE) if across else room.width()
        width = room.width() - (card_width + 2 * pad) * across
        font = theme.font(TEXT_SIZE * TITLE_RATIO, bold=True)
        self.title.setStyleSheet(f"font-size: {font.pixelSize()}px; font-weight: 600;")
        heading = QFontMetrics(font).boundingRect(QRect(0, 0, width, 0), Qt.TextFlag.TextWordWrap, self.title.text())
        top = heading.height() + pad if self.title.text() else 0
        self.note.show_markdown(words[0], theme, width)
        self.answer.show_markdown(words[1], theme, card_width - 2 * pad)
        note_height, answer_height = _height(self.note, width), _height(self.answer, card_width - 2 * pad)
        card = max(answer_height + 2 * pad, self.ask.sizeHint().height()) if words[1] else 0
        needed = max(top + note_height, card) if across else top + note_height + card + pad * bool(card)
        # Words that are too long even in the smallest type scroll.
        self._used = min(needed, room.height())
        card = min(card, room.height() if across else max(room.height() // 2, room.height() - needed + card))
        corner = (room.width() - card_width, 0) if across else (0, self._used - card)
        self.title.setGeometry(0, 0, width, top)
        self.note.setGeometry(0, top, width, self._used - top - (0 if across else card))
        self._card.setGeometry(*corner, card_width, card)
        self.answer.setGeometry(pad, pad, card_width - 2 * pad, card - 2 * pad)
        self.ask.resize(self.ask.sizeHint())
        self.ask.move(room.width() - self.ask.width() if across else 0, corner[1])
        for note, height in (self.note, note_height), (self.answer, answer_height):
            policy = Qt.ScrollBarPolicy
            note.setVerticalScrollBarPolicy(
                policy.ScrollBarAlwaysOn if height > note.height() else policy.ScrollBarAlwaysOff
            )
        return needed
