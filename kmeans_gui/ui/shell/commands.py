"""Commands as data, and the actions and menus that are made from them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from kmeans_gui.ui.look.texts import tip
from kmeans_gui.ui.shell.focus import finish_typing


@dataclass(frozen=True)
class Command:
    key: str
    text: str
    run: Callable[[], object]
    keys: str = ""  # alternatives, with "; " between them
    icon: str = ""
    enabled: Callable[[], object] | None = None
    checked: Callable[[], object] | None = None
    short: str = ""  # on a button
    help: str = ""


@dataclass(frozen=True)
class Submenu:
    """A menu whose entries change, and so are listed each time that it opens."""

    text: str
    entries: Callable[[], Iterable[Command]]


SEPARATOR = None
Entry = Command | Submenu | None


def _action(command: Command, parent: QWidget) -> QAction:
    action = QAction(command.text, parent, checkable=command.checked is not None)
    action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
    action.setProperty("icon_name", command.icon)
    # A menu shows either the tick or the icon.
    action.setIconVisibleInMenu(command.checked is None)
    if command.short:
        action.setIconText(command.short)
    keys = f" ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})" if command.keys else ""
    action.setToolTip(tip(f"{command.text.replace('&', '').rstrip('…')}{keys}\n{command.help}".strip()))
    action.triggered.connect(finish_typing)
    action.triggered.connect(lambda: command.run())
    return action


def _sync(command: Command, action: QAction) -> None:
    if command.enabled:
        action.setEnabled(bool(command.enabled()))
    if command.checked:
        action.setChecked(bool(command.checked()))


def changing_menu(submenu: Submenu, parent: QWidget) -> QMenu:
    menu = QMenu(submenu.text, parent)

    def fill() -> None:
        menu.clear()
        for command in submenu.entries():
            menu.addAction(action := _action(command, menu))
            _sync(command, action)
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    menu.aboutToShow.connect(fill)
    return menu


class Commands:
    def __init__(self, window: QWidget, menus: Mapping[str, Iterable[Entry]]) -> None:
        self.actions: dict[str, QAction] = {}
        self.menus: list[QMenu] = []
        self._commands: list[Command] = []
        for title, entries in menus.items():
            self.menus.append(menu := QMenu(title, window))
            for entry in entries:
                if entry is SEPARATOR:
                    menu.addSeparator()
                elif isinstance(entry, Submenu):
                    menu.addMenu(changing_menu(entry, menu))
                else:
                    self._commands.append(entry)
                    action = self.actions[entry.key] = _action(entry, window)
                    action.triggered.connect(self.sync)
                    menu.addAction(action)
        # On the window too, so that keys work while the menu bar is hidden.
        window.addActions(list(self.actions.values()))

    def sync(self) -> None:
        for command in self._commands:
            _sync(command, self.actions[command.key])
