"""Durations, and numbers abbreviated as 1.2K."""

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from kmeans_gui.model.files.columns.notations import in_fitted_notation
from kmeans_gui.model.files.reading import parse_table, read_table
from kmeans_gui.model.files.writing import write_table


def table_of(name, cells):
    rows = [f"{7 * index % 5}.5\t{cell}" for index, cell in enumerate(cells.split("|"))]
    return parse_table("\n".join([f"x\t{name}", *rows]), "t")


def column_of(name, cells):
    return table_of(name, cells).column(name)


READ = [
    ("run", "0:46:00|1:21:07|NA|00:10:00", [2760, 4867, np.nan, 600], "s"),
    ("Time", "59:30|1:02:11|58:00", [3570, 3731, 3480], "s"),
    ("best", "1:23.456|1:20.5|0:59.1", [83.456, 80.5, 59.1], "s"),
    ("duration", "3:45|12:34|0:07", [225, 754, 7], "s"),
    ("flight duration", "2:30|11:05|0:45", [9000, 39900, 2700], "s"),
    ("open for", "1h 20m|45s|2h|5m|0", [4800, 45, 7200, 300, 0], "s"),
    ("film", "1 hr 5 mins|90 min|2 hours|95", [3900, 5400, 7200, np.nan], "s"),
    ("span", "1 day, 2:00:00|0 days 08:00:00|9:00:00", [93600, 28800, 32400], "s"),
    ("video", "PT46M|PT1H2S|P1DT1S", [2760, 3602, 86401], "s"),
    ("value", "€469K|€8.2M|€0|-€1.1m", [469e3, 8.2e6, 0, -1.1e6], "€"),
    ("value", "$3B|$4B|($1.5B)", [3e9, 4e9, -1.5e9], "$"),
    ("value", "1,2 Mio. €|3,45 Mrd. €|900 €", [1.2e6, 3.45e9, 900], "€"),
    ("followers", "1.2K|421|-|33K", [1200, 421, np.nan, 33000], ""),
    ("people", "5bn|1.5bn|2bn", [5e9, 1.5e9, 2e9], ""),
    ("heat", "300K|280K|295K", [300, 280, 295], "K"),
    ("acid", "12 M|1 M|0.5 M", [12, 1, 0.5], "M"),
    ("depth", "5m|12m|7m", [5, 12, 7], "m"),
    ("wait", "12 min|5 min|7 min", [12, 5, 7], "min"),
]


@pytest.mark.parametrize("name, cells, numbers, unit", READ)
def test_cells_become_numbers_and_are_exported_as_typed(tmp_path, name, cells, numbers, unit):
    table = table_of(name, cells)
    for suffix in (".csv", ".xlsx"):
        write_table(tmp_path / f"t{suffix}", table.columns)
    for column in (one.column(name) for one in (table, *map(read_table, sorted(tmp_path.iterdir())))):
        assert_array_equal(column.numbers, numbers)
        assert column.unit == unit
    assert read_table(tmp_path / "t.csv").column(name).cells.to_list() == cells.split("|")
    for (_, cell), typed in zip(
        list(openpyxl.load_workbook(tmp_path / "t.xlsx").active)[1:], cells.split("|"), strict=True
    ):
        assert cell.value == typed or f"{cell.value:g}" in typed


@pytest.mark.parametrize(
    "name, cells",
    [
        ("start", "0:46:00|1:21:07|2:00:00"),
        ("arrival_time", "23:50:00|25:10:00|08:00:00"),
        ("Time", "00:00:01|00:00:05|00:01:00"),
        ("seen", "09:15:00|13:08:10|18:00:00"),
        ("seen", "12:34|9:10|3:45"),
        ("duration", "1:05 pm|2:10 am|3:00 pm"),
        ("duration", "2024-01-02 00:10:00|2024-01-03 00:20:00|2024-01-04 00:30:00"),
    ],
)
def test_times_of_day_stay_times(name, cells):
    column = column_of(name, cells)
    assert column.values is None and column.reason == "dates or times"


@pytest.mark.parametrize("cells", ["S|M|L", "12A|12B|14M|3K", "5m|3km|800m", "3m|6m|1y", "7d|1m|3m"])
def test_other_letters_stay_text(cells):
    assert column_of("kind", cells).values is None


@pytest.mark.parametrize(
    "cells, said", [("5m|12|7|9", "not a number"), ("12|12B|14|9", "not a number"), ("300K|295|280K", "thousands")]
)
def test_a_doubtful_suffix_gets_a_note(cells, said):
    assert said in table_of("size", cells).notes[-1]


@pytest.mark.parametrize(
    "fitted, checked, numbers, unit",
    [
        ("1.2K|421|3M", "300K|2K", [300e3, 2e3], ""),
        ("250000|421000|3000", "300K|2K", [300e3, 2e3], ""),
        ("250|421|300", "300K|280K", [300, 280], "K"),
        ("300K|280K|290K", "300K|1.2M", [300e3, 1.2e6], "thousands or millions"),
        ("59:30|1:02:11|58:00", "12:34|9:00", [754, 540], "s"),
        ("1h 20m|45s|2h", "5m|7m", [300, 420], "s"),
        ("€1K|€2M|€5", "$3K|$4K", [3e3, 4e3], "$"),
    ],
)
def test_a_checked_column_is_read_as_the_fitted_one(fitted, checked, numbers, unit):
    column = in_fitted_notation(column_of("v", checked), column_of("v", fitted), ".", ())
    assert (column.numbers.tolist(), column.unit) == (numbers, unit)
