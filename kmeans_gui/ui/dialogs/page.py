"""Writing a page's title and note."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Dialog
from kmeans_gui.ui.dialogs.messages import Button, ask
from kmeans_gui.ui.widgets.labels import label
from kmeans_gui.ui.widgets.layouts import column, row
from kmeans_gui.ui.widgets.note import Note


class PageDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, store, "Edit note", "Keep")
        self.title, self.text, self.preview = QLineEdit(store.session.page.title), QPlainTextEdit(), Note()
        self.title.setAccessibleName("Title")
        self.text.setAccessibleName("Note, in Markdown")
        self.text.setTabChangesFocus(True)
        self.text.textChanged.connect(lambda: self.preview.show_markdown(self.text.toPlainText(), store.theme))
        self.text.setPlainText(store.session.page.note)
        writing = column(label("TITLE", "heading"), self.title, label("NOTE, IN MARKDOWN", "heading"), self.text)
        self.assemble(row(writing, column(label("PREVIEW", "heading"), self.preview), spacing=18))
        self.resize(760, 440)
        self.title.setFocus()
        self.title.selectAll()

    def reject(self) -> None:
        page = self.store.session.page
        if (self.title.text(), self.text.toPlainText()) == (page.title, page.note):
            super().reject()
            return
        buttons = Button.Save | Button.Discard | Button.Cancel
        answer = ask(self, "Edit note", "Keep the changes to this note?", buttons, Button.Save)
        if answer != Button.Cancel:
            self.done(int(answer == Button.Save))
