from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from kmeans_gui.model import KMeansError, vat
from kmeans_gui.model.basics import Cancelled, silent
from kmeans_gui.model.geometry.trees.spanning import spanning_tree
from kmeans_gui.model.methods.catalogue import final_model, method_for, method_of
from kmeans_gui.model.methods.linkage.genie import SINGLE_LINKAGE, hierarchies
from kmeans_gui.model.methods.run import Moment, canonical_order

SCIPY_NAMES = {"euclidean": "euclidean", "manhattan": "cityblock"}
LINKAGE = method_for("euclidean", "linkage")
MOONS, MOON_LABELS = make_moons(400, noise=0.05, random_state=0)
metrics = st.sampled_from(list(SCIPY_NAMES))
grids = arrays(np.float64, st.tuples(st.integers(1, 40), st.integers(1, 3)), elements=st.integers(-3, 3))


def plain_genie(points, k, threshold, metric):
    tree = minimum_spanning_tree(cdist(points, points, SCIPY_NAMES[metric])).tocoo()
    edges, labels = [(tree.row[at], tree.col[at]) for at in np.argsort(tree.data)], np.arange(len(points))
    while len(sizes := np.unique(labels, return_counts=True)[1]) > k:
        gini = np.abs(sizes[:, None] - sizes).sum() / 2 / (len(sizes) - 1) / len(points)
        smallest = np.bincount(labels)[labels] == sizes.min()
        one, other = next(edge for edge in edges if gini <= threshold or smallest[list(edge)].any())
        edges.remove((one, other))
        labels[labels == labels[one]] = labels[other]
    return labels


def genie(points, k, threshold, metric):
    tree = spanning_tree(points, metric)
    return hierarchies(tree, (threshold,), silent)[0].cut(k)[0][np.argsort(tree.order)]


def assert_plays_truly(points, run):
    """Every step's edges, waiting rows, centres and counts agree with one another."""
    method, rows, before = method_of(run), len(points), np.ones(len(points), bool)
    centre = np.mean if run.metric == "euclidean" else np.median
    assert method.fits(run.record, rows) and (canonical_order(run.centroids) == np.arange(run.k)).all()
    assert run.sizes.tolist() == np.bincount(run.labels).tolist() and run.sizes.all()
    for step in range(len(run.history)):
        model = method.model(points, run, step)
        (one, other), waiting = model.edges().T, model.waiting()
        count, groups = connected_components(coo_array((np.ones(len(one)), (one, other)), (rows, rows)), False)
        assert count == rows - len(one) == run.parameters["groups"][step]
        assert (run.labels[one] == run.labels[other]).all() and (model.labels() == run.labels).all()
        assert run.costs[step] == pytest.approx(cdist(points, points, SCIPY_NAMES[run.metric])[one, other].sum())
        assert not (waiting & ~before).any() and (step == 0 or run.changed[step] == (before & ~waiting).sum())
        for cluster in range(run.k):
            main = ~waiting & (run.labels == cluster)
            assert (main == (groups == groups[main][0])).all()
            assert model.centroids[cluster] == pytest.approx(centre(points[main], axis=0))
        before = waiting
    assert not before.any() and (model.assign(points) == run.labels).all()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(2, 90), st.integers(1, 8), st.sampled_from([0, 0.1, 0.3, 0.5, 0.7]), metrics)
def test_the_merges_are_those_of_a_plain_genie(rows, k, threshold, metric):
    points, k = np.random.default_rng([rows, k]).standard_t(3, (rows, 3)), min(k, rows)
    assert adjusted_rand_score(genie(points, k, threshold, metric), plain_genie(points, k, threshold, metric)) == 1


@pytest.mark.parametrize("metric", SCIPY_NAMES)
def test_without_the_gini_rule_it_is_single_linkage(metric):
    expected = fcluster(linkage(MOONS, "single", SCIPY_NAMES[metric]), 9, "maxclust")
    assert adjusted_rand_score(genie(MOONS, 9, SINGLE_LINKAGE, metric), expected) == 1


@settings(derandomize=True, deadline=None, max_examples=50)
@given(grids, st.integers(1, 12), metrics)
def test_ties_duplicates_and_tiny_tables_give_k_clusters(points, k, metric):
    k = min(k, len(np.unique(points, axis=0)))
    run = method_for(metric, "linkage").best_fit(points, k)
    assert run.k == k
    assert_plays_truly(points, run)


@pytest.mark.parametrize("metric", SCIPY_NAMES)
@pytest.mark.parametrize("shape", [(MOONS, MOON_LABELS), make_circles(500, noise=0.03, factor=0.5, random_state=0)])
def test_it_finds_moons_and_rings_despite_far_rows_and_a_constant_column(shape, metric):
    points, truth = shape
    points = np.column_stack([np.vstack([points, [[40, 0], [-30, 9], [0, 50]]]), np.ones(len(points) + 3)])
    run = method_for(metric, "linkage").best_fit(points, 2)
    assert adjusted_rand_score(truth, run.labels[:-3]) == 1 and 8 <= run.iterations <= 15
    assert_plays_truly(points, run)


