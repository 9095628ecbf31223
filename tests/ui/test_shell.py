"""How the window is put together from panels and commands."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from kmeans_gui.ui.panels.panel import Panel, Place, on_request
from kmeans_gui.ui.shell import docks
from kmeans_gui.ui.shell.commands import Command
from kmeans_gui.ui.shell.menus import MENUS
from kmeans_gui.ui.widgets.layouts import column, label
from tests.ui.lab import Lab


def choose(lab, title, text):
    menu = next(one for one in lab.window.findChildren(QMenu) if one.title() == title)
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()
    lab.settle()


class CountPanel(Panel):
    key, title = "count", "Count"
    place = Place("right", 65, on_request, presented=False)

    def build(self, store, services):
        self.count = label()
        return column(self.count)

    def refresh(self):
        self.count.setText(f"{len(self.store.scene.runs)} kept")


def test_a_panel_needs_only_to_declare_its_place(monkeypatch):
    monkeypatch.setattr(docks, "PANELS", [*docks.PANELS, CountPanel])
    lab = Lab()
    panel = lab.panels["count"]
    assert not panel.isVisible()
    choose(lab, "&Panels", "Count")
    lab.press("B")
    assert panel.count.text() == "1 kept" and lab.within(panel).x() > lab.within(lab.canvas).x()
    lab.press("F11")
    assert not panel.isVisible() and lab.panels["elbow"].isVisible()
    lab.press("F11")
    assert panel.isVisible()
    choose(lab, "&Panels", "Reset the layout")
    assert lab.window.docks.in_sight == ("data", "start", "elbow", "vat", "runs")
    lab.close()


def test_no_two_commands_share_a_key_or_a_shortcut():
    commands = [entry for entries in MENUS.values() for entry in entries if isinstance(entry, Command)]
    shortcuts = [keys for command in commands if command.keys for keys in command.keys.split("; ")]
    assert len({command.key for command in commands}) == len(commands) and len(set(shortcuts)) == len(shortcuts)


def test_only_the_window_is_shown_at_launch():
    shown = []

    class Spy(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and watched.isWindow():
                shown.append(type(watched).__name__)
            return False

    QApplication.instance().installEventFilter(spy := Spy())
    lab = Lab()
    QApplication.instance().removeEventFilter(spy)
    lab.close()
    assert set(shown) == {"Window"}
