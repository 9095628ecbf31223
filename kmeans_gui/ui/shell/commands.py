"""Commands as data, and the actions and menus that are made from them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from kmeans_gui.ui.look.keys import shortcuts
from kmeans_gui.ui.look.texts import tip
from kmeans_gui.ui.shell.focus import finish_typing
from kmeans_gui.ui.shell.workspace import Workspace

Handler = Callable[[Workspace], object]
MENU_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


@dataclass(frozen=True)
class Command:
    key: str  # names its action in `Commands.actions`; "" in a submenu
    text: str
    run: Handler
    keys: str = ""  # alternatives, with "; " between them
    icon: str = ""
    enabled: Handler | None = None
    checked: Handler | None = None
    short: str = ""  # on a button
    help: str = ""


@dataclass(frozen=True)
class Submenu:
    """A menu whose entries change, and so are listed each time that it opens."""

    text: str
    entries: Callable[[Workspace], Iterable[Command]]


class Group:
    """A fixed menu within a menu, for commands that are seldom needed."""

    def __init__(self, text: str, *entries: "Entry") -> None:
        self.text, self.entries = text, entries


SEPARATOR = None
Entry = Command | Submenu | Group | None


class Commands:
    """Fills the workspace's menu bar, and keeps an action for each command."""

    def __init__(self, workspace: Workspace, menus: Mapping[str, Iterable[Entry]]) -> None:
        self._workspace = workspace
        self.actions: dict[str, QAction] = {}
        self._commands: list[Command] = []
        for title, entries in menus.items():
            workspace.menuBar().addMenu(menu := QMenu(title, workspace))
            self._fill(menu, entries)
        # On the window too, so that keys work while the menu bar is hidden.
        workspace.addActions(list(self.actions.values()))

    def _fill(self, menu: QMenu, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry is SEPARATOR:
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                menu.addMenu(self.changing_menu(entry, menu))
            elif isinstance(entry, Group):
                menu.addMenu(inner := QMenu(entry.text, menu))
                self._fill(inner, entry.entries)
            else:
                self._commands.append(entry)
                action = self.actions[entry.key] = self._action(entry, self._workspace)
                action.triggered.connect(self.sync)
                menu.addAction(action)

    def sync(self) -> None:
        """Enable and tick each action as its command says."""
        for command in self._commands:
            self._sync(command, self.actions[command.key])

    def changing_menu(self, submenu: Submenu, parent: QWidget) -> QMenu:
        menu = QMenu(submenu.text, parent)

        def fill() -> None:
            menu.clear()
            for command in submenu.entries(self._workspace):
                menu.addAction(action := self._action(command, menu))
                self._sync(command, action)
            if menu.isEmpty():
                menu.addAction("None yet").setEnabled(False)

        menu.aboutToShow.connect(fill)
        return menu

    def _action(self, command: Command, parent: QWidget) -> QAction:
        action = QAction(command.text, parent, checkable=command.checked is not None)
        action.setShortcuts(shortcuts(command.keys))
        # A Mac moves these two to the application's menu, and would guess at others from their words.
        action.setMenuRole(MENU_ROLES.get(command.key, QAction.MenuRole.NoRole))
        action.setProperty("icon_name", command.icon)
        # A menu shows either the tick or the icon.
        action.setIconVisibleInMenu(command.checked is None)
        if command.short:
            action.setIconText(command.short)
        keys = f" ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})" if command.keys else ""
        action.setToolTip(tip(f"{command.text.replace('&', '').rstrip('…')}{keys}\n{command.help}".strip()))
        action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: command.run(self._workspace))
        return action

    def _sync(self, command: Command, action: QAction) -> None:
        if command.enabled:
            action.setEnabled(bool(command.enabled(self._workspace)))
        if command.checked:
            action.setChecked(bool(command.checked(self._workspace)))
