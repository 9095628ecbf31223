"""Random use of the real window. After each step every panel agrees with the model."""

import tempfile
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from PySide6.QtCore import QPoint, QPointF

from kmeans_gui.model.session import pages, setup_edits
from kmeans_gui.model.session.file.document import load_session
from kmeans_gui.ui.panels.table import FIRST_COLUMN
from kmeans_gui.ui.shell import handlers
from kmeans_gui.ui.shell.docks import TABBED
from tests.ui.agreement import check_the_window
from tests.ui.lab import RIGHT, Lab, choose_file

places = st.tuples(st.floats(0.05, 0.95), st.floats(0.3, 0.95))
paths = st.lists(places, min_size=2, max_size=4)
KEYS = [*"NBKMVULF+-", "Right", "Left", "Home", "End", "Space", "Del", "Esc", "PgUp", "PgDown"]
COMMANDS = [
    *("clear", "start_from_blocks", "take_blocks", "delete_run", "unerase", "leave_out", "start_from_rows", "rings"),
    *("add_page", "update_page", "reset_page", "delete_page", "tick_all", "tick_usual", "dark", "light"),
]
EXPORTS = {"export_report": "html", "export_rows": "xlsx", "export_summary": "csv", "export_working": "csv"}
columns = st.integers(1, 4)  # a, b, c and plan, by their places, as they may be renamed


def write_table(path, seed):
    rng = np.random.default_rng(seed)
    values = (rng.normal(size=(40, 3)) + rng.integers(3, size=(40, 1)) * 5).round(1)
    values[rng.integers(40), 1] = np.nan
    lines = (f"P{at},{a},{b},{c},{rng.choice(['free', 'pro', 'team'])}\n" for at, (a, b, c) in enumerate(values))
    path.write_text("name,a,b,c,plan\n" + "".join(lines))
    return path


def agree(box):
    box.defaultButton().click()