@pytest.mark.parametrize("sizes", [[30] * 25, [500, 60, 40]])
def test_a_far_row_takes_no_cluster_from_many_or_unequal_groups(sizes):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    points = 20 * np.column_stack(np.divmod(truth, 5)) + np.random.default_rng(0).normal(size=(len(truth), 2))
    assert adjusted_rand_score(truth, LINKAGE.best_fit(np.vstack([points, [900, 0]]), len(sizes)).labels[:-1]) == 1


def test_as_many_clusters_as_the_limit():
    assert LINKAGE.best_fit(MOONS, 256).sizes.all()


@pytest.mark.parametrize("metric", SCIPY_NAMES)
def test_a_new_row_takes_the_cluster_of_its_nearest_row(metric):
    run, new = method_for(metric, "linkage").best_fit(MOONS, 5), np.random.default_rng(0).normal(size=(999, 2))
    model = final_model(MOONS, run)
    assert (model.assign(new) == run.labels[cdist(new, MOONS, SCIPY_NAMES[metric]).argmin(axis=1)]).all()
    assert len(model.assign(new[:0])) == 0
    with pytest.raises(KMeansError, match="2 columns"):
        model.assign(new[:, :1])


def test_a_large_table_is_fitted_on_a_sample_whose_clusters_the_rest_take():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=42_000)
    points = rng.normal(size=(len(truth), 12)) + 6 * truth[:, None]
    run = LINKAGE.best_fit(points, 3)
    model = final_model(points, run)
    assert (run.labels == truth).all() and (model.assign(points[:5000]) == truth[:5000]).all()
    assert LINKAGE.fits(run, len(points)) and not model.waiting().any()
    one, other = model.edges().T
    assert len(one) == 10_000 - 3 and (truth[one] == truth[other]).all()
    assert "10,000 sampled points" in LINKAGE.describe(run, Moment(0, 25), [1, 2, 3])


def test_a_sample_misses_no_rare_row_that_k_needs():
    points = np.zeros((42_000, 12))
    points[[5, 6, 7, 8], 0] = 1, 2, 3, 4
    assert LINKAGE.best_fit(points, 5).sizes.tolist() == [41_996, 1, 1, 1, 1]


def test_the_words_follow_the_merges():
    run = LINKAGE.best_fit(np.array([[0.0], [1], [2.1], [3.3], [4.6], [50], [51.5], [53.1], [54.8], [200]]), 2)
    last = 2 * run.iterations + 1
    words = [LINKAGE.describe(run, Moment(position, last), [1, 2]) for position in range(last + 1)]
    assert words[0] == "Start: 10 points, each a group of its own"
    assert words[2] == "Link: the shortest edge between groups; 9 groups left"
    assert words[-1] == "Finished: 10 points linked into 2 clusters"
    assert ["Gini rule" in line for line in words[::2]] == (run.parameters["forced"] > 0).tolist()
    assert run.parameters["forced"].any()


def test_damaged_parameters_are_refused():
    record = LINKAGE.best_fit(MOONS, 2).record
    assert sum(values.nbytes for values in record.parameters.values()) < 6 * len(MOONS)
    assert not LINKAGE.fits(record, len(MOONS) - 1) and not LINKAGE.fits(replace(record, parameters={}), len(MOONS))
    damage = [("labels", np.full(400, 2, np.uint8)), ("labels", np.zeros(400, np.uint8))]
    damage += [("joined", np.full(400, 99, np.uint8)), ("parents", np.full(400, 400, np.uint16))]
    damage += [("sample", np.full(400, 400, np.uint16)), ("sample", np.arange(9, dtype=np.uint16))]
    for name, values in record.parameters.items():
        damage += [(name, values.astype(np.int8)), (name, values[None]), (name, np.zeros(401, values.dtype))]
    for name, values in damage:
        assert not LINKAGE.fits(replace(record, parameters={**record.parameters, name: values}), len(MOONS)), name


def test_refusals():
    with pytest.raises(KMeansError, match="2 distinct rows"):
        LINKAGE.best_fit(np.array([[0.0], [0], [1]]), 3)
    with pytest.raises(KMeansError, match="differ too little"):
        LINKAGE.best_fit(np.array([[0.0], [1e-200], [1]]), 3)
    with pytest.raises(KMeansError, match="centroids"):
        LINKAGE.start_model(MOONS, MOONS[:2])


def test_progress_rises_and_can_cancel():
    def cancel(done):
        if done > 0.3:
            raise Cancelled

    reports = []
    LINKAGE.best_fit(MOONS, 2, progress=reports.append)
    assert reports == sorted(reports) and reports[-1] <= 1
    with pytest.raises(Cancelled):
        LINKAGE.best_fit(MOONS, 2, progress=cancel)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(grids, st.integers(1, 5), metrics)
def test_the_blocks_of_a_vat_become_the_clusters(points, count, metric):
    found = vat(points, metric=metric)
    run, blocks = found.block_run(count), found.blocks(count)
    assert sorted(np.unique(run.labels[found.rows_in(*block)]).item() for block in blocks) == list(range(len(blocks)))
    assert_plays_truly(points, run)


def test_strays_join_their_nearest_block():
    points = np.vstack([MOONS, [[-9, 0], [9, 0]]])
    run = vat(points).block_run(2)
    assert adjusted_rand_score([*MOON_LABELS, 0, 1], run.labels) == 1
    assert not run.parameters["forced"].any()
