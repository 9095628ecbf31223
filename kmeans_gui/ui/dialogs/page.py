"""Writing a page's words and choosing what it shows."""

import random

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from kmeans_gui.model.session import pages
from kmeans_gui.model.session.state import CANVAS, Scene, Session
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Dialog
from kmeans_gui.ui.dialogs.messages import Button, ask
from kmeans_gui.ui.look.keys import with_key_names
from kmeans_gui.ui.panels.catalogue import subject_titles
from kmeans_gui.ui.widgets.controls import Choice, check
from kmeans_gui.ui.widgets.layouts import column, form, label, row
from kmeans_gui.ui.widgets.note import Note


def _companions(session: Session) -> list[tuple[str, Scene | None]]:
    """What can stand beside the page's scene: what does now, another of its runs, or another page."""
    page, scene = session.page, session.scene
    now = [("Nothing", None), *[("What is there now", page.beside)] * (page.beside is not None)]
    runs = [
        (f"{kept.title}, k = {kept.request.k}", pages.only_run(scene, kept.id))
        for kept in scene.runs
        if kept.id != scene.current
    ]
    others = [(f"Page {n}: {one.title}", one.stored) for n, one in enumerate(session.pages, 1) if one is not page]
    return [*now, *runs, *others]


class PageDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, store, "Edit page", "Keep")
        page = store.session.page
        self.title, self.preview = QLineEdit(page.title), Note()
        self.text, self.answer = (QPlainTextEdit(words, tabChangesFocus=True) for words in (page.note, page.answer))
        self.title.setAccessibleName("Title")
        self.text.setAccessibleName("Note, in Markdown")
        self.text.setPlaceholderText("**Bold**, lists and tables. TeX goes between dollars, as $c_j$, and code in ```.")
        self.answer.setAccessibleName("Answer, in Markdown")
        self.answer.setPlaceholderText(with_key_names("If the note asks a question. It is hidden until Page Down."))
        self.answer.setFixedHeight(store.theme.px(84))
        self._companions = _companions(store.session)
        titles = dict(enumerate(title for title, _ in self._companions))
        self.beside = Choice("What stands beside this page's data", self._compare, titles)
        self.beside.show_value(int(page.beside is not None))
        self.first, self.second = (Choice(name, lambda _: self._offer_subjects()) for name in ("Subject", "With"))
        self.crossed = check("Cross the second row over", lambda _: None)
        self.crossed.setToolTip("So that its order does not tell which belongs to which")
        # By chance for a new question, as a class would soon learn any rule.
        self.crossed.setChecked(page.crossed if page.beside else random.choice((False, True)))
        self.updates = check("Store the data and run that are on screen", lambda _: None)
        self.updates.setToolTip("They have been changed since the page was made or last updated")
        self.updates.setChecked(pages.has_draft(page))
        shows = row(self.first, self.second)
        slide = form(("Shows", shows), ("Compare with", self.beside), ("", self.crossed), ("", self.updates))
        writing = column(
            *(label("TITLE", "heading"), self.title, label("NOTE, IN MARKDOWN", "heading"), self.text),
            *(label("ANSWER", "heading"), self.answer),
        )
        showing = column(label("PREVIEW", "heading"), self.preview, label("SLIDE", "heading"), slide)
        halves = row(writing, showing, spacing=18)
        for at in 0, 1:
            halves.setStretch(at, 1)
        self.assemble(halves)
        self.updates.setVisible(pages.has_draft(page))
        for field in self.text, self.answer:
            field.textChanged.connect(self._show_preview)
        self._show_preview()
        self._offer_subjects(page.subjects)
        self.resize(820, 520)
        self.title.setFocus()
        self.title.selectAll()

    @property
    def _subjects(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.first.value, self.second.value)))

    def _show_preview(self) -> None:
        words = pages.with_answer(self.text.toPlainText(), self.answer.toPlainText())
        self.preview.show_markdown(words, self.store.theme)

    def _compare(self, index: int) -> None:
        """Two runs on the same points differ only on the canvas, or in the picture."""
        other, scene = self._companions[index][1], self.store.scene
        self._offer_subjects(pages.natural_subjects(scene) if other and other.setup == scene.setup else ())

    def _offer_subjects(self, chosen: tuple[str, ...] = ()) -> None:
        is_pair = bool(self.beside.value)
        titles = {key: title for key, title in subject_titles().items() if key in pages.COMPARABLE or not is_pair}
        first, *rest = [key for key in dict.fromkeys(chosen or self._subjects) if key in titles] or [CANVAS]
        self.first.offer(titles)
        self.first.show_value(first)
        self.second.offer({None: "alone"} | {key: f"with {title}" for key, title in titles.items() if key != first})
        self.second.show_value(rest[0] if rest else None)
        self.crossed.setVisible(is_pair and bool(rest))

    def _written(self, session: Session) -> Session:
        session = pages.write_page(session, self.title.text(), self.text.toPlainText(), self.answer.toPlainText())
        beside = self._companions[self.beside.value][1]
        return pages.compose_page(session, self._subjects, beside, crossed=self.crossed.isChecked())

    def accept(self) -> None:
        """Makes the edit itself, so that a logout can keep the note while the dialog's event loop still runs."""
        updated = pages.update_page if self.updates.isChecked() else lambda session: session
        self.store.edit_session("Edit page", lambda session: updated(self._written(session)))
        super().accept()

    @property
    def edited(self) -> bool:
        return self._written(self.store.session) != self.store.session

    def reject(self) -> None:
        question, buttons = "Keep the changes to this page?", Button.Save | Button.Discard | Button.Cancel
        names = {Button.Save: "&Keep", Button.Discard: "&Discard"}
        answer = ask(self, "Edit page", question, buttons, Button.Save, names) if self.edited else Button.Discard
        if answer == Button.Save:
            self.accept()
        elif answer == Button.Discard:
            super().reject()
