"""The Working and Pseudocode panels follow the playhead, and the VAT names its points."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication

from kmeans_gui.model.methods.working.table import Field
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import Page, Session
from kmeans_gui.ui.documents.figures import figure_svg
from kmeans_gui.ui.panels.working.cells import shown_cells
from tests.model.test_working import NAMES, Exercise, blobs, blocks_of
from tests.ui.lab import choose_file


def show(lab, exercise):
    lab.store.replace(Session((Page(exercise.scene),)), Results(), "exercise")
    lab.settle()
    return lab.tab("working")


def lit(panel):
    return [panel.code.code.lines[index].words.split()[0] for index in panel.code.code.lit]


def test_the_exercise_is_stepped_through_copied_and_exported(lab, tmp_path):
    panel = show(lab, Exercise(names=["=1+1", "<b>A2", *NAMES[2:]]))
    lab.canvas.setFocus()
    lab.press("Right")
    assert lit(panel) == ["assign"] and panel.table.working.total.value == pytest.approx(67)
    assert not panel.table.verticalScrollBar().maximum() and not panel.table.horizontalScrollBar().maximum()
    lab.click(panel.copy)
    lines = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert lines[1][:4] == ["Point", "x1", "x2", "Distance to 1 (2, 10)"] and lines[-1] == ["SSE", "67"]
    assert lines[2][:5] == ["'=1+1", "2", "10", "0", "3.60555127546"]
    drawing = figure_svg(panel.figure, lab.store.theme).decode()
    assert "&lt;b&gt;A2" in drawing and "8.49" in drawing and "nearest centroid" in drawing
    lab.press("Right")
    assert lit(panel) == ["move"] and panel.table.working.title == "Iteration 1: move"
    lab.press("End")
    assert lit(panel) == ["until"] and panel.table.working.total.value == pytest.approx(43 / 3)
    with lab.answering(choose_file(path := tmp_path / "working.csv")):
        lab.click(panel.export)
    assert len(blocks_of(path)) == 8

    lab.click(lab.panels["vat"].walk)
    lab.player.jump(3)
    lab.settle()
    assert panel.code.code.title == "VAT ordering" and panel.table.working.title == "Place 4 of 8"
    lab.store.look(walk=None)
    lab.menu("clear")
    assert panel.table.working is None and "Place centroids" in panel.table.advice and not lit(panel)
    assert not panel.copy.isEnabled()


def test_the_type_keeps_its_size_from_step_to_step(lab):
    table, sizes = show(lab, Exercise()).table, set()
    lab.canvas.setFocus()
    for _ in range(8):
        sizes.add(table.typeset.size)
        lab.press("Right")
    assert max(sizes) - min(sizes) <= 1  # a wide step may give up a pixel to stay whole


def test_a_mean_that_is_cut_short_is_still_divided(lab):
    points = blobs(40, 2)
    panel = show(lab, Exercise(points, None, points[:2]))
    lab.canvas.setFocus()
    lab.press("Right", "Right")
    means = re.findall(r">(\([−\d…][^<]*)<", figure_svg(panel.figure, lab.store.theme).decode())
    assert len(means) == 4 and all(re.search(r"….*\) / \d+$", mean) for mean in means)


def test_a_large_table_scrolls_and_the_pseudocode_stands_alone(lab):
    points = blobs(600, 2)
    table = show(lab, Exercise(points, None, points[:14])).table
    lab.canvas.setFocus()
    lab.press("Right")
    lab.wheel(table, lab.within(table), -2)
    down = table.verticalScrollBar()
    assert 0 < down.value() < down.maximum() and table.horizontalScrollBar().maximum()
    corner = QPoint(3, round(table.typeset.top + table.typeset.body) - 3)
    assert table.typeset.cell_at(corner, QPoint(0, down.maximum())) == (499, 0)
    lab.window.docks.show(["pseudocode"])
    lab.press("Right")
    assert lit(lab.panels["pseudocode"]) == ["move"]


def test_the_vat_names_its_points_and_can_keep_the_answer_back(lab):
    show(lab, Exercise())
    panel = lab.panels["vat"]
    view, side = panel.view, panel.view.area.width()
    assert view.names == [NAMES[row] for row in view.matrix.rows] and view.marks.blocks
    panel.present(concealed=True)
    lab.move(lab.within(view, view.area.center()))
    assert not (view.names or view.marks.blocks or view.hover_lines()) and view.marks.labels is None
    assert view.area.width() > side and "8.49" not in figure_svg(view, lab.store.theme).decode()
    panel.present(concealed=False)
    assert view.names and view.marks.blocks and "8.49" in figure_svg(view, lab.store.theme).decode()


@pytest.mark.parametrize(
    ("kind", "values", "texts"),
    [
        ("number", [2, 10, np.nan], ["2", "10", ""]),
        ("number", [0, 13**0.5, -5], ["0.00", "3.61", "−5.00"]),
        ("number", [0.00123, 0.0456], ["0.0012", "0.0456"]),
        ("number", [1e-9, 2.5e-8], ["1e−09", "2.5e−08"]),
        ("value", [0.00123, 52_000.4], ["0.00123", "52,000"]),
    ],
)
def test_figures_keep_the_digits_that_matter(kind, values, texts):
    assert list(map(shown_cells(Field("", np.array(values, float), kind)), range(len(values)))) == texts
