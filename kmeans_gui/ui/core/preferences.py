"""What is remembered between launches, and where the program keeps its own files."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtGui import QGuiApplication

from kmeans_gui.ui.look.theme import DARK, LIGHT, Theme

NAME = "kmeans-lab"
MOST_RECENT = 8


def state_folder() -> Path:
    """Where the log and the autosaves go. It may not exist yet."""
    named = Path(os.environ.get("XDG_STATE_HOME", ""))  # Qt heeds it only on Linux
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericStateLocation)
    return (named if named.is_absolute() else Path(usual)) / NAME


def make_state_folder() -> Path:
    """Only its owner may look inside. Raises OSError in a read-only home."""
    state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return state_folder()


def log_path() -> Path:
    return state_folder() / "errors.log"


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, NAME, NAME)

    def set(self, key: str, value: object) -> None:
        self._settings.setValue(key, value)
        self._settings.sync()

    @property
    def scheme(self) -> str:
        return str(self._settings.value("scheme", "system"))

    @property
    def shapes(self) -> bool:
        return bool(self._settings.value("shapes", False, bool))

    @property
    def theme(self) -> Theme:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return DARK if self.scheme == "dark" or (self.scheme == "system" and system_is_dark) else LIGHT

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in str(self._settings.value("recent", "")).split("\n") if line]

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        for folder in *(path.parent for path in self.recent), Path():
            with suppress(OSError):  # a folder may have become forbidden, and the current one may be gone
                if folder.is_dir():
                    return folder.absolute()
        return Path.home()

    def remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([Path(os.path.realpath(path)), *self.recent]))[:MOST_RECENT]
        self.set("recent", "\n".join(map(str, paths)))
