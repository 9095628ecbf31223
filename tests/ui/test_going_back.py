"""Starts, names and corrections outlast a change of settings, and there is a way back from each."""

import csv

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kmeans_gui.model.session import cell_edits, setup_edits
from kmeans_gui.model.session.export.report import report_text
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.tables.filters import Condition
from kmeans_gui.ui.shell.menus import figure_menu
from tests.model.business import write_customers
from tests.ui.lab import LEFT, choose_file
from tests.ui.test_hand_exercise import BOOK, START
from tests.ui.test_results import click_card


@pytest.fixture
def exercise(lab):
    def fill(dialog):
        dialog.text.setPlainText("A1, A4, A7")
        QTest.mouseClick(dialog.ok, LEFT)

    QGuiApplication.clipboard().setText(BOOK)
    lab.press("Ctrl+V")
    with lab.answering(fill):
        lab.menu("type_centroids")
    lab.press("End")
    return lab.panels["start"]


def names(lab):
    return {tag.name for tag in lab.store.tags}


@pytest.fixture
def named(lab, tmp_path):
    write_customers(path := tmp_path / "customers.csv")
    lab.open(path)
    lab.settle()
    lab.click(lab.panels["segments"].keep_names)
    assert len(names(lab)) == 3
    return lab.scene.run


def correct(lab, row, column, text):
    lab.store.edit("Type in a cell", cell_edits.type_cell, lab.store.shown_centroids, row, column, text)
    lab.settle()


def is_from_the_typed_start(lab):
    return (list(map(list, lab.scene.run.request.start)), lab.scene.run.how) == (START, "Typed")


def test_a_typed_start_runs_again_by_another_distance_method_or_scaling(lab, exercise):
    correct(lab, 1, 1, "3")
    for choice, text in (exercise.distance, "Manhattan"), (exercise.distance, "Euclidean"):
        lab.choose(choice, text)
        assert is_from_the_typed_start(lab) and lab.store.moment.at_end
    lab.choose(exercise.method, "Linkage")
    lab.choose(exercise.method, exercise.method.itemText(0))
    assert is_from_the_typed_start(lab)
    lab.choose(lab.panels["data"].scaling, "z-score")
    assert is_from_the_typed_start(lab)


def test_no_k_is_marked_as_suggested_where_there_is_no_elbow(lab, exercise):
    lab.choose(exercise.distance, "Manhattan")
    elbow = lab.panels["elbow"]
    assert "There is no elbow" in elbow.verdict.text()
    assert not any(type(item).__name__ == "LinearRegionItem" for item in elbow.chart.plotItem.items)


def test_named_segments_come_back_with_their_columns_and_their_k(lab, named):
    column = lab.scene.setup.columns[0]
    lab.tick(column)
    lab.tick(column)
    assert lab.scene.run == named
    for k in 1, 3:
        lab.enter(lab.panels["segments"].k, k)
    assert lab.scene.run == named


