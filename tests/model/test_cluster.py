"""The choice of method, and `cluster`, which runs what the verdict recommends."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from kmeans_gui.model import KMeansError, best_fit, cluster, sweep
from kmeans_gui.model.analysis.cluster import choose_method
from kmeans_gui.model.basics import Cancelled
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.samples.generators import GENERATORS, generate
from kmeans_gui.model.session.file.migrations import migrated


def sprayed_moons(radius, passes):
    """Two strokes of the spray, in pixels: four points every 6.5, up to 26 from a wavering line."""
    rng, strokes = np.random.default_rng(radius), []
    for times in passes:
        angles = np.tile(np.arange(0, np.pi, 6.5 / radius).repeat(4), times)
        reach = radius * (1 + 0.05 * np.sin(3 * angles + rng.uniform(0, 6)))
        offsets = rng.normal(size=(len(angles), 2)) / 2.2
        offsets *= 26 / np.hypot(*offsets.T).clip(1)[:, None]
        strokes.append(np.column_stack([np.cos(angles), np.sin(angles)]) * reach[:, None] + offsets)
    points = np.vstack([strokes[0], [radius, 0.35 * radius] - strokes[1]])
    return points, np.repeat([0, 1], list(map(len, strokes)))


@pytest.mark.parametrize("scaled", [np.asarray, scale])
@pytest.mark.parametrize("radius,passes", [(100, (1, 1)), (130, (3, 1)), (240, (1, 1)), (160, (4, 4))])
def test_two_moons_drawn_by_hand_get_linkage(radius, passes, scaled):
    points, truth = sprayed_moons(radius, passes)
    verdict = sweep(scaled(points)).verdict
    assert (verdict.status, verdict.suggested_k, verdict.method) == ("shapes", 2, "linkage")
    assert adjusted_rand_score(truth, method_for("euclidean", "linkage").best_fit(scaled(points), 2).labels) > 0.98


@pytest.mark.parametrize("key", sorted(GENERATORS.keys() - {"uniform"}))
def test_every_generator_gets_its_groups_back(key):
    x, y, truth = (column.numbers for column in generate(key).columns)
    run = cluster(np.column_stack([x, y]))
    assert run.k == truth.max() and adjusted_rand_score(truth, run.labels) > 0.97
    assert (run.method == "kmeans") == (key in ("blobs", "grid"))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("rows", [300, 9000])
def test_what_is_recommended_is_what_the_method_then_gives(rows, metric):
    points, truth = make_moons(rows, noise=0.05, random_state=0)
    shares = []
    run = cluster(points, metric=metric, seed=3, progress=shares.append)
    assert (run.method, run.metric) == ("linkage", metric) and adjusted_rand_score(truth, run.labels) > 0.99
    assert np.array_equal(run.labels, method_for(metric, "linkage").best_fit(points, 2, seed=3).labels)
    assert np.array_equal(run.labels, cluster(points, 2, metric=metric, seed=3).labels)
    assert min(shares) >= 0 and max(shares) <= 1


def test_far_rows_do_not_hide_shapes():
    points, truth = make_moons(500, noise=0.05, random_state=0)
    run = cluster(np.vstack([points, [[300, 0], [0, -90]]]))
    assert run.k == 2 and adjusted_rand_score(truth, run.labels[:-2]) == 1


def test_long_groups_that_touch_get_a_mixture():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(600, 2)) * [1, 0.2] + np.repeat([[0, 0], [0.9, 0.85]], 300, axis=0)
    verdict = sweep(points).verdict
    assert (verdict.status, verdict.suggested_k, verdict.method) == ("shapes", 2, "mixture")
    assert choose_method(points, 2) == "mixture"


@pytest.mark.parametrize("spread", [0.5, 1.5])
def test_k_means_stays_where_it_does_as_well(spread):
    points = make_blobs(900, centers=[[0, 0], [6, 0], [3, 5]], cluster_std=spread, random_state=0)[0]
    assert choose_method(points, 3) == "kmeans"
    assert np.array_equal(cluster(points).labels, best_fit(points, 3).labels)


def test_segments_of_one_cloud_stay_with_k_means():
    rng = np.random.default_rng(0)
    assert choose_method(rng.normal(size=(1500, 3)) + rng.normal(size=(1500, 1)), 4) == "kmeans"


@pytest.mark.parametrize("method", ["kmeans", "mixture", "linkage"])
def test_a_named_method_is_used_with_the_verdicts_k_or_a_given_one(method):
    points = make_moons(200, noise=0.04, random_state=0)[0]
    assert [(run.method, run.k) for run in (cluster(points, k, method=method) for k in (None, 3))] == [
        (method, 2),
        (method, 3),
    ]


@pytest.mark.parametrize("k", [1, 2, 7, 25])
def test_any_k_up_to_the_distinct_rows_has_an_answer(k):
    assert cluster(np.random.default_rng(0).integers(5, size=(400, 2)), k).k == k


@pytest.mark.parametrize("options,cause", [({"method": "dbscan"}, "no method"), ({"k": 9}, "distinct rows")])
def test_an_impossible_request_is_refused(options, cause):
    with pytest.raises(KMeansError, match=cause):
        cluster([[0, 1], [2, 3], [4, 5]], **options)


@pytest.mark.parametrize("k", [None, 2])
def test_the_choice_can_be_cancelled(k):
    def cancel(done):
        if done >= 0.4:
            raise Cancelled

    with pytest.raises(Cancelled):
        cluster(make_moons(300, noise=0.05, random_state=0)[0], k, progress=cancel)


@pytest.mark.parametrize(
    "k,sentence,status",
    [
        (4, "Suggested k = 4, and 5 of 5 criteria agree.", "clusters"),
        (2, "No clear k: the rows form 2 separate groups, but k-means cuts across them. See the iVAT.", "shapes"),
        (
            3,
            "No clear k: no gap parts the rows. To divide them anyway, take k = 3 (2 of 5 criteria agree).",
            "continuum",
        ),
        (1, "No clusters found: the rows group no better than random ones.", "none"),
    ],
)
def test_a_verdict_of_format_1_keeps_its_sentence_and_gets_a_status(k, sentence, status):
    stored = {"elbow": None, "suggested_k": k, "sentence": sentence, "criteria": []}
    document = {"session": {"pages": []}, "sweeps": [[{}, {"traces": [], "verdict": stored}]]}
    verdict = migrated(document, 1)["sweeps"][0][1]["verdict"]
    assert (verdict["status"], verdict["suggested_k"], verdict["stored_sentence"]) == (status, k, sentence)
