"""Pseudocode with its current lines lit, in the largest type that fits."""

import html
import re
from functools import lru_cache
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QTextDocument
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.methods.working.pseudocode import Line, Pseudocode
from kmeans_gui.ui.look.theme import Theme
from kmeans_gui.ui.widgets.sheet import Block

SMALLEST, USUAL = 11, 13  # sizes of type, before the theme's scale
PICTURE_WIDTH = 440
KEYWORD = re.compile(r"^(repeat|until|if|else|\w+:)")
# In ems.
TITLE, GUTTER, INDENT, PADDING = 1.7, 1.7, 1.0, 0.22

Formulas = Literal["below", "beside", "none"]  # where each stands to its words


def _markup(line: Line, theme: Theme, formulas: Formulas) -> str:
    words = KEYWORD.sub(r'<span style="font-weight: 600">\1</span>', html.escape(line.words))
    formula = re.sub(r"_(\w)", r"<sub>\1</sub>", html.escape(line.formula))
    between = "<br>" if formulas == "below" else "&nbsp;" * 4
    after = f'{between}<span style="color: {theme.muted}">{formula}</span>' if formula and formulas != "none" else ""
    return f'<span style="color: {theme.text}">{words}</span>{after}'


class _Listing:
    """Lines laid out in one size of type."""

    def __init__(self, lines: tuple[Line, ...], width: int, size: float, formulas: Formulas, theme: Theme) -> None:
        self._theme, self._size, self._em, self.width = theme, size, size * theme.scale, width
        self._rows: list[tuple[QRectF, float, QTextDocument]] = []
        self.wraps = False
        top = TITLE * self._em
        for line in lines:
            left, text = (GUTTER + INDENT * line.depth) * self._em, QTextDocument(documentMargin=0)
            text.setDefaultFont(theme.font(size))
            text.setHtml(_markup(line, theme, formulas))
            room = width - left - PADDING * self._em
            self.wraps |= text.idealWidth() > room
            text.setTextWidth(room)
            self._rows.append((QRectF(0, top, width, text.size().height() + 2 * PADDING * self._em), left, text))
            top = self._rows[-1][0].bottom()
        self.height = round(top)

    def draw(self, painter: QPainter, code: Pseudocode) -> None:
        theme, em = self._theme, self._em
        painter.setFont(theme.font(self._size, bold=True))
        painter.setPen(QColor(theme.text))
        painter.drawText(QRectF(0, 0, self.width, TITLE * em), Qt.AlignmentFlag.AlignTop, code.title)
        for index, (place, left, text) in enumerate(self._rows):
            if lit := index in code.lit:
                painter.fillRect(place, QColor(theme.accent_soft))
                painter.fillRect(QRectF(0, place.top(), 0.2 * em, place.height()), QColor(theme.accent))
            painter.setFont(theme.font(self._size, bold=lit))
            painter.setPen(QColor(theme.text if lit else theme.muted))
            corner = QPointF(left, place.top() + PADDING * em)
            painter.drawText(QRectF(0.55 * em, corner.y(), em, 2 * em), Qt.AlignmentFlag.AlignTop, str(index + 1))
            painter.translate(corner)
            text.drawContents(painter)
            painter.translate(-corner)


@lru_cache(maxsize=8)
def _fitted(lines: tuple[Line, ...], width: int, height: int, largest: int, theme: Theme) -> _Listing:
    """The largest type with no line broken; else the largest that fits. The formulas go before it gets too small."""
    whole: tuple[Formulas, ...] = "below", "beside"
    broken: tuple[Formulas, ...] = "below", "none"
    tries = [(size, formulas, False) for size in range(largest, USUAL - 1, -1) for formulas in whole]
    tries += [(size, "none", False) for size in range(largest, USUAL, -1)]
    tries += [(size, formulas, True) for formulas in broken for size in range(USUAL, SMALLEST - 1, -1)]
    for size, formulas, may_wrap in tries:
        listing = _Listing(lines, width, size, formulas, theme)
        if listing.height <= height and (may_wrap or not listing.wraps):
            break
    return listing


def code_block(code: Pseudocode, theme: Theme, width: int = 0) -> Block:
    """For a picture, at least `width` wide."""
    listing = _Listing(code.lines, max(theme.px(PICTURE_WIDTH), width), USUAL, "below", theme)
    return Block(QSize(listing.width, listing.height + theme.px(8)), lambda painter: listing.draw(painter, code))


class CodeView(QWidget):
    """`largest` is the size of type that it takes when there is room, before the theme's scale."""

    def __init__(self, theme: Theme, largest: int, *, centred: bool = False) -> None:
        super().__init__(accessibleName="Pseudocode")
        self.code = Pseudocode("", ())
        self._theme, self.largest, self._centred = theme, largest, centred

    def show_code(self, code: Pseudocode, theme: Theme) -> None:
        if (code, theme) != (self.code, self._theme):
            self.code, self._theme = code, theme
            self.setAccessibleDescription(f"{code.title}: {'; '.join(code.lines[at].words for at in code.lit)}")
            self.update()

    def height_within(self, width: int, most: int) -> int:
        return min(_fitted(self.code.lines, width, most, self.largest, self._theme).height, most)

    def paintEvent(self, event: QPaintEvent) -> None:
        listing = _fitted(self.code.lines, self.width(), self.height(), self.largest, self._theme)
        with QPainter(self) as painter:
            if listing.height > self.height():  # no line may be lost, however small the room
                painter.scale(*[self.height() / listing.height] * 2)
            elif self._centred:
                painter.translate(0, (self.height() - listing.height) // 3)
            listing.draw(painter, self.code)
