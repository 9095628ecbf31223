"""A page's note."""

from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from kmeans_gui.ui.look.theme import Theme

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
