"""Opening and saving, and the question before unsaved work is discarded."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from kmeans_gui.model.basics import Progress
from kmeans_gui.model.files.atomic import ChangedOnDisk, Fingerprint, check_unchanged, fingerprint, same_file
from kmeans_gui.model.files.pictures import PICTURE_SUFFIXES
from kmeans_gui.model.files.reading import SUFFIXES
from kmeans_gui.model.session import pages
from kmeans_gui.model.session.file.document import SUFFIX, load_session, save_session
from kmeans_gui.model.session.history import History
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import Scene, Session
from kmeans_gui.ui.core.jobs import explain
from kmeans_gui.ui.core.preferences import Preferences
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.tasks import Tasks
from kmeans_gui.ui.dialogs.choosers import file_to_write
from kmeans_gui.ui.dialogs.messages import Button, ask

SESSIONS = {"K-Means Lab sessions": [SUFFIX]}
DATA = {"Tables and pictures": [*SUFFIXES, *PICTURE_SUFFIXES]}
LONGEST_NAME = 255  # bytes, on the usual file systems


def shortened(name: str, size: int) -> str:
    """As many whole characters as fit in `size` bytes."""
    return name.encode(errors="ignore")[:size].decode(errors="ignore")


@dataclass
class _SessionFile:
    """A file that Save writes, as this window last read or wrote it."""

    path: Path
    seen: Fingerprint
    questions: int = 0  # how often the user has been asked about a change to it


class Documents:
    def __init__(self, window: QWidget, store: Store, tasks: Tasks, preferences: Preferences) -> None:
        self.window, self.store, self.tasks, self.preferences = window, store, tasks, preferences
        self._file: _SessionFile | None = None
        self._saving_to: tuple[History, _SessionFile] | None = None

    def suggested(self, ending: str = "") -> Path:
        """The path to suggest for a save or an export: the document's name, then `ending`, with no suffix."""
        name = self.store.name
        stem = Path(name).stem if Path(name).suffix.lower() in (SUFFIX, *SUFFIXES, *PICTURE_SUFFIXES) else name
        folder = self.store.path.parent if self.store.path else self.preferences.folder
        legal = "".join(c for c in stem if c not in '/\\:*?"<>|' and c >= " ")
        return folder / (shortened(legal, LONGEST_NAME - len((ending + SUFFIX).encode())) + ending)

    def after_asking(self, proceed: Callable[[], object]) -> None:
        """Calls `proceed` once unsaved work has been saved or discarded, and not if the save fails or is cancelled."""
        if not self.store.modified:
            proceed()
            return
        question = f"Save the changes to {self.store.name}?"
        answer = ask(self.window, "Unsaved work", question, Button.Save | Button.Discard | Button.Cancel, Button.Save)
        if answer == Button.Save:
            self.save(lambda: self.after_asking(proceed))
        elif answer == Button.Discard:
            proceed()

    def take(
        self,
        session: Session,
        results: Results,
        name: str,
        *,
        file: _SessionFile | None = None,
        source: Path | None = None,
        shipped: bool = False,
    ) -> None:
        """Replaces the document, once the current one is safe. `source` is the table that it was read from.

        Data that is opened in a lesson may be meant for its page.
        """
        if source and self.store.session.is_lesson and not self._leaves_lesson(session.scene, source):
            return

        def replace() -> None:
            self._file = file
            self.store.replace(session, results, name, file.path if file else None, shipped=shipped)
            self.store.inputs = {source} if source else set()

        self.after_asking(replace)

    def _leaves_lesson(self, scene: Scene, source: Path) -> bool:
        """Asks, and puts the scene on a page if that is the answer. In front of a class, it goes on this one."""
        store, answer = self.store, Button.Yes
        if not self.store.presenting:
            names = {Button.Ok: "On a &new page", Button.Yes: "On &this page", Button.No: "&Close the lesson"}
            buttons = Button.Ok | Button.Yes | Button.No | Button.Cancel
            answer = ask(self.window, "Open", f"Where should {source.name} open?", buttons, Button.Ok, names)
        if answer in (Button.Ok, Button.Yes):
            store.inputs |= {source}
        if answer == Button.Ok:
            subjects = pages.natural_subjects(scene)
            store.edit_session("Add page", lambda session: pages.insert_page(session, scene, subjects))
        elif answer == Button.Yes:
            store.edit("Change the page's data", pages.in_place_of, scene)
        return answer == Button.No

    def open_session(self, path: Path, *, copy_named: str = "", at_end: bool = False) -> None:
        """The current work is not touched until the other session has been read whole."""

        def read(progress: Progress) -> tuple[_SessionFile, Session, Results]:
            # The fingerprint comes first, so that a change during the reading counts as a change.
            return _SessionFile(path.absolute(), fingerprint(path)), *load_session(path, progress=progress)

        def opened(loaded: tuple[_SessionFile, Session, Results]) -> None:
            file, session, results = loaded
            if at_end:
                session = pages.turn_to(session, len(session.pages) - 1)
            if not copy_named:
                self.preferences.remember(path)
            self.take(
                session, results, copy_named or path.name, file=None if copy_named else file, shipped=bool(copy_named)
            )

        self.tasks.run(f"Opening {copy_named or path.name}", read, opened)

    def _pending(self) -> _SessionFile | None:
        """The file of a save of this document that has not ended yet."""
        pending = self._saving_to if self.tasks.current else None
        return pending[1] if pending and pending[0] is self.store.history else None

    def _file_at(self, path: Path) -> _SessionFile:
        """What this window knows of the file. One that it never read or wrote is taken as it is now."""
        for known in self._pending(), self._file:
            if known and same_file(known.path, path):
                known.path = path
                return known
        return _SessionFile(path, fingerprint(path))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        # While a Save As is under way, Save means the new file and not the old one.
        if path := pending.path if (pending := self._pending()) else self.store.path:
            self._write(self._file_at(path), then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None, ending: str = "") -> None:
        if path := file_to_write(self.window, "Save session", self.suggested(ending), SESSIONS):
            self._write(self._file_at(path), then)

    def _write(self, file: _SessionFile, then: Callable[[], object]) -> None:
        store, path, questions = self.store, file.path, file.questions
        history, results = store.history, store.results
        session, revision = history.session, history.revision
        self._saving_to = history, file

        def write(progress: Progress) -> None:
            # In the task, so that a queued save knows what the one before it wrote.
            check_unchanged(path, file.seen)
            save_session(path, session, results, progress=progress)
            file.seen = fingerprint(path)

        def failed(error: BaseException) -> None:
            if file.questions != questions:  # one answer does for all the saves that were queued before it
                return
            self._saving_to = None
            store.refuse(explain(error))
            if isinstance(error, ChangedOnDisk) and store.history is history:
                self._ask_about_change(file, error, then)

        def saved(_: None) -> None:
            self.preferences.remember(path)
            self._saving_to = self._saving_to if self.tasks.current else None
            if store.history is history:
                self._file, store.path, store.name, store.saved_revision = file, path, path.name, revision
                store.refuse("")
            self.tasks.said.emit(f"Saved {path.name}.")
            then()

        self.tasks.run(f"Saving {path.name}", write, saved, failed)

    def _ask_about_change(self, file: _SessionFile, change: ChangedOnDisk, then: Callable[[], object]) -> None:
        file.questions += 1
        history, name = self.store.history, file.path.name
        if change.found:
            words = (
                f"{name} has been changed by another window or program since it was opened or saved here.\n\n"
                "Save under another name to keep both. Replacing it loses those changes."
            )
        else:
            words = f"{name} has been deleted or moved since it was opened or saved here."
        names = {Button.Save: "Save &as…", Button.Yes: "&Replace it" if change.found else "Save it &there again"}
        buttons = Button.Save | Button.Yes | Button.Cancel
        answer = ask(self.window, "The file has changed", words, buttons, Button.Save, names)
        if self.store.history is not history:  # another file finished opening behind the question
            return
        if answer == Button.Save:
            self.save_as(then, " copy")
        elif answer == Button.Yes:
            file.seen = change.found
            self._write(file, then)
