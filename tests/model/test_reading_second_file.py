"""A checked file is read by the rules of the fitted table, also once that has been stored."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.matching import matched_setup
from kmeans_gui.model.files.options import ReadOptions
from kmeans_gui.model.files.reading import parse_table
from kmeans_gui.model.session.file.tables import restore_table, store_table
from kmeans_gui.model.session.opening import for_second_file
from kmeans_gui.model.tables.features import Setup
from kmeans_gui.model.tables.scaling import present
from kmeans_gui.model.tables.table import Table

USUAL = [10 + i * 7 % 23 for i in range(40)]
NAN = np.nan


def table_of(cells, options=None, head="x\ty\n"):
    return parse_table(head + "".join(f"{cell}\t{i * i % 7}\n" for i, cell in enumerate(cells)), "t", options)


def as_in_format_1(table):
    return Table(table.name, [replace(column, unit=None) for column in table.columns], decimal=table.decimal)


def checked(fitted, cells, **style):
    """The numbers that would be scored, and the notes."""
    setup = Setup(restore_table(store_table(fitted)), ("x",), "zscore")
    table = matched_setup(setup, table_of(cells, for_second_file(ReadOptions()), **style)).table
    return np.where(present(table.column("x"), True), table.column("x").numbers, NAN), " ".join(table.notes)


def test_what_looks_like_codes_only_in_the_new_file_is_scored():
    cells = [*USUAL, 9999, 9999, 9999, 9998]
    assert table_of(cells).column("x").missing_codes == (9999, 9998)
    numbers, notes = checked(table_of(USUAL), cells)
    assert numbers.tolist() == cells and not notes


def test_the_fitted_codes_hold_in_a_short_file():
    numbers, notes = checked(table_of([*USUAL, 999, 999, 999, 998]), [12, 998, 999])
    assert_array_equal(numbers, [12, NAN, NAN])
    assert "998 is taken" in notes and "999 is taken" in notes


@pytest.mark.parametrize("stored", [lambda table: table, as_in_format_1])
@pytest.mark.parametrize("refusals", [1, 9])
def test_the_fitted_words_for_missing_hold(stored, refusals):
    fitted = table_of([*USUAL, -1, "refused"], ReadOptions(missing=("-1", "refused")))
    numbers, _ = checked(stored(fitted), [12, 14, -1, *["refused"] * refusals])
    assert_array_equal(numbers, [12, 14, *[NAN] * (refusals + 1)])


@pytest.mark.parametrize(
    ("fitted", "cells", "expected"),
    [
        (["1.200,5", "2.700,25"], ["1.234", "2.500"], [1234, 2500]),
        (["1,5", "2,25"], ["1,234", "2,500"], [1.234, 2.5]),
        (["1,200.5", "2,700.25"], ["1,234", "2,500"], [1234, 2500]),
        (["1,5", "2,25"], ["1.234", "2.5"], [1.234, 2.5]),
        (["1,5", "2,25"], ["1.234", "2.500"], [1.234, 2.5]),
    ],
)
def test_the_fitted_decimal_mark_settles_doubt(fitted, cells, expected):
    assert checked(table_of(fitted), cells)[0].tolist() == expected


@pytest.mark.parametrize("stored", [lambda table: table, as_in_format_1])
@pytest.mark.parametrize(("old", "new"), [("{} kg", "{} lb"), ("${}", "€{}"), ("{}%", "${}"), ("{}%", "{}000")])
def test_another_unit_is_refused_by_name(stored, old, new):
    with pytest.raises(KMeansError, match='"x" is in'):
        checked(stored(table_of(map(old.format, USUAL))), map(new.format, USUAL))


def test_units_under_the_header_count():
    with pytest.raises(KMeansError, match="in lb, but it was clustered in kg"):
        checked(table_of(USUAL, head="x\ty\n(kg)\tm\n"), USUAL, head="x\ty\nlb\tm\n")


def test_mixed_units_are_refused():
    with pytest.raises(KMeansError, match='"x" is in'):
        checked(table_of(USUAL), ["$12", "¥1500"])


@pytest.mark.parametrize("stored", [lambda table: table, as_in_format_1])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("{}%", "{}%", 12),
        ("{}%", "{}", 12),
        ("{}%", "0.{}", 12),
        ("0.{}", "{}%", 0.12),
        ("{}", "{}%", 12),
        ("{} kg", "{}", 12),
        ("{} EUR", "€{}", 12),
    ],
)
def test_the_same_unit_written_another_way(stored, old, new, expected):
    numbers, notes = checked(stored(table_of(map(old.format, USUAL))), map(new.format, [12, 20]))
    assert numbers[0] == expected and ("fractions" in notes) == ("0." in old + new)
