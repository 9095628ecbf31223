"""Nothing is lost: the question before discarding, failed opens and saves, autosave and recovery."""

import gc
import os
import shutil
import stat
import sys
import threading
import weakref

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from kmeans_gui.model.session.file.document import load_session
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.ui.core.preferences import state_folder
from kmeans_gui.ui.shell.app import report_errors
from tests.ui.lab import LEFT, PLAIN, Answer, Lab, choose_file, described, press_button, wait_until


def autosaves():
    return sorted(state_folder().glob("*.kmeans"))


def test_the_modified_mark_follows_edits_undo_and_saving(lab, tmp_path):
    lab.place((10, 20))
    assert lab.window.isWindowModified()
    with lab.answering(choose_file(tmp_path / "demo.v2")):
        lab.press("Ctrl+S")
    assert not lab.window.isWindowModified() and lab.store.path == tmp_path / "demo.v2.kmeans"
    lab.place((60, 30))
    lab.press("Ctrl+Z")
    assert not lab.window.isWindowModified()
    lab.press("Ctrl+Y", "Ctrl+S")
    assert load_session(lab.store.path)[0].scene.run.request.k == 2
    assert lab.window.preferences.recent == [lab.store.path]


def test_closing_asks_and_stays_open_unless_the_work_is_safe(lab, tmp_path):
    lab.place((10, 20))
    with lab.answering(press_button(Answer.Cancel)):
        lab.press("Ctrl+Q")
    with lab.answering(press_button(Answer.Save), lambda dialog: dialog.reject()):
        lab.press("Ctrl+Q")
    lab.store.path = tmp_path / "gone" / "work.kmeans"
    with lab.answering(press_button(Answer.Save)):
        lab.press("Ctrl+Q")
    assert lab.window.isVisible() and lab.window.isWindowModified() and "Cannot write" in lab.notices.problem.text
    (tmp_path / "gone").mkdir()
    with lab.answering(press_button(Answer.Save)):
        lab.press("Ctrl+Q")
    assert not lab.window.isVisible() and load_session(lab.store.path)[0].scene.run.request.k == 1


def test_quitting_waits_for_a_save(lab, tmp_path):
    path = lab.write("save_as", tmp_path / "work.kmeans")
    lab.place((10, 20))
    with lab.answering():
        lab.menu("save", settle=False)
        lab.menu("quit", settle=False)
    assert not lab.window.isVisible() and load_session(path)[0].scene.run.request.k == 1


@pytest.mark.parametrize("name", ["noise.kmeans", "noise.xlsx", "noise.png"])
def test_a_failed_open_leaves_the_work_as_it_was(lab, tmp_path, name):
    (path := tmp_path / name).write_bytes(bytes(range(256)) * 9)
    lab.place((10, 20))
    before = described(lab)
    with lab.answering(choose_file(path)):
        lab.press("Ctrl+O")
    assert name in lab.notices.problem.text and described(lab) == before


def test_a_dropped_file_opens(lab, geyser):
    carried = QMimeData()
    carried.setUrls([QUrl.fromLocalFile(str(geyser))])
    for event, at in (QDragEnterEvent, QPoint(600, 300)), (QDropEvent, QPointF(600, 300)):
        QApplication.sendEvent(lab.window, event(at, Qt.DropAction.CopyAction, carried, LEFT, PLAIN))
    lab.settle()
    assert "geyser.csv" in lab.window.windowTitle()


def test_stored_results_are_shown_and_not_computed_again(lab, tmp_path, monkeypatch):
    lab.best_fit(4)
    monkeypatch.setattr(RunRequest, "compute", None)
    monkeypatch.setattr(type(lab.scene.sweep), "compute", None)
    lab.reopen(tmp_path / "stored.kmeans")
    assert lab.record.k == 4


def test_unsaved_work_is_offered_back_after_a_crash_but_not_to_a_second_window(lab, tmp_path):
    lab.place((10, 20), (60, 30))
    wait_until(autosaves)
    lab.settle()
    (own,) = autosaves()
    assert os.name != "posix" or stat.S_IMODE(own.stat().st_mode) == 0o600
    second = Lab()
    assert not second.notices.offer.isVisible()
    second.close()
    assert autosaves() == [own]

    # What a killed window leaves is its file, with nobody holding the lock.
    shutil.copy(own, own.with_name("1_0 killed.kmeans"))
    for answer in None, 0:
        after = Lab()
        assert "Unsaved work on killed" in after.notices.offer.text
        if answer is not None:
            after.click(after.notices.offer.buttons[answer])
            assert after.store.shown_centroids == lab.store.shown_centroids and after.window.isWindowModified()
            after.write("save_as", tmp_path / "recovered.kmeans")
        after.close()
    assert autosaves() == [own]
    lab.write("save_as", tmp_path / "saved.kmeans")
    assert not autosaves()


def test_an_unexpected_error_is_shown_and_logged_and_the_work_can_be_saved(lab, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_errors(lab.window)
    lab.place((10, 20))
    monkeypatch.setattr(lab.canvas, "zoom", lambda factor: 1 / 0)
    lab.press("+")
    assert "ZeroDivisionError" in lab.notices.problem.text and "ZeroDivisionError" in caplog.text
    caplog.clear()
    lab.reopen(tmp_path / "safe.kmeans")


def test_a_page_turn_ends_a_drag(lab, tmp_path):
    lab.menu("add_page")
    lab.menu("add_page")
    lab.sample("Iris")
    lab.best_fit(3)
    lab.down(at := lab.spot_of(lab.centroids[0]))
    lab.move(at + QPoint(30, 0))
    lab.press("PgUp")
    lab.move(at + QPoint(60, 0))
    lab.up(at + QPoint(60, 0))
    assert lab.store.run_request is None
    lab.reopen(tmp_path / "turned.kmeans")


def test_a_name_that_is_still_being_typed_is_saved(lab, tmp_path):
    lab.best_fit(2)
    path = lab.write("save_as", tmp_path / "typing.kmeans")
    lab.click(lab.cell(lab.tab("clusters").grid, 0))
    lab.press("F2", "R", "Ctrl+S")
    assert load_session(path)[0].scene.run.tags[0].name == "r"


def test_escape_does_not_throw_a_note_away(lab):
    def write(dialog):
        dialog.text.setPlainText("Much thought")
        QTimer.singleShot(0, dialog.reject)

    lab.menu("add_page")
    with lab.answering(write, press_button(Answer.Save)):
        lab.menu("write_page")
    assert lab.store.session.page.note == "Much thought"


def test_save_during_save_as_leaves_the_original_alone(lab, tmp_path):
    original = lab.write("save_as", tmp_path / "original.kmeans")
    kept, go_on = original.read_bytes(), threading.Event()
    lab.place((10, 20))
    lab.window.tasks.run("Busy", lambda progress: go_on.wait())
    with lab.answering(choose_file(tmp_path / "copy.kmeans")):
        lab.menu("save_as", settle=False)
        lab.press("Ctrl+S", "Esc", settle=False)
        go_on.set()
    assert original.read_bytes() == kept and lab.store.path.name == "copy.kmeans" and not lab.store.modified


def test_nothing_holds_on_to_the_last_document(lab, geyser, tmp_path):
    lab.open(geyser)  # the first sample is kept on purpose
    lab.best_fit(3)
    for key in "table", "clusters", "outliers", "working", "runs":
        lab.tab(key)
    lab.move(lab.spot_of(lab.centroids[0]))
    lab.write("save_as", tmp_path / "old.kmeans")
    old = weakref.ref(lab.scene.setup.table.columns[0].values)
    lab.open(geyser)
    gc.collect()
    assert old() is None
