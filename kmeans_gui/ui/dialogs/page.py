"""Writing a page's title and note."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from kmeans_gui.model.session import pages
from kmeans_gui.model.session.state import Session
from kmeans_gui.model.words import listed
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Dialog
from kmeans_gui.ui.dialogs.messages import Button, ask
from kmeans_gui.ui.widgets.layouts import column, label, row
from kmeans_gui.ui.widgets.note import Note


def without_drafts(parent: QWidget, store: Store) -> Session | None:
    """The session as it should be handed out, after a question about any page not updated. None means cancel."""
    numbers = [str(number) for number, page in enumerate(store.session.pages, 1) if pages.has_draft(page)]
    if numbers:
        which = f"Page {numbers[0]} has" if len(numbers) == 1 else f"Pages {listed(numbers, 12)} have"
        question = f"{which} changes that were not stored with Update page.\n\nShould your readers see them?"
        names = {Button.Yes: "&Update first", Button.No: "&Leave the changes out"}
        answer = ask(parent, "Pages not updated", question, Button.Yes | Button.No | Button.Cancel, Button.Yes, names)
        if answer == Button.Cancel:
            return None
        if answer == Button.Yes:
            store.edit_session("Update the pages", pages.update_all)
    return pages.reset_all(store.session)


class PageDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, store, "Edit note", "Keep")
        self.title, self.preview = (QLineEdit(store.session.page.title), Note())
        self.title.setAccessibleName("Title")
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName("Note, in Markdown")
        self.text.textChanged.connect(lambda: self.preview.show_markdown(self.text.toPlainText(), store.theme))
        self.text.setPlainText(store.session.page.note)
        writing = column(label("TITLE", "heading"), self.title, label("NOTE, IN MARKDOWN", "heading"), self.text)
        self.assemble(row(writing, column(label("PREVIEW", "heading"), self.preview), spacing=18))
        self.resize(760, 440)
        self.title.setFocus()
        self.title.selectAll()

    def accept(self) -> None:
        """Makes the edit itself, so that a logout can keep the note while the dialog's event loop still runs."""
        title, note = self.title.text(), self.text.toPlainText()
        self.store.edit_session("Edit note", lambda session: pages.write_page(session, title, note))
        super().accept()

    @property
    def edited(self) -> bool:
        page = self.store.session.page
        return (self.title.text(), self.text.toPlainText()) != (page.title, page.note)

    def reject(self) -> None:
        question, buttons = "Keep the changes to this note?", Button.Save | Button.Discard | Button.Cancel
        answer = ask(self, "Edit note", question, buttons, Button.Save) if self.edited else Button.Discard
        if answer == Button.Save:
            self.accept()
        elif answer == Button.Discard:
            super().reject()
