"""The `kmeans-gui` command: starts the window, or says why Qt cannot."""

import gc
import os
import sys
from pathlib import Path
from typing import NoReturn

from kmeans_gui.terminal import REFUSED, Parser, remark

_ERROR_ICON = 0x10  # MB_ICONERROR
_REINSTALL = "Install it again. In a checkout, `make run` or `pip install .` installs what it needs."


def _has_no_console() -> bool:
    """Whether this is pythonw, as from the Start menu, where whatever is printed is lost."""
    return sys.platform == "win32" and sys.stderr is None


def _alert(text: str) -> None:
    """The box is the system's own, as Qt may be what has failed."""
    if sys.platform == "win32" and _has_no_console():
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, text, "K-Means Lab", _ERROR_ICON)
    remark(text)


class _Parser(Parser):
    def error(self, message: str) -> NoReturn:
        _alert(f"{self.format_usage()}{self.prog}: error: {message}")
        sys.exit(REFUSED)


def _explain(cause: str, remedy: str) -> None:
    """Missing system libraries replace `cause`, as they explain most failures and Qt names one at most."""
    from kmeans_gui.system_libraries import missing_libraries

    if missing := missing_libraries():
        cause = f"Qt needs the system libraries {', '.join(missing)}"
        remedy = f"On Debian or Ubuntu, run: sudo apt-get install {' '.join(missing.values())}"
    _alert(f"K-Means Lab cannot start: {cause}. {remedy}")


def _explain_no_window() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
    if platform and not platform.startswith(("xcb", "wayland")):
        _explain(f"Qt cannot use the platform {platform!r}", "Unset QT_QPA_PLATFORM.")
    else:
        cause = f"Qt cannot open the display {display}" if display else "there is no display"
        _explain(cause, "Start it from a desktop or through ssh -X, or use kmeans-cli, which needs no window.")


def _explain_instead_of_aborting() -> None:
    """Qt aborts the process when it cannot open a display. Only a message handler runs before that."""
    from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler

    held: list[str] = []

    def hold(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        held.append(message)
        if kind != QtMsgType.QtFatalMsg:
            return
        if "platform plugin" in message:
            _explain_no_window()
            os._exit(1)
        release()

    def release() -> None:
        qInstallMessageHandler(None)
        for message in held:
            remark(message)

    qInstallMessageHandler(hold)
    QTimer.singleShot(0, release)


def main() -> int:
    parser = _Parser(prog="kmeans-gui", description="See k-means work, and trust what it finds.")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table, a picture or a .kmeans session")
    arguments = parser.parse_args()
    gc.disable()  # importing makes little garbage, and the application collects from a timer of its own
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        _explain(str(error), _REINSTALL)
        return 1
    if sys.platform == "linux":
        _explain_instead_of_aborting()
    try:
        from kmeans_gui.ui.shell.app import run

        return run(arguments.file)
    except Exception as error:
        if _has_no_console():
            _explain(f"{type(error).__name__}: {error}", _REINSTALL)
        raise
