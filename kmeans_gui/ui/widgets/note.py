"""A page's note."""

import re
from concurrent.futures import Future, ThreadPoolExecutor, wait
from html import unescape
from math import inf
from typing import Any

from PySide6.QtCore import QByteArray, QRectF, QSize, QSizeF, QTimer, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontMetrics,
    QPainter,
    QPalette,
    QPyTextObject,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QTextBrowser

from kmeans_gui.model.session.notes import FORMULA_SCALE, Formula, note_html, typeset
from kmeans_gui.ui.look.theme import LIGHT, Theme
from kmeans_gui.ui.widgets.sheet import LONGEST_SIDE, NARROWEST, Block

TEXT_SIZE = 14
CODE_SIZES = 9, 12  # the least and the most
CODE_PITCH = 0.62  # the width of a monospaced letter, in em
CODE_PADDING = 10
CODE_BLOCK = re.compile(r"<pre><code[^>]*>(.*?)\n?</code></pre>", re.DOTALL)
PATIENCE_MS = 20  # for formulas, before the note is shown without them
MONOSPACE = "'Cascadia Mono', Consolas, Menlo, 'DejaVu Sans Mono', monospace"

Formulas = dict[tuple[str, bool], Formula | None]  # by their TeX, and whether they are displayed
_typesetting = ThreadPoolExecutor(1, "typesetting")


