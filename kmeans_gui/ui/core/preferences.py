"""What is remembered between launches, and where the program keeps its own files."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtGui import QGuiApplication

from kmeans_gui.ui.look.theme import DARK, LIGHT, Theme

NAME = "kmeans-lab"
MOST_RECENT = 8


def state_folder() -> Path:
    """For the log and autosaves; only its owner may look inside."""
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericStateLocation)) / NAME
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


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
        return next((path.parent for path in self.recent if path.parent.is_dir()), Path.cwd())

    def remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.resolve(), *self.recent]))[:MOST_RECENT]
        self.set("recent", "\n".join(map(str, paths)))
