import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from kmeans_gui.model.geometry.neighbours import cut_share, cut_shares, nearest_neighbours


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 700), st.integers(1, 20), st.sampled_from([2, 1000]), st.sampled_from(["euclidean", "manhattan"]))
def test_neighbours_are_the_nearest_other_rows(rows, columns, levels, metric):
    points = np.random.default_rng(rows).integers(levels, size=(rows, columns)).astype(float)
    matrix = cdist(points, points, metric.replace("manhattan", "cityblock"))
    np.fill_diagonal(matrix, np.inf)
    found = nearest_neighbours(points, metric=metric)
    assert found.distances == pytest.approx(np.sort(matrix)[:, : min(10, rows - 1)])
    assert np.take_along_axis(matrix, found.rows, 1) == pytest.approx(found.distances)
    assert all(len(set(line)) == len(line) for line in found.rows.tolist())


def test_no_copy_of_a_row_becomes_a_hub():
    assert (np.bincount(nearest_neighbours(np.zeros((50, 2))).rows.ravel()) == 10).all()


def test_each_cluster_counts_alike_in_the_cut():
    neighbours = nearest_neighbours(np.array([[0.0], [1], [3], [7], [20]]), 2).rows
    labels = np.array([0, 0, 0, 0, 2], np.uint8)
    assert cut_shares(neighbours, labels).tolist() == [0, 1]
    assert cut_share(neighbours, labels) == 0.5
    assert cut_share(nearest_neighbours(np.zeros((1, 1))).rows, labels[:1]) == 0
