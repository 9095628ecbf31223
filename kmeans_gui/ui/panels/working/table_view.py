"""The working on screen: in the largest type that fits, and scrolling where none does."""

from collections.abc import Mapping
from dataclasses import replace
from math import ceil

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from kmeans_gui.model.methods.working.table import Working
from kmeans_gui.model.session.export.working import whole_text
from kmeans_gui.ui.look.texts import tip
from kmeans_gui.ui.look.theme import Theme
from kmeans_gui.ui.panels.working.typesetting import Typeset, size_for

# The least size of type in pixels; then, before the theme's scale, that of a table that scrolls, and the largest.
IN_WINDOW, ON_SLIDE = (11, 12, 14), (13, 14, 18)


class TableView(QAbstractScrollArea):
    copied = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("The arithmetic of this step")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.working: Working | None = None
        self.colours: Mapping[int, QColor] = {}
        self.advice = ""  # shown while there is no working
        self.typeset: Typeset | None = None
        self.longest = 0  # rows in the longest step of the run, whose size of type the others keep to
        self._theme = theme
        self._marked: list[int] = []  # the rows of the selected points

    def show_working(self, working: Working | None, colours: Mapping[int, QColor], advice: str, theme: Theme) -> None:
        self.working, self.colours, self.advice, self._theme = working, colours, advice, theme
        self.setAccessibleDescription(f"{working.title}, {working.about}" if working else advice)
        self._lay_out()
        if working and self.typeset:
            marked = working.fields[0].marked
            rows = [] if marked is None else marked.nonzero()[0].tolist()
            if rows and rows != self._marked:
                self.verticalScrollBar().setValue(round(rows[0] * self.typeset.line))
            self._marked = rows or self._marked

    def _lay_out(self) -> None:
        self.typeset, across, down = None, self.horizontalScrollBar(), self.verticalScrollBar()
        if self.working is None:
            across.setMaximum(0)
            down.setMaximum(0)
        else:
            self.typeset = typeset = self._fitted(self.working)
            across.setMaximum(max(typeset.width - self.viewport().width(), 0))
            down.setMaximum(0 if typeset.fits_down else ceil(typeset.line * self.working.rows - typeset.body))
            for bar, page in (across, self.viewport().width()), (down, typeset.body):
                bar.setSingleStep(round(typeset.line))
                bar.setPageStep(max(round(page), 1))
        self.viewport().update()

    def _fitted(self, working: Working) -> Typeset:
        """In the largest type that shows it whole. A table that must scroll down is only kept from being too wide."""
        theme, room = self._theme, self.viewport().size()
        least, usual, most = IN_WINDOW if theme.scale == 1 else ON_SLIDE
        if theme.scale == 1:  # on a slide, large type matters more than steady type
            steady = size_for(self.longest, room.height())
            most = min(most, steady) if steady >= least else usual
            usual = min(usual, most)
        smallest = Typeset(working, self.colours, theme, least, room)
        if smallest.is_cut:
            bare = replace(working, fields=[field for field in working.fields if not field.optional])
            narrower = Typeset(bare, self.colours, theme, least, room)
            if smallest.width > room.width() or not narrower.is_cut:
                working, smallest = bare, narrower
        if smallest.width > room.width():
            return smallest
        sizes = range(theme.px(most if smallest.fits_down and not smallest.is_cut else usual), least, -1)
        larger = (Typeset(working, self.colours, theme, size, room) for size in sizes)
        # Long sums that are cut short even in the smallest type are no reason to keep to it.
        whole = (one for one in larger if one.width <= room.width() and one.is_cut == smallest.is_cut)
        return next((one for one in whole if one.fits_down == smallest.fits_down), smallest)

    @property
    def _scrolled(self) -> QPoint:
        return QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            if self.typeset:
                self.typeset.draw(painter, self._scrolled)
            else:
                painter.setFont(self._theme.font())
                painter.setPen(QColor(self._theme.muted))
                painter.drawText(
                    self.viewport().rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.advice
                )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copied.emit()
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        """A tooltip gives a cell with all its digits, under its full heading."""
        if not (isinstance(event, QHelpEvent) and self.typeset):
            return super().viewportEvent(event)
        words = ""
        if cell := self.typeset.cell_at(event.pos(), self._scrolled):
            field = self.typeset.working.fields[cell[1]]
            words = f"{field.heading}\n{whole_text(field.cells[cell[0]]) if cell[0] >= 0 else field.detail}".strip()
        QToolTip.showText(event.globalPos(), tip(words[:500]), self)
        return True
