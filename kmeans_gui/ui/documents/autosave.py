"""Keeping unsaved work safe from a crash, and offering it back."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from kmeans_gui.model.basics import Cancelled, Progress, silent
from kmeans_gui.model.files.atomic import WriteError, may_write
from kmeans_gui.model.session.file.document import SUFFIX, load_session, save_session
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import Session
from kmeans_gui.model.words import listed
from kmeans_gui.ui.core.jobs import Job, explain, log
from kmeans_gui.ui.core.preferences import make_state_folder, state_folder
from kmeans_gui.ui.dialogs.recovery import RecoveryDialog
from kmeans_gui.ui.documents.documents import Documents, shortened
from kmeans_gui.ui.widgets.controls import Notice

DELAY_MS = 2000
REST_FACTOR = 10  # a large session is written for a tenth of the time at most
NAME_BYTES = 100  # of the document's name in an autosave's


class Slot:
    """One window's autosave. Its lock tells other windows that the owner is alive."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.stem.partition(" ")[2]  # of the document
        self.edited = datetime.now()
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    @property
    def when(self) -> str:
        return f"{self.edited:%d %B, %H:%M}"

    def claim(self) -> bool:
        """Takes the lock if the disk allows. False only when a living window holds it."""
        lock = self._lock
        if lock.isLocked() or lock.tryLock(0):
            return True
        # Qt cannot tell who owns an empty lock file, but it refuses to remove one that a process still holds.
        if lock.removeStaleLockFile() and lock.tryLock(0):
            return True
        return lock.error() != QLockFile.LockError.LockFailedError or not may_write(self.path.parent)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self.release()


def abandoned_slots() -> list[Slot]:
    """The last edited first, each one claimed."""
    found = []
    with suppress(OSError):
        for slot in filter(Slot.claim, map(Slot, state_folder().glob(f"*{SUFFIX}"))):
            with suppress(OSError):
                slot.edited = datetime.fromtimestamp(slot.path.stat().st_mtime)
                found.append(slot)
    return sorted(found, key=lambda slot: slot.edited, reverse=True)


def _failure(error: BaseException) -> str:
    if cause := error.cause if isinstance(error, WriteError) else getattr(error, "strerror", None):
        return f"Autosave cannot write to {state_folder()}: {cause}. Save your work yourself."
    return f"Autosave failed, so save your work yourself. {explain(error)}"


class Autosave(QObject):
    def __init__(self, documents: Documents, offer: Notice) -> None:
        super().__init__()
        self._documents, self._store, self._offer = documents, documents.store, offer
        self._slot: Slot | None = None
        self._offered: list[Slot] = []
        self._tried: object = None  # the revision that was last written, or failed to be
        self._written: object = None  # the revision that the slot holds
        self._job: Job | None = None
        self._one_writer = threading.Lock()
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.write)
        self._store.changed.connect(self._follow)

    def _follow(self) -> None:
        if self._job:
            return
        if not self._store.modified:
            self._discard()
        elif self._tried is not self._store.history.revision and not self._timer.isActive():
            self._timer.start()

    def _discard(self) -> None:
        if self._slot:
            with suppress(OSError):
                self._slot.discard()
        self._slot = self._tried = self._written = None

    def _writer(self) -> Callable[[Progress], None]:
        """Takes the document as it is now. The function that comes back writes it, on any thread."""
        store, name = self._store, shortened(self._documents.suggested().name, NAME_BYTES)
        session, revision, results = store.history.session, store.history.revision, store.results
        self._tried = revision

        def write(progress: Progress) -> None:
            with self._one_writer:
                progress(0)  # a cancelled write must not follow the newer one that cancelled it
                folder = make_state_folder()
                self._slot = self._slot or Slot(folder / f"{time.time_ns()}_{secrets.token_hex(4)} {name}{SUFFIX}")
                self._slot.claim()
                save_session(self._slot.path, session, results, private=True, progress=progress)
                self._written = revision

        return write

    def write(self) -> None:
        """Writes in the background."""
        if self._job or not self._store.modified:
            return
        write, began = self._writer(), time.monotonic()

        def ended(job: Job) -> None:
            self._job = None
            self._timer.setInterval(max(DELAY_MS, round((time.monotonic() - began) * 1000 * REST_FACTOR)))
            if job.error and not isinstance(job.error, Cancelled):
                self._store.refuse(_failure(job.error))
            self._follow()

        self._job = self._store.jobs.start(Job(lambda job: write(job.progress), ended))

    def flush(self) -> None:
        """Returns once the last edit is on disk, for when the process may be about to end."""
        if not self._store.modified or (self._written is self._store.history.revision and not self._job):
            return
        if self._job:
            self._job.cancelled = True
        try:
            self._writer()(silent)
        except Exception as error:
            self._store.refuse(_failure(error))
            log.warning(self._store.problem)

    def offer_recovery(self) -> None:
        self._offered = self._offered or abandoned_slots()
        self._show_offer()

    def _show_offer(self) -> None:
        review = {"Review…": self._review}
        if len(self._offered) == 1:
            (slot,) = self._offered
            words = f"Unsaved work on {slot.name} from {slot.when} was found."
            self._offer.say(words, {"Restore": lambda: self._restore(slot), **review})
        elif names := [slot.name for slot in self._offered]:
            self._offer.say(f"Unsaved work on {listed(names, 3)} was found.", review)
        else:
            self._offer.say("")

    def _review(self) -> None:
        def discard(index: int) -> str:
            try:
                self._offered[index].discard()
            except OSError as error:
                return explain(error)
            del self._offered[index]
            self._show_offer()
            return ""

        dialog = RecoveryDialog(
            self._documents.window, self._store, lambda: [(slot.name, slot.when) for slot in self._offered], discard
        )
        if dialog.ask() and dialog.chosen is not None:
            self._restore(self._offered[dialog.chosen])

    def _restore(self, slot: Slot) -> None:
        def adopt(session: Session, results: Results) -> None:
            if slot not in self._offered:
                return
            if self._job:
                QTimer.singleShot(50, self, lambda: adopt(session, results))
                return
            self._discard()
            self._store.replace(session, results, slot.name, modified=True)
            # The file stays, as this window's own, until the work is saved or given up.
            self._slot = slot
            self._tried = self._written = self._store.history.revision
            self._offered.remove(slot)
            self._show_offer()

        def loaded(found: tuple[Session, Results]) -> None:
            if slot in self._offered:  # a double-click loads it twice
                self._documents.after_asking(lambda: adopt(*found))

        self._documents.tasks.run("Restoring", lambda progress: load_session(slot.path, progress=progress), loaded)

    def close(self, *, keep: bool) -> None:
        """Call after the jobs have ended. Work that was offered and not answered is offered again next time."""
        self._timer.stop()
        self._job = None
        if keep and self._store.modified:
            self.flush()
        else:
            self._discard()
        for slot in filter(None, [self._slot, *self._offered]):
            slot.release()
