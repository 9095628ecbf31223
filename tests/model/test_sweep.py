import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import load_wine, make_circles
from sklearn.metrics import calinski_harabasz_score, silhouette_samples, silhouette_score
from sklearn.preprocessing import scale

from kmeans_gui.model import KMeansError, sweep
from kmeans_gui.model.analysis.choose_k.verdict import Caveat
from kmeans_gui.model.analysis.profiles.silhouette import silhouettes
from kmeans_gui.model.basics import Cancelled

METRICS = ["euclidean", "manhattan"]


def blobs(k, each=40, columns=2, seed=0):
    """Round clusters on a shaken grid."""
    rng = np.random.default_rng(seed)
    centres = np.zeros((k, columns))
    centres[:, :2] = np.column_stack(np.divmod(np.arange(k), np.ceil(k**0.5))) * 9 + rng.uniform(size=(k, 2))
    return np.repeat(centres, each, axis=0) + rng.normal(size=(k * each, columns))


def by_name(found):
    return {criterion.name: criterion for criterion in found.verdict.criteria}


def test_clear_clusters_get_a_unanimous_verdict():
    arrived, shares = [], []
    found = sweep(blobs(4), on_run=arrived.append, progress=shares.append)
    assert (found.elbow, found.suggested_k) == (4, 4)
    assert found.verdict.sentence == "4 groups, and 5 of 5 criteria agree. Take k = 4."
    assert (found.verdict.status, found.verdict.method, found.verdict.caveats) == ("clusters", "kmeans", ())
    assert found.verdict.explained == pytest.approx(1 - found.runs[4].sse / found.runs[1].sse)
    assert list(found.runs) == list(range(1, 11)) and arrived == list(found.runs.values())
    assert np.all(np.diff([run.sse for run in arrived]) < 0)
    assert 0 <= min(shares) < max(shares) <= 1


@pytest.mark.parametrize("k,each,columns", [(2, 8, 2), (3, 5, 2), (7, 60, 12), (10, 40, 2), (11, 40, 3), (30, 30, 2)])
def test_the_number_of_clusters_is_found_within_the_usual_range_or_beyond(k, each, columns):
    found = sweep(blobs(k, each, columns))
    assert found.suggested_k == k
    assert list(found.runs) == list(range(1, len(found.runs) + 1))


def test_real_data():
    assert sweep(scale(load_wine().data)).suggested_k == 3


def test_neither_units_nor_a_range_that_holds_the_answer_matter():
    points = blobs(6)
    for unit, k_max in (1e-100, 6), (1, 7), (1e100, 25):
        found = sweep((points + 1e6) * unit, k_max)
        assert (found.elbow, found.suggested_k, max(found.runs)) == (6, 6, k_max)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", ["uniform", "normal", "wide", "ratings", "answers", "logged counts", "categories"])
def test_data_without_structure_has_no_clusters(kind, metric):
    rng = np.random.default_rng(3)
    points = {
        "uniform": rng.uniform(size=(300, 2)),
        "normal": rng.normal(size=(300, 1)),
        "wide": rng.normal(size=(60, 300)),
        "ratings": rng.integers(1, 6, size=(300, 2)),
        "answers": rng.integers(2, size=(300, 3)),
        "logged counts": np.log1p(rng.poisson(1.5, size=(1500, 2))),
        "categories": np.hstack([np.eye(count)[rng.integers(count, size=600)] for count in (3, 2, 4)]),
    }[kind]
    found = sweep(points, metric=metric)
    assert (found.verdict.status, found.elbow, found.suggested_k) == ("none", None, 1)
    assert found.verdict.sentence.startswith("No clusters found")


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", ["measures", "skewed", "ratings", "with a category"])
def test_columns_that_go_together_give_usable_segments(kind, metric):
    rng = np.random.default_rng(4)
    cloud = rng.normal(size=(800, 5)) + rng.normal(size=(800, 1))
    points = {
        "measures": cloud,
        "skewed": np.exp(cloud / 3),
        "ratings": np.round(cloud).clip(-2, 2),
        "with a category": np.hstack([cloud, 2 * np.eye(3)[rng.integers(3, size=800)]]),
    }[kind]
    found = sweep(points, metric=metric)
    k, verdict = found.suggested_k, found.verdict
    assert verdict.status == "continuum" and 2 <= k <= 8 and min(found.runs[k].sizes) > 40
    assert (
        verdict.sentence
        == f"No natural groups. As segments, k = {k} explains {verdict.explained:.0%} of the variation."
    )
    assert sweep(points[::-1][:600], metric=metric, seed=1).suggested_k == k


def test_one_ring_has_structure_but_no_groups():
    points, labels = make_circles(1200, noise=0.08, random_state=0)
    assert sweep(points[labels == 0]).verdict.status == "continuum"


