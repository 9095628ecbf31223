"""The lesson panel: the page's note, and the way from page to page."""

from PySide6.QtWidgets import QLayout

from kmeans_gui.model.session import pages
from kmeans_gui.model.session.requests.data import PlaneRequest
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.keys import with_key_names
from kmeans_gui.ui.panels.panel import Panel, Place, Services
from kmeans_gui.ui.widgets.controls import Choice, action_button, tool_button
from kmeans_gui.ui.widgets.layouts import STRETCH, boxed, column, label, row
from kmeans_gui.ui.widgets.note import Note
from kmeans_gui.ui.widgets.sheet import Block, Text


def page_words(store: Store) -> tuple[str, str]:
    """The page's note and its answer. The program's own lessons call the keys what this platform calls them."""
    page = store.session.page
    return (with_key_names(page.note), with_key_names(page.answer)) if store.is_shipped else (page.note, page.answer)


class LessonPanel(Panel):
    key, title = "lesson", "Lesson"
    place = Place("left", 10, lambda session: session.is_lesson, pinned=True, wide=True)

    def build(self, store: Store, services: Services) -> QLayout:
        # The next page's projection is computed ahead, so that the page turns at once. Its errors wait for that page.
        self._next_plane = store.watch(lambda: None)
        self.heading, self.note = label(role="title", wrap=True), Note()
        self.pages = Choice(
            "Page", lambda index: store.browse(lambda session: pages.turn_to(session, index)), letters=4
        )
        self.next = action_button(services.actions["next_page"], "Next", "primary")
        turning = row(tool_button(services.actions["previous_page"]), self.pages, self.next, grow=self.pages)
        write, add, self.update_page, reset = (
            tool_button(services.actions[key], text=True)
            for key in ("write_page", "add_page", "update_page", "reset_page")
        )
        self.authoring = boxed(row(write, add, STRETCH, tool_button(services.actions["delete_page"]), spacing=2))
        self.draft = boxed(row(self.update_page, reset, STRETCH, spacing=2))
        return column(self.heading, self.note, self.draft, self.authoring, turning, spacing=6, grow=self.note)

    def pictured(self) -> list[Block | Text]:
        return [Text(self.heading.text(), 18, strong=True), self.note.whole(self.store.theme)]

    def refresh(self) -> str | None:
        session = self.store.session
        for part in self.authoring, self.update_page:
            part.setVisible(not session.for_readers)
        self.draft.setVisible(pages.has_draft(session.page))
        if not session.is_lesson:
            return "Choose Lessons > Add page to keep what is on screen as the first page of a lesson."
        following = session.pages[session.index + 1 : session.index + 2]
        scene = following[0].scene if following and self.store.plane.value else None
        self._next_plane.want(PlaneRequest(scene.setup, scene.display.axes) if scene else None)
        titles = [page.title for page in session.pages]
        note, answer = page_words(self.store)
        note = pages.with_answer(note, answer if self.store.revealed else "")
        if not (note or session.for_readers):
            note = "*Choose Edit page to write on this page.*"
        self.next.setText("Answer" if self.store.answer_is_hidden else "Next")
        if self.differs("page", titles, session.index, note):
            self.heading.setText(session.page.title)
            self.note.show_markdown(note, self.store.theme)
            self.pages.offer({index: f"{index + 1}/{len(titles)}  {title}" for index, title in enumerate(titles)})
            self.pages.show_value(session.index)
        return None
