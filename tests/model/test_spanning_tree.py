import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from kmeans_gui.model import vat
from kmeans_gui.model.basics import Cancelled, silent
from kmeans_gui.model.geometry.trees import boruvka, kd_tree
from kmeans_gui.model.geometry.trees.nearest import RowIndex
from kmeans_gui.model.methods.catalogue import final_model, method_for

SCIPY_NAMES = {"euclidean": "euclidean", "manhattan": "cityblock"}
POWERS = {"euclidean": 2, "manhattan": 1}
KINDS = "uniform", "far", "tails", "grid", "shells", "zeros"


def table(kind, rows, columns):
    rng = np.random.default_rng([rows, columns])
    normal = rng.normal(size=(rows, columns))
    return {
        "uniform": rng.uniform(size=normal.shape),
        "far": normal + 1.7e9 + 50 * rng.integers(3, size=(rows, 1)),
        "tails": np.exp(8 * normal),
        "grid": (2 * normal).round(),
        "shells": normal / np.linalg.norm(normal, axis=1, keepdims=True) * rng.integers(1, 3, (rows, 1)),
        "zeros": normal * (rng.uniform(size=normal.shape) < 0.1),
    }[kind]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.sampled_from(KINDS), st.integers(2, 400), st.integers(1, 6), st.sampled_from(list(POWERS)), st.booleans())
def test_boruvka_gives_a_minimum_tree_and_the_farthest_pair(kind, rows, columns, metric, in_prims_order):
    points = table(kind, rows, columns)
    apart, tree = cdist(points, points, SCIPY_NAMES[metric]), kd_tree.kd_tree(points)
    first, other, diameter = kd_tree.farthest_pair(tree, points, metric, silent)
    assert [apart[first, other], diameter] == pytest.approx([apart.max()] * 2)
    order, joins, parents = boruvka.spanning_tree(tree, rows, first if in_prims_order else None, metric, silent)
    assert sorted(order) == list(range(rows)) and (parents < np.arange(rows)).all() and (parents[1:] >= 0).all()
    assert joins[1:] == pytest.approx(apart[order[1:], order[parents[1:]]])
    assert np.sort(joins[1:]) == pytest.approx(linkage(points, "single", SCIPY_NAMES[metric])[:, 2])
    if in_prims_order:
        ordered = apart[np.ix_(order, order)]
        assert order[0] == first and joins[1:] == pytest.approx([ordered[:at, at:].min() for at in range(1, rows)])


@pytest.mark.parametrize("kind", KINDS)
def test_vat_is_exact_and_repeatable_on_many_rows(kind):
    points = table(kind, 40_001, 2)
    found = vat(points)
    ordered, joins = points[found.order], found.ordering.joins
    assert not found.sampled and np.array_equal(found.positions()[found.order], np.arange(len(points)))
    for at in 1, 900, 39_000:
        assert joins[at] == pytest.approx(KDTree(ordered[:at]).query(ordered[at:])[0].min())
    assert np.array_equal(found.order, vat(points).order)


@pytest.mark.parametrize("metric", POWERS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_index_finds_a_nearest_row(kind, metric):
    points, queries = table(kind, 1500, 3), table(kind, 9001, 3) + 0.25
    index = RowIndex(points, metric)
    distances = np.linalg.norm(points[index.nearest(queries)] - queries, POWERS[metric], axis=1)
    assert distances == pytest.approx(KDTree(points).query(queries, p=POWERS[metric])[0])
    assert len(index.nearest(queries[:0])) == 0 and len(index.nearest(queries[:1])) == 1


def test_linkage_parts_two_large_shells():
    points = table("shells", 30_000, 3)
    run, outer = method_for("euclidean", "linkage").best_fit(points, 2), np.linalg.norm(points, axis=1) > 1.5
    assert len(set(zip(run.labels, outer, strict=True))) == 2
    assert np.array_equal(final_model(points, run).assign(points * 1.01), run.labels)


def test_progress_rises_and_can_cancel():
    def cancel(done):
        if done > 0.5:
            raise Cancelled

    points, reports = table("uniform", 40_000, 2), []
    vat(points, progress=reports.append)
    assert reports == sorted(reports) and reports[0] >= 0 and reports[-1] <= 1
    with pytest.raises(Cancelled):
        vat(points, progress=cancel)
