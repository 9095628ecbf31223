"""Checks that every panel in sight agrees with the model, and with plain arithmetic where that is short."""

import numpy as np

from kmeans_gui.model.tables.features import build_features
from kmeans_gui.model.tables.rowsets import as_mask
from tests.ui.lab import nearest


def check_the_window(lab):
    store, scene, frame, panels = lab.store, lab.scene, lab.canvas.frame, lab.panels
    assert not store.drafting and lab.window.isWindowModified() == store.modified
    if store.features.error or store.plane.error:
        assert frame is None and lab.notices.problem.isVisible()
        return
    features = build_features(scene.setup)
    assert frame.setup == scene.setup and np.array_equal(frame.features.points, features.points)
    _check_the_data_panels(lab, features)
    if panels["runs"].isVisible() and not scene.many_starts:
        assert panels["runs"].grid.rows == len(scene.runs)
    if store.run_request is None or lab.player.walking:
        assert frame.labels is None
    elif lab.record and store.moment.position:
        _check_the_labels(lab, features)
        if lab.record.method == "kmeans":
            _check_lloyds_step(lab, features)


def _shows(panel):
    return panel.isVisible() and not panel.is_empty


def _check_the_data_panels(lab, features):
    scene, elbow, vat = lab.scene, lab.panels["elbow"], lab.panels["vat"]
    if _shows(elbow) and scene.setup.metric == "euclidean":
        assert np.isclose(elbow.chart.costs[0], ((features.points - features.points.mean(axis=0)) ** 2).sum())
    if _shows(vat):
        assert not vat.view.dimmed and sorted(vat.view.matrix.rows) == list(features.rows)
        selected = as_mask(scene.view.selection, scene.setup.table.n_rows)[vat.view.matrix.rows]
        marked = vat.view.marks.selected
        assert np.array_equal(marked, selected) if scene.view.selection else marked is None


def _check_the_labels(lab, features):
    """For any method: all views give a row the same cluster, and at the end the sizes are the run's."""
    store, panels, labels, k = lab.store, lab.panels, lab.canvas.frame.labels, lab.record.k
    assert lab.canvas.frame.tags == store.tags
    if _shows(panels["vat"]):
        assert np.array_equal(panels["vat"].view.marks.labels, labels)
    if _shows(panels["table"]):
        grid, titles = panels["table"].grid, [*(tag.title for tag in store.tags), ""]
        expected = {f"{row + 1:,}": titles[label] for row, label in zip(features.rows, labels, strict=True)}
        shown = {grid.text(row, 0): grid.text(row, 1) for row in range(grid.rows)}
        assert all(shown[row] == expected[row] for row in shown.keys() & expected.keys())
        assert panels["table"].search.text() or shown.keys() >= expected.keys()
    if store.moment.at_end:
        sizes = np.bincount(labels, minlength=k).tolist()
        assert sizes == lab.record.sizes.tolist()
        if _shows(panels["clusters"]):
            assert [int(panels["clusters"].grid.text(row, 1).split()[0]) for row in range(k)] == sizes
        if _shows(panels["outliers"]):
            assert np.array_equal(panels["outliers"].scores.value.labels, labels)


def _check_lloyds_step(lab, features):
    frame, moment, metric, working = lab.canvas.frame, lab.store.moment, lab.scene.setup.metric, lab.panels["working"]
    assert np.allclose(frame.centroids, lab.record.history[moment.centroid_step])
    if np.abs(frame.centroids).max() < 300:  # farther ones stop at a limit in the file's units
        assert np.allclose(frame.centroids, features.from_centroids(lab.store.shown_centroids.centroids))
    centroids, power = lab.record.history[moment.label_step], 2 if metric == "euclidean" else 1
    # By cost and not by label: rounding may break an exact tie either way.
    least, shown = (
        (np.abs(features.points - centroids[labels]) ** power).sum(axis=1)
        for labels in (nearest(features.points, centroids, metric), frame.labels)
    )
    assert np.allclose(least, shown)
    if _shows(working) and moment.is_assign:
        assert np.isclose(working.table.working.total.value, least.sum())
