"""What both commands need of the process: standard streams that may be full or closed, and the signals to stop."""

import argparse
import errno
import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TextIO

REFUSED = 2  # an exit status
SIGNALLED = 128  # plus the signal's number, as shells report it
_READER_LEFT = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def _write(stream: TextIO | None, text: str) -> str:
    """Returns the cause if the line could not be written."""
    if stream is None:
        return "it is closed"
    try:
        # Windows gives a file or a pipe the local code page, which lacks most of the world's letters.
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper) and "PYTHONIOENCODING" not in os.environ:
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
        print(text, file=stream, flush=True)
    except OSError as error:
        # Otherwise Python flushes the same bytes again as it exits, and reports that with a traceback.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # A reader that has left, such as `head`, has all that it wanted.
        return "" if error.errno in _READER_LEFT else error.strerror or str(error)
    return ""


def remark(text: str) -> None:
    """Prints to standard error, if there is one."""
    _write(sys.stderr, text)


def refuse(program: str, cause: str) -> int:
    """Prints one line to standard error, and returns the exit status."""
    remark(f"{program}: {' '.join(cause.split())}")
    return REFUSED


def answer(program: str, text: str) -> int:
    """Prints to standard output, and returns the exit status."""
    if cause := _write(sys.stdout, text):
        return refuse(program, f"Cannot write to standard output: {cause}. Send it somewhere else.")
    return 0


class _ShowVersion(argparse.Action):
    """argparse's own action would look the version up at every launch."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import PackageNotFoundError, version

        try:
            number = version("kmeans-gui")
        except PackageNotFoundError:
            number = "(not installed)"
        sys.exit(answer(parser.prog, f"K-Means Lab {number}"))


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str) -> None:
        super().__init__(prog=prog, description=description)
        self.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")

    def print_help(self, file: Any = None) -> None:
        sys.exit(answer(self.prog, self.format_help().rstrip()))


def on_stop_signals(handler: Callable[[int, Any], None] | signal.Handlers) -> None:
    """Handles Ctrl+C, SIGTERM and SIGHUP. Under nohup, SIGHUP stays ignored."""
    signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGTERM, handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, handler)