class HardUse(RuleBasedStateMachine):
    @initialize()
    def launch(self):
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.lab = Lab(write_table(self.folder / "first.csv", 0))
        self.lab.explore()

    def teardown(self):
        if hasattr(self, "lab"):
            self.lab.close()
            self.scratch.cleanup()

    def at(self, place):
        area = self.lab.canvas.area
        return self.lab.within(
            self.lab.canvas, QPointF(area.width() * place[0], area.height() * place[1]) + area.topLeft()
        )

    def tab(self, key):
        if not self.lab.window.docks.tabs.isVisible():  # a new page keeps only its subject
            self.lab.window.docks.reveal("runs")
            self.lab.settle()
        return self.lab.tab(key)

    def on_canvas(self, at):
        canvas = self.lab.canvas
        return self.lab.within(canvas, canvas.mapping.kept_inside(at) + canvas.area.topLeft())

    @rule(place=places, waits=st.booleans())
    def click(self, place, waits):
        self.lab.store.set_tool("centroids")
        self.lab.click(self.at(place), settle=waits)
        self.lab.click(self.at(place[::-1]))

    @precondition(lambda self: self.lab.canvas.picker.centroid_places())
    @rule(index=st.integers(0, 9), path=paths, remove=st.booleans(), waits=st.booleans())
    def drag_or_remove_a_centroid(self, index, path, remove, waits):
        lab, centroids = self.lab, self.lab.canvas.picker.centroid_places()
        lab.store.set_tool("centroids")
        at = self.on_canvas(centroids[index % len(centroids)])
        lab.click(at, RIGHT) if remove else lab.drag(at, *map(self.at, path), settle=waits)

    @rule(tool=st.sampled_from("PEOS"), path=paths, waits=st.booleans())
    def stroke(self, tool, path, waits):
        self.lab.canvas.setFocus()
        self.lab.press(tool)
        self.lab.drag(*map(self.at, path), settle=waits)

    @rule(keys=st.lists(st.sampled_from([*KEYS, "Ctrl+Z", "Ctrl+Y"]), min_size=1, max_size=3))
    def press_in_a_hurry(self, keys):
        self.lab.canvas.setFocus()
        self.lab.press(*keys, settle=False)

    @rule(tool=st.sampled_from(["centroids", "paint", "erase"]), path=paths, key=st.sampled_from([*KEYS, "Ctrl+Z"]))
    def press_in_mid_drag(self, tool, path, key):
        lab = self.lab
        lab.store.set_tool(tool)
        held = lab.canvas.picker.centroid_places()
        lab.down(self.on_canvas(held[0]) if held else self.at(path[0]))
        lab.move(self.at(path[1]))
        lab.press(key, key)
        lab.move(self.at(path[0]))
        lab.up(self.at(path[0]))

    @rule(key=st.sampled_from(COMMANDS))
    def command(self, key):
        self.lab.window.commands.actions[key].trigger()

    @rule(share=st.floats(0, 1))
    def scrub(self, share):
        scrubber = self.lab.stage.transport.scrubber
        self.lab.click(self.lab.within(scrubber, QPoint(int((scrubber.width() - 1) * share), 20)))

    def name_of(self, column):
        return self.lab.scene.setup.table.columns[column].name

    def fill_in(self, command, fill):
        """Opens a command's dialog, fills it in and accepts it. What it refuses is cancelled."""

        def respond(dialog):
            fill(dialog)
            dialog.ok.click()
            if dialog.isVisible():
                assert dialog.problem.text
                dialog.reject()

        with self.lab.answering(respond):
            self.lab.menu(command)

    @rule(column=columns)
    def change_columns(self, column):
        self.lab.window.docks.reveal("data")
        self.lab.settle()
        self.lab.tick(self.name_of(column))

    @rule(column=columns, transform=st.integers(0, 4), weight=st.sampled_from([0.5, 1, 3]), rename=st.booleans())
    def treat_a_column(self, column, transform, weight, rename):
        def fill(dialog):
            self.lab.choose(dialog.column, self.name_of(column))
            self.lab.choose(dialog.transform, dialog.transform.itemText(transform % dialog.transform.count()))
            dialog.weight.setValue(weight)
            dialog.name.setText(dialog.name.text() + " <b>" * rename)

        self.fill_in("column", fill)

    @rule(column=columns, value=st.sampled_from(["-50", "3", "8.5", "pro", ""]))
    def filter_rows(self, column, value):
        def fill(dialog):
            self.lab.choose(dialog.column, self.name_of(column))
            dialog.value.setEditText(value)

        self.fill_in("filter", fill)

    @precondition(lambda self: self.lab.scene.setup.conditions or self.lab.scene.setup.exclusions)
    @rule()
    def remove_a_filter(self):
        store, setup = self.lab.store, self.lab.scene.setup
        store.edit(
            "Remove", setup_edits.remove_filter, store.shown_centroids, (*setup.conditions, *setup.exclusions)[0]
        )

    @precondition(lambda self: self.lab.store.ended_run)
    @rule(index=st.integers(0, 9))
    def look_inside(self, index):
        handlers.look_inside(index % self.lab.record.k, self.lab.window)

    @rule(text=st.sampled_from(["P1", "pro", "nowhere", ""]))
    def search(self, text):
        self.lab.press("Ctrl+F")
        self.lab.enter(self.lab.panels["table"].search, text)

    @rule(row=st.integers(0, 50), column=columns, text=st.sampled_from(["7", "-2,5", "x", "1e300", " "]))
    def type_in_a_cell(self, row, column, text):
        lab, table = self.lab, self.tab("table")
        table.search.clear()  # a search may have left no row
        lab.settle()
        if not table.edit.isChecked():
            lab.click(table.edit)
        lab.click(lab.cell(table.grid, min(row, table.grid.rows - 1), FIRST_COLUMN + column))
        lab.press("F2")
        lab.type(text)
        lab.press("Esc")

    @rule(keys=st.lists(st.sampled_from(KEYS[:-2]), max_size=3))
    def compare_side_by_side(self, keys):
        lab, before = self.lab, self.lab.store.session
        lab.store.edit_session("Add page", lambda session: pages.add_page(session, ("canvas",)))
        lab.store.edit_session(
            "Compose", lambda one: pages.compose_page(one, ("canvas", "vat"), before.scene, crossed=True)
        )
        lab.press(*keys)
        lab.window.repaint()

    @rule()
    def back_out(self):
        self.lab.press("Esc")

    @rule(place=places)
    def point_at(self, place):
        picker = self.lab.canvas.picker
        for at in self.at(place), *(self.on_canvas(one) for one in picker.centroid_places()[:1]):
            self.lab.move(at)
            self.lab.canvas.repaint()

    @rule(command=st.sampled_from(sorted(EXPORTS)))
    def export(self, command):
        if self.lab.window.commands.actions[command].isEnabled():
            self.lab.write(command, self.folder / f"out.{EXPORTS[command]}").unlink()

    @rule()
    def share(self):
        questions = 1 + any(map(pages.has_draft, self.lab.store.session.pages))
        with self.lab.answering(*[agree] * questions, choose_file(path := self.folder / "shared.kmeans")):
            self.lab.menu("share")
        shared, _ = load_session(path)
        assert len(shared.pages) == len(self.lab.store.session.pages)

    @rule(keys=st.lists(st.sampled_from([key for key in KEYS if key != "Esc"]), max_size=4))
    def present(self, keys):
        self.lab.canvas.setFocus()
        self.lab.press("F11", *keys, settle=False)
        self.lab.player.pause()
        self.lab.settle()
        self.lab.window.repaint()
        self.lab.press("F11")

    @rule(
        change=st.sampled_from(
            [
                *(("scaling", name) for name in ("None", "0 to 1", "Automatic")),
                *(("distance", name) for name in ("Manhattan", "Euclidean")),
                *(("method", name) for name in ("Linkage", "Gaussian mixture")),
            ]
        )
    )
    def change_the_space(self, change):
        key = "data" if change[0] == "scaling" else "start"
        self.lab.window.docks.reveal(key)
        if (choice := getattr(self.lab.panels[key], change[0])).findText(change[1]) >= 0:
            self.lab.choose(choice, change[1])

    @rule(key=st.sampled_from(TABBED))
    def look_at(self, key):
        self.tab(key)

    @rule(key=st.sampled_from(["elbow", "vat"]), seed=st.integers(1, 3))
    def cancel_in_mid_job(self, key, seed):
        self.lab.panels["elbow"].k_max.setValue(10 + seed)
        self.lab.panels[key].busy.cancel.click()

    @rule(seed=st.integers(1, 3))
    def open(self, seed):
        self.lab.explore(write_table(self.folder / "other.csv", seed))

    @rule()
    def shut_in_mid_job(self):
        self.lab.press("B", "M", settle=False)
        self.lab.close()
        self.lab = Lab(self.folder / "first.csv")
        self.lab.explore()

    @rule(place=places, column=columns, keys=st.lists(st.sampled_from(KEYS[:-2]), max_size=3))
    def visit_results(self, place, column, keys):
        lab = self.lab
        lab.press("Ctrl+2", *keys, settle=False)
        lab.settle()
        lab.click(self.at(place))
        self.change_columns(column)
        if not lab.panels["segments"].is_empty:
            assert len(lab.panels["segments"].cards.cards) == lab.record.k
        lab.explore()

    @rule()
    def save_and_reopen(self):
        for panel in self.lab.panels.values():
            if panel.isVisible() and panel.notice.text == "Cancelled.":
                panel.notice.buttons[0].click()
        self.lab.store.record.resume()
        self.lab.settle()
        self.lab.reopen(self.folder / "work.kmeans")

    @precondition(lambda self: self.lab.store.history.undo_label)
    @rule()
    def undo_and_redo(self):
        lab = self.lab
        session, tagged = lab.store.session, lab.store.shown_centroids
        lab.canvas.setFocus()
        lab.press("Ctrl+Z", "Ctrl+Y")
        assert lab.store.session == session and (lab.store.shown_centroids == tagged or not tagged.tags)

    @invariant()
    def every_panel_agrees_with_the_model(self):
        lab = self.lab
        lab.player.pause()
        lab.settle()
        while lab.store.session.page.beside:  # two scenes leave no canvas or panel to use
            lab.menu("undo")
        lab.explore()  # undo and a turn of the page can lead back to Results
        check_the_window(lab)


TestHardUse = HardUse.TestCase
TestHardUse.settings = settings(max_examples=settings.default.max_examples // 10)
