from itertools import count, islice, product

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

from kmeans_gui.model import KMeansError, best_fit, lloyd
from kmeans_gui.model.basics import Cancelled
from kmeans_gui.model.engine import parallel
from kmeans_gui.model.geometry.assignment import assign
from kmeans_gui.model.methods.search.best_fit import best_fits, quick_costs
from tests.benchmarks.harness import dataset

METRICS = ["euclidean", "manhattan"]
IRIS_BEST = [152.347952, 78.851441, 57.228473, 46.446182, 39.039987, 34.298230, 29.988944, 27.786092, 25.834055]


def grid_of_blobs(side, each):
    centres = np.array(list(product(range(side), repeat=2))) * 7.0
    return np.repeat(centres, each, axis=0) + np.random.default_rng(0).normal(size=(side**2 * each, 2)), centres


@pytest.mark.parametrize("seed", range(4))
def test_iris_reaches_the_best_known_sse(seed):
    assert [run.sse for run in best_fits(load_iris().data, range(2, 11), seed=seed)] == pytest.approx(IRIS_BEST)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("copies", [1, [1, 9, 2, 30, 1, 4, 12]])
def test_a_tiny_table_reaches_the_best_of_all_partitions(metric, copies):
    points = np.repeat(dataset("uniform", 7, 2), copies, axis=0)
    centre, power = (np.mean, 2) if metric == "euclidean" else (np.median, 1)

    def cost(labels):
        groups = (points[np.repeat(labels, copies) == j] for j in set(labels))
        return sum((np.abs(group - centre(group, axis=0)) ** power).sum() for group in groups)

    assert best_fit(points, 3, metric=metric).sse == pytest.approx(min(map(cost, product(range(3), repeat=7))))


@pytest.mark.parametrize(
    "side,each,metric", [(5, 30, "euclidean"), (8, 400, "euclidean"), (16, 20, "euclidean"), (5, 500, "manhattan")]
)
def test_every_blob_gets_a_centroid(side, each, metric):
    points, centres = grid_of_blobs(side, each)
    for seed in range(3):
        assert len(set(assign(best_fit(points, side**2, seed=seed, metric=metric).centroids, centres))) == side**2


def test_a_few_far_rows_of_a_large_table_get_their_own_cluster():
    points = dataset("separate", 400_000, 3, k=4)
    points[[5, 123_456, 399_999]] += 3000
    for seed in range(3):
        assert best_fit(points, 5, seed=seed).sizes.min() == 3


@pytest.mark.parametrize("kind", ["separate", "overlapping", "duplicates"])
def test_it_is_no_worse_than_ten_restarts(kind):
    points = dataset(kind, 12_000, 16, k=12)
    assert best_fit(points, 12).sse <= KMeans(12, n_init=10, random_state=0).fit(points).inertia_ * (1 + 1e-5)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("n,unit", [(200, 1e-9), (200, 1), (3000, 1e-9), (20_000, 1e-9), (20_000, 1)])
def test_it_plays_back_as_lloyd_from_its_start(n, unit, metric):
    points = np.round(dataset("overlapping", n, 3) / unit) * unit
    run = best_fit(points, 6, metric=metric)
    plain = lloyd(points, run.history[0], metric=metric, max_iter=1000)
    labels = np.array([assign(points, centroids, metric) for centroids in run.history])
    assert np.array_equal(run.history[: len(run.history) - run.polished], plain.history)
    assert np.array_equal(run.labels, labels[-1])
    assert run.changed.tolist() == [n, *(labels[1:] != labels[:-1]).sum(axis=1)]
    assert lloyd(points, run.centroids, metric=metric).costs == pytest.approx([run.sse])
    assert (np.diff(run.centroids.sum(axis=1)) >= -1e-8 * np.ptp(run.centroids)).all()


def test_the_best_fit_to_a_small_table_has_steps_to_play():
    points = dataset("overlapping", 200, 4)
    assert min(run.iterations for run in best_fits(points, range(2, 11))) > 0


def test_a_polish_is_a_last_step_that_lowers_the_sse():
    run = best_fit(dataset("uniform", 1000, 30), 10)
    assert run.polished and run.costs[-1] < run.costs[-2] and run.changed[-1] > 0


def test_the_same_groups_get_the_same_numbers_for_any_seed_and_row_order():
    points = dataset("separate", 600, 3, k=5)
    labels = best_fit(points, 5).labels
    for seed in range(1, 5):
        order = np.random.default_rng(seed).permutation(len(points))
        assert np.array_equal(best_fit(points[order], 5, seed=seed).labels, labels[order])


@pytest.mark.parametrize("rows", [300, 150_000])
def test_the_result_does_not_depend_on_the_cores(rows, monkeypatch):
    points = dataset("uniform", rows, 3)
    run = best_fit(points, 7, seed=3)
    monkeypatch.setattr(parallel, "CORES", 1)
    assert np.array_equal(best_fit(points, 7, seed=3).history, run.history)


@pytest.mark.parametrize("metric", METRICS)
def test_best_fits_are_lazy_never_rise_and_match_best_fit(metric):
    points = dataset("overlapping", 1200, 2)
    runs = list(islice(best_fits(points, count(1), metric=metric), 8))
    assert [run.k for run in runs] == list(range(1, 9))
    assert (np.diff([run.sse for run in runs]) < 0).all()
    assert np.array_equal(runs[4].history, best_fit(points, 5, metric=metric).history)


@pytest.mark.parametrize("metric", METRICS)
def test_quick_costs_are_near_the_best(metric):
    points = dataset("uniform", 2000, 3)
    ratios = quick_costs(points, 8, metric=metric) / [run.sse for run in best_fits(points, range(1, 9), metric=metric)]
    assert ratios.min() > 0.99 and ratios.max() < 1.2
    assert quick_costs([[0], [0], [3]], 4, metric=metric).tolist()[1:] == [0, 0, 0]


def test_progress_rises_and_can_cancel():
    points, shares = dataset("uniform", 30_000, 4), []
    best_fit(points, 6, progress=shares.append)
    assert shares == sorted(shares) and 0 <= shares[0] < 0.5 < shares[-1] <= 1

    def cancel_midway(done):
        if done > 0.4:
            raise Cancelled

    with pytest.raises(Cancelled):
        best_fit(points, 6, progress=cancel_midway)


@pytest.mark.parametrize("k,cause", [(0, "1 or more"), (1.5, "whole"), (5, "distinct"), (4, "differ too little")])
def test_refusals_name_their_cause(k, cause):
    with pytest.raises(KMeansError, match=cause):
        best_fit([[0], [0], [1e-200], [1], [2]], k)


def test_the_order_of_the_columns_does_not_change_the_numbers():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(6, 3))[rng.integers(6, size=300)] * 9 + rng.normal(size=(300, 3))
    assert np.array_equal(best_fit(points, 6).labels, best_fit(points[:, ::-1], 6).labels)
