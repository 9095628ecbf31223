"""How the window is put together from panels and commands."""

import re
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from kmeans_gui.ui.core.jobs import Jobs
from kmeans_gui.ui.look import keys
from kmeans_gui.ui.panels.panel import Panel, Place, on_request
from kmeans_gui.ui.shell import docks
from kmeans_gui.ui.shell.window import Window
from kmeans_gui.ui.widgets.layouts import column, label
from tests.ui.lab import Lab, wait_until


def choose(lab, title, text):
    menu = next(one for one in lab.window.findChildren(QMenu) if one.title() == title)
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()
    lab.settle()


class CountPanel(Panel):
    key, title = "count", "Count"
    place = Place("right", 65, on_request)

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
    assert not panel.isVisible() and lab.canvas.isVisible()
    lab.press("F11")
    assert panel.isVisible()
    choose(lab, "&Panels", "Reset the layout")
    assert lab.window.docks.in_sight == ("data", "start", "elbow", "vat", "runs")
    lab.close()


def test_no_two_commands_share_a_shortcut_and_no_two_entries_of_a_menu_a_letter(lab):
    shortcuts = [keys.toString() for action in lab.window.actions() for keys in action.shortcuts()]
    assert len(set(shortcuts)) == len(shortcuts) > 40
    for menu in lab.window.findChildren(QMenu):
        letters = [found[1].lower() for action in menu.actions() if (found := re.search("&(.)", action.text()))]
        assert sorted(set(letters)) == sorted(letters), menu.title()
        assert all(action in lab.window.actions() for action in menu.actions() if action.shortcuts())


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


def test_a_mac_gets_its_own_keys_and_their_names(monkeypatch):
    monkeypatch.setattr(keys, "sys", SimpleNamespace(platform="darwin"))
    lab = Lab()
    lab.press("F11")
    assert not lab.window.presenting
    lab.press("Ctrl+Meta+F")
    assert lab.window.presenting
    lab.press("N", "Shift+Backspace")
    assert lab.store.run_request is None
    lab.close()
    assert keys.with_key_names("Ctrl+Shift+arrows, Page Down or End; Ending") == "⌘⇧arrows, fn ↓ or fn →; Ending"


@pytest.mark.parametrize("key", ["Del", "Backspace"])
def test_either_delete_key_in_the_runs_list_deletes_a_run_and_no_centroid(lab, key):
    lab.press("N", "End", "B")
    lab.click(lab.cell(lab.panels["runs"].grid, 0))
    lab.press(key)
    assert [kept.request.k for kept in lab.scene.runs] == [3]


def test_the_first_sample_is_drawn_whole_before_any_kernel_is_loaded(monkeypatch):
    monkeypatch.setattr(Jobs, "warm_up", lambda jobs: None)
    window = Window()
    window.show()
    window.begin()
    wait_until(lambda: window.docks.panels["elbow"].sweep.value and window.docks.panels["vat"].view.matrix)
    assert not window.jobs.warm.is_set()
    window.shut_down()
