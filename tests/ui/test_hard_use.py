"""Random use of the real window. After each step every panel agrees with the model."""

import tempfile
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from PySide6.QtCore import QPoint, QPointF

from kmeans_gui.model.tables.features import build_features
from kmeans_gui.model.tables.rowsets import as_mask
from kmeans_gui.ui.shell.docks import TABBED
from tests.ui.lab import RIGHT, Lab, nearest

places = st.tuples(st.floats(0.05, 0.95), st.floats(0.3, 0.95))
paths = st.lists(places, min_size=2, max_size=4)
KEYS = [
    "Right",
    "Left",
    "Home",
    "End",
    "Space",
    "N",
    "B",
    "K",
    "M",
    "V",
    "U",
    "L",
    "Del",
    "+",
    "-",
    "F",
    "Esc",
    "PgUp",
    "PgDown",
]
COMMANDS = [
    "clear",
    "start_from_blocks",
    "delete_run",
    "unerase",
    "add_page",
    "reset_page",
    "delete_page",
    "tick_all",
    "rings",
]


def write_table(path, seed):
    rng = np.random.default_rng(seed)
    values = (rng.normal(size=(40, 3)) + rng.integers(3, size=(40, 1)) * 5).round(1)
    values[rng.integers(40), 1] = np.nan
    np.savetxt(path, values, "%.1f", ",", header="a,b,c", comments="")
    return path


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
        at = lab.within(
            lab.canvas, lab.canvas.mapping.kept_inside(centroids[index % len(centroids)]) + lab.canvas.area.topLeft()
        )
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
        held = [
            lab.canvas.mapping.kept_inside(at) + lab.canvas.area.topLeft() for at in lab.canvas.picker.centroid_places()
        ]
        lab.down(lab.within(lab.canvas, held[0]) if held else self.at(path[0]))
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

    @rule(name=st.sampled_from("abc"))
    def change_columns(self, name):
        self.lab.window.docks.reveal("data")
        self.lab.settle()
        self.lab.tick(name)

    @rule(
        change=st.sampled_from(
            [
                *(("scaling", name) for name in ("None", "0 to 1")),
                *(("distance", name) for name in ("Manhattan", "Euclidean")),
                *(("method", name) for name in ("Linkage", "Gaussian mixture")),
            ]
        )
    )
    def change_the_space(self, change):
        key = "data" if change[0] == "scaling" else "start"
        self.lab.window.docks.reveal(key)
        self.lab.choose(getattr(self.lab.panels[key], change[0]), change[1])

    @rule(key=st.sampled_from(TABBED))
    def look_at(self, key):
        self.lab.tab(key)

    @rule(key=st.sampled_from(["elbow", "vat"]), seed=st.integers(1, 3))
    def cancel_in_mid_job(self, key, seed):
        self.lab.panels["elbow"].k_max.setValue(10 + seed)
        self.lab.panels[key].busy.cancel.click()

    @rule(seed=st.integers(1, 3))
    def open(self, seed):
        self.lab.explore(write_table(self.folder / "other.csv", seed))

    @rule()
    def close_in_mid_job(self):
        self.lab.press("B", "M", settle=False)
        self.lab.close()
        self.lab = Lab(self.folder / "first.csv")
        self.lab.explore()

    @rule(place=places, name=st.sampled_from("abc"), keys=st.lists(st.sampled_from(KEYS[:-2]), max_size=3))
    def visit_results(self, place, name, keys):
        lab = self.lab
        lab.press("Ctrl+2", *keys, settle=False)
        lab.settle()
        lab.click(self.at(place))
        self.change_columns(name)
        if not lab.panels["segments"].is_empty:
            assert len(lab.panels["segments"].cards.cards) == lab.record.k
        lab.explore()

    @rule()
    def save_and_reopen(self):
        if notice := next(
            (panel.notice for panel in self.lab.panels.values() if panel.notice.text == "Cancelled."), None
        ):
            notice.buttons[0].click()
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
        lab.explore()  # undo and a turn of the page can lead back to Results
        store, scene, frame, panels = lab.store, lab.scene, lab.canvas.frame, lab.panels
        assert not store.drafting and lab.window.isWindowModified() == store.modified
        if store.features.error:
            assert frame is None and lab.notices.problem.isVisible()
            return
        features = build_features(scene.setup)
        assert frame.setup == scene.setup and np.array_equal(frame.features.points, features.points)
        self.check_the_data_panels(features)
        if panels["runs"].isVisible() and not scene.many_starts:
            assert panels["runs"].grid.rows == len(scene.runs)
        if store.run_request is None or lab.player.walking:
            assert frame.labels is None
        elif lab.record and lab.record.method == "kmeans":
            self.check_the_run_panels(features)

    def check_the_data_panels(self, features):
        scene, elbow, vat = self.lab.scene, self.lab.panels["elbow"], self.lab.panels["vat"]
        if not elbow.is_empty and scene.setup.metric == "euclidean":
            assert np.isclose(elbow.chart.costs[0], ((features.points - features.points.mean(axis=0)) ** 2).sum())
        if not vat.is_empty:
            assert not vat.view.dimmed and sorted(vat.view.matrix.rows) == list(features.rows)
            selected = as_mask(scene.view.selection, scene.setup.table.n_rows)[vat.view.matrix.rows]
            assert (
                np.array_equal(vat.view.marks.selected, selected)
                if scene.view.selection
                else vat.view.marks.selected is None
            )

    def check_the_run_panels(self, features):
        lab, store, panels = self.lab, self.lab.store, self.lab.panels
        frame, moment, metric = lab.canvas.frame, store.moment, lab.scene.setup.metric
        assert np.allclose(frame.centroids, lab.record.history[moment.centroid_step]) and frame.tags == store.tags
        assert np.allclose(features.to_units(frame.centroids), lab.centroids)
        centroids = lab.record.history[moment.label_step]
        expected = centroids[nearest(features.points, centroids, metric)]
        # By distance and not by label: rounding may break an exact tie either way.
        order = 2 if metric == "euclidean" else 1
        assert np.allclose(
            *(np.linalg.norm(features.points - at, order, axis=1) for at in (expected, centroids[frame.labels]))
        )
        if not panels["vat"].is_empty:
            assert np.array_equal(panels["vat"].view.marks.labels, frame.labels)
        if panels["table"].isVisible():
            grid = panels["table"].grid
            shown = {int(grid.text(row, 0).replace(",", "")) - 1: grid.text(row, 1) for row in range(grid.rows)}
            assert [shown[row] for row in features.rows] == [store.tags[label].title for label in frame.labels]
        if panels["clusters"].isVisible() and moment.at_end:
            sizes = [int(panels["clusters"].grid.text(row, 1).split()[0]) for row in range(lab.record.k)]
            assert sizes == np.bincount(frame.labels, minlength=lab.record.k).tolist()
        if panels["outliers"].isVisible() and moment.at_end:
            assert np.array_equal(panels["outliers"].scores.value.labels, frame.labels)


TestHardUse = HardUse.TestCase
TestHardUse.settings = settings(max_examples=settings.default.max_examples // 10)
