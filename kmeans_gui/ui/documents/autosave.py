"""Keeping unsaved work safe from a crash, and offering it back."""

import secrets
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from kmeans_gui.model.session.file.document import SUFFIX, load_session, save_session
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import Session
from kmeans_gui.ui.core.jobs import Job, explain
from kmeans_gui.ui.core.preferences import state_folder
from kmeans_gui.ui.documents.documents import Documents
from kmeans_gui.ui.widgets.controls import Notice

DELAY_MS = 2000
REST_FACTOR = 10  # a large session is written for a tenth of the time at most


class Slot:
    """One window's autosave. Its lock tells other windows that the owner is alive, and dies with the owner."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    @property
    def name(self) -> str:
        """Of the document."""
        return self.path.stem.partition(" ")[2]

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self.release()


def abandoned_slots() -> Iterator[Slot]:
    """Newest first, each one claimed."""
    # Names begin with the time at which their window opened.
    return filter(Slot.claim, map(Slot, sorted(state_folder().glob(f"*{SUFFIX}"), reverse=True)))


class Autosave(QObject):
    def __init__(self, documents: Documents, offer: Notice) -> None:
        super().__init__()
        self._documents, self._store, self._offer = documents, documents.store, offer
        self._slot: Slot | None = None
        self._offered: Slot | None = None
        self._written: object = None  # the revision that the slot holds
        self._writing = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.write)
        self._store.changed.connect(self._follow)

    def _follow(self) -> None:
        if self._writing:
            return
        if not self._store.modified:
            self._discard()
        elif self._written is not self._store.history.revision and not self._timer.isActive():
            self._timer.start()

    def _discard(self) -> None:
        if self._slot:
            self._slot.discard()
        self._slot = self._written = None

    def write(self) -> None:
        store = self._store
        if self._writing or not store.modified:
            return
        session, revision, results, began = (
            store.history.session,
            store.history.revision,
            store.results,
            time.monotonic(),
        )

        name = self._documents.suggested().name[:40]

        def work(job: Job) -> None:
            if self._slot is None:
                self._slot = Slot(state_folder() / f"{time.time_ns()}_{secrets.token_hex(4)} {name}{SUFFIX}")
                self._slot.claim()
            save_session(self._slot.path, session, results, private=True, progress=job.progress)

        def ended(job: Job) -> None:
            self._writing, self._written = False, revision
            self._timer.setInterval(max(DELAY_MS, round((time.monotonic() - began) * 1000 * REST_FACTOR)))
            if job.error:
                store.refuse(f"Autosave failed, so save your work yourself. {explain(job.error)}")
            self._follow()

        self._writing = True
        store.jobs.start(Job(work, ended))

    def offer_recovery(self) -> None:
        slot = self._offered = next(abandoned_slots(), None)
        if slot is None:
            self._offer.say("")
            return

        def discard() -> None:
            slot.discard()
            self.offer_recovery()

        when = datetime.fromtimestamp(slot.path.stat().st_mtime)
        words = f"Unsaved work on {slot.name} from {when:%d %B, %H:%M} was found."
        self._offer.say(words, {"Restore": lambda: self._restore(slot), "Discard": discard})

    def _restore(self, slot: Slot) -> None:
        def adopt(session: Session, results: Results) -> None:
            if slot is not self._offered:
                return
            if self._writing:
                QTimer.singleShot(50, self, lambda: adopt(session, results))
                return
            self._discard()
            self._store.replace(session, results, slot.name, modified=True)
            # The file stays, as this window's own, until the work is saved or given up.
            self._slot, self._written = slot, self._store.history.revision
            self.offer_recovery()

        documents = self._documents
        documents.tasks.run(
            "Restoring",
            lambda progress: load_session(slot.path, progress=progress),
            lambda loaded: documents.after_asking(lambda: adopt(*loaded)),
        )

    def close(self, *, keep: bool) -> None:
        """After the jobs have ended. Work that was offered and not answered is offered again next time."""
        self._timer.stop()
        if not keep:
            self._discard()
        if self._offered:
            self._offered.release()