def test_names_come_from_an_earlier_run_than_the_last(lab, named, tmp_path):
    members = {tag.name: (lab.canvas.frame.labels == at).tolist() for at, tag in enumerate(lab.store.tags)}
    lab.enter(lab.panels["segments"].k, 1)
    lab.choose(lab.panels["data"].scaling, "0 to 1")
    assert names(lab) == {""}
    lab.enter(lab.panels["segments"].k, 3)
    assert {tag.name: (lab.canvas.frame.labels == at).tolist() for at, tag in enumerate(lab.store.tags)} == members
    heir = lab.scene.run
    for k in 1, 3:
        lab.enter(lab.panels["segments"].k, k)
    assert lab.scene.run == heir
    with lab.write("export_rows", tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        assert {row["cluster_name"] for row in csv.DictReader(file)} == set(members)


def test_leaving_a_segment_returns_to_the_run_that_it_is_from(lab, named):
    for k in 2, 3:
        lab.enter(lab.panels["segments"].k, k)
    click_card(lab, 2)
    lab.click(lab.panels["segments"].inside)
    lab.settle()
    (line,) = lab.panels["data"].filters
    assert line.text == f"Inside cluster 3: {named.tags[2].name}"
    for k in 1, 2:
        lab.enter(lab.panels["segments"].k, k)
        assert names(lab) == {""}
    lab.click(line.buttons[0])
    assert lab.scene.run == named


def test_a_correction_drops_no_run_and_an_older_run_says_that_it_lacks_it(lab, exercise):
    lab.choose(exercise.distance, "Manhattan")
    for text in "3", "4":
        correct(lab, 1, 1, text)
    corrected, runs, notice = lab.scene.setup, lab.tab("runs"), lab.notices.earlier
    assert runs.grid.rows == 2 and not notice.isVisible()
    lab.click(lab.cell(runs.grid, 1, 1))
    assert lab.points[1, 0] == 2 and "before you changed them" in notice.text
    lab.click(notice.buttons[0])
    assert lab.scene.setup == corrected and not notice.isVisible()
    assert [kept.name for kept in lab.scene.runs] == ["", "Later data"]


def test_shortcuts_work_while_a_box_has_the_focus(lab, exercise, tmp_path):
    lab.click(lab.within(exercise.k, QPoint(exercise.k.width() - 5, 5)))
    assert lab.scene.controls.k == 4 and exercise.k.hasFocus()
    lab.press("Ctrl+Z")
    assert lab.scene.controls.k == 3
    run = lab.scene.run
    for box in exercise.seed, lab.panels["table"].search:
        before = box.text()
        lab.click(lab.within(box, QPoint(25, 10)))
        QTest.keyClicks(QApplication.focusWidget(), "7")
        lab.press("Ctrl+Z")
        assert box.text() == before and lab.scene.run == run, "it undoes the typing first"
    QTest.keyClicks(box, "A1")
    with lab.answering(choose_file(tmp_path / "rows.csv")):
        lab.press("Ctrl+E")
    assert (tmp_path / "rows.csv").exists()


def test_a_checked_file_says_which_rows_have_no_score(lab, shop, tmp_path):
    lab.explore(shop)
    lab.store.edit("Filter", setup_edits.add_filter, lab.store.shown_centroids, Condition("Alter", "<", 55.0))
    lab.best_fit(2)
    new = tmp_path / "new.csv"
    new.write_text("Punkte,Alter,Einkommen €\n20,45,90000\n80,25,\n50,64,30000\n51,66,31000\n5,,9\n", encoding="utf-8")
    with lab.answering(choose_file(new)):
        lab.menu("check_new_data")
    assert lab.panels["outliers"].source.text().endswith("Not scored: 2 filtered out, 2 with gaps.")
    assert "Of 5 rows, not scored under Alter < 55: 2 filtered out, 2" in report_text(
        lab.scene, Work(lab.store.results)
    )
    with lab.write("export_odd_rows", tmp_path / "odd.csv").open(encoding="utf-8-sig") as file:
        assert [row["Alter"] for row in csv.DictReader(file)] == ["45"]


def test_the_outliers_panel_writes_its_ranked_rows(lab, shop, tmp_path):
    lab.explore(shop)
    lab.best_fit(3)
    panel, path = lab.tab("outliers"), tmp_path / "odd.csv"
    with lab.answering(choose_file(path)):
        figure_menu(panel).entries(lab.window)[0].run(lab.window)
    with path.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file, delimiter=";"))
    assert [str(int(row["Nr"])) for row in rows] == [panel.grid.text(at, 0) for at in range(180)]
    assert rows[0]["outlier"] == "1"


def test_the_rows_of_a_workbook_are_offered_as_a_workbook(lab, named, tmp_path):
    def cancel(dialog):
        offered.append(dialog.selectedFiles()[0].rpartition(".")[2])
        dialog.reject()

    offered, workbook = [], lab.write("export_rows", tmp_path / "rows.xlsx")
    with lab.answering(cancel):
        lab.press("Ctrl+E")
    lab.open(workbook)
    lab.settle()
    with lab.answering(cancel):
        lab.press("Ctrl+E")
    assert offered == ["csv", "xlsx"]
