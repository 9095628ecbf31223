import os
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pytest
from sklearn.cluster import KMeans

from kmeans_gui.model import KMeansError, lloyd
from kmeans_gui.model.basics import Cancelled, silent
from kmeans_gui.model.engine import parallel
from kmeans_gui.model.geometry.assignment import assign, centres_of, distances_to
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import as_points, count_distinct
from kmeans_gui.model.methods.descent import Until
from kmeans_gui.model.methods.lloyd import descend
from kmeans_gui.model.methods.run import Refill
from tests.benchmarks.harness import dataset

METRICS = ["euclidean", "manhattan"]


def costs_to(points, centroids, metric):
    return (np.abs(points[:, None] - centroids) ** (2 if metric == "euclidean" else 1)).sum(axis=2)


def textbook(points, start, metric="euclidean"):
    centre = np.mean if metric == "euclidean" else np.median
    history, labels, costs = [np.array(start, float)], [], []
    while True:
        apart = costs_to(points, history[-1], metric)
        labels.append(apart.argmin(axis=1))
        costs.append(apart.min(axis=1).sum())
        moved = np.array([centre(points[labels[-1] == j], axis=0) for j in range(len(start))])
        if np.array_equal(moved, history[-1]):
            return np.array(history), np.array(labels), costs
        history.append(moved)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("n,d,k", [(9, 1, 2), (700, 2, 6), (9000, 3, 9), (2000, 9, 17), (1500, 18, 3), (500, 70, 5)])
def test_every_step_is_the_textbooks(n, d, k, metric):
    points = dataset("overlapping", n, d)
    history, labels, costs = textbook(points, points[:k], metric)
    run = lloyd(points, points[:k], metric=metric)
    assert run.history == pytest.approx(history, abs=1e-12)
    assert run.costs == pytest.approx(costs, rel=1e-10)
    assert run.changed.tolist() == [n, *(labels[1:] != labels[:-1]).sum(axis=1)]
    assert np.array_equal(run.labels, labels[-1])
    assert np.array_equal(run.sizes, np.bincount(labels[-1]))
    assert (run.stop, run.metric, run.refills) == ("converged", metric, ())


@pytest.mark.parametrize("d,k", [(2, 256), (8, 8), (40, 12)])
def test_long_runs_on_several_cores_give_scikit_learns_labels(d, k):
    points = dataset("uniform", 20_000, d)
    peer = KMeans(k, init=points[:k], n_init=1, tol=0, max_iter=1000).fit(points)
    run = lloyd(points, points[:k], max_iter=1000)
    assert np.array_equal(run.labels, peer.labels_)
    assert run.sse == pytest.approx(peer.inertia_)


def test_a_run_of_many_hundred_steps_keeps_them_all():
    points = np.linspace(0, 1, 4001)[:, None] ** 1.1
    history, _, _ = textbook(points, points[:20])
    assert len(history) > 400
    assert lloyd(points, points[:20], max_iter=10**30).history == pytest.approx(history)


@pytest.mark.parametrize("metric", METRICS)
def test_the_result_does_not_depend_on_the_cores(metric, monkeypatch):
    points, runs = dataset("overlapping", 60_000, 5), []
    for cores in 1, 2, 5:
        monkeypatch.setattr(parallel, "CORES", cores)
        runs.append(lloyd(points, points[:7], max_iter=25, metric=metric))
    for field in fields(runs[0]):
        assert all(np.array_equal(getattr(run, field.name), getattr(runs[0], field.name)) for run in runs)


@pytest.mark.parametrize("metric", METRICS)
def test_each_stop_is_named_and_leaves_labels_that_fit(metric):
    points = dataset("overlapping", 2000, 2)
    full = lloyd(points, points[:8], metric=metric)
    moves = np.linalg.norm(np.diff(full.history, axis=0), axis=(1, 2))
    for options, stop, iterations in [
        ({"max_iter": 0}, "max_iter", 0),
        ({"max_iter": 3}, "max_iter", 3),
        ({"max_iter": full.iterations}, "converged", full.iterations),
        ({"epsilon": 0.2}, "epsilon", np.argmax(moves <= 0.2) + 1),
    ]:
        run = lloyd(points, points[:8], metric=metric, **options)
        assert (run.stop, run.iterations) == (stop, iterations)
        assert np.array_equal(run.labels, costs_to(points, run.centroids, metric).argmin(axis=1))


def test_a_start_at_the_end_makes_no_move():
    points = dataset("overlapping", 2000, 3)
    assert lloyd(points, textbook(points, points[:5])[0][-1]).iterations == 0


