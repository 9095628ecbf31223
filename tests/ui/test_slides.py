"""Presenting, pages with two scenes, and trying things in a lesson."""

import pytest
from PySide6.QtCore import QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QDockWidget, QLabel

from kmeans_gui.model.session import edits, pages
from kmeans_gui.model.session.file.document import load_session
from kmeans_gui.model.session.opening import shipped_lessons
from tests.ui.lab import LEFT, Answer, choose_file, press_button


def present(lab):
    """As on a projector of 1280x720, whatever the screen."""
    lab.press("F11")
    lab.window.showNormal()
    lab.window.resize(1280, 720)
    lab.settle()
    return lab.window.slide


def edit_page(lab, note="", answer="", **choices):
    def write(dialog):
        dialog.text.setPlainText(note)
        dialog.answer.setPlainText(answer)
        for name, text in choices.items():
            lab.choose(getattr(dialog, name), text)
        dialog.crossed.setChecked(True)
        QTest.mouseClick(dialog.ok, LEFT)

    with lab.answering(write):
        lab.menu("write_page")


def words_in_sight(lab):
    texts = (*lab.window.findChildren(QLabel), *lab.window.findChildren(QAbstractButton))
    return " ".join(widget.text() for widget in texts if widget.isVisible())


def docks_in_sight(lab):
    return [dock.windowTitle() for dock in lab.window.findChildren(QDockWidget) if dock.isVisible()]


def type_size(slide):
    return slide.script.note.document().defaultFont().pixelSize()


def test_a_page_takes_the_subject_in_use_and_its_slide_is_filled_by_it(lab):
    lab.click(lab.panels["vat"].modes.buttons["ivat"])
    lab.menu("add_page")
    assert lab.store.session.page.subjects == ("canvas", "vat")
    assert lab.store.session.page.stored.view.panels == ("lesson", "vat")
    edit_page(lab, "Short.")
    slide = present(lab)
    vat = slide.panels["vat"].panel
    assert not docks_in_sight(lab) and vat.view.area.width() > 560 and not lab.stage.transport.isVisible()
    parts = [QRect(part.geometry()) for part in (slide.script, lab.stage, slide.panels["vat"], slide.footer)]
    assert all(slide.rect().contains(one) and sum(map(one.intersects, parts)) == 1 for one in parts)
    lab.click(vat.modes.buttons["shuffled"])
    assert lab.scene.display.matrix == "shuffled"

    large = type_size(slide)
    edit_page(lab, "Many more words. " * 40)
    assert 14 < type_size(slide) < large and not slide.script.note.verticalScrollBar().maximum()
    lab.press("Esc")
    assert docks_in_sight(lab) == ["Lesson", "Start", "VAT"] and lab.stage.toolbar.isVisible()


def test_a_photograph_is_large_and_the_keys_work_without_the_canvas(lab):
    lab.sample("Photograph")
    lab.menu("add_page")
    slide = present(lab)
    gallery = slide.panels["picture"].panel.gallery
    assert gallery.width() * gallery.height() > 0.5 * 1280 * 720 and not lab.canvas.isVisible()
    lab.press("Space", "Space")
    assert lab.window.presenting, "no button has taken the focus"
    lab.press("N", "Right")
    assert lab.stage.transport.isVisible() and lab.scene.view.step is not None
    lab.click(original := slide.panels["picture"].panel.original)
    assert original.isChecked()
    lab.menu("add_page")
    assert not original.isChecked()
    lab.store.refuse("A problem.")
    assert lab.notices.problem.isVisible()


def test_an_ordinary_session_presents_one_subject_and_keys_bring_others(lab):
    usual = docks_in_sight(lab)
    slide = present(lab)
    assert not docks_in_sight(lab) and lab.canvas.width() > 1240 and not slide.script.isVisible()
    lab.press("V")
    assert slide.panels["vat"].isVisible() and lab.player.walking
    lab.choose(slide.footer.subject, "Elbow")
    assert slide.panels["elbow"].isVisible() and not slide.panels["vat"].isVisible()
    lab.press("F11")
    assert docks_in_sight(lab) == usual


