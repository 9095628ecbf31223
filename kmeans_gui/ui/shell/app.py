"""The application: one window, and what must be arranged for the whole process."""

import ctypes
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, Qt, QTimer
from PySide6.QtWidgets import QApplication

from kmeans_gui.terminal import SIGNALLED, on_stop_signals
from kmeans_gui.ui.core.jobs import explain
from kmeans_gui.ui.core.preferences import log_path, make_state_folder
from kmeans_gui.ui.core.start_up import rehearse
from kmeans_gui.ui.dialogs.page import PageDialog
from kmeans_gui.ui.shell.focus import finish_typing
from kmeans_gui.ui.shell.window import Window

# Seconds for which a worker may hold the GIL while the GUI thread waits. Python's own 5 ms would drop frames.
SWITCH_INTERVAL = 0.0002
FIRST_PAINT_MS = 80
COLLECT_EVERY_MS, WHOLE_EVERY = 1000, 60
M_ARENA_MAX = -8  # a parameter of glibc's mallopt
CLEAN_UP_SECONDS = 5  # how long a logout waits for a cancelled export


def report_errors(window: Window) -> None:
    """An unexpected exception is shown and logged, and the program goes on."""
    logging.raiseExceptions = False  # a log that cannot be written is no reason for a traceback
    with suppress(OSError):
        make_state_folder()
        handler = RotatingFileHandler(log_path(), maxBytes=500_000, backupCount=1, encoding="utf-8", delay=True)
        logging.basicConfig(handlers=[handler, logging.StreamHandler()], format="%(asctime)s %(message)s")
    sys.excepthook = lambda kind, error, trace: window.stage.notices.problem.say(explain(error))


def keep_work(window: Window) -> None:
    """Prepares for the end of the process, with no question. The window goes on if the end does not come."""
    if window.jobs.closed:
        return
    window.tasks.cancel_all()
    finish_typing()
    for dialog in window.findChildren(PageDialog):
        if dialog.isVisible() and dialog.edited:
            dialog.accept()
    window.autosave.flush()
    window.tasks.wait(CLEAN_UP_SECONDS)


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setApplicationName("K-Means Lab")
        sys.setswitchinterval(SWITCH_INTERVAL)
        with suppress(OSError):  # one malloc arena: by default, memory that one thread frees is no use to another
            ctypes.CDLL("libc.so.6").mallopt(M_ARENA_MAX, 1)
        # Automatic collection can run on any thread, but Qt objects must be destroyed on this one. So a timer collects.
        gc.disable()
        self._turns = count(1)
        collector = QTimer(self, interval=COLLECT_EVERY_MS)
        collector.timeout.connect(self._collect)
        collector.start()

    def _collect(self) -> None:
        gc.collect(0 if next(self._turns) % WHOLE_EVERY else 2)

    def _on_signal(self, stop: Callable[[int], None]) -> None:
        """Calls `stop` with the signal's number from the event loop, and so never in the middle of an edit."""
        on_stop_signals(lambda number, frame: QTimer.singleShot(0, self, lambda: stop(number)))
        # A handler waits until Python next runs, so the signal wakes Qt. On Windows the collector's timer does.
        if sys.platform != "win32":
            read_end, write_end = os.pipe()
            os.set_blocking(write_end, False)
            signal.set_wakeup_fd(write_end)
            QSocketNotifier(read_end, QSocketNotifier.Type.Read, self).activated.connect(lambda: os.read(read_end, 1))

    def open_window(self, path: Path | None) -> Window:
        window = Window(path)
        report_errors(window)
        window.closed.connect(self.exit)

        def stop(number: int) -> None:
            keep_work(window)
            on_stop_signals(signal.SIG_DFL)  # the work is safe, so a second signal need not wait for the jobs
            self.exit(SIGNALLED + number)

        self._on_signal(stop)
        self.commitDataRequest.connect(lambda: keep_work(window), Qt.ConnectionType.DirectConnection)
        # The libraries' objects live until exit. Freezing them keeps full collections short.
        window.jobs.warmed.connect(gc.freeze)
        window.jobs.warmed.connect(lambda: rehearse(window.jobs))
        window.show()
        QTimer.singleShot(FIRST_PAINT_MS, window, window.begin)
        return window


def run(path: Path | None = None) -> int:
    app = Application()
    window = app.open_window(path)
    status = app.exec()
    window.shut_down(keep_unsaved=True)  # does nothing if the user has closed the window
    return status
