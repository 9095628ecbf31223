from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans_gui.model import best_fit
from kmeans_gui.model.analysis.profiles.agreement import adjusted_rand, cross_table, match_clusters
from kmeans_gui.model.analysis.profiles.clusters import explained_share, profiles
from kmeans_gui.model.analysis.profiles.measures import mean_measure, share_measures
from kmeans_gui.model.analysis.profiles.naming import descriptions, suggested_names
from kmeans_gui.model.analysis.profiles.stability import stability
from kmeans_gui.model.methods.catalogue import method_for

NAMES = ["income", "spending", "constant"]


@pytest.fixture
def shoppers():
    centres = np.repeat([[90, 10], [50, 50], [10, 90]], 60, axis=0)
    return np.column_stack([centres + np.random.default_rng(0).normal(size=(180, 2)) * [4, 2], np.full(180, 0.1)])


@pytest.mark.parametrize("metric,order", [("euclidean", 2), ("manhattan", 1)])
def test_a_profile_has_the_figures_of_its_rows(shoppers, metric, order):
    run = best_fit(shoppers, 3, metric=metric)
    for cluster, profile in enumerate(profiles(shoppers, run.record)):
        rows = np.flatnonzero(run.labels == cluster)
        own = shoppers[rows]
        assert profile.size == len(rows) and np.array_equal(profile.centre, run.centroids[cluster])
        assert profile.spread == pytest.approx(own.std(axis=0))
        assert profile.typical_row == rows[np.linalg.norm(own - profile.centre, order, axis=1).argmin()]
        contrast = (own.mean(axis=0) - shoppers.mean(axis=0))[:2] / shoppers.std(axis=0)[:2]
        assert profile.contrast == pytest.approx([*contrast, 0])


def test_words_name_what_sets_a_cluster_apart(shoppers):
    run = best_fit(shoppers, 3)
    measures = [mean_measure(name, values, run.assignment, 3) for name, values in zip(NAMES, shoppers.T, strict=True)]
    found = descriptions(measures, 3)
    assert sorted(found[run.labels[0]].split(", ")) == ["high income", "low spending"]
    assert found[run.labels[60]] == "near the average" and len(set(suggested_names(measures, 3))) == 3
    assert explained_share(profiles(shoppers, run)) == pytest.approx(1 - run.sse / best_fit(shoppers, 1).sse)


def test_an_empty_cluster(shoppers):
    run = replace(best_fit(shoppers, 2).record, history=np.array([[[50.0, 50, 0], [1e4, 0, 0]]]))
    empty = profiles(shoppers, run)[1]
    assert (empty.size, empty.typical_row) == (0, None)
    assert not empty.contrast.any() and stability(shoppers, run)[1] == 0


def test_a_category_is_described_by_its_over_represented_value_and_not_its_commonest():
    places, labels = np.array([0, 0, 0, 1, 1, -1, *[0] * 9, -1]), np.repeat(np.uint8([0, 1, 2]), [6, 9, 1])
    common, rare = measures = list(share_measures("plan", ("basic", "gold"), places, labels, 3))
    assert common.clusters[:2].tolist() == [0.6, 1] and np.isnan(rare.clusters[2])
    assert descriptions(measures, 3)[0] == "plan: gold 40% (all 14%)"


@pytest.mark.parametrize("columns", [2, 80])
def test_real_clusters_are_stable_and_the_halves_of_a_round_one_are_not(columns):
    points = np.random.default_rng(1).normal(size=(600, columns))
    points[:100, 0] += 12
    points[:100] *= 0.5
    run = best_fit(points, 3)
    shares = stability(points, run)
    assert shares[run.labels[0]] == 1 and np.delete(shares, run.labels[0]).max() < 0.95


def test_a_rare_far_cluster_is_stable_in_large_data():
    points = np.random.default_rng(2).normal(size=(100_000, 2))
    points[:20] += 500
    assert stability(points, best_fit(points, 2)).tolist() == [1, 1]


def test_the_cross_table_skips_negative_codes_and_takes_narrow_labels():
    table = cross_table(np.array([255, 255, 0, 3], np.uint8), np.array([2, 2, 1, -1]), 256, 3)
    assert (table[255, 2], table[0, 1], table.sum()) == (2, 1, 3)


@pytest.mark.parametrize("rows,kinds", [(1, 1), (6, 1), (50, 4), (300_000, 2)])
def test_adjusted_rand_agrees_with_scikit_learn(rows, kinds):
    rng = np.random.default_rng(rows)
    a = rng.integers(kinds, size=rows)
    b = np.where(rng.random(rows) < 0.7, a, rng.integers(kinds, size=rows))
    assert adjusted_rand(cross_table(a, b, kinds, kinds)) == pytest.approx(adjusted_rand_score(a, b))


def test_clusters_are_matched_one_to_one_by_overlap():
    assert match_clusters(np.array([[0, 9, 0], [3, 8, 0], [0, 2, 0], [0, 0, 0]])).tolist() == [1, 0, -1, -1]
    shuffle = np.random.default_rng(0).permutation(256)
    assert np.array_equal(match_clusters(np.eye(256, dtype=int)[shuffle] * 9 + 1), shuffle)


@pytest.mark.parametrize("method,offset", [("mixture", 5), ("linkage", 0)])
def test_a_cluster_inside_a_ring_has_its_own_profile_and_is_stable(method, offset):
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, 400)
    ring = 8 * np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.vstack([np.full((600, 2), [offset, 0]), ring]) + rng.normal(0, 0.2, (1000, 2))
    run = method_for("euclidean", method).best_fit(points, 2)
    core, outer = sorted(profiles(points, run.record), key=lambda profile: -profile.size)
    assert abs(core.size - 600) <= 1 and core.size + outer.size == 1000
    assert core.typical_row < 600 and run.labels[outer.typical_row] == run.labels[-1]
    assert outer.spread == pytest.approx(points[run.labels == run.labels[-1]].std(axis=0))
    assert stability(points, run.record).min() >= 0.9
