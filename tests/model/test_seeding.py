from typing import get_args

import numpy as np
import pytest

from kmeans_gui.model import KMeansError
from kmeans_gui.model.engine import parallel
from kmeans_gui.model.methods.seeding import Seeding, chances_after, choose_start, picks_of
from tests.benchmarks.harness import dataset


@pytest.mark.parametrize("seeding", get_args(Seeding))
def test_the_seed_alone_decides(seeding, monkeypatch):
    points = dataset("overlapping", 200_000, 3)
    start = choose_start(points, 5, seeding, seed=1)
    monkeypatch.setattr(parallel, "CORES", 1)
    assert start.shape == (5, 3)
    assert np.array_equal(start, choose_start(points, 5, seeding, seed=1))
    assert not np.array_equal(start, choose_start(points, 5, seeding, seed=2))


@pytest.mark.parametrize("seeding", ["kmeans++", "random_rows", "farthest"])
def test_rows_are_never_chosen_twice_over(seeding):
    points = [[0, 0]] * 500 + [[1, 0], [0, 2]]
    for seed in range(5):
        assert sorted(choose_start(points, 3, seeding, seed=seed).tolist()) == [[0, 0], [0, 2], [1, 0]]


def test_random_positions_fill_the_bounding_box():
    points = dataset("uniform", 1000, 2) * [1, 50] + [100, -7]
    start = choose_start(points, 200, "random_positions")
    assert (start >= points.min(axis=0)).all() and (start <= points.max(axis=0)).all()
    assert (np.ptp(start, axis=0) > 0.9 * np.ptp(points, axis=0)).all()


@pytest.mark.parametrize("metric,order", [("euclidean", 2), ("manhattan", 1)])
def test_farthest_takes_the_row_farthest_from_those_before(metric, order):
    points = dataset("overlapping", 120_000, 3)
    start = choose_start(points, 5, "farthest", metric=metric)
    for count in range(1, 5):
        apart = np.linalg.norm(points[:, None] - start[:count], order, axis=2).min(axis=1)
        assert np.array_equal(start[count], points[apart.argmax()])


@pytest.mark.parametrize("metric,share", [("euclidean", 9 / 10), ("manhattan", 3 / 4)])
def test_kmeans_plus_plus_draws_in_proportion_to_cost(metric, share):
    starts = [choose_start([[0], [1], [3]], 2, "kmeans++", seed=seed, metric=metric).ravel() for seed in range(1200)]
    assert np.mean([second == 3 for first, second in starts if first == 0]) == pytest.approx(share, abs=0.06)


@pytest.mark.parametrize(
    "k,seeding,seed,cause",
    [
        (3, "kmeans++", 0, "distinct"),
        (0, "farthest", 0, "clusters"),
        (1, "best", 0, "best"),
        (1, "farthest", -1, "seed"),
    ],
)
def test_refusals_name_their_cause(k, seeding, seed, cause):
    with pytest.raises(KMeansError, match=cause):
        choose_start([[0], [0], [1]], k, seeding, seed=seed)


EIGHT = np.array([(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)], float)


@pytest.mark.parametrize(
    "metric,costs", [("euclidean", [0, 10, 53, 13, 45, 29, 0, 5]), ("manhattan", [0, 4, 9, 5, 9, 7, 0, 3])]
)
def test_a_chance_is_a_share_of_the_costs_from_the_nearest_pick(metric, costs):
    found = chances_after(EIGHT, EIGHT[[0, 6]], "kmeans++", metric)
    assert found.costs.tolist() == costs and found.chances == pytest.approx(np.array(costs) / sum(costs))
    assert chances_after(EIGHT, EIGHT[[0, 6]], "farthest", metric).chances.tolist() == [0, 0, 1, 0, 0, 0, 0, 0]


def test_the_chances_that_are_shown_are_those_of_the_draw():
    points, counts = EIGHT[:4], np.zeros((4, 4))
    for seed in range(1200):
        first, second = picks_of(points, choose_start(points, 2, "kmeans++", seed=seed), "kmeans++", "euclidean")
        counts[first.point, second.point] += 1
    expected = [chances_after(points, point[None], "kmeans++", "euclidean") for point in points]
    assert counts / counts.sum(axis=1, keepdims=True) == pytest.approx(np.array([c for _, c in expected]), abs=0.08)
    costs, chances = expected[first.point]
    assert (first.chance, first.total) == (1 / 4, costs.sum())
    assert (second.cost, second.chance) == (costs[second.point], chances[second.point])
