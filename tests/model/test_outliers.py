from functools import partial

import numpy as np
import pytest

from kmeans_gui.model import KMeansError, best_fit, outliers
from kmeans_gui.model.analysis.outliers.scores import top_threshold
from kmeans_gui.model.methods.catalogue import method_for

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SCORES = ["neighbours", "relative", "distance"]


@pytest.fixture(params=SCORES[:2])
def score(request):
    """The scores that allow for each cluster's spread."""
    return request.param


def clusters(sizes=(500, 500), spreads=(1, 2), columns=2, seed=0):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(sum(sizes), columns)) * np.repeat(spreads, sizes)[:, None]
    points[:, 0] += 30 * np.repeat(np.arange(len(sizes)), sizes)
    return points


def flagged_rows(points, k, metric="euclidean", **options):
    return np.flatnonzero(outliers(points, best_fit(points, k, metric=metric), **options).flagged).tolist()


@pytest.mark.parametrize("k", [1, 3, 6])
@pytest.mark.parametrize("columns,stretch", [(1, 1), (2, 1), (2, 8), (10, 4), (100, 1)])
def test_few_rows_of_gaussian_clusters_are_flagged_whatever_k(columns, stretch, k, score):
    points = clusters((1200, 500, 100), (1, 2, 0.5), columns)
    points[:, -1] *= stretch
    assert len(flagged_rows(points, k, method=score)) < 18


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("k", [2, 3, 5])
@pytest.mark.parametrize("count", [1, 8])
def test_far_rows_cannot_hide_behind_a_centroid(count, k, metric, score):
    points = np.vstack([clusters(), clusters([count], [0.1]) + np.array([10, 90])])
    found = outliers(points, best_fit(points, k, metric=metric).record, method=score)
    assert sorted(found.ranking[:count]) == list(range(1000, 1000 + count))
    assert found.flagged[1000:].all() and found.flagged[:1000].sum() < 10
    assert (found.columns[1000:] == 1).all()


def test_a_huge_outlier_does_not_mask_a_lesser_one(score):
    assert flagged_rows(np.vstack([clusters([300], [1]), [[1e6, 0], [0, 9]]]), 1, method=score) == [300, 301]


def test_many_scattered_outliers_are_all_flagged(score):
    angles = np.linspace(0, 6.2, 40)
    points = np.vstack([clusters([500], [1]), 15 * np.column_stack([np.cos(angles), np.sin(angles)])])
    assert flagged_rows(points, 1, method=score) == list(range(500, 540))


@pytest.mark.parametrize("sizes", [(20, 15, 4), (80, 60, 6), (300, 190, 10), (600, 385, 15), (3000, 3000, 60)])
def test_a_real_small_cluster_is_not_flagged(sizes, score):
    assert len(flagged_rows(clusters(sizes, (1, 1, 1)), 3, method=score)) <= sum(sizes) // 500


@pytest.mark.parametrize("spread", [0.05, 20])
def test_a_dozen_far_rows_that_spread_unlike_any_cluster_are_flagged(spread, score):
    points = np.vstack([clusters(), clusters([12], [spread]) + np.array([10, 300])])
    assert flagged_rows(points, 3, method=score)[-12:] == list(range(1000, 1012))


def test_the_score_is_relative_to_the_spread_unless_plain_distance_is_asked_for(score):
    points = np.vstack([clusters(spreads=(0.2, 3)), [[0, 3]]])
    run = best_fit(points, 2)
    relative, plain = outliers(points, run, method=score), outliers(points, run, method="distance")
    assert relative.ranking[0] == 1000 and 500 <= plain.ranking[0] < 1000
    expected = np.linalg.norm(points - run.centroids[run.labels], axis=1)
    assert plain.scores == pytest.approx(expected) and relative.distances == pytest.approx(expected)
    assert plain.flagged.sum() < 10


def test_scores_do_not_depend_on_units(score):
    points = clusters()
    scores = [
        outliers(scaled, best_fit(scaled, 2), method=score).scores for scaled in (points, points * 1e-60, points + 1e8)
    ]
    assert scores[1] == pytest.approx(scores[0]) and scores[2] == pytest.approx(scores[0], abs=1e-5)


@pytest.mark.parametrize("method", SCORES)
def test_a_filled_cell_never_makes_a_row_odd(method):
    points = clusters(spreads=(1, 1))
    points[[3, 700], 0], points[700, 1] = 15, 12
    filled = np.zeros(points.shape, bool)
    filled[[3, 700], 0] = True
    run = best_fit(points, 2)
    assert outliers(points, run, method=method).flagged[3]
    found = outliers(points, run, method=method, filled=filled)
    assert not found.flagged[3] and found.flagged[700] and found.columns[700] == 1


def test_rows_with_no_spread(score):
    flagged = partial(flagged_rows, method=score)
    stacks = np.repeat([[0.1, 0.7], [5.3, 5.1]], 50, axis=0)
    assert flagged(stacks, 2) == flagged(stacks, 1) == flagged(stacks[:1], 1) == []
    for k in 2, 3:
        assert flagged(np.vstack([stacks, [[2, 9]]]), k) == [100]
    assert flagged(np.random.default_rng(0).integers(1, 6, size=(900, 2)), 12) == []


