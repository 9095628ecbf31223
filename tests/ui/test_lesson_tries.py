"""Each "Try" of the shipped lessons, done as it is written, on its slide at 1280x720."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from kmeans_gui.model.session.opening import shipped_lessons
from kmeans_gui.model.tables.rowsets import as_mask
from tests.ui.lab import LEFT, choose_file, wait_until

TRIES = {}


def tries(*titles):
    return lambda attempt: TRIES.update(dict.fromkeys(titles, attempt))


def panel(lab, key):
    found = lab.window.slide.panels[key].panel
    assert found.isVisible()
    return found


def position(lab):
    return lab.player.timeline().position


def play(lab):
    """Play, until the playhead has moved. End spares the wait for the rest."""
    before = position(lab)
    lab.click(lab.stage.transport.play, settle=False)
    wait_until(lambda: position(lab) != before)
    lab.press("End")


def selected(lab):
    return as_mask(lab.scene.view.selection, lab.scene.setup.table.n_rows)


def cell(lab, down, across):
    view = panel(lab, "vat").view
    return lab.within(view, view.mapping.point(across + 0.5, -down - 0.5) + view.area.topLeft())


def start_from_blocks(lab):
    use = panel(lab, "vat").use
    assert use.isVisible() and use.text() == "Use blocks"
    next(one for one in use.menu().actions() if one.iconText() == "Start from the VAT blocks").trigger()
    lab.settle()


@tries("Fuzzy blocks")
def best_fit(lab):
    lab.press("B")
    assert len(set(lab.canvas.frame.labels)) == 3


@tries("Start with a guess", "Step one: assign", "Step two: move", "By hand: move", "The walk as an algorithm")
def step(lab):
    before, sentence = position(lab), lab.sentence
    lab.press("Right")
    assert position(lab) == before + 1 and lab.sentence != sentence and lab.stage.transport.isVisible()
    lab.press("Left")
    assert lab.sentence == sentence


@tries("And again")
def space(lab):
    lab.press("Space", settle=False)
    wait_until(lambda: position(lab) > 3)
    lab.press("End")


@tries("Why it must stop", "A good start", "Expect, then maximise", "Follow the short links", "Digits")
def played(lab):
    play(lab)
    assert lab.sentence.startswith(("Converged", "Finished")) and lab.stage.transport.isVisible()


@tries("A bad start")
def drag_a_centroid(lab):
    stuck = lab.record.sse
    lab.drag(lab.spot_of(lab.centroids[3]), lab.spot_of((50, 55)), lab.spot_of((15, 54)))
    play(lab)
    assert lab.record.k == 5 and lab.record.sse < stuck / 4


@tries("Many starts")
def click_a_small_picture(lab):
    lowest, cards = lab.record.sse, panel(lab, "runs").cards
    lab.click(lab.within(cards.viewport(), cards.visualItemRect(cards.item(1)).center()))
    assert lab.record.sse > 2 * lowest


@tries("k-means++")
def each_pick(lab):
    for pick in range(2, 6):
        lab.press("Right")
        assert lab.sentence.startswith(f"Pick {pick} of 5")


@tries("Pick by pick")
def last_picks(lab):
    lab.press("Right", "Right")
    assert lab.sentence.endswith("Ready to play")
    play(lab)
    assert lab.sentence.startswith("Converged")


@tries("Better than luck")
def better_fit(lab):
    stuck = lab.record.sse
    lab.press("B")
    assert lab.record.k == 12 and lab.record.sse < 0.8 * stuck


@tries("More is always cheaper")
def click_the_chart(lab):
    chart = panel(lab, "elbow").chart
    lab.click(lab.within(chart, chart.mapFromScene(chart.plotItem.vb.mapViewToScene(QPointF(3, chart.costs[2])))))
    assert len(lab.centroids) == 3


@tries("A clear elbow")
def another_criterion(lab):
    lab.click(panel(lab, "elbow").criteria.buttons["BIC"])
    assert panel(lab, "elbow").remark.text().startswith("BIC, dashed")


@tries("No clusters at all")
def hide_regions(lab):
    lab.press("R")
    assert not lab.scene.display.regions


@tries("A table of distances")
def point_at_a_cell(lab):
    lab.move(cell(lab, 0, 2))
    assert {"A", "C", "5"} <= set(" ".join(panel(lab, "vat").view.hover_lines()).replace(":", "").split())


@tries("The walk")
def finish_the_walk(lab):
    lab.press(*["Right"] * 4)
    assert position(lab) == lab.player.timeline().last


@tries("Shuffled", "Two moons")
def next_matrix(lab):
    mode = {"shuffled": "vat", "vat": "ivat"}[lab.scene.display.matrix]
    lab.click(panel(lab, "vat").modes.buttons[mode])
    assert panel(lab, "vat").view.matrix.mode == mode


@tries("Ordered")
def a_centroid_for_each_block(lab):
    start_from_blocks(lab)
    assert sorted(lab.record.sizes) == [4, 6, 6]


@tries("Crisp blocks")
def watch_the_walk(lab):
    lab.press("V")
    play(lab)
    assert panel(lab, "vat").view.marks.walk == 299


@tries("Give each an equal voice")
def click_each_run(lab):
    scalings = []
    for row in 1, 0:
        lab.click(lab.cell(panel(lab, "runs").grid, row, 1))
        scalings.append(lab.canvas.frame.setup.scaling)
    assert scalings == ["none", "zscore"]


@tries("Wine, scaled")
def profile(lab):
    lab.click(panel(lab, "clusters").views.buttons["profile"])
    assert panel(lab, "clusters").grid.model().columnCount() > 13


@tries("Learn what is normal")
def bubbles(lab):
    lab.press("U")
    assert lab.scene.display.bubbles


@tries("Find the intruder")
def click_a_row(lab):
    lab.click(lab.cell(panel(lab, "outliers").grid, 0))
    codes, words = lab.scene.setup.table.column("truth").categories
    assert [words[code] for code in codes[selected(lab)]] == ["intruder"]


@tries("Find the fraud")
def another_axis(lab):
    assert lab.stage.axes.up.isVisible()
    lab.choose(lab.stage.axes.up, "distance from home (km)")
    assert lab.scene.display.axes == ("hour of day", "distance from home (km)")


@tries("Too few clusters")
def add_two_centroids(lab):
    lab.place((140, 620), (520, 1240))
    lab.press("End")
    assert lab.record.k == 3 and panel(lab, "outliers").count.text().startswith("6 of")


@tries("Too many clusters")
def another_score(lab):
    outliers = panel(lab, "outliers")
    assert outliers.method.isVisible() and outliers.method.currentText() == "Distance to the centre"
    lab.choose(outliers.method, "Far from other rows")
    assert outliers.count.text().startswith("6 of")


@tries("Rings")
def click_a_block(lab):
    lab.click(cell(lab, 100, 200))
    groups = lab.scene.setup.table.column("group").values
    assert np.array_equal(selected(lab), groups == 2)


@tries("Stretched groups")
def the_right_stripes(lab):
    cheapest = lab.record.sse
    start_from_blocks(lab)
    lab.press("End")
    assert lab.record.sse > cheapest and lab.stage.transport.isVisible()


@tries("iVAT can fail too")
def rub_out_the_bridge(lab):
    lab.press("E")
    lab.drag(*(lab.spot_of((x, 33)) for x in (47, 50, 53)))
    assert len(panel(lab, "vat").view.marks.blocks) == 2


@tries("Which one, then?")
def take_the_verdict(lab):
    lab.press("K")
    assert (lab.store.run_request.method_name, lab.record.k) == ("linkage", 2)


@tries("Customers")
def rename_a_segment(lab):
    at = lab.cell(panel(lab, "clusters").grid, 0)
    QTest.mouseDClick(lab.window.windowHandle(), LEFT, pos=at)
    lab.type("Students")
    assert lab.store.tags[0].name == "Students"


@tries("Pixels")
def find_the_colours(lab):
    picture = panel(lab, "picture")
    assert picture.gallery.images[0].allGray()
    play(lab)
    (painted,) = picture.gallery.images
    lab.click(picture.original)
    assert not painted.allGray() and picture.gallery.images[0] != painted


@tries("Sixteen colours")
def open_a_photograph(lab):
    Image.fromarray(np.random.default_rng(0).integers(256, size=(20, 30, 3), dtype=np.uint8)).save("own.png")
    with lab.answering(choose_file(Path("own.png").resolve())):
        lab.press("Ctrl+O")
    assert not panel(lab, "picture").original.isChecked()
    assert len(lab.points) == 600 and panel(lab, "picture").gallery.images[0].width() == 30


@pytest.mark.parametrize("number", range(1, len(shipped_lessons()) + 1))
def test_each_try_works_on_its_slide(lab, number, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab.menu(f"lesson_{number}")
    lab.press("F11")
    lab.window.showNormal()
    lab.window.resize(1280, 720)
    lab.settle()
    for index, page in enumerate(lab.store.session.pages):
        if index:
            lab.press(*["PgDown"] * (1 + lab.store.answer_is_hidden))
        assert ("**Try:**" in page.note) == (page.title in TRIES), page.title
        if page.title in TRIES:
            TRIES[page.title](lab)
        assert lab.window.presenting and lab.store.session.page.title == page.title
        assert not lab.store.problem and not lab.store.modified, page.title
