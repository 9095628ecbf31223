"""A business table in the window, from the drop to the report."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.metrics import adjusted_rand_score

from kmeans_gui.model.session import edits, setup_edits
from kmeans_gui.model.tables.feature import Treatment
from kmeans_gui.ui.documents.figures import figure_svg
from tests.model.business import write_customers
from tests.ui.lab import LEFT, PLAIN, choose_file


@pytest.fixture
def truth(lab, tmp_path):
    segments = write_customers(path := tmp_path / "customers.csv")
    data, copy = QMimeData(), Qt.DropAction.CopyAction
    data.setUrls([QUrl.fromLocalFile(str(path))])
    QApplication.sendEvent(lab.window, QDragEnterEvent(QPoint(400, 300), copy, data, LEFT, PLAIN))
    QApplication.sendEvent(lab.window, QDropEvent(QPointF(400, 300), copy, data, LEFT, PLAIN))
    lab.settle()
    lab.settle()
    return segments


def profile(lab):
    grid = lab.panels["segments"].grid
    lines = [[grid.text(at, column).strip() for column in range(grid.model().columnCount())] for at in range(grid.rows)]
    return {title: figures for title, *figures in reversed(lines)}


def click_card(lab, index):
    cards = lab.panels["segments"].cards
    lab.click(lab.within(cards.viewport(), cards.visualItemRect(cards.item(index)).center()))


def exported(lab, tmp_path):
    with lab.write("export_rows", tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_dropped_table_ends_in_a_report_with_nothing_touched(lab, truth, tmp_path):
    panel = lab.panels["segments"]
    assert panel.isVisible() and not lab.store.modified and not lab.stage.transport.isVisible()
    assert adjusted_rand_score(truth, lab.canvas.frame.labels) == 1
    assert sorted(profile(lab)["response"]) == ["10%", "30%", "30%", "50%"] and "50%" in profile(lab)["North"]
    assert lab.panels["data"].columns.described(2).treatment == "log"
    assert len({card.name for card in panel.cards.cards}) == 3
    page = lab.write("export_report", tmp_path / "r.html").read_text()
    assert all(card.name in page for card in panel.cards.cards) and "response" in page and "oddest" not in page
    assert "The oddest rows" in lab.write("export_odd_report", tmp_path / "odd.html").read_text()
    lab.reopen(tmp_path / "kept.kmeans")
    assert panel.isVisible()


def test_a_click_inspects_a_row_and_leaves_the_segments(lab, truth):
    run, plane = lab.scene.run, lab.store.plane.value
    lab.click(lab.spot(plane.x[point := int(plane.x.argmax())], plane.y[point]))
    assert lab.scene.run is run and profile(lab)["age"][-1] == lab.scene.setup.table.column("age").text(point)
    lab.press("Ctrl+1")
    assert lab.stage.transport.isVisible() and not lab.panels["segments"].isVisible()
    lab.click(lab.spot(0, 0))
    assert len(lab.store.tags) == 4


def test_names_are_typed_or_kept_and_reach_the_export(lab, truth, tmp_path):
    panel = lab.panels["segments"]
    click_card(lab, 0)
    lab.press("F2")
    lab.type("<b>Ours</b>")
    lab.click(panel.keep_names)
    assert {row["cluster_name"] for row in exported(lab, tmp_path)} == {card.name for card in panel.cards.cards}
    assert "&lt;b&gt;Ours" in lab.write("export_report", tmp_path / "r.html").read_text()


def test_filters_are_in_sight_undoable_and_leave_the_rows_in_the_export(lab, truth, tmp_path):
    def fill_in(dialog):
        dialog.column.show_value("spend")
        dialog.column.activated.emit(0)
        QTest.keyClicks(dialog.value, "many")
        QTest.mouseClick(dialog.ok, LEFT)
        assert "Give a number" in dialog.problem.text
        dialog.value.setEditText("1,500")
        QTest.mouseClick(dialog.ok, LEFT)

    with lab.answering(fill_in):
        lab.press("Ctrl+Shift+F")
    (line,) = lab.panels["data"].filters
    assert line.text == "spend < 1,500"
    assert [bool(row["cluster"]) for row in exported(lab, tmp_path)] == list(truth < 2)
    lab.click(line.buttons[0])
    assert len(lab.points) == 300
    lab.press("Ctrl+Z")
    assert len(lab.points) == 200


def test_dates_can_be_filtered_on(lab, tmp_path):
    def fill_in(dialog):
        lab.choose(dialog.column, "day")
        lab.choose(dialog.comparison, ">")
        QTest.keyClicks(dialog.value, "2026-01-10")
        QTest.mouseClick(dialog.ok, LEFT)

    rows = "".join(f"2026-01-{day:02},{day * 7 % 11},{day * 5 % 13}\n" for day in range(1, 31))
    (tmp_path / "days.csv").write_text("day,a,b\n" + rows)
    lab.open(tmp_path / "days.csv")
    with lab.answering(fill_in):
        lab.press("Ctrl+Shift+F")
    assert len(lab.points) == 20


def test_a_segment_is_left_out_or_looked_inside(lab, truth):
    click_card(lab, 1)
    members = np.flatnonzero(lab.canvas.frame.labels == 1)
    lab.menu("leave_out")
    assert set(lab.store.features.value.rows).isdisjoint(members) and len(lab.points) == 200
    lab.press("Ctrl+Z")
    click_card(lab, 0)
    click_card(lab, 1)
    lab.click(lab.panels["segments"].inside)
    lab.settle()
    assert list(lab.store.features.value.rows) == list(members) and lab.record


def test_a_column_is_renamed_reordered_and_weighted(lab, truth, tmp_path):
    def fill_in(dialog):
        assert [dialog.order.item(at).text() for at in range(3)] == ["Disagree", "Neutral", "Agree"]
        dialog.order.setCurrentRow(0)
        QTest.mouseClick(dialog.down, LEFT)
        dialog.weight.setValue(2)
        dialog.name.setText("Would recommend")
        QTest.mouseClick(dialog.ok, LEFT)

    columns = lab.panels["data"].columns
    columns.setCurrentRow(5)
    with lab.answering(fill_in):
        QTest.keyClick(columns, Qt.Key.Key_F2)
    feature = lab.store.features.value.each[-1]
    assert (feature.name, feature.levels) == ("Would recommend", ("Neutral", "Disagree", "Agree"))
    assert feature.deviation == pytest.approx(2) and columns.described(5).treatment == "ordered · × 2"
    lab.reopen(tmp_path / "kept.kmeans")
    write_customers(later := tmp_path / "later.csv", seed=1, shares=(1, 1, 2))
    with lab.answering(choose_file(later)):
        lab.menu("check_new_data")
    shares = sorted(card.size for card in lab.panels["segments"].cards.cards)
    assert shares == ["33% → 25%", "33% → 25%", "33% → 50%"]


def test_k_and_a_columns_weight_outlast_unticking(lab, truth):
    lab.enter(lab.panels["segments"].k, 5)
    lab.store.edit("Weigh", setup_edits.treat, lab.store.shown_centroids, Treatment("age", weight=3))
    for name in "age", "spend", "visits", "visits", "age":
        lab.tick(name)
    assert lab.record.k == 5 and lab.scene.setup.treatment("age").weight == 3


def test_a_category_is_ticked_and_free_text_is_refused(lab, truth):
    lab.tick("region")
    assert lab.points.shape[1] == 6 and not lab.panels["segments"].is_empty
    lab.press("Ctrl+1")
    lab.click(lab.spot(0, 0))
    lab.press("End")
    assert lab.record.k == 4
    lab.tick("name")
    assert "too many for a category" in lab.notices.problem.text


def test_rows_are_searched_labelled_and_copied(lab, truth):
    lab.press("Ctrl+F")
    lab.type("SON 12")
    grid = lab.panels["table"].grid
    assert [grid.text(at, 2) for at in range(grid.rows)] == [f"person 12{digit}" for digit in range(10)]
    lab.click(lab.cell(grid, 1))
    lab.click(lab.cell(grid, 3), modifiers=Qt.KeyboardModifier.ShiftModifier)
    lab.press("Ctrl+C")
    copied = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert [line[2] for line in copied] == ["name", "person 121", "person 122", "person 123"]
    lab.store.edit("Label", edits.with_display, row_labels="name")
    lab.settle()
    assert b">person " in figure_svg(lab.canvas, lab.store.theme)
