"""Samples, pictures, lessons and presenting."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QScrollBar,
)

from kmeans_gui.model.samples.shipped import SAMPLES
from kmeans_gui.ui.canvas.drawing.marks import pixels_of
from kmeans_gui.ui.look.theme import DARK
from tests.ui.lab import LEFT, wait_until


def write_note(lab, title, text):
    def write(dialog):
        dialog.title.setText(title)
        dialog.text.setPlainText(text)
        QTest.mouseClick(dialog.ok, LEFT)

    with lab.answering(write):
        lab.menu("write_page")


def test_the_gallery_shows_each_sample_with_its_credit(lab):
    def browse(dialog):
        wait_until(lambda: not dialog.cards.item(len(SAMPLES) - 1).icon().isNull())
        for index, sample in enumerate(SAMPLES.values()):
            dialog.cards.setCurrentRow(index)
            assert sample.credit in dialog.credit.text() and sample.licence in dialog.credit.text()
        dialog.reject()

    with lab.answering(browse):
        lab.press("Ctrl+L")


def test_a_picture_opens_in_k_colours_follows_playback_and_is_saved(lab, tmp_path):
    rng = np.random.default_rng(0)
    stripes = np.repeat([(200, 30, 30), (30, 200, 30), (30, 30, 200)], 20, axis=0) + rng.integers(-25, 25, (40, 60, 3))
    Image.fromarray(stripes.astype(np.uint8)).save(path := tmp_path / "flag.png")
    lab.open(path)
    gallery = lab.panels["picture"].gallery
    assert gallery.isVisible() and len(np.unique(pixels_of(gallery.images[0]))) == 8
    lab.best_fit(3)
    ended = pixels_of(gallery.images[0]).copy()
    assert set(np.unique(ended)) == {colour.rgba() for colour in lab.store.colours}
    with Image.open(lab.write("save_picture", tmp_path / "three.png")) as saved:
        assert saved.size == (60, 40) and saved.getpixel((5, 5))[:3] == pytest.approx((200, 30, 30), abs=3)
    lab.press("N")
    assert not np.array_equal(pixels_of(gallery.images[0]), ended)
    lab.reopen(tmp_path / "flag.kmeans")


def test_digit_centroids_are_images_that_follow_the_run(lab):
    lab.sample("Handwritten")
    lab.enter(lab.panels["start"].k, 10)
    lab.press("N")
    gallery = lab.panels["picture"].gallery
    first = gallery.images[0]
    lab.press("End")
    assert len(gallery.images) == 10 and gallery.images[0] != first
    assert gallery.images[3].pixelColor(14, 10).red() == int(lab.record.centroids[3][10 * 28 + 14])
    lab.move(lab.spot(lab.canvas.frame.plane.x.max(), lab.canvas.frame.plane.y[lab.canvas.frame.plane.x.argmax()]))
    assert lab.canvas.hovered is not None and not lab.window.grab().isNull()
    clusters = lab.tab("clusters")
    lab.click(clusters.views.buttons["labels"])
    assert clusters.grid.model().columnCount() == 11 and "Adjusted Rand" in clusters.caption.text()


def test_anyone_can_make_a_lesson(lab, tmp_path):
    lesson = lab.panels["lesson"]
    lab.place((10, 20), (60, 30))
    lab.menu("add_page")
    write_note(lab, "Two", "Press **Play**.")
    assert lesson.isVisible() and lesson.note.toPlainText() == "Press Play."
    lab.sample("Iris")
    lab.menu("add_page")
    write_note(lab, "Iris", "Flowers.")
    lab.window.docks.toggle("vat")
    lab.menu("update_page")
    lab.press("PgUp")
    assert lesson.heading.text() == "Two" and len(lab.centroids) == 2 and not lab.panels["vat"].isVisible()

    lab.place((95, 35))
    lab.press("PgDown")
    assert len(lab.points) == 150 and lab.panels["vat"].isVisible()
    lab.press("PgUp")
    assert len(lab.centroids) == 3, "what was played with is kept as a draft"
    lab.reopen(tmp_path / "lesson.kmeans")
    lab.menu("reset_page")
    assert len(lab.centroids) == 2
    lab.menu("page_later")
    assert [page.title for page in lab.store.session.pages] == ["Iris", "Two"]
    lab.menu("delete_page")
    lab.menu("delete_page")
    assert not lesson.isVisible() and len(lab.points) == 150


def test_a_note_loads_nothing_from_outside(lab, tmp_path):
    Image.new("RGB", (80, 80), "#ff00ff").save(path := tmp_path / "outside.png")
    lab.menu("add_page")
    write_note(lab, "t", f'![a]({path}) ![b]({path.as_uri()})\n\n<img src="{path}"> <b>x')
    note = lab.panels["lesson"].note
    shown = note.grab().toImage()
    assert 0xFFFF00FF not in pixels_of(shown) and "<b>x" in note.toPlainText()


def test_presenting_enlarges_and_hides_the_controls(lab):
    usual = lab.window.docks.in_sight
    lab.press("F11")
    assert lab.window.isFullScreen() and lab.store.theme.scale > 1
    assert (
        not lab.window.menuBar().isVisible() and not lab.panels["data"].isVisible() and lab.stage.transport.isVisible()
    )
    lab.press("N", "Right")
    assert lab.sentence.startswith("Pick 2 of 3")
    lab.press("Esc")
    assert not lab.window.isFullScreen() and lab.window.docks.in_sight == usual and lab.store.theme.scale == 1


def test_the_theme_and_shapes_are_applied_and_remembered(lab):
    lab.best_fit(3)
    lab.menu("dark")
    lab.menu("shapes")
    assert lab.window.grab().toImage().pixelColor(lab.within(lab.canvas, QPoint(2, 2))).name().upper() == DARK.surface
    assert len({shape for _, shape in lab.canvas.frame.points.clusters}) == 3
    assert lab.window.preferences.theme == DARK and lab.window.preferences.shapes


def test_every_control_has_a_name_and_no_two_commands_share_a_key(lab):
    for kind in QAbstractButton, QComboBox, QAbstractSlider, QAbstractSpinBox, QAbstractItemView:
        for control in lab.window.findChildren(kind):
            inner = isinstance(control, QScrollBar | QHeaderView) or control.window() is not lab.window
            if control.isVisible() and not inner:
                assert control.accessibleName() or control.text(), control
    keys = [key.toString() for action in lab.window.actions() for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) and "" not in keys


def test_the_playback_is_exported_as_a_gif(lab, tmp_path):
    lab.place((20, 45), (80, 30))
    with Image.open(lab.write("export_gif", tmp_path / "run.gif")) as gif:
        first = np.array(gif.convert("RGB"))
        assert gif.n_frames > 2 * lab.record.iterations + 2 and gif.info["loop"] == 0 and gif.info["duration"] > 1000
        gif.seek(gif.n_frames - 1)
        assert (np.array(gif.convert("RGB")) != first).mean() > 0.01
