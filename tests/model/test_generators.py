import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import adjusted_rand_score

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.samples.generators import GENERATORS, generate
from kmeans_gui.model.tables.table import empty_sheet


def points(table):
    return np.column_stack([table.column("x").numbers, table.column("y").numbers])


def groups(table):
    return table.column("group").numbers.astype(int)


@pytest.mark.parametrize("key", GENERATORS)
def test_a_seed_fixes_the_table(key):
    table = generate(key, seed=3)
    assert np.array_equal(points(table), points(generate(key, seed=3)))
    assert not np.array_equal(points(table), points(generate(key, seed=4)))
    assert "synthetic" in table.name and table.scaling == "none"
    assert [column.name for column in table.columns if column.suggested] == ["x", "y"]
    assert [column.name for column in table.columns if column.is_label] == ([] if key == "uniform" else ["group"])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(list(GENERATORS)), st.integers(0, 2**32), st.data())
def test_any_controls_give_the_points_asked_for_on_the_sheet(key, seed, data):
    controls = {
        control.key: data.draw((st.integers if control.whole else st.floats)(control.low, min(control.high, 500)))
        for control in GENERATORS[key].controls
    }
    table = generate(key, seed=seed, **controls)
    assert table.n_rows == controls["points"]
    assert (points(table) > 0).all() and (points(table) < [100, 66]).all()
    if "count" in controls:
        assert set(groups(table)) == set(range(1, min(controls["count"], table.n_rows) + 1))


@pytest.mark.parametrize("key", GENERATORS)
def test_every_control_changes_the_shape(key):
    for control in GENERATORS[key].controls:
        assert not np.array_equal(
            points(generate(key)), points(generate(key, **{control.key: control.default + 0.5 + 0.5 * control.whole}))
        )


@pytest.mark.parametrize("count", [2, 5, 12, 50])
def test_default_blobs_are_apart_for_every_seed(count):
    for seed in range(20):
        table = generate("blobs", seed=seed, count=count, points=count * 200)
        xy, group = points(table), groups(table) - 1
        centres = [xy[group == index].mean(axis=0) for index in range(count)]
        assert np.array_equal(cdist(xy, centres).argmin(axis=1), group)


def test_rows_are_shuffled():
    assert np.count_nonzero(np.diff(groups(generate("blobs")))) > 400


@pytest.mark.parametrize("key", ["unequal_sizes", "unequal_spreads", "stretched", "rings", "moons", "smiley"])
def test_the_hard_shapes_defeat_k_means(key):
    table = generate(key)
    found = KMeans(groups(table).max(), n_init=20, random_state=0).fit_predict(points(table))
    assert adjusted_rand_score(groups(table), found) < 0.9


@pytest.mark.parametrize("key", ["stretched", "rings", "moons", "smiley"])
def test_the_thin_shapes_are_plain_to_single_linkage(key):
    for seed in range(5):
        table = generate(key, seed=seed)
        found = AgglomerativeClustering(groups(table).max(), linkage="single").fit_predict(points(table))
        assert adjusted_rand_score(groups(table), found) == 1


@pytest.mark.parametrize(
    ("key", "controls", "cause"),
    [
        ("spiral", {}, "spiral"),
        ("blobs", {"points": 1_000_001}, "1,000,000"),
        ("blobs", {"count": 2.5}, "whole number"),
        ("blobs", {"overlap": float("nan")}, "Overlap"),
        ("blobs", {"seed": -1}, "seed"),
        ("moons", {"count": 3}, "count"),
    ],
)
def test_refusals_name_the_cause(key, controls, cause):
    with pytest.raises(KMeansError, match=cause):
        generate(key, **controls)


def test_a_blank_sheet_takes_points():
    assert empty_sheet().n_rows == 0 and empty_sheet().scaling == "none"
    assert points(empty_sheet().with_rows_added({"x": np.array([1.0]), "y": np.array([2.0])})).tolist() == [[1, 2]]
