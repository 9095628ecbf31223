"""Which columns start ticked, and why the others do not."""

import numpy as np
import pytest

from kmeans_gui.model.files.reading import parse_table
from kmeans_gui.model.tables.scaling import present

N = 120
random = np.random.default_rng(0)
ROW = np.arange(N)
MEASURES = {"mass": random.normal(50, 9, N).round(2), "length": random.normal(9, 2, N).round(2)}


def table_of(columns):
    rows = [columns.keys(), *zip(*columns.values(), strict=True)]
    return parse_table("\n".join(",".join(map(str, row)) for row in rows), "t")


def reasons(columns):
    return {column.name: column.reason for column in table_of(columns).columns if not column.suggested}


def whole(low, high):
    return random.integers(low, high + 1, N)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        *(
            (name, whole(100, 900), "an identifier")
            for name in ("HOST_ID", "raceId", "userid", "Zip Code", "Invoice No.")
        ),
        ("ref", [f"{i:05d}" for i in whole(1, 9000)], "an identifier"),
        ("phone", whole(4_100_000_000, 4_900_000_000), "an identifier"),
        *(("k", cells, "a counter") for cells in (ROW, ROW[::-1], ROW % 12 + 1, ROW // 4, random.permutation(N))),
        ("k", np.concatenate([np.arange(1 + i % 3) for i in range(60)]), "a counter"),
        ("k", np.sort(random.choice(140, N, replace=False)), "a counter"),
        ("seen", [f"{i % 28 + 1}/3/2024" for i in ROW], "dates or times"),
        ("seen", 20240100 + whole(1, 28), "dates or times"),
        ("Dt_Customer", whole(45_000, 45_700), "dates or times"),
        ("Year_Birth", whole(1930, 2000), "dates or times"),
        ("month", whole(1, 12), "dates or times"),
        ("time", ROW / 10, "dates or times"),
        ("zone", [7] * N, "constant"),
        ("town", ["Oslo", "Rome"] * 60, "text"),
        ("ticket", [f"A/{i}" if i % 4 == 0 else i * i for i in ROW], "partly text"),
        ("note", [""] * N, "empty"),
        ("depth", [i * i / 7 if i % 3 == 0 else "" for i in ROW], "mostly empty"),
        ("depth", [i * i / 7 if i % 3 else "" for i in ROW], "too many missing"),
        ("region", whole(1, 3), "category codes"),
        ("sick", whole(0, 1) * 2 - 1, "yes or no"),
        ("label", whole(1, 30), "category codes"),
    ],
)
def test_unticked(name, cells, reason):
    assert reasons({**MEASURES, name: cells}) == {name: reason}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, whole(10, 900)) for name in ("paid", "grid width", "humid", "NO", "Number of staff", "price index")),
        *((name, whole(0, 4)) for name in ("bedrooms", "NumWebPurchases", "n_children", "rating")),
        *((name, whole(5, 900)) for name in ("minutes_on_phone", "lines of code", "phone", "class size")),
        ("lap time", np.sort(random.uniform(9, 12, N).round(2))),
        ("wait time", np.where(ROW % 12, 0, ROW)),
        ("distance", random.uniform(9, 12, N).round(2)),
        ("fee", [f"${year}" for year in whole(1990, 2020)]),
        ("area", ROW * ROW),
        ("income", np.sort(whole(15, 137))),
        ("height", np.sort(whole(150, 165))),
        ("hours per day", whole(0, 20)),
        ("years employed", whole(0, 40)),
        ("time", random.uniform(9, 12, N).round(2)),
        ("salary", whole(400, 470) * 100),
    ],
)
def test_ticked(name, cells):
    assert reasons({**MEASURES, name: cells}) == {}


@pytest.mark.parametrize(
    ("name", "cells", "hint"),
    [
        ("odometer_km", whole(41_000, 47_000), "may be dates"),
        ("mass_g", whole(1955, 2035), "may be years"),
        ("population", whole(10**8, 10**9 - 1), "may be an identifier"),
        ("complaints", random.poisson(0.8, N), "may be category codes"),
        ("children", whole(0, 3), ""),
        ("speed", np.where(ROW < 40, 999, whole(100, 240)), "999 may mean missing"),
    ],
)
def test_a_guess_is_a_hint_beside_a_ticked_column(name, cells, hint):
    column = table_of({**MEASURES, name: cells}).column(name)
    assert (column.suggested, column.hint, column.missing_code) == (True, hint, None)


