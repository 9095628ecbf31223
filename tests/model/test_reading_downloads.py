"""Tables in the styles of data archives and statistical offices."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kmeans_gui.model.files.reading import parse_table, read_table

N = 60
random = np.random.default_rng(0)
ROW = np.arange(N)
LANDS = [f"Land {chr(65 + i % 26)}{chr(97 + i // 26)}" for i in ROW]
X, Y, Z = random.normal(50, 9, (3, N)).round(2)


def table_of(head, *columns, separator=","):
    return parse_table(head + "".join(separator.join(map(str, row)) + "\n" for row in zip(*columns, strict=True)), "t")


def ticked(table):
    return [column.name for column in table.columns if column.suggested]


def with_gaps(values, gaps, marker=""):
    return np.where(gaps, marker, values.astype(str))


def test_quoted_names_at_the_end_of_aligned_lines():
    cars = ["buick skylark 320", "amc rebel", "subaru"] * 20
    table = table_of("", X, Y, [f'"{car}"' for car in cars], separator="   ")
    assert len(table.columns) == 3 and table.columns[2].cells.to_list() == cars


@pytest.mark.parametrize(("corner", "flag"), [("GEO", " p"), ("Land", " (e)"), ("Land", " [1.5-80.2]")])
def test_flagged_figures(corner, flag):
    table = table_of(f"{corner},2019,2020\n", LANDS, [f"{x}{flag * (i % 2)}" for i, x in enumerate(X)], Y)
    assert ticked(table) == ["2019", "2020"] and table.column("2019").numbers.tolist() == X.tolist()


@pytest.mark.parametrize("last", ["2021 (e)", "2021*", "2021 [YR2021]"])
def test_a_year_with_a_note_is_a_name(last):
    table = table_of(f"Land,2019,2020,{last}\n", LANDS, X, Y, Z)
    assert ticked(table) == ["2019", "2020", last] and table.n_rows == N


@pytest.mark.parametrize("marker", ["~", "<null>", "(X)"])
def test_markers_of_other_programs(marker):
    table = table_of("x,y\n", with_gaps(X, ROW % 20 == 5, marker), Y)
    assert np.isnan(table.column("x").numbers).sum() == 3 and not table.notes


def test_units_under_names_do_not_replace_them():
    table = table_of(",Life expectancy,Income\nLand,(years),(PPP $)\n", LANDS, X, Y)
    assert ticked(table) == ["Life expectancy (years)", "Income (PPP $)"]


def test_row_names_of_r_beside_whole_numbers():
    table = table_of('"heat","light","gas"\n', ROW + 1, X, (Y * 9).astype(int), (Z * 9).astype(int))
    assert ticked(table) == ["heat", "light", "gas"] and table.column("heat").numbers.tolist() == X.tolist()


def test_an_empty_value_in_arff_shifts_nothing():
    head = "@relation r\n" + "".join(f"@attribute {name} real\n" for name in "abc") + "@attribute d string\n@data\n"
    table = parse_table(head + "1,,3,'x,,y'\n,5,6,z\n7,,8,9,z\n", "t")
    assert_array_equal([column.numbers for column in table.columns[:3]], [[1, np.nan, 7], [np.nan, 5, 8], [3, 6, 9]])
    assert table.column("d").text(0) == "x,,y"


def test_one_orange_prefix():
    assert ticked(table_of("x\ty\tcC#price\n", X, Y, Z, separator="\t")) == ["x", "y"]
    assert ticked(table_of("x\ty\tC#skill\n", X, Y, Z, separator="\t")) == ["x", "y", "C#skill"]


def test_a_nameless_last_column_of_classes():
    classes = random.permutation(ROW % 14 + 1)
    last = table_of("", X, Y, Z, classes).columns[-1]
    assert last.reason == "category codes" and last.is_label
    assert table_of("", *(random.permutation(classes) for _ in range(4))).columns[-1].suggested


@pytest.mark.parametrize(
    "gaps",
    [(ROW % 4 == 0, ROW % 4 == 1, ROW % 4 == 2), (ROW % 4 == 0, ROW % 4 == 0, (ROW % 4 == 0) | (ROW % 15 == 1))],
    ids=["apart", "together"],
)
def test_the_ticked_columns_leave_enough_rows(gaps):
    table = table_of("land,x,y,z\n", LANDS, *map(with_gaps, (X, Y, Z), gaps))
    assert np.isfinite([table.column(name).numbers for name in ticked(table)]).all(axis=0).mean() >= 0.7


@pytest.mark.parametrize("lead", ["", "a", "aa"])
def test_characters_that_straddle_blocks(tmp_path, lead):
    word = "東京都" * 30
    (tmp_path / "t.csv").write_text(f"{lead}town,x\n" + f"{word},1\n" * 2000, encoding="utf-8")
    assert read_table(tmp_path / "t.csv").columns[0].cells.to_list() == [word] * 2000
