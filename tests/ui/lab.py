"""Drives the real window with real mouse and key events."""

import gc
import time
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QListView, QMessageBox

from kmeans_gui.model.session.opening import is_session
from kmeans_gui.model.session.state import new_session
from kmeans_gui.ui.shell.window import Window

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier
Answer = QMessageBox.StandardButton


def wait_until(condition, seconds=180):
    """The limit only ends a hang; the first wait may include compiling."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.001)
        QCoreApplication.processEvents()


def choose_file(path):
    def respond(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QListView, "listView").clearSelection()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return respond


def press_button(answer):
    def respond(box):
        assert box.button(answer), box.text()
        QTest.mouseClick(box.button(answer), LEFT)

    return respond


class Lab:
    def __init__(self, path=None, size=(1280, 720), window=None):
        self.window = window = window or Window(path)
        self.store, self.player, self.stage = window.store, window.player, window.stage
        self.canvas, self.notices, self.panels = window.stage.canvas, window.stage.notices, window.docks.panels
        window.showNormal()
        window.resize(*size)
        window.begin()
        wait_until(window.jobs.warm.is_set)
        self.settle()

    @property
    def scene(self):
        return self.store.scene

    @property
    def record(self):
        return self.store.record.value

    @property
    def points(self):
        return self.store.features.value.points

    @property
    def sentence(self):
        return self.stage.transport.sentence.text()

    @property
    def centroids(self):
        return np.array(self.store.shown_centroids.centroids)

    def settle(self):
        def quiet():
            QCoreApplication.processEvents()
            return self.window.jobs.closed or (self.window.jobs.idle and self.player.came_from is None)

        wait_until(lambda: quiet() and quiet())

    def close(self):
        self.window.shut_down()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect(1)

    def activate(self):
        """With no window manager, nothing gives the focus back after a dialog."""
        if self.window.isVisible() and not self.window.isActiveWindow():
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow)

    def press(self, *keys, settle=True):
        self.activate()
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())
            if settle:
                self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.press("Return")

    def enter(self, field, value):
        self.activate()
        field.setFocus()
        field.selectAll()
        self.type(str(value))
        self.canvas.setFocus()

    def menu(self, key, settle=True):
        action = self.window.commands.actions[key]
        assert action.isEnabled(), key
        action.trigger()
        if settle:
            self.settle()

    def choose(self, choice, text):
        choice.showPopup()
        index = choice.findText(text)
        assert index >= 0, text
        choice.view().setCurrentIndex(choice.model().index(index, 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.settle()

    def spot(self, x, y):
        """Where a place on the canvas's plane lies in the window."""
        return self.within(self.canvas, self.canvas.mapping.point(x, y) + self.canvas.area.topLeft())

    def spot_of(self, values):
        """The same for a point given in the file's units."""
        scaled = self.store.features.value.from_units(np.array(values, float))
        return self.spot(*self.store.plane.value.project(scaled))

    def within(self, widget, at=None):
        assert widget.isVisible()
        return widget.mapTo(self.window, QPointF(widget.rect().center() if at is None else at)).toPoint()

    def cell(self, grid, row, column=0):
        index = grid.model().index(row, column)
        grid.scrollTo(index)
        return self.within(grid.viewport(), grid.visualRect(index).center())

    def _at(self, target):
        return target if isinstance(target, QPoint) else self.within(target)

    def move(self, at, settle=True):
        QTest.mouseMove(self.window.windowHandle(), at)
        if settle:
            self.settle()

    def down(self, at, button=LEFT, modifiers=PLAIN):
        QTest.mouseMove(self.window.windowHandle(), at)
        QTest.mousePress(self.window.windowHandle(), button, modifiers, at)

    def up(self, at, button=LEFT, modifiers=PLAIN, settle=True):
        QTest.mouseRelease(self.window.windowHandle(), button, modifiers, at)
        if settle:
            self.settle()

    def click(self, target, button=LEFT, modifiers=PLAIN, settle=True):
        self.down(at := self._at(target), button, modifiers)
        self.up(at, button, modifiers, settle)

    def drag(self, *path, settle=True):
        self.down(path[0])
        for at in path[1:]:
            self.move(at, settle)
        self.up(path[-1], settle=settle)

    def wheel(self, widget, at, notches):
        assert widget.isAncestorOf(self.window.childAt(at))
        self._send_wheel(at, QPoint(), QPoint(0, 120 * notches), PLAIN, Qt.ScrollPhase.NoScrollPhase)

    def scroll(self, at, by, modifiers=PLAIN):
        """Two fingers on a touchpad."""
        phases = Qt.ScrollPhase
        for moved, phase in (QPoint(), phases.ScrollBegin), (by, phases.ScrollUpdate), (QPoint(), phases.ScrollEnd):
            self._send_wheel(at, moved, moved * 2, modifiers, phase)

    def _send_wheel(self, at, pixels, angle, modifiers, phase):
        on_screen, buttons = self.window.mapToGlobal(QPointF(at)), Qt.MouseButton.NoButton
        event = QWheelEvent(QPointF(at), on_screen, pixels, angle, buttons, modifiers, phase, False)
        QApplication.sendEvent(self.window.windowHandle(), event)
        self.settle()

    def place(self, *centroids):
        for values in centroids:
            self.click(self.spot_of(values))

    def tab(self, key):
        tabs, panel = self.window.docks.tabs, self.panels[key]
        index = next(at for at in range(tabs.count()) if tabs.tabText(at) == panel.title)
        self.click(self.within(tabs, tabs.tabRect(index).center()))
        return panel

    def tick(self, name):
        columns = self.panels["data"].columns
        item = columns.findItems(name, Qt.MatchFlag.MatchExactly)[0]
        columns.scrollToItem(item)
        self.click(self.within(columns.viewport(), columns.visualItemRect(item).topLeft() + QPoint(9, 12)))

    def rename(self, grid, row, name):
        self.click(self.cell(grid, row))
        self.press("F2")
        self.type(name)
        self.canvas.setFocus()

    @contextmanager
    def answering(self, *responders):
        """Hands each modal dialog that opens to the next responder; all of them must be used."""
        waiting, failures, timer = list(responders), [], QTimer(interval=2)

        def poll():
            if dialog := QApplication.activeModalWidget():
                timer.stop()
                try:
                    assert waiting, f"unexpected dialog: {dialog.windowTitle()}"
                    waiting.pop(0)(dialog)
                except BaseException as error:
                    failures.append(error)
                    QDialog.reject(dialog)  # a dialog's own might ask a question, and wait for ever
                timer.start()

        timer.timeout.connect(poll)
        timer.start()
        try:
            yield
            self.settle()
        finally:
            timer.stop()
        if failures:
            raise failures[0]
        assert not waiting, "an expected dialog never opened"
        self.activate()

    def _discarding(self):
        return [press_button(Answer.Discard)] if self.store.modified else []

    def open(self, path):
        asks = self.store.session.is_lesson and not self.window.presenting and not is_session(path)
        with self.answering(choose_file(path), *[press_button(Answer.No)] * asks, *self._discarding()):
            self.press("Ctrl+O")

    def explore(self, path=None):
        """Goes to Explore. A table that is opened for this loses the run with which Results opened it."""
        if path:
            self.open(path)
        if not self.store.exploring:
            self.press("Ctrl+1")
            if path:
                self.store.browse(lambda session: new_session(self.scene.setup.table))
                self.settle()

    def sample(self, title):
        def pick(dialog):
            dialog.cards.setCurrentItem(dialog.cards.findItems(title, Qt.MatchFlag.MatchStartsWith)[0])
            QTest.mouseClick(dialog.ok, LEFT)

        with self.answering(pick, *([] if self.store.session.is_lesson else self._discarding())):
            self.press("Ctrl+L")

    def write(self, command, path):
        with self.answering(choose_file(path)):
            self.menu(command)
        assert path.exists(), self.store.problem
        return path

    def best_fit(self, k):
        self.enter(self.panels["start"].k, k)
        self.click(self.panels["start"].best_fit)

    def reopen(self, path):
        """Save, open the file afresh, and check that nothing on screen differs."""
        self.move(QPoint(2, 2))
        before = described(self)
        self.write("save_as", path)
        self.open(path)
        assert described(self) == before