def test_a_textbook_exercise_gets_its_elbow():
    verdict = sweep([[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]]).verdict
    assert (verdict.status, verdict.elbow, verdict.suggested_k) == ("too_few_rows", 3, 3)
    assert verdict.sentence.endswith("The elbow is at k = 3.")


def test_nothing_is_claimed_where_nothing_was_tested():
    assert sweep(np.ones((50, 2))).verdict.sentence.startswith("Too few different rows")
    assert sweep(blobs(3), 1).verdict.sentence.startswith("Only k = 1 was tried")


@pytest.mark.parametrize("metric", METRICS)
def test_an_even_box_with_one_long_side_has_no_clusters(metric):
    assert sweep(np.random.default_rng(0).uniform(size=(500, 5)) * [4, 1, 1, 1, 1], metric=metric).suggested_k == 1


def test_skewed_columns_are_not_clusters():
    found = sweep(np.random.default_rng(2).lognormal(0, 0.8, size=(2000, 4)))
    assert (found.verdict.status, found.suggested_k, len(found.runs)) == ("none", 1, 10)


@pytest.mark.parametrize("metric", METRICS)
def test_a_stray_row_is_not_counted_as_a_group(metric):
    found = sweep(np.vstack([blobs(3, 60), [[25, 25]]]), metric=metric)
    assert found.verdict.sentence.endswith("criteria agree. Take k = 3. The tests leave out 1 stray row.")
    assert sorted(found.runs[found.suggested_k].sizes) == [60, 60, 61]
    expected = silhouette_score(blobs(3, 60), np.repeat(range(3), 60), metric=metric)
    assert max(by_name(found)["Silhouette"].values) == pytest.approx(expected)


@pytest.mark.parametrize("k", [3, 9])
def test_strays_that_take_centroids_leave_one_for_every_group(k):
    arrived = []
    found = sweep(np.vstack([blobs(k), [[1e4, 0], [0, -1e5]]]), on_run=arrived.append)
    assert found.verdict.sentence.startswith(f"{k} groups, and 5 of 5 criteria agree. Take k = {k + 2}.")
    assert found.verdict.caveats == (Caveat("strays", 2), Caveat("stray_clusters", 2))
    assert sorted(found.runs[found.suggested_k].sizes) == [1, 1] + [40] * k
    assert arrived == list(found.runs.values())


def test_strays_that_fill_a_set_range_are_named():
    found = sweep(np.vstack([blobs(3), [[1e4, 0]]]), 3)
    assert (found.suggested_k, len(found.runs)) == (3, 3)
    assert found.verdict.caveats == (Caveat("strays", 1), Caveat("short_range", 3))


def test_a_stray_row_makes_no_clusters_of_noise():
    found = sweep(np.vstack([blobs(1, 200), [[500, 0]]]))
    assert found.suggested_k == 1 and found.verdict.sentence.endswith("leave out 1 stray row.")


def test_long_shapes_are_counted_and_not_sliced():
    bars = np.random.default_rng(0).uniform(size=(750, 2)) * [40, 1.5] + np.repeat([[0, 0], [0, 5], [0, 10]], 250, 0)
    rings = make_circles(800, noise=0.04, factor=0.4, random_state=0)[0]
    for points, k in (bars, 3), (rings, 2):
        found = sweep(points)
        assert (found.verdict.status, found.suggested_k) == ("shapes", k)
        assert found.verdict.sentence.startswith(f"{k} groups, but k-means cuts across them.")
    assert len(found.runs) == 10 and found.verdict.sentence.endswith("Take linkage with k = 2.")


def test_more_shapes_than_the_usual_range_widen_it():
    lines = np.random.default_rng(0).uniform(size=(1800, 2)) * [30, 0.3] + np.repeat(np.arange(12), 150)[:, None] * [
        0,
        3,
    ]
    found = sweep(lines)
    assert (found.verdict.status, found.suggested_k, list(found.runs)) == ("shapes", 12, list(range(1, 13)))


def test_empty_space_overrules_criteria_that_would_halve_two_slabs():
    slab = np.random.default_rng(0).uniform([0.2, 0], [1.5, 2.2], size=(500, 2))
    found = sweep(np.vstack([slab, slab * [-1, 1]]))
    assert (found.verdict.status, found.suggested_k) == ("clusters", 2)
    assert list(found.runs[2].sizes) == [500, 500]


def test_a_rating_beside_a_measurement_makes_no_separate_groups():
    rng = np.random.default_rng(0)
    found = sweep(np.column_stack([rng.integers(5, size=600), rng.normal(size=600) * 2]))
    assert found.suggested_k == 1


def test_a_range_that_ends_too_soon_is_named():
    found = sweep(blobs(4) * [1, 0] + np.repeat([[0, 0], [0, 30], [0, 90], [0, 270]], 40, 0) + blobs(1, 160), 3)
    assert found.verdict.sentence.endswith("Take k = 3. There may be more: the range ends at 3.")


