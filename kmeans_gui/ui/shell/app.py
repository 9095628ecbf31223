"""The application: one window, and what must be arranged for the whole process."""

import ctypes
import gc
import logging
import signal
import sys
from contextlib import suppress
from itertools import count
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from kmeans_gui.ui.core.jobs import explain
from kmeans_gui.ui.core.preferences import log_path
from kmeans_gui.ui.shell.window import Window

# How long a worker may keep the GUI thread waiting each time that it wants to run Python.
SWITCH_INTERVAL = 0.0002
FIRST_PAINT_MS = 80
COLLECT_EVERY_MS, WHOLE_EVERY = 1000, 60
M_ARENA_MAX = -8


def report_errors(window: Window) -> None:
    """An unexpected exception is shown and logged, and the program goes on."""
    with suppress(OSError):
        handler = RotatingFileHandler(log_path(), maxBytes=500_000, backupCount=1, encoding="utf-8", delay=True)
        logging.basicConfig(handlers=[handler, logging.StreamHandler()], format="%(asctime)s %(message)s")
    sys.excepthook = lambda kind, error, trace: window.stage.notices.problem.say(explain(error))


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setApplicationName("K-Means Lab")
        sys.setswitchinterval(SWITCH_INTERVAL)
        with suppress(OSError):  # glibc gives each job's thread a heap of its own, and none reuses another's
            ctypes.CDLL("libc.so.6").mallopt(M_ARENA_MAX, 1)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        # Left to itself, Python would collect on any thread, and Qt's objects may die only on this one.
        gc.disable()
        self._turns = count(1)
        collector = QTimer(self, interval=COLLECT_EVERY_MS)
        collector.timeout.connect(self._collect)
        collector.start()

    def _collect(self) -> None:
        gc.collect(0 if next(self._turns) % WHOLE_EVERY else 2)

    def open_window(self, path: Path | None) -> Window:
        window = Window(path)
        report_errors(window)
        window.closed.connect(self.exit)
        # What the libraries have built by now is permanent; walking it would stall every full collection.
        window.jobs.warmed.connect(gc.freeze)
        window.show()
        QTimer.singleShot(FIRST_PAINT_MS, window, window.begin)
        return window


def run(path: Path | None = None) -> int:
    app = Application()
    window = app.open_window(path)
    status = app.exec()
    window.shut_down(keep_unsaved=True)  # when something other than the user ended the loop
    return status
