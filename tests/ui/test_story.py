"""The main job from end to end: open, click, watch, choose k, save."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from tests.ui.lab import Lab, described, nearest, wait_until


def test_it_opens_on_a_sample_with_the_elbow_and_vat_filled_in(lab):
    assert lab.store.run_request is None and len(lab.canvas.frame.features.rows) == 600
    assert "k\u00a0=\u00a05" in lab.panels["elbow"].verdict.text()
    assert lab.panels["vat"].count.text() == "5 blocks"
    assert "K-Means Lab" in lab.window.windowTitle() and not lab.window.isWindowModified()
    assert (lab.window.width(), lab.window.height()) == (1280, 720)


def test_open_click_play_save_and_reopen(lab, geyser, tmp_path):
    lab.open(geyser)
    assert lab.scene.setup.columns == ("length", "wait") and lab.scene.setup.scaling == "auto"
    lab.place((2.6, 80), (3.6, 55))
    assert lab.centroids == pytest.approx(np.array([(2.6, 80), (3.6, 55)]), rel=0.02)
    lab.choose(lab.stage.transport.speed, "8×")
    lab.click(lab.stage.transport.play)
    wait_until(lambda: not lab.player.playing)
    lab.settle()
    assert lab.sentence == f"Converged after {lab.record.iterations} iterations"
    assert sorted(np.bincount(lab.canvas.frame.labels)) == [90, 150]
    assert "k\u00a0=\u00a02" in lab.panels["elbow"].verdict.text() and lab.panels["vat"].count.text() == "2 blocks"

    lab.press("Left", "Left", "+")
    lab.move(QPoint(2, 2))
    left = described(lab)
    session = lab.write("save_as", tmp_path / "geyser.kmeans")
    assert "geyser.kmeans" in lab.window.windowTitle() and not lab.window.isWindowModified()
    geyser.unlink()
    again = Lab(session)
    assert described(again) == left
    again.close()


def test_each_half_step_is_named_and_shown(lab):
    lab.place((10, 20), (20, 10), (40, 5))
    history, said = lab.record.history, []
    for position in range(1, 5):
        lab.press("Right")
        frame = lab.canvas.frame
        said.append(lab.sentence)
        assert np.allclose(frame.centroids, history[position // 2])
        shown = float(lab.stage.transport.reading.text().removeprefix("SSE ").replace(",", ""))
        assert shown == pytest.approx(((lab.points - frame.centroids[frame.labels]) ** 2).sum(), rel=1e-5)
        assert np.array_equal(frame.labels, nearest(lab.points, history[(position - 1) // 2]))
    changed = np.count_nonzero(nearest(lab.points, history[0]) != nearest(lab.points, history[1]))
    assert said[0].startswith("Assign") and said[1].startswith("Move")
    assert said[2] == f"Assign: {changed} points changed cluster"
    lab.press("Left")
    assert lab.canvas.frame.points.before is not None, "the points that changed are marked"


def test_an_empty_cluster_is_explained(lab):
    lab.press("-", "-")
    lab.place((30, 40), (80, 30), (140, -25))
    lab.press("Right", "Right")
    assert lab.sentence == "Cluster 3 was empty and moved to the farthest point"


def test_the_scrubber_and_the_ends(lab):
    lab.place((10, 20), (20, 10))
    scrubber = lab.stage.transport.scrubber
    lab.drag(lab.within(scrubber, QPoint(8, 20)), lab.within(scrubber))
    assert abs(lab.store.moment.position - lab.store.moment.last / 2) <= 1
    lab.press("End")
    assert lab.store.moment.at_end
    lab.press("Home")
    assert lab.store.moment.position == 0


def test_a_loop_starts_again(lab):
    lab.place((20, 45), (80, 30))
    lab.menu("loop")
    lab.press("]", "]", "]", "Space", settle=False)
    wait_until(lambda: lab.store.moment.at_end)
    wait_until(lambda: not lab.store.moment.at_end)
    assert lab.player.playing
    lab.press("Space")
    assert not lab.player.playing


def test_the_stopping_rules_say_which_one_stopped_the_run(lab):
    lab.place((10, 20), (20, 10), (15, 15))
    lab.enter(lab.panels["start"].max_iter, 1)
    lab.press("End")
    assert "cap of 1 iteration" in lab.sentence
    lab.enter(lab.panels["start"].max_iter, 300)
    lab.enter(lab.panels["start"].epsilon, 500)
    assert "epsilon" in lab.sentence


@pytest.mark.parametrize("start", ["k-means++", "Random rows", "Random positions", "Farthest point"])
def test_new_starts_differ_and_use_a_k_that_was_only_typed(lab, start):
    panel = lab.panels["start"]
    lab.choose(panel.seeding, start)
    lab.activate()
    panel.k.setFocus()
    panel.k.selectAll()
    QTest.keyClicks(panel.k, "4")
    lab.click(panel.new_start)
    first = lab.record.history[0]
    lab.click(panel.new_start)
    second = lab.record.history[0]
    assert first.shape == second.shape == (4, 2) and not np.allclose(first, second)
    assert lab.player.timeline().position == 0


def test_a_click_on_the_elbow_shows_the_run_that_was_scored(lab):
    chart = lab.panels["elbow"].chart
    lab.click(lab.within(chart, chart.mapFromScene(chart.plotItem.vb.mapViewToScene(QPointF(4, chart.costs[3])))))
    assert lab.record is lab.store.results.peek(lab.scene.sweep).records[3]
    assert lab.store.moment.at_end and lab.panels["start"].k.value() == 4


def test_the_range_of_k_is_adjustable(lab):
    lab.enter(lab.panels["elbow"].k_max, 14)
    assert len(lab.panels["elbow"].chart.costs) == 14


def test_changing_the_scaling_carries_the_centroids_over(lab, geyser):
    lab.open(geyser)
    lab.place((2.6, 80), (3.6, 55))
    placed, old_costs = lab.centroids, lab.panels["elbow"].chart.costs
    lab.choose(lab.panels["data"].scaling, "None")
    assert np.array_equal(lab.centroids, placed)
    assert lab.panels["elbow"].chart.costs != old_costs
    assert "wait decides nearly everything" in lab.panels["data"].dominance.text
    lab.click(lab.panels["data"].dominance.buttons[0])
    assert lab.scene.setup.scaling == "auto" and not lab.panels["data"].dominance.isVisible()


def test_changing_the_data_during_playback_is_safe(lab, geyser):
    lab.place((10, 20), (20, 10), (40, 5))
    lab.press("Space", settle=False)
    lab.open(geyser)
    assert not lab.player.playing and lab.store.run_request is None and lab.canvas.frame.labels is None


def test_too_many_clusters_are_refused_until_the_cause_goes(lab, tmp_path):
    (path := tmp_path / "three.csv").write_text("a,b\n" + "1.5,2.5\n4.5,1.5\n9.5,7.5\n" * 4)
    lab.open(path)
    lab.best_fit(5)
    assert "3" in lab.notices.problem.text and lab.notices.problem.isVisible()
    lab.best_fit(3)
    assert not lab.notices.problem.isVisible() and lab.record.sse == pytest.approx(0, abs=1e-20)