def nearest(points, centroids, metric="euclidean"):
    apart = np.abs(points[:, None] - np.asarray(centroids)[None]) ** (2 if metric == "euclidean" else 1)
    return apart.sum(axis=2).argmin(axis=1)


def described(lab):
    """What the user would call the state, in values that compare across two loads of a file."""
    scene, store, frame = lab.scene, lab.store, lab.canvas.frame
    setup, swept = scene.setup, lab.panels["elbow"].sweep.value
    return {
        "cells": [[column.text(row) for row in range(min(len(column), 700))] for column in setup.table.columns[:12]],
        "setup": replace(setup, table=None),
        "settings": (scene.controls, scene.display, scene.view, scene.current, scene.compared),
        "runs": [
            (entry.id, entry.name, entry.request.origin, entry.request.k, entry.request.start) for entry in scene.runs
        ],
        "markers": store.shown_centroids,
        "history": lab.record and lab.record.history.tolist(),
        "labels": frame and frame.labels is not None and frame.labels.tolist(),
        "sentence": lab.sentence,
        "verdict": swept and swept.verdict,
        "starts": scene.many_starts and scene.many_starts.first.seed,
        "new data": scene.new_data and scene.new_data.n_rows,
        "pages": [(page.title, page.note, page.answer, page.subjects) for page in store.session.pages],
        "page": store.session.index,
    }
