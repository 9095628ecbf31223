"""Opening and saving, and the question before unsaved work is discarded."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from kmeans_gui.model.files.pictures import PICTURE_SUFFIXES
from kmeans_gui.model.files.reading import SUFFIXES
from kmeans_gui.model.session.file.document import SUFFIX, load_session, save_session
from kmeans_gui.model.session.history import History
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import Session
from kmeans_gui.ui.core.jobs import explain
from kmeans_gui.ui.core.preferences import Preferences
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.tasks import Tasks
from kmeans_gui.ui.dialogs.choosers import file_to_write
from kmeans_gui.ui.dialogs.messages import Button, ask

SESSIONS = {"K-Means Lab sessions": [SUFFIX]}
DATA = {"Tables and pictures": [*SUFFIXES, *PICTURE_SUFFIXES]}


class Documents:
    def __init__(self, window: QWidget, store: Store, tasks: Tasks, preferences: Preferences) -> None:
        self.window, self.store, self.tasks, self.preferences = window, store, tasks, preferences
        self._saving_to: tuple[History, Path] | None = None

    def suggested(self, ending: str = "") -> Path:
        """A name for something made from this document, with no suffix."""
        name = self.store.name
        stem = Path(name).stem if Path(name).suffix.lower() in (SUFFIX, *SUFFIXES, *PICTURE_SUFFIXES) else name
        folder = self.store.path.parent if self.store.path else self.preferences.folder
        return folder / ("".join(c for c in stem if c not in '/\\:*?"<>|') + ending)

    def after_asking(self, proceed: Callable[[], object]) -> None:
        """Go on once the current work is safe or given up. If saving fails, nothing goes on."""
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
        self, session: Session, results: Results, name: str, *, path: Path | None = None, source: Path | None = None
    ) -> None:
        def replace() -> None:
            self.store.replace(session, results, name, path)
            self.store.inputs = {source} if source else set()

        self.after_asking(replace)

    def open_session(self, path: Path, *, copy_named: str = "") -> None:
        """The current work is not touched until the other session has been read whole."""

        def opened(loaded: tuple[Session, Results]) -> None:
            if not copy_named:
                self.preferences.remember(path)
            self.take(*loaded, copy_named or path.name, path=None if copy_named else path.absolute())

        self.tasks.run(
            f"Opening {copy_named or path.name}", lambda progress: load_session(path, progress=progress), opened
        )

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        # While a Save As is under way, its file is the one meant, not the one that it leaves behind.
        pending = self._saving_to if self.tasks.current else None
        if path := pending[1] if pending and pending[0] is self.store.history else self.store.path:
            self._write(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := file_to_write(self.window, "Save session", self.suggested(), SESSIONS):
            self._write(path, then)

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        store = self.store
        history, results = store.history, store.results
        session, revision = history.session, history.revision

        self._saving_to = history, path

        def failed(error: BaseException) -> None:
            self._saving_to = None
            store.refuse(explain(error))

        def saved(_: None) -> None:
            self.preferences.remember(path)
            self._saving_to = self._saving_to if self.tasks.current else None
            if store.history is history:
                store.path, store.name, store.saved_revision = path, path.name, revision
                store.refuse("")
            self.tasks.said.emit(f"Saved {path.name}.")
            then()

        self.tasks.run(
            f"Saving {path.name}",
            lambda progress: save_session(path, session, results, progress=progress),
            saved,
            failed,
        )
