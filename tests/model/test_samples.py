import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.samples.shipped import SAMPLES, load_sample

# Rows, ticked columns, the column of known labels, and scaling.
SHAPES = {
    "iris": (150, 4, "species", "zscore"),
    "wine": (178, 13, "cultivar", "zscore"),
    "penguins": (344, 4, "species", "zscore"),
    "digits": (2000, 784, "digit", "none"),
    "photo": (240_000, 3, None, "none"),
    "traffic": (606, 2, "truth", "zscore"),
    "cards": (988, 3, "truth", "zscore"),
    "customers": (400, 3, "segment", "zscore"),
}


def ticked(key):
    return np.column_stack([column.numbers for column in load_sample(key).columns if column.suggested])


@pytest.mark.parametrize("key", SAMPLES)
def test_each_sample_is_what_its_summary_says(key):
    rows, columns, label, scaling = SHAPES[key]
    table = load_sample(key)
    assert table is load_sample(key)
    assert (table.name, table.scaling, ticked(key).shape) == (SAMPLES[key].title, scaling, (rows, columns))
    assert next((column.name for column in table.columns if column.is_label), None) == label
    assert f"{rows:,}" in SAMPLES[key].summary


@pytest.mark.parametrize(("key", "load"), [("iris", load_iris), ("wine", load_wine)])
def test_the_classics_are_unchanged(key, load):
    assert np.array_equal(ticked(key), load().data)
    assert np.array_equal(load_sample(key).columns[-1].categories[0], load().target)


def test_digits_are_balanced_shuffled_and_upright():
    table = load_sample("digits")
    digits = table.column("digit").values
    assert np.bincount(digits).tolist() == [200] * 10 and len(set(digits[:50])) == 10
    one = ticked("digits")[digits == 1].mean(axis=0).reshape(table.tile)
    assert one[:, 14].sum() > 2 * one[14].sum()


@pytest.mark.parametrize("key", ["traffic", "cards", "customers"])
def test_made_up_samples_say_so_and_are_plausible(key):
    assert "synthetic" in SAMPLES[key].title and "synthetic" in SAMPLES[key].summary
    assert ticked(key).min() > 0


@pytest.mark.parametrize(("key", "k", "odd", "count"), [("traffic", 3, "intruder", 6), ("cards", 4, "fraud", 8)])
def test_the_planted_rows_are_the_farthest_from_their_centres(key, k, odd, count):
    distances = KMeans(k, n_init=10, random_state=0).fit_transform(scale(ticked(key))).min(axis=1)
    truth = load_sample(key).column("truth")
    assert [truth.text(row) for row in np.argsort(-distances)[: count + 1]] == [odd] * count + ["normal"]


def test_customer_segments_are_found_only_when_scaled():
    def agreement(points):
        segments, _ = load_sample("customers").column("segment").categories
        return adjusted_rand_score(segments, KMeans(5, n_init=10, random_state=0).fit_predict(points))

    assert agreement(scale(ticked("customers"))) > 0.98
    assert agreement(ticked("customers")) < 0.6


def test_an_unknown_sample_is_refused():
    with pytest.raises(KMeansError, match="Choose one of: iris"):
        load_sample("roses")
