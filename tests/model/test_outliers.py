import numpy as np
import pytest

from kmeans_gui.model import KMeansError, best_fit, outliers

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def clusters(sizes=(500, 500), spreads=(1, 2), columns=2, seed=0):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(sum(sizes), columns)) * np.repeat(spreads, sizes)[:, None]
    points[:, 0] += 30 * np.repeat(np.arange(len(sizes)), sizes)
    return points


def flagged_rows(points, k, metric="euclidean", **options):
    return np.flatnonzero(outliers(points, best_fit(points, k, metric=metric), **options).flagged).tolist()


@pytest.mark.parametrize("k", [1, 3, 6])
@pytest.mark.parametrize("columns,stretch", [(1, 1), (2, 1), (2, 8), (10, 4), (100, 1)])
def test_few_rows_of_gaussian_clusters_are_flagged_whatever_k(columns, stretch, k):
    points = clusters((1200, 500, 100), (1, 2, 0.5), columns)
    points[:, -1] *= stretch
    assert len(flagged_rows(points, k)) < 18


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("k", [2, 3, 5])
@pytest.mark.parametrize("count", [1, 8])
def test_far_rows_cannot_hide_behind_a_centroid(count, k, metric):
    points = np.vstack([clusters(), clusters([count], [0.1]) + np.array([10, 90])])
    found = outliers(points, best_fit(points, k, metric=metric).record)
    assert sorted(found.ranking[:count]) == list(range(1000, 1000 + count))
    assert found.flagged[1000:].all() and found.flagged[:1000].sum() < 10
    assert (found.columns[1000:] == 1).all()


def test_a_huge_outlier_does_not_mask_a_lesser_one():
    assert flagged_rows(np.vstack([clusters([300], [1]), [[1e6, 0], [0, 9]]]), 1) == [300, 301]


def test_many_scattered_outliers_are_all_flagged():
    angles = np.linspace(0, 6.2, 40)
    points = np.vstack([clusters([500], [1]), 15 * np.column_stack([np.cos(angles), np.sin(angles)])])
    assert flagged_rows(points, 1) == list(range(500, 540))


@pytest.mark.parametrize("sizes", [(20, 15, 4), (80, 60, 6), (300, 190, 10), (600, 385, 15), (3000, 3000, 60)])
def test_a_real_small_cluster_is_not_flagged(sizes):
    assert len(flagged_rows(clusters(sizes, (1, 1, 1)), 3)) <= sum(sizes) // 500


@pytest.mark.parametrize("spread", [0.05, 20])
def test_a_dozen_far_rows_that_spread_unlike_any_cluster_are_flagged(spread):
    points = np.vstack([clusters(), clusters([12], [spread]) + np.array([10, 300])])
    assert flagged_rows(points, 3)[-12:] == list(range(1000, 1012))


def test_the_score_is_relative_to_the_spread_unless_plain_distance_is_asked_for():
    points = np.vstack([clusters(spreads=(0.2, 3)), [[0, 3]]])
    run = best_fit(points, 2)
    relative, plain = outliers(points, run), outliers(points, run, method="distance")
    assert relative.ranking[0] == 1000 and 500 <= plain.ranking[0] < 1000
    expected = np.linalg.norm(points - run.centroids[run.labels], axis=1)
    assert plain.scores == pytest.approx(expected) and relative.distances == pytest.approx(expected)
    assert plain.flagged.sum() < 10


def test_scores_do_not_depend_on_units():
    points = clusters()
    scores = [outliers(scaled, best_fit(scaled, 2)).scores for scaled in (points, points * 1e-60, points + 1e8)]
    assert scores[1] == pytest.approx(scores[0]) and scores[2] == pytest.approx(scores[0], abs=1e-5)


@pytest.mark.parametrize("method", ["relative", "distance"])
def test_a_filled_cell_never_makes_a_row_odd(method):
    points = clusters(spreads=(1, 1))
    points[[3, 700], 0], points[700, 1] = 15, 12
    filled = np.zeros(points.shape, bool)
    filled[[3, 700], 0] = True
    run = best_fit(points, 2)
    assert outliers(points, run, method=method).flagged[3]
    found = outliers(points, run, method=method, filled=filled)
    assert not found.flagged[3] and found.flagged[700] and found.columns[700] == 1


def test_rows_with_no_spread():
    stacks = np.repeat([[0.1, 0.7], [5.3, 5.1]], 50, axis=0)
    assert flagged_rows(stacks, 2) == flagged_rows(stacks, 1) == flagged_rows(stacks[:1], 1) == []
    for k in 2, 3:
        assert flagged_rows(np.vstack([stacks, [[2, 9]]]), k) == [100]
    assert flagged_rows(np.random.default_rng(0).integers(1, 6, size=(900, 2)), 12) == []


@pytest.mark.parametrize("method", ["relative", "distance"])
def test_new_rows_are_judged_by_the_old_spreads(method):
    points = clusters()
    found = outliers(points, best_fit(points, 2), method=method)
    assert found.judge(points[:7]).scores == pytest.approx(found.scores[:7])
    new = found.judge([[30, 1], *[[0, 50]] * 200])
    assert new.threshold == found.threshold and new.flagged.tolist() == [False] + [True] * 200
    assert not found.judge([[0, 50]], np.array([[False, True]])).flagged[0]


def test_refusals():
    points = clusters()
    run = best_fit(points, 2)
    with pytest.raises(KMeansError, match="relative or distance"):
        outliers(points, run, method="forest")
    with pytest.raises(KMeansError, match="filled"):
        outliers(points, run, filled=np.zeros((3, 2), bool))
    with pytest.raises(KMeansError, match="columns"):
        outliers(points, run).judge([[1, 2, 3]])
