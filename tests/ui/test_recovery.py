"""Unsaved work outlives a crash, a signal and a logout, on a disk or in a home that cannot be written too."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.session.file.document import load_session, save_session
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import new_session
from kmeans_gui.ui.core.preferences import make_state_folder, state_folder
from kmeans_gui.ui.documents.autosave import abandoned_slots
from kmeans_gui.ui.shell.app import keep_work
from tests.ui.lab import LEFT, Lab, choose_file, wait_until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals, limits and folders")


def autosaves():
    return sorted(state_folder().glob("*.kmeans"))


def left_behind(*names):
    paths = [make_state_folder() / f"{age}_0 {name}.kmeans" for age, name in enumerate(names)]
    for age, path in enumerate(paths):
        save_session(path, new_session(generate("blobs")), Results())
        os.utime(path, (1e9 - age, 1e9 - age))
    return paths


def pick(dialog, row):
    at = dialog.grid.visualRect(dialog.grid.model().index(row, 0)).center()
    QTest.mouseClick(dialog.grid.viewport(), LEFT, pos=at)


def test_all_recoveries_are_in_one_list_where_a_double_click_discards_one():
    first, _, third = left_behind("first", "second", "third")

    def review(dialog):
        assert [dialog.grid.text(row, 0) for row in range(dialog.grid.rows)] == ["first", "second", "third"]
        pick(dialog, 1)
        at = dialog.discard.mapTo(dialog, dialog.discard.rect().center())
        QTest.mouseDClick(dialog.windowHandle(), LEFT, Qt.KeyboardModifier.NoModifier, at)
        assert autosaves() == [first, third]
        pick(dialog, 1)
        QTest.mouseClick(dialog.ok, LEFT)

    lab = Lab()
    with lab.answering(review):
        lab.click(lab.notices.offer.buttons[0])
    assert lab.store.name == "third" and lab.store.modified and "on first from" in lab.notices.offer.text
    lab.close()
    assert autosaves() == [first]


@pytest.mark.parametrize("lock", [b"", b"noise", b"1\nother\nanother-computer\n"])
def test_a_lock_that_nobody_holds_hides_nothing(lock):
    left_behind("work")[0].with_suffix(".lock").write_bytes(lock)
    lab = Lab()
    assert "Unsaved work on work" in lab.notices.offer.text
    lab.close()


@linux_only
@pytest.mark.parametrize("stale_lock", [False, True])
def test_recovery_is_offered_when_no_byte_can_be_written(stale_lock):
    import resource

    (path,) = left_behind("work")
    if stale_lock:
        path.with_suffix(".lock").write_text(f"99999999\npython\n{os.uname().nodename}\n")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        found = abandoned_slots()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert [slot.path for slot in found] == [path]


@linux_only
def test_a_document_with_the_longest_name_is_autosaved_and_exported(lab, tmp_path):
    lab.write("save_as", tmp_path / ("😀" * 62 + ".kmeans"))
    lab.place((10, 20))
    wait_until(lambda: autosaves() or lab.store.problem)
    with lab.answering(lambda chooser: chooser.accept()):
        lab.menu("export_rows")
    assert not lab.store.problem and len(list(tmp_path.glob("😀* clustered.csv"))) == 1


@linux_only
def test_a_home_that_cannot_be_written(tmp_path, monkeypatch):
    def read_log(box):
        assert "No log can be kept" in box.text()
        box.accept()

    (tmp_path / "home").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "home" / "state"))
    lab = Lab()
    with lab.answering(read_log):
        lab.menu("log")
    lab.place((10, 20))
    wait_until(lambda: lab.store.problem)
    assert lab.store.problem == f"Autosave cannot write to {state_folder()}: Not a directory. Save your work yourself."
    lab.write("save_as", tmp_path / "work.kmeans")
    lab.close()


@linux_only
@pytest.mark.parametrize("name", ["loop.csv", "loop.kmeans", "loop.png", "loop.xlsx"])
def test_a_link_to_itself_is_explained(tmp_path, name):
    (path := tmp_path / name).symlink_to(name)
    lab = Lab(path)
    assert name in lab.store.problem and "symbolic links" in lab.store.problem
    lab.close()


@linux_only
def test_saving_through_a_link_to_itself_is_explained(lab, tmp_path):
    lab.best_fit(2)
    for command, name in ("save_as", "loop.kmeans"), ("export_rows", "loop.csv"):
        (tmp_path / name).symlink_to(name)
        with lab.answering(choose_file(tmp_path / name)):
            lab.menu(command)
        assert f"Cannot write {name}" in lab.store.problem and "Mend the link" in lab.store.problem


def test_a_logout_keeps_a_note_that_is_being_typed_and_ends_the_exports(lab):
    started, ended = threading.Event(), []

    def export(progress):
        started.set()
        try:
            while True:
                progress(0.5)
        finally:
            ended.append(True)

    def type_and_log_out(dialog):
        QTest.keyClicks(dialog.text, "Much thought")
        for _ in range(2):
            lab.window.tasks.run("Writing", export)
        started.wait()
        keep_work(lab.window)
        assert ended and load_session(*autosaves())[0].page.note == "Much thought"

    lab.menu("add_page")
    with lab.answering(type_and_log_out):
        lab.menu("write_page")
    assert lab.window.isVisible() and len(ended) == 1


# The real application, caught while it exports a workbook and a cluster's name is being typed.
BUSY = """
import os, sys, time, numpy as np
from PySide6.QtCore import QTimer
from kmeans_gui.model.files.writing import write_table
from kmeans_gui.model.tables.table import Column
from kmeans_gui.ui.shell import app
from tests.ui.lab import Lab, wait_until

def use():
    application = app.QApplication.instance()
    lab = Lab(window=next(one for one in application.topLevelWidgets() if isinstance(one, app.Window)))
    lab.best_fit(2)
    lab.click(lab.cell(lab.tab("clusters").grid, 0))
    lab.press("F2", "R")
    columns, begun = [Column("x", np.arange(100_000.0))] * 2, []

    def write(progress):
        def stay_until_cancelled(share):
            begun.append(share)
            while True:
                progress(share)
                time.sleep(0.01)

        write_table(sys.argv[1], columns, progress=stay_until_cancelled)

    lab.window.tasks.run("Writing", write)
    wait_until(lambda: begun)
    if sys.argv[2] == "logout":
        application.commitDataRequest.emit(None)
        os._exit(0)
    print("busy", flush=True)

QTimer.singleShot(0, use)
sys.exit(app.run())
"""


@linux_only
@pytest.mark.parametrize("end", ["SIGTERM", "SIGHUP", "SIGINT", "logout"])
def test_the_end_of_the_process_keeps_the_typing_and_leaves_no_scratch_file(tmp_path, desktop, end):
    variables = {"TMPDIR": str(tmp_path), "XDG_CONFIG_HOME": str(desktop), "XDG_RUNTIME_DIR": str(desktop)}
    with subprocess.Popen(
        [sys.executable, "-c", BUSY, tmp_path / "out.xlsx", end],
        cwd=Path(__file__).parents[2],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        number = getattr(signal, end, 0)
        if process.stdout.readline():
            process.send_signal(number)
        errors = process.communicate()[1]
        watchdog.cancel()
    assert process.returncode == (number and 128 + number) and "Traceback" not in errors, errors
    assert load_session(*autosaves())[0].scene.run.tags[0].name == "r"
    assert not list(tmp_path.iterdir())
