"""Going through a lesson with two keys, which is all that a presenter's clicker has."""

from itertools import pairwise
from pathlib import Path

from kmeans_gui.model.session import pages
from kmeans_gui.model.session.opening import shipped_lessons
from kmeans_gui.ui.documents.documents import Documents


class Pager:
    """A page's answer comes before the next page, and a shipped lesson leads on to the one after it."""

    def __init__(self, documents: Documents) -> None:
        self._documents, self._store = documents, documents.store
        self._lessons = list(shipped_lessons().items())

    @property
    def next_lesson(self) -> tuple[str, Path] | None:
        """The title and the file of the lesson that the next page turn opens, if it opens one."""
        store = self._store
        if not store.is_shipped or store.session.index + 1 < len(store.session.pages):
            return None
        return {title: after for (title, _), after in pairwise(self._lessons)}.get(store.name)

    @property
    def can_go_forward(self) -> bool:
        session = self._store.session
        return bool(self._store.answer_is_hidden or session.index + 1 < len(session.pages) or self.next_lesson)

    @property
    def can_go_back(self) -> bool:
        return self._store.revealed or self._store.session.index > 0

    def forward(self) -> None:
        if self._store.answer_is_hidden:
            self._store.reveal(True)
        elif not (lesson := self.next_lesson):
            self._turn(1)
        elif not self._documents.tasks.current:  # a second press while it opens would open it twice
            self._documents.open_session(lesson[1], copy_named=lesson[0])

    def back(self) -> None:
        if self._store.revealed:
            self._store.reveal(False)
        else:
            self._turn(-1)

    def _turn(self, by: int) -> None:
        self._store.browse(lambda session: pages.turn_to(session, session.index + by))
