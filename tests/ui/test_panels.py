"""What panels draw in their pictures, and what they say about notes, doubts and failures."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.session.requests.findings import StabilityRequest
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.session.state import new_session
from kmeans_gui.model.tables.table import Table
from kmeans_gui.ui.documents.figures import figure_image
from tests.ui.lab import choose_file
from tests.ui.test_analyst import column_of
from tests.ui.test_text import drawn_text


def open_numbers(lab, path, rows, columns):
    names = [f"measure {at}" for at in range(columns)]
    values = np.random.default_rng(0).normal(size=(rows, columns))
    np.savetxt(path, values, "%.3f", ",", header=",".join(names), comments="")
    lab.explore(path)
    return names


def lines(lab, panel):
    return drawn_text(lab, panel.figure).splitlines()


def cells(grid):
    return {grid.text(row, at) for row in range(grid.rows) for at in range(grid.model().columnCount())} - {""}


def test_a_picture_holds_what_is_scrolled_away(lab, tmp_path):
    names = open_numbers(lab, tmp_path / "wide.csv", 36, 25)
    lab.best_fit(12)
    assert lab.panels["data"].columns.verticalScrollBar().maximum()
    assert set(names) <= set(lines(lab, lab.panels["data"]))
    for key in "table", "outliers", "clusters":
        panel = lab.tab(key)
        assert panel.grid.verticalScrollBar().maximum()
        assert cells(panel.grid) <= set(lines(lab, panel))
        assert not {"Default", "Selected only"} & set(lines(lab, panel))
    lab.click(panel.views.buttons["profile"])
    assert panel.grid.horizontalScrollBar().maximum()
    assert {*names, *cells(panel.grid), panel.caption.text()} <= set(lines(lab, panel))


def test_pictures_of_the_runs_and_the_starts_are_whole(lab):
    lab.enter(lab.panels["start"].k, 9)
    lab.press(*"NNNNNNNNN")
    runs = lab.panels["runs"]
    assert runs.grid.verticalScrollBar().maximum() and cells(runs.grid) <= set(lines(lab, runs))
    lab.press("M")
    assert runs.cards.horizontalScrollBar().maximum()
    assert sum(line.endswith(" of 20") for line in lines(lab, runs)) == runs.cards.count()
    assert "Back to the runs" not in lines(lab, runs)


def test_a_picture_of_a_lesson_has_the_whole_note_and_no_controls(lab):
    lab.menu("add_page")
    lesson, steps = lab.panels["lesson"], [f"Step {at}." for at in range(60)]
    lesson.note.show_markdown("\n\n".join(steps), lab.store.theme)
    assert lines(lab, lesson) == [lab.store.session.page.title, *steps]
    (menu,) = lesson.findChildren(QMenu)
    menu.aboutToShow.emit()
    menu.actions()[1].trigger()
    assert QGuiApplication.clipboard().image().height() > 2 * lab.window.height()
    lesson.note.show_markdown("\n\n".join(steps * 10), lab.store.theme)
    assert "too long for one picture" in " ".join(lines(lab, lesson))


def test_a_picture_of_a_long_list_states_its_limit(lab, tmp_path):
    open_numbers(lab, tmp_path / "long.csv", 3000, 2)
    assert lines(lab, lab.tab("table"))[-1] == "Only the first 150 of 3,000 rows are shown."
    open_numbers(lab, tmp_path / "wide.csv", 30, 300)
    assert "Only the first 150 of 300 columns are shown." in lines(lab, lab.panels["data"])
    table = lab.tab("table")
    assert lines(lab, table)[-1].endswith("of 302 columns are shown.")
    assert figure_image(table.figure, lab.store.theme).sizeInBytes() < 64e6


def test_a_picture_of_an_empty_panel_holds_no_earlier_result(lab):
    lab.best_fit(3)
    clusters = lab.tab("clusters")
    lab.press("Home")
    assert " ".join(lines(lab, clusters)).split() == clusters.empty.text().split()


def test_the_notes_of_a_checked_file_are_shown(lab, geyser, tmp_path):
    lab.open(geyser)
    lab.best_fit(2)
    (new := tmp_path / "new.csv").write_text("Second survey\n\nlength,wait\n2.1,55\n4.2,\n4.4,81\n2.2,52\n")
    with lab.answering(choose_file(new)):
        lab.menu("check_new_data")
    outliers = lab.panels["outliers"]
    read = outliers.scores.value.setup.table.notes
    assert read and all(note in outliers.notes.whole for note in read)
    assert outliers.notes.isVisible() and outliers.notes.text.startswith("1 row")
    lab.click(outliers.back)
    assert not outliers.notes.isVisible()


def test_a_hint_shows_beside_its_ticked_column(lab):
    plain = lab.scene.setup.table.columns
    for hint in "may be <codes>", "may be years":
        lab.store.replace(new_session(Table("hinted", [replace(plain[0], hint=hint), *plain[1:]])), Results(), "hinted")
        lab.settle()
        data = lab.panels["data"]
        assert plain[0].name in lab.scene.setup.columns and hint in lines(lab, data)
        assert hint.replace("<", "&lt;").replace(">", "&gt;") in data.columns.item(0).toolTip()


def refuse(request, work):
    raise KMeansError("No luck.")


@pytest.mark.parametrize("key", ["B", "N"])
def test_a_failed_run_is_not_said_to_be_running(lab, monkeypatch, key):
    monkeypatch.setattr(RunRequest, "compute", refuse)
    lab.enter(lab.panels["start"].k, 30)
    lab.press(key)
    assert lab.notices.problem.text == "No luck." and lab.sentence == "The run could not be made"


def test_a_cancelled_run_is_not_said_to_be_running(lab):
    clusters = lab.tab("clusters")
    lab.enter(lab.panels["start"].k, 30)
    lab.menu("best_fit", settle=False)
    lab.menu("escape")
    assert lab.sentence == "The run was cancelled" and "cancelled" in clusters.empty.text()


def test_no_panel_waits_for_work_that_has_failed(lab, monkeypatch):
    monkeypatch.setattr(StabilityRequest, "compute", refuse)
    lab.best_fit(3)
    assert set(column_of(lab.tab("clusters").grid, "Stability")) == {"–"}
    lab.press("M")
    lab.menu("tick_none")
    for key in "runs", "clusters", "outliers", "table":
        lab.tab(key)
        assert not [one.key for one in lab.panels.values() if one.isVisible() and one.empty.text().endswith("…")]