@pytest.mark.parametrize("metric", METRICS)
def test_ties_go_to_the_lower_index(metric):
    points = np.array([[0.0], [1], [2]])
    assert assign(points, np.array([[2.0], [0], [0], [2], [0]]), metric).tolist() == [1, 0, 0]
    assert lloyd(points, [[2], [0]], metric=metric).labels.tolist() == [1, 0, 0]


def test_means_of_whole_numbers_are_exact():
    points = np.random.default_rng(0).integers(0, 12, (3000, 2)).astype(float)
    start = [[0.1, 0.7], [10.3, 1.9], [2.2, 9.1], [8.7, 8.3]]
    assert np.array_equal(lloyd(points, start).history, textbook(points, start)[0])


@pytest.mark.parametrize("metric", METRICS)
def test_an_empty_cluster_takes_the_farthest_point_that_can_be_spared(metric):
    run = lloyd([[0], [1], [2], [9], [50]], [[1], [30], [1000], [1000]], metric=metric)
    assert run.refills == (Refill(1, 2, 3), Refill(1, 3, 0))
    assert run.history[1].ravel().tolist() == [1.5, 50, 9, 0]
    assert run.sizes.all()


@pytest.mark.parametrize("seed", range(20))
def test_medians_stay_exact_among_equal_values_and_after_refills(seed):
    rng = np.random.default_rng(seed)
    points = rng.integers(0, 2 + seed, (40 + 30 * seed, 3)).astype(float)
    run = lloyd(points, rng.uniform(-seed, 2 + 2 * seed, (6, 3)), metric="manhattan")
    refilled = {refill.step for refill in run.refills}
    for step, centroids in enumerate(run.history):
        apart = costs_to(points, centroids, "manhattan")
        assert run.costs[step] == pytest.approx(apart.min(axis=1).sum(), rel=1e-12)
        if step + 1 not in refilled:
            medians = [np.median(points[apart.argmin(axis=1) == j], axis=0) for j in range(6)]
            assert np.array_equal(run.history[min(step + 1, run.iterations)], medians)


@pytest.mark.parametrize("metric", METRICS)
def test_a_weight_counts_as_so_many_copies(metric):
    points, copies = dataset("overlapping", 400, 5), np.random.default_rng(0).integers(1, 9, 400)
    history, _, costs = textbook(np.repeat(points, copies, axis=0), points[:5], metric)
    run = descend(Dataset(points, metric, copies.astype(float)), points[:5], Until(), silent).run
    assert run.history == pytest.approx(history) and run.costs == pytest.approx(costs)


@pytest.mark.parametrize("metric", METRICS)
def test_digits_are_kept_far_from_the_origin_and_from_the_start(metric):
    points = np.round(dataset("overlapping", 3000, 2) * 1024) / 1024
    points[1500:] += 1.7e9
    for start in points[[0, 1, 2, -1, -2]], [[-1e12, 0], [1e12, 0]]:
        _, labels, costs = textbook(points, start, metric)
        run = lloyd(points, start, metric=metric)
        assert np.array_equal(run.labels, labels[-1])
        assert run.costs == pytest.approx(costs, rel=1e-9)


@pytest.mark.parametrize("scale", [2.0**-400, 2.0**-125, 2.0**126, 2.0**400])
def test_the_bounds_hold_beyond_the_range_of_float32(scale):
    points = dataset("overlapping", 3000, 2)
    assert np.array_equal(lloyd(points * scale, points[:6] * scale).changed, lloyd(points, points[:6]).changed)


def test_a_tied_point_counts_once_beside_a_cluster_of_equal_rows():
    run = lloyd([[0], [1], [2.5], [2.5]], [[0], [2]])
    assert run.costs.tolist() == [1.5, 0.5]
    assert run.centroids.tolist() == [[0.5], [2.5]]


def test_clusters_of_equal_rows_cost_nothing():
    run = lloyd(np.repeat([[0.1, 0.7], [5.3, 0.9]], 1000, axis=0), [[1, 1], [4, 1]])
    assert (run.centroids.tolist(), run.sse) == ([[0.1, 0.7], [5.3, 0.9]], 0)


@pytest.mark.parametrize("metric", METRICS)
def test_the_half_steps_agree_with_numpy(metric):
    points = dataset("duplicates", 300_001, 4)
    labels = assign(points, points[:3], metric)
    apart = costs_to(points, points[:3], metric) ** (0.5 if metric == "euclidean" else 1)
    centre = np.mean if metric == "euclidean" else np.median
    centres = centres_of(points, labels, 4, metric)
    assert labels.dtype == np.uint8 and np.array_equal(labels, apart.argmin(axis=1))
    assert np.allclose(distances_to(points, points[:3], labels, metric), apart.min(axis=1))
    assert np.allclose(centres[:3], [centre(points[labels == j], axis=0) for j in range(3)])
    assert np.isnan(centres[3]).all()


