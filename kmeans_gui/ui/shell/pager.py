"""Going through a lesson with two keys, which is all that a presenter's clicker has."""

from pathlib import Path

from kmeans_gui.model.session import pages
from kmeans_gui.model.session.opening import shipped_lessons
from kmeans_gui.ui.documents.documents import Documents


class Pager:
    """A page's answer comes before the next page, and the shipped lessons follow one another."""

    def __init__(self, documents: Documents) -> None:
        self._documents, self._store = documents, documents.store
        self._lessons = list(shipped_lessons().items())

    def _lesson(self, by: int) -> tuple[str, Path] | None:
        """The title and the file of the lesson that turning `by` one page opens, if it opens one."""
        store, session = self._store, self._store.session
        if not store.is_shipped or 0 <= session.index + by < len(session.pages):
            return None
        at = [title for title, _ in self._lessons].index(store.name) + by
        return self._lessons[at] if 0 <= at < len(self._lessons) else None

    @property
    def next_lesson(self) -> tuple[str, Path] | None:
        return self._lesson(1)

    @property
    def can_go_forward(self) -> bool:
        session = self._store.session
        return bool(self._store.answer_is_hidden or session.index + 1 < len(session.pages) or self._lesson(1))

    @property
    def can_go_back(self) -> bool:
        return bool(self._store.revealed or self._store.session.index > 0 or self._lesson(-1))

    def forward(self) -> None:
        if self._store.answer_is_hidden:
            self._store.reveal(True)
        else:
            self._turn(1)

    def back(self) -> None:
        if self._store.revealed:
            self._store.reveal(False)
        else:
            self._turn(-1)

    def _turn(self, by: int) -> None:
        if not (lesson := self._lesson(by)):
            self._store.browse(lambda session: pages.turn_to(session, session.index + by))
        elif not self._documents.tasks.current:  # a second press while it opens would open it twice
            self._documents.open_session(lesson[1], copy_named=lesson[0], at_end=by < 0)
