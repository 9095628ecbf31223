"""Mixtures and linkage in the window, from the verdict's offer to an export."""

import csv

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans_gui.model.samples.generators import generate


def open_shape(lab, tmp_path, key):
    """Opens the points alone, and gives their true groups."""
    table, path = generate(key), tmp_path / f"{key}.csv"
    points = np.column_stack([table.column(name).values for name in "xy"])
    np.savetxt(path, points, delimiter=",", header="x,y", comments="")
    lab.open(path)
    return table.column("group").values


def exported(lab, tmp_path):
    with lab.write("export_rows", tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("key", ["moons", "rings", "stretched"])
def test_the_right_clusters_are_one_click_from_the_verdict(lab, tmp_path, key):
    truth, elbow = open_shape(lab, tmp_path, key), lab.panels["elbow"]
    assert "k-means cuts across them" in elbow.verdict.text()
    lab.click(elbow.offer)
    assert lab.record.method != "kmeans" and not elbow.offer.isVisible()
    assert adjusted_rand_score(truth, lab.canvas.frame.labels) > 0.99
    assert adjusted_rand_score(truth, [row["cluster"] for row in exported(lab, tmp_path)]) > 0.99
    lab.reopen(tmp_path / "kept.kmeans")


def test_round_groups_get_no_offer_and_k_takes_one_that_there_is(lab, tmp_path):
    assert not lab.panels["elbow"].offer.isVisible()
    open_shape(lab, tmp_path, "moons")
    lab.press("K")
    assert (lab.record.method, lab.record.k) == ("linkage", 2)
    lab.press("Ctrl+Z")
    assert lab.record is None and lab.scene.controls.method_name == "kmeans"


def test_a_mixture_plays_from_the_clicks_and_exports_probabilities(lab, tmp_path):
    open_shape(lab, tmp_path, "stretched")
    lab.choose(lab.panels["start"].method, "Gaussian mixture")
    lab.place((40, 20), (50, 33), (60, 46))
    placed, shapes, sentences = lab.centroids, [], []
    for _ in range(4):
        lab.press("Right")
        shapes.append(lab.canvas.frame.model.covariances(np.eye(2)))
        sentences.append(lab.sentence.partition(":")[0])
    assert sentences == ["Expect", "Maximise"] * 2 and not np.allclose(shapes[0], shapes[-1])
    lab.press("End")
    assert all(1 / 3 <= float(row["probability"]) <= 1 for row in exported(lab, tmp_path))
    lab.choose(lab.panels["start"].method, "k-means")
    assert lab.record.method == "kmeans" and np.allclose(lab.scene.run.request.start, placed)


def test_linkage_plays_as_groups_that_grow(lab, tmp_path):
    truth = open_shape(lab, tmp_path, "rings")
    lab.press("K", "Home", "Right")
    waiting = []
    while not lab.store.moment.at_end:
        waiting.append(np.count_nonzero(lab.canvas.frame.labels == 2))
        lab.press("Right")
    assert waiting == sorted(waiting, reverse=True) and waiting[0] >= len(truth) - 2
    assert lab.canvas.frame.labels.max() == 1 and len(lab.canvas.frame.model.edges()) == len(truth) - 2


@pytest.mark.parametrize("method", ["Linkage", "Gaussian mixture"])
def test_every_panel_describes_a_run_by_another_method(lab, tmp_path, method):
    open_shape(lab, tmp_path, "stretched")
    lab.best_fit(3)
    lab.choose(lab.panels["start"].method, method)
    for tab in "clusters", "outliers", "table", "runs":
        panel = lab.tab(tab)
        assert not panel.is_empty and not panel.notice.text and panel.grid.rows
    lab.choose(panel.compare, "vs Run 1")
    assert "disagrees on" in panel.difference.text()


def test_the_vat_blocks_become_the_clusters(lab, tmp_path):
    truth = open_shape(lab, tmp_path, "rings")
    lab.menu("take_blocks")
    assert adjusted_rand_score(truth, lab.canvas.frame.labels) == 1
    lab.reopen(tmp_path / "kept.kmeans")


def test_the_oddest_rows_are_flagged_by_count_or_share(lab, tmp_path):
    lab.best_fit(5)
    panel = lab.tab("outliers")
    lab.enter(panel.top, 7)
    assert panel.count.text() == "7 of 600 flagged"
    lab.choose(panel.unit, "% of rows")
    assert panel.count.text() == "42 of 600 flagged"
    assert sum(row["outlier"] == "1" for row in exported(lab, tmp_path)) == 42
    lab.click(panel.default)
    assert lab.scene.display.top is None and panel.top.value() < 42
