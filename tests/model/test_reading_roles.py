"""Which columns start ticked, and why the others do not."""

import numpy as np
import pytest

from kmeans_gui.model.files.reading import parse_table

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
        ("contact", whole(4_100_000_000, 4_900_000_000), "an identifier"),
        *(("k", cells, "a counter") for cells in (ROW, ROW[::-1], ROW % 12 + 1, ROW // 4, random.permutation(N))),
        ("k", np.concatenate([np.arange(1 + i % 3) for i in range(60)]), "a counter"),
        ("k", np.sort(random.choice(140, N, replace=False)), "a counter"),
        ("seen", [f"{i % 28 + 1}/3/2024" for i in ROW], "dates or times"),
        ("seen", 20240100 + whole(1, 28), "dates or times"),
        ("seen", whole(45_000, 45_700), "dates or times"),
        ("Year_Birth", whole(1930, 2000), "dates or times"),
        ("month", whole(1, 12), "dates or times"),
        ("time", ROW / 10, "dates or times"),
        ("zone", [7] * N, "constant"),
        ("town", ["Oslo", "Rome"] * 60, "text"),
        ("ticket", [f"A/{i}" if i % 4 == 0 else i * i for i in ROW], "partly text"),
        ("note", [""] * N, "empty"),
        ("depth", [i * i / 7 if i % 3 == 0 else "" for i in ROW], "mostly empty"),
        ("depth", [i * i / 7 if i % 3 else "" for i in ROW], "too many missing"),
        ("kind", whole(1, 3), "category codes"),
        ("sick", whole(0, 1) * 2 - 1, "category codes"),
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


def test_codes_and_few_words_are_offered_as_labels():
    table = table_of(
        {**MEASURES, "kind": whole(1, 3), "sex": ["f", " m", "m", "NA"] * 30, "who": [f"p{i}" for i in ROW]}
    )
    assert [column.name for column in table.columns if column.is_label] == ["kind", "sex"]
    codes, names = table.column("sex").categories
    assert (codes[:4].tolist(), names) == ([0, 1, 1, -1], ("f", "m"))


def test_na_among_codes_is_a_category():
    assert table_of({**MEASURES, "region": ["EU", "NA"] * 60}).column("region").categories[1] == ("EU", "NA")


def test_ratings_and_yes_no_tables_keep_their_columns():
    ratings = {name: whole(1, 5) for name in ("taste", "price", "service", "speed")}
    assert reasons(ratings) == {}
    assert reasons({**ratings, **MEASURES, "smoker": whole(0, 1)}) == {"smoker": "category codes"}
    assert reasons({name: whole(0, 1) for name in ("hair", "eggs", "milk")}) == {}


def test_a_guess_never_takes_the_last_columns():
    assert reasons({"x": ROW, "y": ROW[::-1]}) == {}


def with_value(value, *counts):
    return {
        name: np.where(count > ROW, value, cells) for (name, cells), count in zip(MEASURES.items(), counts, strict=True)
    }


@pytest.mark.parametrize(("value", "counts"), [(-200, (6, 9)), (-999, (1, 0)), (9999, (2, 3)), (-99.9, (4, 4))])
def test_markers(value, counts):
    table = table_of(with_value(value, *counts))
    assert [column.marker for column in table.columns] == [value if count else None for count in counts]
    assert table.columns[0].numbers[0] == value and f"{value:g}" in table.notes[0]


@pytest.mark.parametrize(("value", "counts"), [(-200, (1, 1)), (500, (5, 5)), (999, (1, 0)), (0, (9, 9))])
def test_outliers_and_zeros_are_no_markers(value, counts):
    assert [column.marker for column in table_of(with_value(value, *counts)).columns] == [None, None]