def test_half_steps_refuse_arrays_that_do_not_fit():
    points = np.zeros((3, 2))
    with pytest.raises(KMeansError, match="centroids"):
        assign(points, np.zeros((2, 3)))
    with pytest.raises(KMeansError, match="labels"):
        distances_to(points, points[:1], np.ones(3, np.uint8))


@pytest.mark.parametrize("metric", METRICS)
def test_progress_can_cancel(metric):
    points, shares = dataset("uniform", 200_000, 8), []

    def cancel_soon(done):
        shares.append(done)
        if len(shares) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        lloyd(points, points[:100], metric=metric, progress=cancel_soon)
    assert len(shares) == 3 and 0 <= min(shares) <= max(shares) < 1


def test_any_layout_is_taken_and_left_unchanged():
    points = dataset("overlapping", 300, 3).astype(np.float32).astype(float)
    expected = lloyd(points, points[:3]).history
    locked = points.copy()
    locked.flags.writeable = False
    for given in points.tolist(), np.asfortranarray(points), points.astype(np.float32), points.astype(object), locked:
        assert np.array_equal(lloyd(given, given[:3]).history, expected)
    assert np.array_equal(points, locked) and points.flags.writeable
    assert as_points(points) is points


@pytest.mark.parametrize(
    "points,start,options,cause",
    [
        ([[1], [np.nan]], [[0]], {}, "Row 2 of the points holds NaN"),
        ([[1], [2]], [[-np.inf]], {}, "starting centroids holds NaN or infinity"),
        ([[1], [None]], [[0]], {}, "NaN"),
        (np.ma.masked_equal([[1], [2]], 2), [[0]], {}, "masked"),
        ([[1, 2], [3]], [[0]], {}, "differ in length"),
        ([], [[0]], {}, "no points"),
        ([[1]], [], {}, "no starting centroids"),
        ([1, 2], [[0]], {}, "1-D"),
        ([["1"], ["2"]], [[0]], {}, "text"),
        ([[1j]], [[0]], {}, "not real numbers"),
        ([[1e200]], [[0]], {}, "too large"),
        ([[1e-200], [2e-200]], [[0]], {}, "too small"),
        ([[0], [1e-200], [1]], [[0], [1], [2]], {}, "differ too little"),
        (np.broadcast_to(0.0, (60_000_000, 1)), [[0]], {}, "60,000,000 rows"),
        ([[1, 2]], [[0]], {}, "start has 1 column"),
        ([[0.0], [-0.0], [1]], [[0], [1], [2]], {}, "only 2 distinct rows"),
        (np.arange(300)[:, None], np.arange(257)[:, None], {}, "limit is 256"),
        ([[1]], [[0]], {"max_iter": -1}, "iteration cap"),
        ([[1]], [[0]], {"epsilon": np.nan}, "Epsilon"),
        ([[1]], [[0]], {"metric": "cosine"}, "cosine"),
    ],
)
def test_refusals_name_their_cause(points, start, options, cause):
    with pytest.raises(KMeansError, match=cause):
        lloyd(points, start, **options)


def test_distinct_rows_are_counted_up_to_a_bound():
    points = np.repeat(np.random.default_rng(0).integers(0, 2, (400, 6)), 50, axis=0).astype(float)
    assert count_distinct(points, 1000) == len(np.unique(points, axis=0))
    assert count_distinct(points, 10) == 10


def test_importing_the_engine_leaves_numba_alone():
    modules = ", ".join(f"kmeans_gui.model.methods.{name}" for name in ("catalogue", "seeding", "lloyd"))
    assert (
        subprocess.run([sys.executable, "-c", f"import sys, {modules}; exit('numba' in sys.modules)"]).returncode == 0
    )


def test_the_first_click_compiles_once_even_with_nowhere_to_cache():
    code = """
import numpy as np
from kmeans_gui.model.geometry import distance_kernels
from kmeans_gui.model.methods import lloyd_kernels
from kmeans_gui.model.methods import lloyd
lloyd.warm_up()
points = np.asfortranarray(np.random.default_rng(0).normal(size=(50, 3)))
points.flags.writeable = False
lloyd.assign(points, points[::9], "manhattan")
lloyd.lloyd(points, points[::9], max_iter=np.int32(5), epsilon=0)
print(len(distance_kernels.label_rows.signatures), len(lloyd_kernels.assign.signatures))
"""
    nowhere = {**os.environ, "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    assert subprocess.check_output([sys.executable, "-c", code], env=nowhere).split() == [b"1", b"1"]
