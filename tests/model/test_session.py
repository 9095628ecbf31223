"""Edits, undo and the cache of results, with no window."""

import gc
import threading
import weakref
from dataclasses import replace

import numpy as np
import pytest

from kmeans_gui.model import KMeansError
from kmeans_gui.model.basics import Cancelled
from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.session import edits, setup_edits
from kmeans_gui.model.session.file.document import load_session
from kmeans_gui.model.session.file.sharing import save_shared_copy
from kmeans_gui.model.session.history import UNDO_STEPS, History
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.results import Request, Results
from kmeans_gui.model.session.state import Page, Session, new_scene, new_session
from kmeans_gui.model.tables.features import Setup, build_features
from kmeans_gui.model.tables.projection import build_plane
from kmeans_gui.model.tables.rowsets import as_mask, pack, union
from kmeans_gui.model.tables.table import Column, Table


def table_of(values):
    return Table("t", [Column(f"c{index}", column) for index, column in enumerate(np.array(values, float).T)])


def features_of(values, scaling="zscore", **options):
    table = table_of(values)
    return build_features(Setup(table, tuple(column.name for column in table.columns), scaling, **options))


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
@pytest.mark.parametrize("scaling", ["zscore", "minmax"])
def test_scaling_agrees_with_scikit_learn_in_any_unit(scaling, unit):
    from sklearn.preprocessing import minmax_scale, scale

    values = np.random.default_rng(0).normal(5, [1, 30, 0], (50, 3))
    features = features_of(values * unit, scaling)
    assert np.allclose(features.points, (scale if scaling == "zscore" else minmax_scale)(values))
    assert np.allclose(features.to_units(features.points) / unit, values)


def test_gaps_and_erased_rows_keep_the_others_ids():
    values = [(1, 10), (2, np.nan), (3, 30), (4, 50), (9, 90)]
    dropped = features_of(values, "none", erased=pack(np.array([4])))
    assert list(dropped.rows) == [0, 2, 3] and dropped.left_out == 1
    filled = features_of(values, "none", erased=pack(np.array([4])), fill_missing=True)
    assert filled.points[1].tolist() == [2, 30] and np.argwhere(filled.filled).tolist() == [[1, 1]]
    with pytest.raises(KMeansError, match="Every row"):
        features_of([(1, np.nan), (np.nan, 2)])


def test_row_sets():
    assert list(np.flatnonzero(as_mask(union(pack(np.array([1])), pack(np.array([17, 3]))), 40))) == [1, 3, 17]
    assert pack(np.array([], int)) == b""


@pytest.mark.parametrize("d", [3, 60])
def test_the_default_plane_is_that_of_the_principal_components(d):
    from sklearn.decomposition import PCA

    rng = np.random.default_rng(d)
    features = features_of(
        rng.normal(size=(400, d)) * np.geomspace(9, 0.1, d) @ np.linalg.qr(rng.normal(size=(d, d)))[0], "none"
    )
    plane, oracle = (
        build_plane(features, ()),
        PCA(2, svd_solver="full").fit(features.points),
    )
    assert np.allclose(np.abs(plane.basis @ oracle.components_.T), np.eye(2), atol=1e-6)
    assert f"{oracle.explained_variance_ratio_[0]:.0%}" in plane.axes[0].label
    assert np.allclose(plane.project(plane.lift(1.5, -2)), (1.5, -2))


def test_named_runs_outlive_the_limit_on_kept_runs():
    scene = edits.name_run(edits.new_start(new_scene(generate("blobs")), TaggedCentroids()), 1, "first")
    for _ in range(70):
        scene = edits.new_start(scene, TaggedCentroids())
    assert [entry.id for entry in scene.runs] == [1, *range(22, 72)]


def test_the_limit_on_centroids():
    tagged = TaggedCentroids()
    for index in range(257):
        tagged = tagged.added((float(index), 0.0))
    with pytest.raises(KMeansError, match="256"):
        edits.place(new_scene(generate("blobs")), tagged)


def test_memory_levels_off_over_many_edits():
    history, results, tables = History(new_session(generate("blobs", points=20))), Results(), weakref.WeakSet()
    for step in range(3 * UNDO_STEPS):
        scene = setup_edits.paint(
            history.session.scene, TaggedCentroids(), {"x": np.array([step * 1.0]), "y": np.array([1.0])}
        )
        history.commit(history.session.with_scene(scene), "Paint")
        results.get(FeaturesRequest(scene.setup))
        tables.add(scene.setup.table)
    gc.collect()
    assert len(tables) == UNDO_STEPS + 1


