"""Exploring the VAT matrix."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import new_session
from kmeans_gui.model.tables.rowsets import as_mask

SEVEN = np.array([(0, 0), (1.5, 0.5), (0.5, 2), (8, 6), (9.5, 7.5), (7.5, 8), (4, 3.5)])


@pytest.fixture
def seven(lab, tmp_path):
    np.savetxt(path := tmp_path / "seven.csv", SEVEN, "%.1f", ",", header="a,b", comments="")
    lab.explore(path)
    lab.choose(lab.panels["data"].scaling, "None")
    return lab


def cell(lab, down, across):
    view = lab.panels["vat"].view
    return lab.within(view, view.mapping.point(across + 0.5, -down - 0.5) + view.area.topLeft())


def selected(lab):
    return set(np.flatnonzero(as_mask(lab.scene.view.selection, lab.scene.setup.table.n_rows)))


def test_each_mode_shows_its_own_matrix(seven, tmp_path):
    lab, panel, apart = seven, seven.panels["vat"], np.linalg.norm(SEVEN[:, None] - SEVEN, axis=2)
    orders = []
    for mode in "given", "shuffled", "vat":
        lab.click(panel.modes.buttons[mode])
        orders.append(tuple(rows := panel.view.matrix.rows))
        assert np.allclose(panel.view.matrix.distances, apart[np.ix_(rows, rows)])
    assert orders[0] == tuple(range(7)) and len(set(orders)) == 3
    lab.move(cell(lab, 1, 5))
    assert panel.view.hover_lines() == [
        f"#{rows[1] + 1} and #{rows[5] + 1}",
        f"Distance: {apart[rows[1], rows[5]]:.4g}",
    ]
    lab.click(panel.modes.buttons["ivat"])
    assert panel.view.matrix.distances.max() == pytest.approx(apart[3, 6])
    assert panel.view.matrix.pixels[0, 0] == 0, "black for near"
    grey = panel.view.matrix.pixels[1, 0]
    lab.drag(lab.within(panel.contrast), lab.within(panel.contrast) + QPoint(30, 0))
    assert panel.view.matrix.pixels[1, 0] > grey
    lab.reopen(tmp_path / "matrix.kmeans")


def test_zoom_goes_down_to_single_cells_and_draws_only_those(lab, tmp_path):
    view = lab.panels["vat"].view
    lab.wheel(view, cell(lab, 100, 400), 12)
    left, right, bottom, top = view.matrix.bounds
    assert (
        right - left < 12
        and left <= 402
        and right >= 398
        and view.matrix.distances.shape == (top - bottom, right - left)
    )
    first, second = lab.points[view.matrix.rows[[-top, left]]]
    assert view.matrix.distances[0, 0] == pytest.approx(np.linalg.norm(first - second))
    at = lab.within(view)
    lab.drag(at, at + QPoint(-15, 0), at + QPoint(-80, 0))
    assert view.matrix.bounds[0] > left
    lab.reopen(tmp_path / "zoom.kmeans")


def test_selection_is_shared_with_the_canvas(lab, tmp_path):
    view = lab.panels["vat"].view
    begin, end = view.marks.blocks[1]
    lab.click(cell(lab, begin + 20, end - 20))
    assert selected(lab) == set(view.matrix.rows[begin:end])
    assert lab.canvas.frame.points.emphasis.selection == lab.scene.view.selection
    lab.drag(cell(lab, 50, 50), cell(lab, 200, 200), cell(lab, 300, 300))
    assert abs(len(selected(lab)) - 250) < 8 and view.matrix.rows[150] in selected(lab)
    lab.press("S")
    lab.drag(*(lab.spot(*corner) for corner in ((65, 35), (100, 35), (100, 68), (65, 68))))
    lit = np.flatnonzero(view.marks.selected)
    assert (lit[0], lit[-1] + 1) in view.marks.blocks
    lab.reopen(tmp_path / "selection.kmeans")


def test_blocks_are_cut_coarser_and_start_k_means(lab, tmp_path):
    panel = lab.panels["vat"]
    panel.use.menu().actions()[0].trigger()
    lab.settle()
    lab.press("End")
    assert lab.record.k == 5 and lab.record.iterations <= 1
    assert np.count_nonzero(np.diff(panel.view.marks.labels[panel.view.matrix.points])) == 4, "the strip follows"
    panel.cut.setFocus()
    lab.press("Left", "Left")
    assert panel.count.text() == "3 blocks" and lab.store.moment.at_end
    lab.reopen(tmp_path / "blocks.kmeans")
    panel.use.menu().actions()[0].trigger()
    lab.settle()
    assert lab.record.k == 3


def test_the_ordering_is_played_by_the_transport(seven, tmp_path):
    lab, panel = seven, seven.panels["vat"]
    lab.click(panel.walk)
    assert lab.stage.transport.subject.text() == "VAT ORDERING"
    first = panel.view.matrix.rows[0] + 1
    assert {first, 6 - first} == {1, 5} and lab.sentence.startswith(f"#{first} and #{6 - first} are farthest apart")
    lab.press("Right", "Right")
    assert panel.view.marks.walk == 2 and lab.sentence.startswith(f"#{panel.view.matrix.rows[2] + 1} is nearest")
    lab.reopen(tmp_path / "walk.kmeans")
    lab.click(lab.stage.transport.leave_walk)
    assert panel.view.marks.walk is None


def test_a_block_of_a_sample_selects_all_its_rows(lab, monkeypatch):
    monkeypatch.setattr("kmeans_gui.model.geometry.trees.spanning._MOST_KD_ROWS", 100_000)
    lab.window.docks.toggle("elbow")
    lab.store.replace(new_session(generate("blobs", points=120_000, overlap=0)), Results(), "many")
    lab.window.docks.toggle("elbow")
    lab.settle()
    panel = lab.panels["vat"]
    assert panel.sample.isVisible() and "sample" in panel.sample.text()
    begin, end = panel.view.marks.blocks[0]
    lab.click(cell(lab, (begin + end) // 2, (begin + end) // 2))
    groups = lab.scene.setup.table.column("group").values
    assert selected(lab) == set(np.flatnonzero(groups == groups[panel.view.matrix.rows[begin]]))
