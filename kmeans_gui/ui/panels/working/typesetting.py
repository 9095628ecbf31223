"""The working set in type: a caption, a table and its total. The screen and the exported picture share it."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate, chain

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from kmeans_gui.model.methods.working.table import Field, Working
from kmeans_gui.ui.look.theme import Theme, faded, ink_on
from kmeans_gui.ui.panels.working.cells import LONGEST_TEXT, longest_cells, shown_cells, total_words
from kmeans_gui.ui.widgets.sheet import LONGEST_SIDE, MOST_ITEMS, Block, limit_words

Align = Qt.AlignmentFlag
LEFT, RIGHT = Align.AlignLeft | Align.AlignVCenter, Align.AlignRight | Align.AlignVCenter
WRAPPED = Align.AlignTop | Qt.TextFlag.TextWordWrap
MOST_PICTURED_CELLS = 1500
PICTURE_TYPE = 13
# In ems.
LINE, LOOSE_LINE, HEADING_LINE, CAPTION_LINE, TOTAL_LINE = 1.45, 1.9, 1.3, 1.6, 1.8
PADDING, LOOSE_PADDING, DISC, SIGN = 0.4, 1.1, 1.25, 1.2
NARROWEST_TEXT, WIDEST_TEXT = 7, 24  # text is cut short to fit, but not below the first


def _with_fewer_terms(words: str, metrics: QFontMetricsF, width: float) -> str:
    """A series that loses whole terms, since a number that is cut short would read as another. "" if none fits.

    A mean keeps its closing bracket and its divisor, so that its equation stays true.
    """
    if metrics.horizontalAdvance(words) <= width:
        return words
    ending = "".join(re.findall(r"\) / \S+$", words))
    kept = (words[: between.end()] for between in reversed(list(re.finditer(r", | [+−] ", words))))
    cuts = (f"{one}…{ending}" for one in chain(kept, "(" * bool(ending)) if "…" not in one)
    return next((cut for cut in cuts if metrics.horizontalAdvance(cut) <= width), "")


def _shortened(words: str, metrics: QFontMetricsF, width: float) -> str:
    return _with_fewer_terms(words, metrics, width) or metrics.elidedText(words, Qt.TextElideMode.ElideRight, width)


def size_for(rows: int, height: int) -> int:
    """The largest type in which a table of `rows`, with headings of two lines and a total, is no higher than that."""
    return int(height / (CAPTION_LINE + 2 * HEADING_LINE + 0.2 + LINE * rows + TOTAL_LINE))


class Typeset:
    """`working` in type of `size` pixels. `colours` are by the clusters' numbers."""

    def __init__(self, working: Working, colours: Mapping[int, QColor], theme: Theme, size: float, room: QSize) -> None:
        self.working, self._colours, self._theme = working, colours, theme
        em = self.size = size
        size /= theme.scale
        self._font, self._bold, self._small = theme.font(size), theme.font(size, bold=True), theme.font(size * 0.9)
        self._disc_font, self._metrics = theme.font(size * 0.8, bold=True), QFontMetricsF(self._bold)
        self._texts = [shown_cells(field) for field in working.fields]
        widths = np.array([self._width(field) + 2 * PADDING * em for field in working.fields])
        spare = room.width() - widths.sum()
        self.is_cut = spare < 0
        if self.is_cut:
            slack = np.maximum(widths - NARROWEST_TEXT * em, 0) * [field.kind == "text" for field in working.fields]
            widths -= slack * min(-spare / (slack.sum() or 1), 1)
        self._loose = min(max(spare, 0) / len(widths), 2 * (LOOSE_PADDING - PADDING) * em)
        self.edges = list(accumulate((widths + self._loose).tolist(), initial=0.0))
        self.width, self._room = int(self.edges[-1]), room
        notes = QFontMetricsF(self._small).boundingRect(QRectF(0, 0, room.width(), 0), WRAPPED, " ".join(working.notes))
        self._caption = CAPTION_LINE * em + (notes.height() + 0.3 * em) * bool(working.notes)
        self.top = self._caption + HEADING_LINE * em * (1 + any(field.detail for field in working.fields)) + 0.2 * em
        self._foot = TOTAL_LINE * em * bool(working.total)
        self.body = room.height() - self.top - self._foot  # the room for rows
        self.line = min(max(self.body / max(working.rows, 1), LINE * em), LOOSE_LINE * em)

    @property
    def fits_down(self) -> bool:
        return self.line * self.working.rows <= self.body + 0.5

    def _width(self, field: Field) -> float:
        advance, em = self._metrics.horizontalAdvance, self.size
        heading = advance((field.short or field.heading).strip()) + (DISC + 0.3) * em * (field.cluster is not None)
        plain = field.kind == "text" and field.marked is None
        metrics = QFontMetricsF(self._font) if plain else self._metrics
        cells = max(map(metrics.horizontalAdvance, longest_cells(field)), default=0) + 1 + SIGN * em * bool(field.sign)
        cells = max(cells, DISC * em) if field.kind == "cluster" else cells
        return min(max(heading, cells, QFontMetricsF(self._small).horizontalAdvance(field.detail)), WIDEST_TEXT * em)

    def cell_at(self, at: QPoint, scrolled: QPoint) -> tuple[int, int] | None:
        """The row and the field under `at`. The headings are row -1."""
        field = bisect_right(self.edges, at.x() + scrolled.x() * (at.x() > self.edges[1])) - 1
        row = int((at.y() - self.top + scrolled.y()) // self.line) if at.y() >= self.top else -1
        inside = self._caption <= at.y() < self.top + self.body and 0 <= field < len(self.working.fields)
        return (row, field) if inside and row < self.working.rows else None

    def draw(self, painter: QPainter, scrolled: QPoint) -> None:
        """The caption, the headings, the first column and the total stay in place while the rest is `scrolled`."""
        working, theme, room = self.working, self._theme, self._room.width()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_caption(painter)
        bottom, width = self.top + min(self.line * working.rows, self.body), min(self.width, room)
        first = int(scrolled.y() // self.line)
        rows = range(first, min(first + int(self.body // self.line) + 2, working.rows))
        for index, field in enumerate(working.fields):
            left, fixed = self.edges[index] - scrolled.x() * bool(index), self.edges[1] * bool(index)
            place = QRectF(left, 0, self.edges[index + 1] - self.edges[index], self.line)
            if place.right() <= fixed or left >= room:
                continue
            painter.save()
            painter.setClipRect(QRectF(fixed, self._caption, room - fixed, self.top - self._caption))
            self._draw_heading(painter, field, place)
            painter.setClipRect(QRectF(fixed, self.top, room - fixed, bottom - self.top))
            for row in rows:
                place.moveTop(self.top + row * self.line - scrolled.y())
                if working.group > 1 and row and row % working.group == 0:
                    painter.fillRect(QRectF(left, round(place.top()), place.width(), 1), faded(theme.border, 0.7))
                if not (field.by_group and row % working.group and row != first):
                    self._draw_cell(painter, index, row, place)
            painter.restore()
        for rule in self.top - 1, bottom:
            painter.fillRect(QRectF(0, min(round(rule), self._room.height() - 1), width, 1), QColor(theme.faint))
        self._draw_total(painter, QRectF(0, bottom + 1, width, self._foot))

    def _write(self, painter: QPainter, place: QRectF, align: Align, words: str, font: QFont, ink: str) -> None:
        painter.setFont(font)
        painter.setPen(QColor(ink))
        shown = _shortened(words[:LONGEST_TEXT], QFontMetricsF(font), place.width() + 1)
        painter.drawText(place, align | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine, shown)

    def _draw_caption(self, painter: QPainter) -> None:
        working, theme, em, room = self.working, self._theme, self.size, self._room.width()
        line, top_left = QRectF(0, 0, room, CAPTION_LINE * em), Align.AlignLeft | Align.AlignTop
        self._write(painter, line, top_left, working.title, self._bold, theme.text)
        line.setLeft(self._metrics.horizontalAdvance(working.title) + 0.7 * em)
        self._write(painter, line, top_left, working.about, self._font, theme.muted)
        painter.setFont(self._small)
        painter.drawText(QRectF(0, line.bottom(), room, self._caption), WRAPPED, " ".join(working.notes))

    def _inside(self, place: QRectF) -> QRectF:
        margin = PADDING * self.size + self._loose / 2
        return place.adjusted(margin, 0, -margin, 0)

    def _draw_heading(self, painter: QPainter, field: Field, place: QRectF) -> None:
        em, muted, inside = self.size, self._theme.muted, self._inside(place)
        align = {"text": LEFT, "cluster": Align.AlignCenter}.get(field.kind, RIGHT)
        line = QRectF(inside.left(), self.top - (HEADING_LINE + 0.2) * em, inside.width(), HEADING_LINE * em)
        if field.detail:
            self._write(painter, line, align, field.detail, self._small, muted)
            line.translate(0, -line.height())
        if field.cluster is not None:
            self._draw_disc(painter, QPointF(line.right() - DISC * em / 2, line.center().y()), field.cluster)
            line.setRight(line.right() - (DISC + 0.3) * em)
        self._write(painter, line, align, (field.short or field.heading).strip(), self._bold, muted)

    def _draw_cell(self, painter: QPainter, index: int, row: int, place: QRectF) -> None:
        field, theme, em, inside = self.working.fields[index], self._theme, self.size, self._inside(place)
        if not (words := self._texts[index](row)):
            return
        if field.kind == "cluster":
            self._draw_disc(painter, place.center(), int(field.cells[row]))
            return
        if marked := field.marked is not None and field.marked[row]:
            width = min(self._metrics.horizontalAdvance(words), inside.width())
            left = inside.left() if field.kind == "text" else inside.right() - width
            pill = QRectF(left - PADDING * em, place.center().y() - 0.65 * em, width + 2 * PADDING * em, 1.3 * em)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(self._colours.get(field.cluster or 0, theme.accent), 0.4 if theme.dark else 0.25))
            painter.drawRoundedRect(pill, 0.35 * em, 0.35 * em)
        if field.sign:
            self._write(painter, inside.translated(-self._loose / 2, 0), LEFT, field.sign, self._font, theme.muted)
        strong = marked or field.is_result
        ink = theme.muted if field.kind == "coordinate" or (field.cluster is not None and not marked) else theme.text
        self._write(
            painter, inside, LEFT if field.kind == "text" else RIGHT, words, self._bold if strong else self._font, ink
        )

    def _draw_disc(self, painter: QPainter, centre: QPointF, number: int) -> None:
        """A cluster's number as on its centroid, so that it cannot be taken for a point's name or a figure."""
        colour, radius = self._colours.get(number, QColor(self._theme.point)), DISC * self.size / 2
        half = max(radius, QFontMetricsF(self._disc_font).horizontalAdvance(str(number)) / 2 + 2)
        disc = QRectF(centre.x() - half, centre.y() - radius, 2 * half, 2 * radius)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(disc, radius, radius)
        self._write(painter, disc, Align.AlignCenter, str(number), self._disc_font, ink_on(colour).name())

    def _draw_total(self, painter: QPainter, place: QRectF) -> None:
        """Under the table's right edge. It has as many of its terms as fit."""
        if (total := self.working.total) is None:
            return
        metrics, line = QFontMetricsF(self._font), self._inside(place)
        advance, (words, value) = metrics.horizontalAdvance, total_words(total, lambda terms: "")
        strong = self._metrics.horizontalAdvance(value)
        room = self._room.width() - 2 * line.left() - strong - advance(f"{words} = ")
        words, _ = total_words(total, lambda terms: _with_fewer_terms(terms, metrics, room))
        line.setWidth(max(line.width(), advance(words) + strong + 1))
        self._write(painter, line, RIGHT, value, self._bold, self._theme.text)
        line.setLeft(line.right() - strong - advance(words))
        self._write(painter, line, LEFT, words, self._font, self._theme.text)


def working_block(working: Working, colours: Mapping[int, QColor], theme: Theme, narrowest: int) -> Block:
    """For a picture: as many of the rows and columns as one can hold."""
    em = theme.px(PICTURE_TYPE)
    whole = Typeset(working, colours, theme, em, QSize(LONGEST_SIDE, LONGEST_SIDE))
    fields = bisect_right(whole.edges, LONGEST_SIDE + 0.5) - 1
    width, rows = (
        max(int(whole.edges[fields]) + 1, narrowest),
        min(working.rows, MOST_ITEMS, MOST_PICTURED_CELLS // fields),
    )
    tall = Typeset(working, colours, theme, em, QSize(width, LONGEST_SIDE))
    line = tall.line if rows == working.rows else LINE * em
    size = QSize(width, round(LONGEST_SIDE - tall.body + rows * line) + 1)
    typeset = Typeset(working, colours, theme, em, size)
    limit = limit_words(rows=(rows, working.rows), columns=(fields, len(working.fields)))
    return Block(size, lambda painter: typeset.draw(painter, QPoint()), limit)
