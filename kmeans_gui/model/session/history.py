"""Undo and redo: a bounded list of earlier sessions, which share their arrays."""

from collections import deque
from dataclasses import dataclass, field, replace

from kmeans_gui.model.session.state import Session

UNDO_STEPS = 200


@dataclass(frozen=True)
class _Step:
    session: Session
    label: str = ""  # of the edit that led here
    revision: object = field(default_factory=object)


class History:
    def __init__(self, session: Session) -> None:
        self._now = _Step(session)
        self._past: deque[_Step] = deque(maxlen=UNDO_STEPS)
        self._future: list[_Step] = []

    @property
    def session(self) -> Session:
        return self._now.session

    @property
    def revision(self) -> object:
        """The same object for as long as only the view changes, and again after undoing back to here."""
        return self._now.revision

    @property
    def undo_label(self) -> str | None:
        return self._now.label if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1].label if self._future else None

    def commit(self, session: Session, label: str) -> None:
        if session != self.session:
            self._past.append(self._now)
            self._future.clear()
            self._now = _Step(session, label)

    def look(self, session: Session) -> None:
        """Take a change of view, which is no edit."""
        self._now = replace(self._now, session=session)

    def undo(self) -> None:
        if self._past:
            self._future.append(self._now)
            self._now = self._past.pop()

    def redo(self) -> None:
        if self._future:
            self._past.append(self._now)
            self._now = self._future.pop()
