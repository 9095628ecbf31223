"""Calls from a job to the GUI thread, which alone may touch a widget."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar, cast

from PySide6.QtCore import QCoreApplication, QTimer

Value = TypeVar("Value")
CHECK_EVERY = 0.05  # seconds


def post(call: Callable[[], object]) -> None:
    """Calls are made in the order in which they were posted."""
    QTimer.singleShot(0, cast(QCoreApplication, QCoreApplication.instance()), call)


def on_gui_thread(call: Callable[[], Value], check: Callable[[], None]) -> Value:
    """Waits for the result of `call`. `check` raises once the job is cancelled, as it is when the window closes."""
    outcome: Future[Value] = Future()

    def run() -> None:
        try:
            check()
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    post(run)
    while not wait([outcome], CHECK_EVERY).done:
        check()
    return outcome.result()
