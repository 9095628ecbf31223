"""The picture of a panel that scrolls: its whole content, from top to bottom, without the controls."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QLinearGradient, QPainter
from PySide6.QtWidgets import QWidget

from kmeans_gui.ui.look.theme import Theme, faded

MOST_ITEMS = 150  # rows or cards in one picture, which is drawn on the GUI thread
LONGEST_SIDE = 8000  # pixels
NARROWEST = 360
MARGIN, GAP, FADE = 14, 8, 70  # pixels


@dataclass(frozen=True)
class Block:
    """A part of a sheet. `draw` paints from (0, 0), and holds its own copy of what it shows."""

    size: QSize
    draw: Callable[[QPainter], None]
    limit: str = ""  # what was left out, if anything; it is written under the block


@dataclass(frozen=True)
class Text:
    """A paragraph, wrapped to the width of the sheet."""

    words: str
    size: int = 12
    strong: bool = False

    def block(self, width: int, theme: Theme) -> Block:
        font, flags = theme.font(self.size, bold=self.strong), Qt.TextFlag.TextWordWrap
        place = QFontMetrics(font).boundingRect(QRect(0, 0, width, 0), flags, self.words)

        def draw(painter: QPainter) -> None:
            painter.setFont(font)
            painter.setPen(QColor(theme.text if self.strong else theme.muted))
            painter.drawText(QRect(0, 0, width, place.height()), flags, self.words)

        return Block(QSize(width, place.height()), draw)


def limit_words(**counts: tuple[int, int]) -> str:
    """`rows=(150, 900)` gives "Only the first 150 of 900 rows are shown."; "" if nothing is cut."""
    cut = [f"the first {shown:,} of {whole:,} {noun}" for noun, (shown, whole) in counts.items() if shown < whole]
    return f"Only {' and '.join(cut)} are shown." if cut else ""


class Sheet(QWidget):
    """A figure for export. It is never shown."""

    def __init__(self, name: str, parts: Iterable[Block | Text], theme: Theme) -> None:
        super().__init__(accessibleName=name)
        self._ground = theme.surface
        parts = [one for part in parts for one in ((part, Text(part.limit)) if isinstance(part, Block) else (part,))]
        width = max([theme.px(NARROWEST), *(part.size.width() for part in parts if isinstance(part, Block))])
        self._blocks = [
            part if isinstance(part, Block) else part.block(width, theme)
            for part in parts
            if isinstance(part, Block) or part.words
        ]
        self.resize(width + 2 * MARGIN, sum(block.size.height() + GAP for block in self._blocks) - GAP + 2 * MARGIN)

    def draw_figure(self, painter: QPainter, ratio: float) -> None:
        top = MARGIN
        for block in self._blocks:
            painter.save()
            painter.translate(MARGIN, top)
            block.draw(painter)
            painter.restore()
            top += block.size.height() + GAP
        if top - GAP > self.height():  # it was given less room than it needs: fade out, and cut no row in half
            fading = QLinearGradient(0, self.height() - FADE, 0, self.height() - MARGIN)
            fading.setStops([(0, faded(self._ground, 0)), (1, faded(self._ground, 1))])
            painter.fillRect(0, self.height() - FADE, self.width(), FADE, fading)