@pytest.mark.parametrize("method", SCORES)
def test_new_rows_are_judged_by_the_old_spreads(method):
    points = clusters()
    found = outliers(points, best_fit(points, 2), method=method)
    assert found.judge(points[:7]).scores == pytest.approx(found.scores[:7])
    new = found.judge([[30, 1], *[[0, 50]] * 200])
    assert new.threshold == found.threshold and new.flagged.tolist() == [False] + [True] * 200
    assert not found.judge([[0, 50]], np.array([[False, True]])).flagged[0]


def test_the_default_score_is_the_same_for_any_small_k():
    points = np.vstack([clusters((500, 500, 500), (1, 1, 1)), [[15, 0]]])
    first, *others = (outliers(points, best_fit(points, k)) for k in (1, 2, 3, 8))
    assert all(np.array_equal(first.scores, other.scores) for other in others)
    assert first.ranking[0] == 1500 and first.flagged[1500]


@pytest.mark.parametrize("rows", [130, 300])
def test_a_burst_of_similar_rows_ranks_first_even_with_a_centroid_of_its_own(rows):
    points = np.vstack([clusters((3000, 3000)), clusters([rows], [0.05]) + np.array([15, 25])])
    found = outliers(points, best_fit(points, 3))
    assert found.ranking[:rows].min() == 6000
    assert found.flagged[6000:].all() == (rows < 0.03 * len(points))


@pytest.mark.parametrize("seed", range(3))
def test_a_row_that_is_odd_in_everything_outranks_one_rare_count(seed):
    rng = np.random.default_rng(seed)
    points = np.column_stack([rng.normal(size=(5000, 12)), rng.poisson(0.002, (5000, 6))])
    points[:30, :12] += rng.choice([-3, 3], (30, 12))
    points /= points.std(axis=0)
    assert (outliers(points, best_fit(points, 1)).ranking[:30] < 30).sum() >= 28


@pytest.mark.parametrize("columns,value", [(2, 7), (10, 12), (40, 20)])
def test_a_row_that_is_far_out_in_one_column_is_flagged_and_names_it(columns, value):
    points = clusters([2000], [1], columns)
    points[5, 1] = value
    found = outliers(points, best_fit(points, 1))
    assert found.ranking[0] == 5 and found.flagged[5] and found.columns[5] == 1


def test_the_neighbours_score_against_a_plain_reference():
    points = clusters(columns=5)
    found = outliers(points, best_fit(points, 2))
    learnt = found.norm.learnt
    knees = 2 * np.sqrt(np.maximum(points.var(axis=0), points.var(axis=0).mean()))
    compressed = knees * np.arcsinh((points - np.median(points, axis=0)) / knees)
    stand_ins = np.repeat(learnt.summary, np.round(learnt.shares * 100).astype(int), axis=0)
    nearest = np.sort(np.abs(compressed[:, None] - stand_ins).sum(axis=2), axis=1)[:, :100]
    assert len(stand_ins) == 1000 and found.scores == pytest.approx(nearest.mean(axis=1) / learnt.reach)


@pytest.mark.parametrize("method", SCORES)
def test_clean_rings_are_not_flagged_and_distances_are_to_a_rows_own_centre(method):
    rng = np.random.default_rng(0)
    angles, radii = rng.uniform(0, 2 * np.pi, 1200), np.repeat([1, 4], 600) + rng.uniform(-0.1, 0.1, 1200)
    points = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    run = method_for("euclidean", "linkage").best_fit(points, 2)
    found = outliers(points, run.record, method=method)
    assert run.sizes.tolist() == [600, 600] and not found.flagged.any()
    assert found.distances == pytest.approx(np.linalg.norm(points - run.centroids[run.labels], axis=1))
    new = found.judge([*points[[0, -1]], [12, 0]])
    assert new.distances[:2] == pytest.approx(found.distances[[0, -1]]) and new.flagged.tolist() == [False, False, True]


@pytest.mark.parametrize("method", SCORES)
def test_a_mixtures_rows_keep_their_clusters(method):
    points = clusters(spreads=(1, 12))
    run = method_for("euclidean", "mixture").best_fit(points, 2)
    found, to_each = outliers(points, run, method=method), np.linalg.norm(points[:, None] - run.centroids, axis=2)
    assert (to_each.argmin(axis=1) != run.labels).any() and found.flagged.sum() < 10
    assert found.distances == pytest.approx(to_each[np.arange(1000), run.labels])


def test_the_threshold_for_the_top_rows_or_a_share():
    scores = np.array([5.0, 1, 3, 3, 0, 2, 9, 0.5, 0.2, 0.1])
    counts = [int((scores > top_threshold(scores, rows=rows)).sum()) for rows in (0, 1, 2, 3, 4, 10, 99)]
    assert counts == [0, 1, 2, 4, 4, 10, 10]
    assert top_threshold(scores, share=0.2) == top_threshold(scores, rows=2) == 4
    for wrong in {}, {"rows": 1, "share": 0.1}, {"rows": -1}, {"rows": 1.5}, {"share": 2}, {"share": float("nan")}:
        with pytest.raises(KMeansError):
            top_threshold(scores, **wrong)


def test_refusals():
    points = clusters()
    run = best_fit(points, 2)
    with pytest.raises(KMeansError, match="relative or distance"):
        outliers(points, run, method="forest")
    with pytest.raises(KMeansError, match="filled"):
        outliers(points, run, filled=np.zeros((3, 2), bool))
    with pytest.raises(KMeansError, match="columns"):
        outliers(points, run).judge([[1, 2, 3]])
