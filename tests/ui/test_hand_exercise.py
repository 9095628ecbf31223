"""A textbook exercise from an empty sheet, by keys and clicks. The figures are worked out on paper."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from tests.ui.lab import LEFT, wait_until

BOOK = "A1(2,10) A2(2,5) A3(8,4) A4(5,8) A5(7,5) A6(6,4) A7(1,2) A8(4,9)"
POINTS = [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]]
START = [[2, 10], [5, 8], [1, 2]]
CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
NAME, X, Y = 2, 3, 4


def keys(lab, text):
    """Through the window, so that shortcuts get their chance, and with no wait between the keys."""
    lab.activate()
    for key in text:
        QTest.keyClick(lab.window.windowHandle(), {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(key, key))
    lab.settle()


def rows(table):
    return [[table.grid.text(row, column) for column in (NAME, X, Y)] for row in range(table.grid.rows - 1)]


def rows_listed(table):
    return [table.grid.text(row, 0) for row in range(table.grid.rows)]


@pytest.fixture
def table(lab):
    lab.press("Ctrl+N")
    return lab.panels["table"]


@pytest.fixture
def pasted(lab, table):
    QGuiApplication.clipboard().setText(BOOK)
    lab.press("Ctrl+V")
    return table


def test_the_whole_exercise(lab, table):
    keys(lab, "".join(f"A{index + 1}\t{x}\t{y}\n" for index, (x, y) in enumerate(POINTS)))
    assert lab.points.tolist() == POINTS and lab.scene.display.row_labels == "name" and table.grid.rows == 9
    for row in 0, 3, 6:
        lab.click(lab.cell(table.grid, row), modifiers=CTRL)
    lab.click(table.start)
    assert lab.centroids.tolist() == START and lab.record.costs[0] == 67
    sheet = lab.tab("working").table
    lab.canvas.setFocus()
    lab.press("Right")
    assert list(sheet.working.fields[0].cells) == [f"A{number}" for number in range(1, 9)]
    least = sum(np.where(field.marked, field.cells, 0) for field in sheet.working.fields if field.marked is not None)
    assert least**2 == pytest.approx([0, 10, 25, 0, 13, 17, 0, 2]) and sheet.working.total.value == 67
    lab.press("Right")
    assert lab.centroids.tolist() == [[2, 10], [6, 6], [1.5, 3.5]]
    assert sheet.working.total.value == pytest.approx(37)
    lab.press("End")
    lab.tab("table")
    assert np.allclose(lab.centroids, [(11 / 3, 9), (7, 13 / 3), (1.5, 3.5)])
    assert lab.record.cost == pytest.approx(43 / 3)
    assert [table.grid.text(row, 1)[-1] for row in range(8)] == list("13212231")


def test_a_centroid_snaps_to_a_point_unless_shift_is_held(lab, pasted):
    for point in START:
        lab.click(lab.spot_of(point) + QPoint(3, -2))
    assert lab.centroids.tolist() == START and lab.record.costs[0] == 67
    lab.drag(lab.spot_of([1, 2]), lab.spot_of([4, 3]), lab.spot_of([6, 4]) + QPoint(2, 3))
    assert lab.centroids[2].tolist() == [6, 4]
    lab.click(lab.spot_of([2, 5]) + QPoint(3, 0), modifiers=SHIFT)
    assert 2 < lab.centroids[3][0] < 2.5


def test_among_many_points_a_centroid_stays_where_it_is_put(lab):
    lab.place(lab.store.features.value.to_units(lab.points[0]))
    assert 0 < np.abs(lab.record.history[0, 0] - lab.points[0]).max() < 0.1


def test_centroids_are_typed(lab, pasted):
    def fill(dialog):
        for text in "A1\nA9", "A1\n(5, 8)\n1 2":
            dialog.text.setPlainText(text)
            QTest.mouseClick(dialog.ok, LEFT)
            assert "'A9'" in dialog.problem.text

    with lab.answering(fill):
        lab.menu("type_centroids")
    assert lab.centroids.tolist() == START


def test_letters_are_no_shortcuts_and_a_bad_cell_waits_to_be_corrected(lab, table):
    display = lab.scene.display
    keys(lab, "b r-n\t2,5\t1o\n")
    assert lab.scene.run is None and lab.scene.display.regions == display.regions
    assert "'1o' is not a number" in table.problem.text and table.grid.editor.text() == "1o"
    keys(lab, "-10\tc\t7")
    lab.press("Esc")
    assert rows(table) == [["b r-n", "2.5", "-10"], ["c", "", ""]] and not table.problem.text


def test_rows_are_edited_deleted_and_brought_back(lab, pasted):
    before = rows(pasted)
    lab.click(lab.cell(pasted.grid, 1, Y))
    keys(lab, "6")
    lab.click(lab.cell(pasted.grid, 0))
    lab.press("Del")
    assert rows(pasted) == [["A2", "2", "6"], *before[2:]]
    lab.press("Ctrl+Z", "Ctrl+Z")
    assert rows(pasted) == before and lab.points.tolist() == POINTS


def test_another_table_is_edited_only_on_request(lab):
    table, first = lab.tab("table"), lab.scene.setup.table
    lab.click(lab.cell(table.grid, 0, 2))
    keys(lab, "7\n")
    assert lab.scene.setup.table is first
    lab.click(table.edit)
    lab.click(lab.cell(table.grid, 0, 2))
    keys(lab, "7\n")
    assert lab.scene.setup.table.columns[0].text(0) == "7" and lab.store.modified


def test_a_textbooks_points_pasted_over_other_data_begin_a_sheet(lab):
    QGuiApplication.clipboard().setText(BOOK)
    lab.press("Ctrl+V")
    assert lab.points.tolist() == POINTS and lab.panels["table"].grid.editing


@pytest.mark.parametrize("how", ["typed", "pasted", "pasted on the canvas", "typed again"])
def test_after_several_points_the_next_one_overwrites_none(lab, table, how):
    QGuiApplication.clipboard().setText(BOOK)
    if how == "pasted on the canvas":
        lab.canvas.setFocus()
    if how.startswith("pasted"):
        lab.press("Ctrl+V")
    else:
        keys(lab, BOOK + "\n")
    if how == "typed again":
        lab.click(lab.cell(table.grid, 0, NAME))
        keys(lab, BOOK + "\n")
    table.grid.setFocus()
    keys(lab, "A9(3,3)\tB(0,1)\n")
    assert lab.points.tolist() == [*POINTS, [3, 3], [0, 1]]


def test_an_exercise_on_a_line(lab, table):
    lab.press("Right")
    keys(lab, "2\n4\n10 12 3\n20\n")
    assert lab.points.ravel().tolist() == [2, 4, 10, 12, 3, 20]

    def fill(dialog):
        dialog.activateWindow()
        wait_until(dialog.isActiveWindow)
        QTest.keyClicks(dialog.text, "2,4")
        QTest.keyClick(dialog.windowHandle(), Qt.Key.Key_Return, CTRL)
        assert not dialog.isVisible()

    with lab.answering(fill):
        lab.menu("type_centroids")
    assert lab.centroids.tolist() == [[2], [4]]


def test_a_row_is_searched_for_and_corrected(lab, tmp_path):
    (path := tmp_path / "t.csv").write_text("who,a,b\nAnn,1,2\nBo,3,9\nCy,12O0,4\nDi,5,5\nEd,7,1\n")
    lab.explore(path)
    table = lab.tab("table")
    lab.click(table.search)
    keys(lab, "12O")
    edge = lab.within(table.search, table.search.rect().topRight())
    lab.click(table.edit)
    assert lab.within(table.search, table.search.rect().topRight()) == edge and rows_listed(table) == ["3"]
    lab.click(lab.cell(table.grid, 0, X))
    keys(lab, "12\n")
    assert lab.scene.setup.table.column("a").text(2) == "12" and rows_listed(table) == ["3"]
    QGuiApplication.clipboard().setText("1\n2")
    lab.press("Ctrl+V")
    assert "Clear the search" in table.problem.text and lab.scene.setup.table.column("a").text(3) == "5"
    lab.enter(table.search, "Di")
    assert table.edit.isChecked() and rows_listed(table) == ["4"]
    table.search.clear()
    assert rows_listed(table) == [*"12345+"]