@pytest.mark.parametrize("presenting", [False, True])
def test_two_runs_give_nothing_away_until_page_down_and_then_both_play(lab, presenting):
    lab.place((10, 20), (12, 22), (14, 20))
    lab.press("End")
    counts = [lab.record.iterations]
    lab.press("N", "End")
    counts.insert(0, lab.record.iterations)
    lab.tab("runs")
    lab.menu("add_page")
    edit_page(lab, "Which is quicker?", "The **secret**.", beside="Run 1, k = 3")
    slide = present(lab) if presenting else lab.window.slide
    note = slide.script.answer if presenting else lab.panels["lesson"].note

    def is_concealed():
        steps = [side.subject.store.scene.view.step for side in slide.pair.sides[0]]
        told = "teration" in words_in_sight(lab) or (note.isVisible() and "secret" in note.toPlainText())
        return steps == [0, 0] and not told and docks_in_sight(lab) == ["Lesson"] * (not presenting)

    lab.press("Space", "End", "Right")
    assert is_concealed() and not lab.canvas.isVisible()
    lab.press("PgDown")
    assert all(side.subject.player.playing for side in slide.pair.sides[0])
    assert note.isVisible() and "secret" in note.toPlainText()
    lab.press("End")
    assert [int(side.progress.text().split()[0]) for side in slide.pair.sides[0]] == counts
    lab.press("PgUp")
    assert is_concealed() and not pages.has_draft(lab.store.session.page)


def test_two_vats_stand_in_an_order_that_does_not_tell_and_are_saved(lab, tmp_path):
    lab.menu("add_page")
    lab.sample("Iris")
    lab.menu("add_page")
    edit_page(lab, "Which is which?", "Crossed.", beside="Page 1: New page", second="with VAT")
    lab.open(lab.write("save_as", tmp_path / "quiz.kmeans"))

    def shown():
        sides = (side for row in lab.window.slide.pair.sides for side in row)
        return [(one.caption.text(), one.subject.key, one.subject.store.scene.setup.table.n_rows) for one in sides]

    assert shown() == [("A", "canvas", 150), ("B", "canvas", 600), ("1", "vat", 600), ("2", "vat", 150)]
    lab.press("PgDown")
    assert shown()[2:] == [("1 belongs to B", "vat", 600), ("2 belongs to A", "vat", 150)]
    lab.press("PgUp", "PgUp")
    assert lab.store.session.index == 0 and lab.canvas.isVisible() and not lab.window.slide.isVisible()


def test_a_page_turn_puts_the_tool_back_and_the_last_one_opens_the_next_lesson(lab):
    lab.menu("lesson_1")
    slide = present(lab)
    lab.press("E")
    assert lab.store.tool == "erase"
    lab.click(slide.footer.next)
    assert lab.store.tool == "centroids"
    lab.store.browse(lambda session: pages.turn_to(session, len(session.pages)))
    lab.press("N", *["PgDown"] * lab.store.answer_is_hidden)
    second = list(shipped_lessons())[1]
    assert second in slide.footer.remark.text()
    with lab.answering():
        lab.press("PgDown")
    assert (lab.store.name, lab.store.session.index) == (second, 0) and slide.script.isVisible()


def test_trying_things_in_a_shipped_lesson_is_no_unsaved_work_but_writing_in_it_is(lab):
    lab.menu("lesson_1")
    lab.press("N", "B")
    assert pages.has_draft(lab.store.session.page) and not lab.store.modified
    for command in "update_page", "add_page", "delete_page":
        lab.menu(command)
        assert lab.store.modified
        lab.press("Ctrl+Z")
        assert not lab.store.modified
    edit_page(lab, "My own words.")
    with lab.answering(press_button(Answer.Cancel)):
        lab.menu("lesson_2")
    assert lab.store.session.page.note == "My own words."


def test_a_file_that_is_opened_in_a_lesson_does_not_close_it_unasked(lab, geyser):
    lab.menu("lesson_1")
    present(lab)
    lab.open(geyser)
    assert lab.store.session.is_lesson and len(lab.points) == 240
    lab.press("Ctrl+R", "Esc")
    for answer, is_lesson, is_shown in (Answer.Cancel, True, False), (Answer.Yes, True, True), (Answer.No, False, True):
        with lab.answering(choose_file(geyser), press_button(answer)):
            lab.press("Ctrl+O")
        assert (lab.store.session.is_lesson, len(lab.points) == 240) == (is_lesson, is_shown)