def test_clusters_are_found_in_ratings_and_in_repeated_points():
    assert sweep(np.round(blobs(3, 100, 3) / 2)).suggested_k == 3
    assert sweep(np.repeat([[0, 0], [10, 0], [0, 10]], 20, axis=0)).suggested_k == 3


def test_criteria_agree_with_scikit_learn():
    points = blobs(3, columns=4)
    found = sweep(points, 6)
    for name, oracle in ("Silhouette", silhouette_score), ("Calinski-Harabasz", calinski_harabasz_score):
        criterion = by_name(found)[name]
        assert criterion.ks == (2, 3, 4, 5, 6) and criterion.sample_size is None
        assert criterion.values == pytest.approx([oracle(points, found.runs[k].labels) for k in criterion.ks])
    information = by_name(found)["BIC"]
    assert not information.higher_is_better and information.choice == np.argmin(information.values) + 1 == 3


def test_manhattan_distance_has_its_own_criteria():
    points = blobs(4)
    found = sweep(points, 6, metric="manhattan")
    assert found.verdict.sentence == "4 groups, and 3 of 3 criteria agree. Take k = 4."
    assert list(by_name(found)) == ["Silhouette", "Gap statistic"]
    expected = silhouette_score(points, found.runs[2].labels, metric="manhattan")
    assert by_name(found)["Silhouette"].values[0] == pytest.approx(expected)


def test_large_data_says_which_criteria_used_a_sample():
    found = sweep(blobs(3, 4000), 5)
    assert found.suggested_k == 3
    assert [name for name, one in by_name(found).items() if not one.sample_size] == ["Calinski-Harabasz"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    arrays(np.float64, st.tuples(st.integers(1, 30), st.integers(1, 3)), elements=st.sampled_from([0, 1, 2, 7, 1e6])),
    st.sampled_from([None, 1, 2, 40]),
    st.sampled_from(METRICS),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_small_table_gets_a_verdict_that_can_be_saved(points, k_max, metric):
    found = sweep(points, k_max, metric=metric)
    assert max(found.runs) == min(len(np.unique(points, axis=0)), k_max or 10)
    assert found.suggested_k in found.runs and found.elbow in (None, *found.runs)
    assert set(re.findall(r"k = (\d+)", found.verdict.sentence)) <= {str(found.suggested_k)}
    for criterion in found.verdict.criteria:
        assert len(criterion.ks) == len(criterion.values) and np.isfinite(criterion.values).all()
        assert criterion.choice in (None, *criterion.ks)


@pytest.mark.parametrize("k_max", [0, 257, 2.5])
def test_a_bad_range_is_refused(k_max):
    with pytest.raises(KMeansError, match="largest k"):
        sweep(blobs(2), k_max)


def test_the_verdict_can_be_cancelled():
    def cancel(done):
        if done > 0.8:
            raise Cancelled

    with pytest.raises(Cancelled):
        sweep(blobs(2), progress=cancel)


@pytest.mark.parametrize("metric", METRICS)
def test_each_silhouette_agrees_with_scikit_learn(metric):
    points, labels = blobs(3, 23), np.repeat([0, 1, 4], 23)
    labels[5] = 3  # alone, and cluster 2 is empty
    found = silhouettes(points, labels, metric=metric)
    assert not found.sampled and found.values == pytest.approx(silhouette_samples(points, labels, metric=metric))
    assert not silhouettes(points, np.zeros(69, int), metric=metric).values.any()


def test_sampled_silhouettes_have_rows_of_every_cluster():
    points, labels = blobs(2, 20_000), np.repeat([0, 1], 20_000)
    points[:3], labels[:3] = 100, 2
    found = silhouettes(points, labels)
    assert found.sampled and found.values[labels[found.rows] == 2].tolist() == [1, 1, 1]


def test_a_gap_that_chance_left_in_one_of_three_plain_groups_makes_no_fourth():
    groups = np.arange(90) % 3
    for seed in range(100, 130):
        rng = np.random.default_rng(seed)
        age, income = 25 + 18 * groups + rng.integers(6, size=90), rng.normal(20_000 + 25_000 * groups, 2000)
        score, visits = rng.normal(np.array([80, 20, 50])[groups], 4), rng.integers(1, 9, 90) + 5 * groups
        points = np.column_stack([age, income, score, visits])
        assert sweep(points / points.std(axis=0)).suggested_k == 3


@pytest.mark.parametrize("k", [3, 4])
def test_close_stripes_side_by_side_are_all_counted(k):
    for seed in range(20, 23):
        points = np.random.default_rng(seed).normal(size=(1200, 2)) * (6, 1)
        points[:, 1] += 5.5 * (np.arange(len(points)) % k)
        verdict = sweep(points).verdict
        assert (verdict.status, verdict.suggested_k, verdict.method) == ("shapes", k, "mixture")