class Slow(Request):
    begun: threading.Event
    finish: threading.Event
    name: int = 0

    def compute(self, work):
        self.begun.set()
        self.finish.wait()
        work.progress(1)
        return object()


@pytest.mark.parametrize("cancelled", [False, True])
def test_two_threads_share_a_result_and_one_cancel_does_not_stop_the_other(cancelled):
    results, request, found = Results(), Slow(threading.Event(), threading.Event()), []

    def stop(done):
        if cancelled:
            raise Cancelled

    def first():
        try:
            found.append(results.get(request, stop))
        except Cancelled:
            found.append(None)

    (thread := threading.Thread(target=first)).start()
    request.begun.wait()
    second = results.get(request, lambda done: request.finish.set())
    thread.join()
    assert second is not None and found == [None if cancelled else second]


def test_pinned_results_outlive_the_cache():
    results, done = Results(), threading.Event()
    done.set()
    requests = [replace(Slow(done, done), name=name) for name in range(6)]
    results.pin(requests[:1])
    for request in requests:
        results.get(request)
    assert [results.peek(request) is not None for request in requests] == [True, False, False, False, True, True]


def named_fit(k):
    scene = edits.find_best_fit(edits.with_controls(new_scene(generate("blobs")), k=k), TaggedCentroids())
    for cluster in range(k):
        scene = edits.name_cluster(scene, scene.run.own_tags, cluster, f"group {cluster}")
    return scene


def test_a_name_passes_only_to_much_the_same_group():
    scene, results = named_fit(5), Results()
    before = TaggedCentroids(tuple(map(tuple, results.get(scene.run.request).centroids)), scene.run.tags)
    for k, names in (6, 4), (4, 3), (1, 0):
        later = edits.find_best_fit(edits.with_controls(scene, k=k), before)
        assert sum(bool(tag.name) for tag in results.get(later.run.matching)) == names


def test_neither_names_nor_later_rows_are_lost_among_the_runs():
    erased = setup_edits.erase(named_fit(3), TaggedCentroids(), pack(np.array([7])))
    assert erased.runs[0].tags[2].name == "group 2"
    back = edits.restore_run(erased, 1)
    assert not back.setup.erased and edits.restore_run(back, back.runs[-1].id).setup == erased.setup


def test_a_run_that_inherited_names_outlives_the_limit_on_kept_runs():
    scene = named_fit(3)
    scene = edits.inherit_names(edits.new_start(scene, TaggedCentroids()), scene.run.tags)
    for _ in range(70):
        scene = edits.new_start(scene, TaggedCentroids())
    assert [kept.id for kept in scene.runs if kept.cluster_names] == [1, 2]


def test_a_run_that_was_shown_stays_when_the_settings_change_again():
    tagged = TaggedCentroids().added((1.0, 2.0))
    scene = edits.with_view(new_scene(generate("blobs")), step=None)
    for scaling in "zscore", "minmax":
        scene = setup_edits.change_setup(scene, tagged, scaling=scaling)
    assert [entry.request.setup.scaling for entry in scene.runs] == ["zscore", "minmax"]


def test_known_labels_are_not_clustered():
    scene = setup_edits.change_setup(new_scene(generate("blobs")), TaggedCentroids(), columns=("x", "y", "group"))
    assert setup_edits.choose_labels(scene, TaggedCentroids(), "group").setup.columns == ("x", "y")


def test_a_named_run_brings_no_erased_row_into_a_shared_copy(tmp_path):
    scene = edits.check_new_data(
        setup_edits.erase(named_fit(3), TaggedCentroids(), pack(np.array([7]))), generate("moons")
    )
    save_shared_copy(tmp_path / "s.kmeans", Session((Page(scene),)), Results())
    shared = load_session(tmp_path / "s.kmeans")[0].scene
    assert np.isnan(shared.setup.table.column("x").numbers[7]) and not shared.runs and shared.new_data is None


def test_a_few_values_of_one_column_lie_on_a_line_with_equal_ones_stacked():
    table = Table("few", [Column("x", np.array([2.0, 4, 10, 4, 30]))], scaling="none")
    heights = build_plane(build_features(Setup(table, ("x",), "none")), ()).y
    assert np.flatnonzero(heights).tolist() == [3]