@pytest.mark.parametrize(("answer", "centroids"), [(Answer.Yes, 2), (Answer.No, 1)])
def test_a_copy_to_share_asks_about_drafts_and_opens_on_page_one_with_no_hints(lab, tmp_path, answer, centroids):
    lesson, path = lab.panels["lesson"], tmp_path / "class.kmeans"
    lab.place((10, 20))
    lab.menu("add_page")
    lab.menu("add_page")
    lab.place((60, 30))
    assert "Edit page" in lesson.note.toPlainText()
    with lab.answering(press_button(answer), press_button(Answer.Ok), choose_file(path)):
        lab.menu("share")
    page = load_session(path)[0].pages[1]
    assert page.scene.run.request.k == centroids and not pages.has_draft(page)
    lab.open(path)
    assert lab.store.session.index == 0 and not lesson.note.toPlainText() and not lesson.authoring.isVisible()


def test_results_are_presented_beside_their_map_and_come_back(lab):
    lab.press("Ctrl+2")
    usual = docks_in_sight(lab)
    slide = present(lab)
    assert slide.panels["segments"].isVisible() and lab.canvas.isVisible() and not docks_in_sight(lab)
    lab.press("Esc")
    assert docks_in_sight(lab) == usual and lab.canvas.isVisible() and lab.panels["segments"].isVisible()


def test_a_short_table_is_set_large_and_shown_whole(lab):
    lab.best_fit(7)
    lab.store.edit("Labels", edits.with_display, known_labels="group")
    lab.tab("clusters")
    lab.menu("add_page")
    clusters = present(lab).panels["clusters"].panel
    lab.click(clusters.views.buttons["labels"])
    grid = clusters.grid
    assert grid.rows == 7 and not grid.verticalScrollBar().maximum() and not grid.horizontalScrollBar().maximum()
    assert grid.font().pixelSize() > lab.store.theme.px(12)


def test_a_slide_with_no_canvas_takes_no_unseen_click_and_can_make_another_panel(lab):
    lab.menu("add_page")
    edit_page(lab, first="VAT")
    slide = present(lab)
    lab.press("N", "Return")
    assert lab.scene.run.request.origin != "placed"
    edit_page(lab, first="Working")
    assert slide.panels["working"].isVisible() and not slide.panels["vat"].isVisible()
    lab.press("Esc", "Return")
    assert lab.scene.run.request.origin == "placed"


def test_a_page_that_was_written_about_new_data_keeps_that_data(lab):
    lab.menu("add_page")
    lab.sample("Iris")
    assert lab.panels["lesson"].update_page.isVisible()
    edit_page(lab, "Irises.")
    assert not lab.panels["lesson"].update_page.isVisible()
    lab.sample("Wine")
    lab.menu("add_page")
    lab.press("PgUp")
    assert len(lab.points) == 150 and "Start" in docks_in_sight(lab)
    assert "start" not in lab.store.session.page.stored.view.panels


def test_a_file_can_go_on_a_new_page_and_leave_this_one_as_it_is(lab, geyser):
    lab.menu("add_page")
    lab.place((10, 20))
    before = lab.store.session.page
    with lab.answering(choose_file(geyser), press_button(Answer.Ok)):
        lab.press("Ctrl+O")
    assert lab.store.session.pages[0] == before and lab.store.session.index == 1 and len(lab.points) == 240


def test_an_authors_finished_run_can_be_played_on_its_slide(lab):
    lab.best_fit(5)
    lab.menu("add_page")
    present(lab)
    assert lab.stage.transport.isVisible()


def test_the_elbow_keeps_its_verdict_until_the_answer(lab):
    lab.menu("add_page")
    edit_page(lab, "How many groups?", "Five.", first="Elbow")
    present(lab)
    assert "Take k" not in words_in_sight(lab)
    lab.press("PgDown")
    assert "Take k = 5" in words_in_sight(lab).replace("\xa0", " ")


def test_a_long_line_of_code_does_not_shrink_the_note(lab):
    lab.menu("add_page")
    edit_page(lab, "Short.")
    usual = type_size(slide := present(lab))
    edit_page(lab, "Short.\n\n```\nkm = KMeans(n_clusters=3, n_init=10).fit(X)\n```")
    assert type_size(slide) == usual


def test_page_up_goes_back_to_the_end_of_the_lesson_before(lab):
    lab.menu("lesson_2")
    lab.press("PgUp")
    assert lab.store.name == next(iter(shipped_lessons())) and lab.store.session.page is lab.store.session.pages[-1]
