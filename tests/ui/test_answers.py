"""The best fit, the kept runs and the verdict on k."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kmeans_gui.model import best_fit, lloyd
from tests.ui.lab import LEFT, nearest, wait_until

BAD_START = (78, 55), (86, 55), (78, 12), (86, 12), (30, 35)


def test_a_worse_optimum_is_named_and_the_better_one_offered(lab, tmp_path):
    lab.place(*BAD_START)
    assert not lab.stage.transport.advice.isVisible(), "not before the run has been watched"
    lab.press("End")
    worse, runs = lab.record, lab.panels["runs"]
    assert "worse optimum" in lab.stage.transport.advice.text
    lab.click(lab.stage.transport.advice.buttons[0])
    assert lab.record.sse == pytest.approx(best_fit(lab.points, 5).sse) and not lab.stage.transport.advice.isVisible()
    assert [runs.grid.text(row, 5) for row in (0, 1)] == ["best", f"+{worse.sse / lab.record.sse - 1:.0%}"]

    lab.choose(runs.compare, "vs Run 1")
    ours, theirs = nearest(lab.points, lab.record.centroids), nearest(lab.points, worse.centroids)
    marked = lab.store.results.peek(lab.canvas.frame.points.emphasis.disagreement)
    assert len(set(zip(ours[~marked], theirs[~marked], strict=True))) == len(set(ours[~marked]))
    assert 100 < marked.sum() < 400 and f"{marked.sum()} points" in runs.difference.text()
    lab.reopen(tmp_path / "compared.kmeans")


def test_a_best_fit_plays_back_and_keeps_the_colours_on_screen(lab):
    lab.best_fit(5)
    five = {tag.colour: centre for tag, centre in zip(lab.store.tags, lab.centroids, strict=True)}
    lab.best_fit(4)
    for tag, centre in zip(lab.store.tags, lab.centroids, strict=True):
        assert np.hypot(*(five[tag.colour] - centre)) < 20
    assert [tag.number for tag in lab.store.tags] == [1, 2, 3, 4]
    lab.press("Home", "Right")
    assert lab.sentence.startswith("Assign")


def test_runs_are_restored_named_and_deleted(lab, tmp_path):
    runs = lab.panels["runs"]
    lab.best_fit(2)
    two = lab.centroids
    lab.choose(lab.panels["data"].scaling, "0 to 1")
    lab.best_fit(4)
    assert runs.grid.rows == 3 and runs.grid.text(2, 6) == "scaling none"
    lab.rename(runs.grid, 2, "<b>two")
    assert lab.scene.setup.scaling == "none" and np.array_equal(lab.centroids, two)
    assert runs.grid.text(2, 0) == "<b>two"
    lab.reopen(tmp_path / "runs.kmeans")
    lab.click(lab.cell(runs.grid, 0))
    lab.press("Del")
    assert runs.grid.rows == 2 and lab.store.run_request is None


def test_twenty_starts_show_their_distinct_ends(lab, tmp_path):
    lab.enter(lab.panels["start"].k, 5)
    lab.press("M")
    cards = lab.panels["runs"].cards
    times = [int(cards.item(index).text().split()[0]) for index in range(cards.count())]
    assert sum(times) == 20 and len(times) > 1 and not cards.item(1).icon().isNull()
    lab.click(lab.within(cards.viewport(), cards.visualItemRect(cards.item(1)).center()))
    outcome = lab.store.results.peek(lab.scene.many_starts)[1]
    assert lab.record.sse == outcome.record.sse == lloyd(lab.points, lab.record.history[0]).sse
    lab.reopen(tmp_path / "starts.kmeans")
    assert cards.count() == len(times)


def test_each_criterion_shows_as_a_curve(lab, tmp_path):
    elbow = lab.panels["elbow"]
    for criterion in lab.store.results.peek(lab.scene.sweep).verdict.criteria:
        lab.click(elbow.criteria.buttons[criterion.name])
        assert criterion.name in elbow.remark.text()
        dashed = elbow.chart.plotItem.listDataItems()[0]
        assert np.corrcoef(dashed.yData, criterion.values)[0, 1] == pytest.approx(1)
    lab.reopen(tmp_path / "verdict.kmeans")
    lab.press("K")
    assert lab.record.k == 5


@pytest.mark.parametrize("kind,said", [("Uniform", "No clusters found"), ("Grid", "k\u00a0=\u00a012")])
def test_the_verdict_on_generated_data(lab, kind, said):
    def generate(dialog):
        dialog.kinds.setCurrentItem(dialog.kinds.findItems(kind, Qt.MatchFlag.MatchStartsWith)[0])
        wait_until(lambda: not dialog.picture.pixmap().isNull())
        QTest.mouseClick(dialog.ok, LEFT)

    with lab.answering(generate):
        lab.press("Ctrl+G")
    assert said in lab.panels["elbow"].verdict.text() and lab.scene.setup.scaling == "none"


def test_manhattan_runs_through_every_view_under_its_own_name(lab):
    lab.choose(lab.panels["start"].distance, "Manhattan")
    lab.best_fit(5)
    labels = lab.canvas.frame.labels
    assert np.array_equal(labels, nearest(lab.points, lab.centroids, "manhattan"))
    assert np.allclose(lab.centroids[0], np.median(lab.points[labels == 0], axis=0))
    assert lab.stage.transport.reading.text().startswith("Total distance")
    assert lab.panels["vat"].vat.value.ordering.metric == "manhattan"
    assert not lab.panels["elbow"].criteria.buttons["Calinski-Harabasz"].isVisible()


def test_the_sweep_can_be_cancelled_and_taken_up_again(lab):
    elbow = lab.panels["elbow"]
    elbow.k_max.setValue(25)
    elbow.busy.cancel.click()
    lab.settle()
    assert elbow.notice.text == "Cancelled." and elbow.sweep.value is None
    lab.click(elbow.notice.buttons[0])
    assert len(elbow.chart.costs) == 25 and not elbow.notice.isVisible()


def test_the_suggested_k_is_shown_once_the_verdict_comes(lab):
    lab.panels["elbow"].k_max.setValue(12)
    lab.menu("suggested", settle=False)
    assert lab.store.run_request is None and "Waiting" in lab.notices.status.text
    lab.settle()
    assert lab.record.k == 5 and not lab.notices.status.isVisible()
