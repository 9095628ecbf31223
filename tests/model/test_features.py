"""Columns as features: automatic scaling, categories, weights and filters."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_gui.model import KMeansError
from kmeans_gui.model.tables.answers import usual_order
from kmeans_gui.model.tables.feature import Treatment
from kmeans_gui.model.tables.features import Setup, build_features
from kmeans_gui.model.tables.filters import Exclusion, parse_condition
from kmeans_gui.model.tables.rowsets import pack
from kmeans_gui.model.tables.table import Column, Table


def setup_of(scaling="auto", **columns):
    made = [
        Column(name, None, pl.Series(cells, dtype=pl.String)) if isinstance(cells, list) else Column(name, cells * 1.0)
        for name, cells in columns.items()
    ]
    return Setup(Table("t", made), tuple(columns), scaling)


def features_of(scaling="auto", **columns):
    return build_features(setup_of(scaling, **columns))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    "draw, transform",
    [
        (lambda rng: rng.lognormal(5, 1.2, 500), "log"),
        (lambda rng: rng.lognormal(np.repeat([1, 3.3, 5.6], 50), 0.2), "log"),
        (lambda rng: rng.lognormal(5, 1.5, 500) * (rng.random(500) < 0.7), "log"),
        (lambda rng: np.append(rng.lognormal(5, 1.2, 500), -40), "log"),
        (lambda rng: np.append(rng.normal(50, 5, 300), 5000), "damped"),
        (lambda rng: rng.normal(50, 10, 500), ""),
        (lambda rng: rng.uniform(0, 100, 500), ""),
        (lambda rng: rng.poisson(0.8, 500), ""),
        (lambda rng: rng.normal(np.repeat([10, 100], 250), 2), ""),
        (lambda rng: np.array([1, 2, 3, 4, 5000]), ""),
    ],
)
def test_what_automatic_scaling_does(rng, draw, transform):
    values = draw(rng)
    features = features_of(x=values)
    assert features.each[0].transform == transform
    assert np.allclose(features.to_units(features.points)[:, 0], values)
    assert transform or np.allclose(features.points[:, 0], (values - values.mean()) / values.std())
    assert features_of("zscore", x=values).each[0].transform == ""


def test_a_small_high_group_is_not_taken_for_a_long_tail(rng):
    values = np.abs(rng.choice([100, 100, 900], 300) + rng.normal(0, 40, 300))
    assert features_of(x=values).each[0].transform == ""


def test_a_far_row_leaves_the_scale_of_the_others_alone(rng):
    usual = rng.normal(50, 5, 300)
    points = features_of(x=np.append(usual, 1e6)).points[:, 0]
    assert np.allclose(points[:-1], (usual - usual.mean()) / usual.std()) and 8 < points[-1] < 20


@given(st.lists(st.floats(-1e9, 1e9), min_size=2, max_size=8, unique=True), st.sampled_from([0.5, 1, 3]))
def test_any_number_has_a_place_and_keeps_its_order(values, weight):
    skewed = np.append(np.random.default_rng(0).lognormal(3, 1.3, 200), 1e15)
    setup = replace(setup_of(x=skewed), treatments=(Treatment("x", weight=weight),))
    features, values = build_features(setup), np.sort(values)[:, None]
    scaled = features.from_units(values)
    assert (np.diff(scaled[:, 0]) >= 0).all() and np.allclose(features.to_units(scaled), values, atol=1e-6)


def test_a_weight_multiplies_the_differences(rng):
    setup = setup_of(x=rng.normal(size=50), kind=list("abcde" * 10))
    heavy = replace(setup, treatments=(Treatment("x", weight=2), Treatment("kind", weight=0.5)))
    assert np.allclose(build_features(heavy).points, build_features(setup).points * [2, *[0.5] * 5])


@pytest.mark.parametrize("cells", [["Yes", "No"], ["red", "green", "blue", "grey"], ["Low", "Medium", "High"]])
def test_a_category_counts_as_one_column(cells):
    assert features_of(kind=cells * 10).points.var(axis=0).sum() == pytest.approx(1)


def test_a_rare_flag_is_not_blown_up():
    flag = np.arange(500) < 5
    for cells in flag, ["yes" if on else "no" for on in flag]:
        assert np.ptp(features_of(flag=cells).points) == pytest.approx(2.5)


@pytest.mark.parametrize(
    "answers",
    [
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
        "Very dissatisfied|Somewhat dissatisfied|Neutral|Satisfied|Extremely satisfied",
        "Not at all important|Slightly important|Moderately important|Very important",
        "No, not rude at all|Yes, somewhat rude|Yes, very rude",
        "Never|Rarely|Sometimes|Often|Always",
        "Poor|Fair|Good|Very good|Excellent",
        "Very low|Low|Medium|High",
        "FALSE|TRUE",
        "Under 18|18-29|30-44|45-60|> 60",
        "$0 - $9,999|$10,000 - $24,999|$100,000 or more",
    ],
)
def test_common_scales_are_known(answers):
    answers = answers.split("|")
    assert usual_order([*sorted(answers), "Don't know"]) == tuple(answers)


@pytest.mark.parametrize("answers", ["North|South|East", "Store 1|Store 2|Store 3", "Very small town|City|Village"])
def test_other_words_have_no_order(answers):
    assert usual_order(answers.split("|")) is None


def test_the_order_can_be_the_users_own():
    setup = replace(setup_of(size=["b", "c", "a"] * 3), treatments=(Treatment("size", order=("c", "a", "b")),))
    assert np.argsort(build_features(setup).points[:3, 0]).tolist() == [1, 2, 0]


def test_spelling_does_not_split_a_value():
    features = features_of(town=["Oslo", "oslo ", "Oslo", "Rome", "Bern"])
    assert features.dimensions == ("town: Bern", "town: Oslo", "town: Rome")


def test_a_skipped_question_keeps_its_row_but_a_blank_form_does_not():
    features = features_of(a=["Yes", None, "No", None], b=["x", "y", "z", None], c=["Good", "Poor", "Fair", ""])
    assert (features.rows.tolist(), features.left_out, features.points[1, 0]) == ([0, 1, 2], 1, 0)
    assert np.argwhere(features.filled).tolist() == [[1, 0]]


def test_an_unseen_value_in_new_data_is_counted_and_named():
    fitted = features_of(town=["Oslo", "Rome", "Bern"])
    new = build_features(setup_of(town=["ROME", "Lima", "Lima"]), like=fitted)
    assert np.array_equal(new.points[0], fitted.points[1]) and not new.points[1:].any()
    assert "2 rows" in new.unseen[0] and "Lima" in new.unseen[0]


def test_a_centroid_keeps_its_shares_and_names_its_commonest_value():
    features = features_of(x=np.arange(6), town=["Oslo", "Rome", "Rome", "Bern", "Oslo", "Bern"])
    centroids = features.points.reshape(2, 3, -1).mean(axis=1)
    assert np.allclose(features.from_centroids(features.to_centroids(centroids)), centroids)
    assert features.values(centroids) == [[pytest.approx(1), "Rome"], [pytest.approx(4), "Bern"]]


@pytest.mark.parametrize("rows", [60, 20_000])
def test_free_text_is_refused_with_the_reason(rows):
    with pytest.raises(KMeansError, match="more than 50 different values"):
        features_of(name=[f"person {row}" for row in range(rows)])


@pytest.mark.parametrize(
    "text, rows",
    [
        ("income<2,500", [0, 1]),
        ("Income >= 2000", [1, 3]),
        ("income=1e3", [0]),
        ("degree = phd", [0, 3]),
        ("degree!=PhD", [1, 2]),
        ("a<b<2", [0, 1]),
    ],
)
def test_a_condition_chooses_rows(text, rows):
    columns = {
        "income": np.array([1000, 2000, np.nan, 3000]),
        "degree": ["PhD", "MSc", None, "PhD"],
        "a<b": np.arange(4),
    }
    setup = setup_of(**columns)
    setup = replace(setup, columns=("a<b",), conditions=(parse_condition(setup.table, text),))
    assert build_features(setup).rows.tolist() == rows


@pytest.mark.parametrize(
    "text, cause",
    [
        ("income", "none of ="),
        ("pay<3", "no column"),
        ("income<a lot", "is none"),
        ("degree<x", "text"),
        ("degree=BA", "PhD"),
    ],
)
def test_a_condition_that_cannot_be_met_names_the_cause(text, cause):
    with pytest.raises(KMeansError, match=cause):
        parse_condition(setup_of(income=np.arange(2), degree=["PhD", "MSc"]).table, text)


def test_rows_that_are_left_out_have_no_say_in_the_scale():
    setup = replace(setup_of(x=np.array([1, 3, 1000])), exclusions=(Exclusion("one row", pack(np.array([2]))),))
    assert build_features(setup).points[:, 0].tolist() == [-1, 1]