class _FormulaPainter(QPyTextObject):
    """Takes the place of Qt's handler of images: it draws the formula that an image's name numbers, as shapes."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.formulas: list[Formula] = []
        self.theme = LIGHT
        document.documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject, self)

    def _measure(self, document: QTextDocument, form: QTextFormat) -> tuple[Formula, float, float]:
        """The formula, the pixels to its em, and how far above the baseline Qt puts the middle of its box."""
        formula = self.formulas[int(form.toImageFormat().name())]
        font = form.toCharFormat().font()
        em = self.theme.px(TEXT_SIZE) * FORMULA_SCALE
        if (room := document.textWidth() - 2) > 0:
            em = min(em, room / formula.width)
        return formula, em, QFontMetrics(font).xHeight() / 4

    def intrinsicSize(self, document: QTextDocument, position: int, form: QTextFormat) -> QSizeF:
        formula, em, middle = self._measure(document, form)
        return QSizeF(formula.width * em, 2 * max(formula.ascent * em - middle, formula.descent * em + middle))

    def drawObject(self, painter: QPainter, box: Any, document: QTextDocument, at: int, form: QTextFormat) -> None:
        formula, em, _ = self._measure(document, form)
        # Qt makes room for the box as `_measure` says, but then centres it on the line, off the baseline.
        block = document.findBlock(at)
        line = block.layout().lineForTextPosition(at - block.position())
        top = document.documentLayout().blockBoundingRect(block).top() + line.y() + line.ascent() - formula.ascent * em
        drawing = QSvgRenderer(QByteArray(formula.svg.replace("currentColor", self.theme.text).encode()))
        drawing.render(painter, QRectF(box.left(), top, formula.width * em, (formula.ascent + formula.descent) * em))


def _style_sheet(theme: Theme) -> str:
    gap, pad = theme.px(10), theme.px(4)
    return f"""
        p, li {{ line-height: {theme.px(3)}px; -qt-line-height-type: line-distance; }}
        p, ul, ol, table, blockquote, h1, h2, h3, h4, h5, h6 {{ margin-top: 0; margin-bottom: {gap}px; }}
        li {{ margin-bottom: {pad}px; }}
        h1, h2, h3, h4, h5, h6, strong, th {{ font-weight: 600; }}
        blockquote {{ color: {theme.muted}; margin-left: {2 * gap}px; margin-right: 0; }}
        code, pre {{ font-family: {MONOSPACE}; font-size: {theme.px(CODE_SIZES[1])}px; }}
        code, td.code {{ background-color: {theme.window}; }}
        pre {{ white-space: pre-wrap; margin: 0 0 0 {2 * gap}px; text-indent: -{2 * gap}px; }}
        table {{ border-collapse: collapse; margin-top: {pad}px; }}
        th, td {{ padding: {pad}px {gap}px; border-bottom: 1px solid {theme.border}; }}
        td.code {{ padding: {theme.px(CODE_PADDING)}px; border-bottom: none; }}
    """


def _code_block(code: str, theme: Theme, width: float) -> str:
    """In type that keeps its lines whole in `width`, if that is not too small. The rest of a line is indented."""
    lines, (least, most) = code.split("\n"), map(theme.px, CODE_SIZES)
    longest = max(len(unescape(line).expandtabs()) for line in lines) or 1
    size = int(min(max((width - 2 * theme.px(CODE_PADDING)) / longest / CODE_PITCH, least), most))
    rows = "".join(f'<pre style="font-size: {size}px">{line or "&nbsp;"}</pre>' for line in lines)
    return f'<table width="100%"><tr><td class="code">{rows}</td></tr></table>'  # Qt pads only the cells of a table


def _fill(
    painter: _FormulaPainter, document: QTextDocument, text: str, formulas: Formulas, theme: Theme, width: float = inf
) -> None:
    """Formulas that are not in `formulas` are added to it, and show as their source."""
    placed: list[Formula] = []

    def image(tex: str, displayed: bool) -> str | None:
        if (formula := formulas.setdefault((tex, displayed), None)) is None:
            return None
        placed.append(formula)
        return f'<img src="{len(placed) - 1}" style="vertical-align: middle">'

    html = note_html(text, image, unbroken="k\u2011me")
    html = CODE_BLOCK.sub(lambda code: _code_block(code[1], theme, width), html)
    document.clear()
    painter.formulas, painter.theme = placed, theme
    document.setDocumentMargin(0)
    document.setDefaultFont(theme.font(TEXT_SIZE))
    document.setDefaultStyleSheet(_style_sheet(theme))
    document.setIndentWidth(theme.px(20))
    document.setHtml(html.strip())


class Note(QTextBrowser):
    """Markdown with TeX formulas. It loads nothing and opens nothing: no HTML, no images, no links to follow."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Note")
        self._painter = _FormulaPainter(self.document())
        self._text, self._theme, self._width = "", LIGHT, inf
        self._formulas: Formulas = {}
        self._coming: Future[Formulas] | None = None
        self._poll = QTimer(self, interval=PATIENCE_MS)
        self._poll.timeout.connect(lambda: self.finish(0))

    @property
    def ready(self) -> bool:
        """Whether the formulas are in. They are typeset off the GUI thread."""
        return self._coming is None

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        return None

    def show_markdown(self, text: str, theme: Theme, width: float = inf) -> None:
        """Code is set smaller where that keeps its lines within `width`."""
        if self._coming:
            self._coming.cancel()
        if text != self._text or self._coming:
            self._formulas, self._coming = {}, None
        known = len(self._formulas)
        self._text, self._theme, self._width = text, theme, width
        _fill(self._painter, self.document(), text, self._formulas, theme, width)
        if len(wanted := list(self._formulas)) > known:
            self._coming = _typesetting.submit(lambda: {source: typeset(*source) for source in wanted})
            self._poll.start()
            self.finish(PATIENCE_MS / 1000)

    def finish(self, seconds: float | None = None) -> None:
        """Show the formulas, if they are typeset within so many seconds."""
        if self._coming and wait([self._coming], seconds).done:
            self._formulas, self._coming = self._coming.result(), None
            _fill(self._painter, self.document(), self._text, self._formulas, self._theme, self._width)
        if self.ready:
            self._poll.stop()

    def whole(self, theme: Theme) -> Block:
        """The note for a picture."""
        self.finish()
        document = QTextDocument()
        formulas = _FormulaPainter(document)
        _fill(formulas, document, self._text, self._formulas, theme)
        document.setTextWidth(theme.px(NARROWEST))
        needed = document.size().toSize()
        size = needed.boundedTo(QSize(4 * NARROWEST, LONGEST_SIDE))

        def draw(painter: QPainter) -> None:
            context: Any = QAbstractTextDocumentLayout.PaintContext()
            context.palette.setColor(QPalette.ColorRole.Text, QColor(theme.text))
            context.clip = QRectF(0, 0, size.width(), size.height())
            painter.setClipRect(context.clip)
            document.documentLayout().draw(painter, context)

        return Block(size, draw, "" if size == needed else "The note goes on: it is too long for one picture.")
