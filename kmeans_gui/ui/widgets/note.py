"""A page's note."""

from typing import Any

from PySide6.QtCore import QRectF, QSize, QUrl
from PySide6.QtGui import QAbstractTextDocumentLayout, QColor, QPainter, QPalette, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from kmeans_gui.ui.look.theme import Theme
from kmeans_gui.ui.widgets.sheet import LONGEST_SIDE, NARROWEST, Block

Features = QTextDocument.MarkdownFeature


class Note(QTextBrowser):
    """Markdown that loads nothing and opens nothing: no HTML, no images, no links to follow."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Note")
        self.document().setDocumentMargin(0)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        return None

    def show_markdown(self, text: str, theme: Theme) -> None:
        # Parsed apart from this view, which would read an image from disk as soon as it laid it out.
        document = QTextDocument()
        document.setDefaultFont(theme.font(14))
        document.setMarkdown(
            text.replace("k-me", "k\u2011me"), Features.MarkdownDialectGitHub | Features.MarkdownNoHTML
        )
        while not (image := document.find("\ufffc")).isNull():
            image.removeSelectedText()
        block = document.begin()
        while block.isValid():
            spacing = block.blockFormat()
            spacing.setLineHeight(118, spacing.LineHeightTypes.ProportionalHeight.value)
            spacing.setTopMargin(0)
            spacing.setBottomMargin(theme.px(4 if block.textList() else 10))
            QTextCursor(block).setBlockFormat(spacing)
            block = block.next()
        self.setHtml(document.toHtml())
        self.document().setIndentWidth(theme.px(20))

    def whole(self, theme: Theme) -> Block:
        """The note for a picture."""
        document = self.document().clone()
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
