"""A save never overwrites what another window or program has written, unless the user says so."""

import os
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kmeans_gui.cli.command import run as kmeans_cli
from kmeans_gui.model.session.file.document import load_session
from tests.ui.lab import Answer, Lab, choose_file, press_button, wait_until


def k_in(path):
    return load_session(path)[0].scene.run.request.k


def by_window(path):
    other = Lab(path)
    other.place((30, 40), (50, 10), (70, 40))
    other.press("Ctrl+S")
    other.close()


def by_command_line(path):
    assert kmeans_cli([str(path), "-k", "4", "--save", str(path)]) == 0


def keeping_its_time(path):
    before = path.stat()
    by_command_line(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture
def path(lab, tmp_path):
    """A session with one centroid, open in `lab`, which has an unsaved second one."""
    lab.place((10, 20))
    path = lab.write("save_as", tmp_path / "work.kmeans")
    lab.open(path)
    lab.place((60, 30))
    return path


@pytest.mark.parametrize("change", [by_window, by_command_line, keeping_its_time, lambda path: path.write_text("x")])
def test_a_changed_file_is_replaced_only_on_request(lab, path, change):
    change(path)
    theirs = path.read_bytes()
    with lab.answering(lambda box: QTest.keyClick(box, Qt.Key.Key_Escape)):
        lab.press("Ctrl+S")
    assert path.read_bytes() == theirs and lab.store.modified and "changed" in lab.notices.problem.text
    with lab.answering(press_button(Answer.Yes)):
        lab.press("Ctrl+S")
    assert k_in(path) == 2 and not lab.store.modified and not lab.store.problem
    lab.place((40, 40))
    with lab.answering():
        lab.press("Ctrl+S")
    assert k_in(path) == 3


def test_on_closing_the_default_answers_keep_both(lab, path):
    def enter(box):
        QTest.mouseClick(box.defaultButton(), Qt.MouseButton.LeftButton)

    by_command_line(path)
    with lab.answering(enter, enter, lambda chooser: chooser.accept()):
        lab.press("Ctrl+Q")
    assert not lab.window.isVisible() and (k_in(path), k_in(path.with_name("work copy.kmeans"))) == (4, 2)


def test_cancelling_on_closing_keeps_the_window(lab, path):
    by_command_line(path)
    with lab.answering(press_button(Answer.Save), press_button(Answer.Cancel)):
        lab.press("Ctrl+Q")
    assert lab.window.isVisible() and lab.store.modified and k_in(path) == 4


def test_a_deleted_file(lab, path):
    def confirm(box):
        assert "deleted or moved" in box.text()
        press_button(Answer.Yes)(box)

    path.unlink()
    with lab.answering(confirm):
        lab.press("Ctrl+S")
    assert k_in(path) == 2


def test_save_as_to_the_same_file_asks_too(lab, path):
    by_command_line(path)
    with lab.answering(choose_file(path), press_button(Answer.Cancel)):
        lab.menu("save_as")
    assert k_in(path) == 4


@pytest.mark.parametrize("changed", [False, True])
def test_queued_saves_ask_once_and_only_about_others_changes(lab, path, changed):
    go_on = threading.Event()
    lab.window.tasks.run("Busy", lambda progress: go_on.wait())
    with lab.answering(*[press_button(Answer.Cancel)] * changed):
        lab.press("Ctrl+S", settle=False)
        lab.click(lab.spot_of((40, 40)), settle=False)
        lab.press("Ctrl+S", settle=False)
        if changed:
            by_command_line(path)
        go_on.set()
        wait_until(lambda: not lab.window.tasks.current)
    assert k_in(path) == (4 if changed else 3)


def test_a_file_that_was_only_touched_is_saved_with_no_question(lab, path):
    os.utime(path, (1, 1))
    with lab.answering():
        lab.press("Ctrl+S")
    assert k_in(path) == 2
