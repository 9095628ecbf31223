"""What the mouse and the keyboard do on the canvas, and what it draws."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor

from kmeans_gui.model import lloyd
from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import new_session
from kmeans_gui.model.tables.rowsets import as_mask
from kmeans_gui.ui.documents.figures import figure_image
from tests.ui.lab import RIGHT, Answer, nearest, press_button


def colour_at(lab, at):
    return lab.window.grab().toImage().pixelColor(at)


def likest(colour, among):
    """Which of `among` it is a tint of."""
    tints = [255 - np.array(QColor(one).getRgb()[:3], float) for one in (colour, *among)]
    return int(np.argmax([tints[0] @ tint / np.linalg.norm(tint) for tint in tints[1:]]))


def test_a_slip_is_a_click_and_a_drag_pans(lab):
    at = lab.spot(60, 30)
    lab.drag(at, at + QPoint(3, 2))
    assert lab.centroids == pytest.approx(np.array([(60, 30)]), abs=0.3)
    start = lab.spot(10, 10)
    lab.drag(start, start + QPoint(50, -20))
    assert len(lab.centroids) == 1 and (lab.spot(10, 10) - start - QPoint(50, -20)).manhattanLength() <= 1


def test_successive_placements_are_one_run_and_a_click_adds_at_the_playhead(lab):
    lab.place((10, 20), (60, 30))
    assert len(lab.scene.runs) == 1
    lab.press("Right", "Right")
    moved = lab.centroids
    lab.place((95, 35))
    assert np.allclose(lab.centroids[:2], moved) and len(lab.scene.runs) == 2 and lab.store.moment.position == 0


def test_a_drag_recolours_live_and_is_one_undo_step(lab):
    lab.place((10, 20), (60, 30))
    before = lab.centroids
    lab.down(lab.spot(60, 30))
    for place in (70, 40), (20, 60):
        lab.move(lab.spot(*place))
        assert np.array_equal(lab.canvas.frame.labels, nearest(lab.points, [before[0], lab.centroids[1]]))
        assert lab.centroids[1] == pytest.approx(place, abs=0.5)
    lab.up(lab.spot(20, 60))
    lab.press("Ctrl+Z")
    assert np.array_equal(lab.centroids, before)
    lab.press("Ctrl+Shift+Z")
    assert lab.centroids[1] == pytest.approx((20, 60), abs=0.5)


def test_escape_abandons_a_drag(lab):
    lab.place((60, 30))
    before = lab.centroids
    lab.down(lab.spot(60, 30))
    lab.move(lab.spot(20, 20))
    lab.press("Esc")
    lab.up(lab.spot(20, 20))
    assert np.array_equal(lab.centroids, before)


def test_removing_a_centroid_renumbers_no_other(lab):
    lab.place((10, 20), (60, 30), (95, 35))
    lab.click(lab.spot(60, 30), RIGHT)
    assert [(tag.number, tag.colour) for tag in lab.store.tags] == [(1, 0), (3, 2)]
    lab.move(lab.spot(10, 20))
    lab.press("Del")
    assert [tag.number for tag in lab.store.tags] == [3]
    lab.menu("clear")
    assert lab.store.run_request is None and not lab.scene.runs
    lab.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert len(lab.centroids) == 3


def test_looking_is_no_edit(lab, tmp_path):
    lab.place((10, 20), (60, 30))
    lab.write("save_as", tmp_path / "a.kmeans")
    label = lab.store.history.undo_label
    at = lab.spot(30, 30)
    lab.wheel(lab.canvas, at, 3)
    assert (lab.spot(30, 30) - at).manhattanLength() <= 2 and lab.scene.view.zoom
    lab.press("Right", "S")
    lab.click(lab.spot(*lab.points[np.abs(lab.points - 30).sum(axis=1).argmin()]))
    lab.press("F")
    assert lab.scene.view.selection and lab.scene.view.zoom is None
    assert not lab.window.isWindowModified() and lab.store.history.undo_label == label


@pytest.mark.parametrize("metric,winner", [("Euclidean", 1), ("Manhattan", 0)])
def test_regions_take_the_colour_of_the_nearest_centroid(lab, metric, winner):
    lab.choose(lab.panels["start"].distance, metric)
    lab.place((35, 3), (81, 19))
    lab.move(QPoint(2, 2))
    assert nearest(np.array([(63, 3)]), lab.centroids, metric.lower())[0] == winner
    assert likest(colour_at(lab, lab.spot(63, 3)), lab.store.colours) == winner
    lab.press("R")
    assert colour_at(lab, lab.spot(63, 3)) == QColor(lab.store.theme.surface)


def test_many_points_are_stamped_in_their_clusters_colours(lab):
    lab.store.replace(new_session(generate("blobs", points=30_000)), Results(), "many")
    lab.settle()
    lab.best_fit(5)
    lab.press("T", "R")
    for cluster, centre in enumerate(lab.centroids):
        assert likest(colour_at(lab, lab.spot(*centre) + QPoint(0, 23)), lab.store.colours) == cluster


def test_hover_names_the_row_in_the_files_units(lab, geyser):
    lab.open(geyser)
    point = int(lab.points[:, 1].argmax())
    lab.move(lab.spot(*lab.points[point]))
    cells = geyser.read_text().splitlines()[point + 1].split(",")
    assert lab.canvas.hovered == point
    rows = [(row.text, row.value) for row in lab.canvas.card.value.rows]
    assert rows == [(f"Row {point + 1}", ""), ("length", cells[1]), ("wait", cells[2])]


def test_ghosts_show_where_it_would_end_unless_turned_off(lab):
    lab.place((10, 20), (60, 30))
    lab.move(lab.spot(95, 35))
    ending = lab.canvas.annotations.ending.value
    expected = lloyd(lab.points, ending.start)
    assert len(ending.start) == 3 and np.allclose(ending.centroids, expected.centroids) and ending.cost == expected.sse
    lab.drag(lab.spot(60, 30), lab.spot(70, 30), settle=False)
    lab.press("G")
    lab.move(lab.spot(95, 30))
    assert lab.canvas.annotations.ending.last is None
    assert lab.panels["runs"].grid.text(0, 4) == "–", "nor does the runs panel give the end away"


def test_pointing_previews_one_more_centroid_and_leaves_colours_and_exports_true(lab, tmp_path):
    (path := tmp_path / "eight.csv").write_text("x,y\n2,10\n2,5\n8,4\n5,8\n7,5\n6,4\n1,2\n4,9\n")
    lab.explore(path)
    lab.choose(lab.panels["data"].scaling, "None")
    lab.place((2, 10), (5, 8), (1, 2))
    lab.press("End", "T")
    lab.move(QPoint(2, 2))

    def seen():
        return [colour_at(lab, lab.spot(*point)) for point in lab.points], figure_image(lab.canvas, lab.store.theme)

    before = seen()
    lab.move(lab.spot(0, 6))
    assert lab.canvas.annotations.ending.value.centroids[3].tolist() == [2, 10], "a ghost lies on a point"
    assert seen() == before and lab.record.sse == pytest.approx(14.333, abs=0.001)
    assert lab.canvas.caption == "With one more centroid here (k = 4), it would end at SSE 8.6667"
    lab.down(lab.spot(1.5, 3.5))
    lab.move(lab.spot(0, 3))
    lab.window.grab()
    assert lab.canvas.caption == "From here, it would end at SSE 14.333"
    lab.up(lab.spot(0, 3))


def test_the_keyboard_places_and_moves_a_centroid(lab):
    lab.press("Return")
    first = lab.centroids[0]
    lab.press(*["Shift+Right"] * 5, "Return")
    assert lab.centroids[1][0] > first[0] and lab.centroids[1][1] == pytest.approx(first[1])
    lab.press("Ctrl+Shift+Up", "Ctrl+Shift+Up")
    assert len(lab.centroids) == 2 and lab.centroids[1][1] > first[1] + 1 and not lab.store.drafting


def test_a_lasso_selects_and_shift_adds(lab):
    def selected():
        return as_mask(lab.scene.view.selection, 600)

    lab.press("S")
    lab.drag(*(lab.spot(*corner) for corner in ((65, 35), (100, 35), (100, 68), (65, 68))))
    inside = (lab.points > (65, 35)).all(axis=1)
    assert inside.any() and np.array_equal(selected(), inside)
    lab.click(lab.spot(*lab.points[lab.points[:, 0].argmin()]), modifiers=Qt.KeyboardModifier.ShiftModifier)
    assert selected().sum() == inside.sum() + 1
    lab.press("Esc")
    assert not selected().any()


def test_painting_from_nothing_with_the_clustering_following(lab):
    lab.press("Ctrl+N")
    assert lab.store.tool == "paint" and lab.panels["elbow"].is_empty and lab.panels["vat"].is_empty
    lab.drag(lab.spot(20, 30), lab.spot(26, 30))
    lab.drag(lab.spot(70, 30), lab.spot(76, 30))
    count = len(lab.points)
    assert count > 30 and (np.abs(lab.points[:, 1] - 30) < 12).all()
    lab.best_fit(2)
    before, tags = lab.centroids, lab.store.tags
    lab.down(lab.spot(75, 50))
    lab.move(lab.spot(85, 55))
    right = before[:, 0].argmax()
    assert lab.canvas.frame.centroids[right, 1] > before[right, 1] + 2, "the centroid follows during the stroke"
    assert lab.panels["vat"].view.dimmed
    lab.up(lab.spot(85, 55))
    assert lab.store.tags == tags and not lab.panels["vat"].view.dimmed
    lab.press("Ctrl+Z")
    assert len(lab.points) == count
    lab.press("O")
    lab.click(lab.spot(50, 10))
    assert lab.points[-1] == pytest.approx((50, 10), abs=0.3) and len(lab.points) == count + 1
    with lab.answering(press_button(Answer.Discard)):
        lab.press("Ctrl+N")


def test_erasing_keeps_row_ids_and_shares_the_table(lab, tmp_path):
    table, points = lab.scene.setup.table, lab.points
    lab.press("E")
    lab.click(lab.spot(*points[0]))
    rows = lab.store.features.value.rows
    assert 0 not in rows and 400 < len(rows) < 600 and lab.scene.setup.table is table
    assert np.array_equal(lab.points, points[rows])
    lab.reopen(tmp_path / "erased.kmeans")
    lab.menu("unerase")
    assert len(lab.points) == 600


def test_a_click_among_many_columns_takes_hidden_coordinates_from_its_neighbours(lab):
    lab.sample("Iris")
    plane = lab.store.plane.value
    assert "PC 1 (73%): high petal length" in plane.axes[0].title and not plane.shows_everything
    lab.choose(lab.stage.axes.across, "sepal width (cm)")
    plane = lab.store.plane.value
    assert [axis.label for axis in plane.axes] == ["sepal width (cm)", "sepal length (cm)"]
    lab.place((5.0, 3.5, 0, 0))
    assert lab.centroids[0] == pytest.approx((5.0, 3.5, 1.45, 0.25), abs=0.2)


def test_a_new_column_takes_its_members_mean_and_one_column_is_a_strip(lab, geyser):
    lab.open(geyser)
    lab.tick("wait")
    assert lab.store.plane.value.is_strip
    lab.place([2], [4.3])
    lab.tick("wait")
    assert lab.centroids == pytest.approx(np.array([(2, 54), (4.3, 80)]), rel=0.03)
    lab.tick("wait")
    lab.tick("length")
    assert "No column is chosen" in lab.notices.problem.text