@pytest.mark.parametrize("suffix", ["", "_2"])
def test_the_results_in_an_export_of_ours_are_not_clustered(suffix):
    results = {name + suffix: random.random(N).round(3) for name in ("distance", "outlier_score", "filled_cells")}
    assert reasons({**MEASURES, **results}) == dict.fromkeys(results, "an earlier result")


def test_codes_and_few_words_are_offered_as_labels():
    table = table_of(
        {**MEASURES, "type": whole(1, 3), "sex": ["f", " m", "m", "NA"] * 30, "who": [f"p{i}" for i in ROW]}
    )
    assert [column.name for column in table.columns if column.is_label] == ["type", "sex"]
    codes, names = table.column("sex").categories
    assert (codes[:4].tolist(), names) == ([0, 1, 1, -1], ("f", "m"))


def test_na_among_codes_is_a_category():
    assert table_of({**MEASURES, "region": ["EU", "NA"] * 60}).column("region").categories[1] == ("EU", "NA")


def test_ratings_and_yes_no_tables_keep_their_columns():
    ratings = {name: whole(1, 5) for name in ("taste", "price", "service", "speed")}
    assert reasons(ratings) == {}
    assert reasons({**ratings, **MEASURES, "smoker": whole(0, 1)}) == {"smoker": "yes or no"}
    assert reasons({name: whole(0, 1) for name in ("hair", "eggs", "milk")}) == {}


def test_a_guess_never_takes_the_last_columns():
    assert reasons({"x": ROW, "y": ROW[::-1]}) == {}


def with_value(value, *counts):
    return {
        name: np.where(count > ROW, value, cells) for (name, cells), count in zip(MEASURES.items(), counts, strict=True)
    }


@pytest.mark.parametrize(("value", "counts"), [(-200, (6, 9)), (-999, (1, 0)), (9999, (2, 3)), (-99.9, (4, 4))])
def test_missing_value_codes(value, counts):
    table = table_of(with_value(value, *counts))
    assert [column.marker for column in table.columns] == [value if count else None for count in counts]
    assert table.columns[0].numbers[0] == value and f"{value:g}" in table.notes[0]


@pytest.mark.parametrize(("value", "counts"), [(-200, (1, 1)), (500, (5, 5)), (999, (1, 0)), (0, (9, 9))])
def test_outliers_and_zeros_are_no_codes(value, counts):
    assert [column.marker for column in table_of(with_value(value, *counts)).columns] == [None, None]


@pytest.mark.parametrize(
    "codes", [(8, 9), (98,), (98, 99), (97, 98, 99), (77, 88, 99), (-8, -9), (998, 999), (9_999_999,)]
)
def test_several_codes_on_a_rating_scale(codes):
    table = table_of({name: np.where(ROW % 8, whole(1, 5), np.resize(np.repeat(codes, 8), N)) for name in "ab"})
    for column in table.columns:
        assert sorted(column.missing_codes) == sorted(codes) and column.suggested
        assert set(column.values[present(column, True)]) == {1, 2, 3, 4, 5}
    assert len(table.notes) == len(codes)


@pytest.mark.parametrize(
    ("name", "rest", "value", "count", "is_code"),
    [
        ("age", whole(18, 80), 999, 4, True),
        ("age", whole(18, 80), 999, 30, True),
        ("model", random.choice([99, 129, 149, 249], N), 999, 5, False),
        ("price", whole(20, 80), 999, 30, False),
        ("spend", whole(20, 80), 1_000_000, 4, False),
    ],
)
def test_nines_are_a_code_or_an_amount(name, rest, value, count, is_code):
    column = table_of({**MEASURES, name: np.where(count > ROW, value, rest)}).column(name)
    assert column.missing_code == (value if is_code else None)


@pytest.mark.parametrize("forms", [("30.1%", "0.302"), ("$50", "¥7500"), ("5 EUR", "£7")])
def test_mixed_units_are_not_one_measurement(forms):
    table = table_of({**MEASURES, "rate": forms * 60})
    assert table.column("rate").reason == "mixed units" and "mixes" in table.notes[0]


def test_one_other_currency_among_thousands_is_seen():
    table = parse_table("a,b\n" + "$5,1\n$7,2\n" * 4000 + "€6,3\n" + "$5,1\n" * 4000, "t")
    assert table.column("a").reason == "mixed units"


@pytest.mark.parametrize(("forms", "unit"), [(("30%", "28"), "%"), (("5 €", "7 EUR"), "€"), (("2 kg", "3kg"), "kg")])
def test_one_unit_written_in_two_ways(forms, unit):
    column = table_of({**MEASURES, "rate": forms * 60}).column("rate")
    assert (column.suggested, column.unit) == (True, unit)
