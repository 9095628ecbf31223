import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import cdist, squareform
from sklearn.datasets import load_iris, make_circles

from kmeans_gui.model import KMeansError, vat
from kmeans_gui.model.analysis.vat.matrix import Vat
from kmeans_gui.model.basics import Cancelled
from kmeans_gui.model.samples.generators import generate

SCIPY_NAMES = {"euclidean": "euclidean", "manhattan": "cityblock"}
CORNERS = np.array([[0, 0], [20, 0], [0, 25], [30, 30]])


def groups(sizes, seed=0):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    return CORNERS[labels] + np.random.default_rng(seed).normal(size=(len(labels), 2)), labels


def assert_is_prims_walk(points, metric):
    ordering = vat(points, metric=metric).ordering
    apart = cdist(points, points, SCIPY_NAMES[metric])
    ordered = apart[np.ix_(ordering.order, ordering.order)]
    assert sorted(ordering.order) == list(range(len(points)))
    assert (ordering.farthest[0], ordering.joins[0], ordering.parents[0]) == (ordering.order[0], 0, -1)
    assert [apart[ordering.farthest], ordering.diameter] == pytest.approx([apart.max()] * 2)
    for position in range(1, len(points)):
        assert 0 <= ordering.parents[position] < position
        lengths = [ordering.joins[position], ordered[ordering.parents[position], position]]
        assert lengths == pytest.approx([ordered[:position, position:].min()] * 2)


@pytest.mark.parametrize("metric", SCIPY_NAMES)
@pytest.mark.parametrize("shape", [(1, 2), (2, 1), (16, 2), (17, 3), (33, 70), (250, 5)])
def test_the_order_is_prims_from_the_farthest_pair(shape, metric):
    assert_is_prims_walk(np.random.default_rng(1).normal(size=shape) + 1.7e9, metric)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    arrays(np.float64, st.tuples(st.integers(1, 40), st.integers(1, 3)), elements=st.integers(-3, 3)),
    st.sampled_from(list(SCIPY_NAMES)),
)
def test_ties_and_duplicates_still_give_a_walk_and_blocks(points, metric):
    assert_is_prims_walk(points, metric)
    found = vat(points, metric=metric)
    assert 1 <= found.suggested_blocks <= found.most_blocks
    for count in range(1, found.most_blocks + 1):
        blocks = found.blocks(count)
        assert len(blocks) == count and all(begin < end for begin, end in blocks)
        assert np.all(np.diff(np.ravel(blocks)) >= 0)


@pytest.mark.parametrize("metric", SCIPY_NAMES)
def test_any_window_is_that_part_of_the_matrix(metric):
    rng = np.random.default_rng(2)
    points = rng.normal(size=(120, 3))
    found = Vat(points, vat(points, metric=metric).ordering)
    paths = squareform(cophenet(linkage(points, "single", SCIPY_NAMES[metric])))
    for improved, matrix in (False, cdist(points, points, SCIPY_NAMES[metric])), (True, paths):
        assert found.image(500, improved=improved) == pytest.approx(matrix[np.ix_(found.order, found.order)])
        assert found.image(50, improved=improved).shape == (50, 50)
        for shape in (37, 21), (1, 1), (0, 4):
            down, across = (rng.integers(120, size=size) for size in shape)
            expected = matrix[np.ix_(found.order[down], found.order[across])]
            np.testing.assert_allclose(found.window(down, across, improved=improved), expected)


def test_blocks_are_the_groups_and_strays_are_none():
    points, labels = groups([60, 40, 25])
    found = vat(np.vstack([points, [[90, 90], [90.5, 90], [-70, 10]]]))
    assert found.suggested_blocks == 3
    members = sorted(found.rows_in(*block).tolist() for block in found.blocks(3))
    assert members == [np.flatnonzero(labels == group).tolist() for group in range(3)]
    assert cdist(CORNERS[:3], found.block_centres(3)).min(axis=1).max() < 0.6
    assert len(found.blocks(1000)) == found.most_blocks > 3


@pytest.mark.parametrize(
    "points,blocks",
    [
        (load_iris().data, 2),
        (make_circles(400, noise=0.02, factor=0.4, random_state=0)[0], 2),
        (groups([4, 3])[0], 2),
        (groups([4, 4, 4, 4])[0], 4),
        (np.repeat(CORNERS[:3], 20, axis=0), 3),
        (np.random.default_rng(0).integers(5, size=(600, 2)), 1),
        *((np.random.default_rng(d).uniform(size=(500, d)), 1) for d in (1, 2, 10)),
        *((np.random.default_rng(d).normal(size=(500, d)), 1) for d in (1, 2, 10)),
    ],
)
def test_the_suggested_number_of_blocks(points, blocks):
    assert vat(points).suggested_blocks == blocks


@pytest.mark.parametrize("metric", SCIPY_NAMES)
def test_a_sample_keeps_far_rows_and_its_blocks_stand_for_all_rows(metric):
    points, labels = groups([90_000, 30_000])
    far = [5, 70_000, 119_999]
    points[far], labels[far] = [[300, 0], [-300, 0], [0, 300]], -1
    points = np.pad(points, ((0, 0), (0, 5)))
    found = vat(points, metric=metric)
    assert found.sampled and np.isin(far, found.order).all()
    assert np.mean(labels[found.order] == 1) == pytest.approx(0.25, abs=0.02)
    assert np.array_equal(found.order, vat(points, metric=metric).order)
    assert found.suggested_blocks == 2
    members = sorted(found.rows_in(*block).tolist() for block in found.blocks(2))
    assert members == [np.flatnonzero(labels == group).tolist() for group in range(2)]


def test_a_sample_of_equal_rows():
    found = vat(np.ones((150_000, 7)))
    assert found.sampled and found.suggested_blocks == 1
    assert len(found.rows_in(*found.blocks(1)[0])) == 150_000


def test_it_can_be_cancelled():
    def cancel(done):
        if done > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        vat(groups([8000])[0], progress=cancel)


def test_refusals():
    with pytest.raises(KMeansError, match="NaN"):
        vat([[1, np.nan]])
    with pytest.raises(KMeansError, match="distance"):
        vat([[1, 2]], metric="cosine")
    with pytest.raises(KMeansError, match="size"):
        vat([[1, 2]]).image(0)


@pytest.mark.parametrize("seed", range(8))
def test_a_thin_place_in_a_ring_is_no_block(seed):
    rings = np.column_stack([column.numbers for column in generate("rings", seed=seed).columns[:2]])
    assert vat(rings).suggested_blocks == 2


@pytest.mark.parametrize("improved", [False, True])
def test_a_few_far_rows_do_not_darken_the_picture(improved):
    points = groups([300, 300, 300])[0]
    found = vat(np.vstack([points, [[5000, 0], [0, -900], [700, 700]]]))
    assert found.white_distance(improved=improved) == pytest.approx(vat(points).white_distance(improved=improved), 0.3)


@pytest.mark.parametrize("improved", [False, True])
@pytest.mark.parametrize(
    "points", [groups([60, 40, 25])[0], groups([450, 50])[0], groups([7, 1])[0], np.ones((5, 2)), np.eye(900, 1)]
)
def test_without_far_rows_the_largest_cell_is_white(points, improved):
    found = vat(points)
    assert found.white_distance(improved=improved) == pytest.approx(found.image(900, improved=improved).max(), 0.02)


def test_chance_gaps_among_a_million_rows_are_no_blocks():
    assert vat(np.random.default_rng(0).uniform(size=(1_000_000, 1))).suggested_blocks == 1
