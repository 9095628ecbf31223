"""Text as people save and type it."""

import csv
import gzip
import io
import os
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kmeans_gui.model.basics import Cancelled
from kmeans_gui.model.files.options import AmbiguousTable, ReadOptions
from kmeans_gui.model.files.reading import parse_table, preview, read_table

NAMES = ["town", "rain", "people"]
ROWS = [[["Oslo", "New York", "Łódź"][i % 3], round(i * 7.31 % 11 - 3, 2), i * 6131 % 20_000] for i in range(1, 15)]
SUMS = [round(sum(row[index] for row in ROWS), 2) for index in (1, 2)]


def lines(rows=ROWS, separator=",", **style):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **style).writerows(rows)
    return text.getvalue()


def each(pattern):
    return "".join(pattern.format(*row) + "\n" for row in ROWS)


def names(table):
    return [column.name for column in table.columns]


def assert_is_the_table(table, rows=ROWS):
    assert [column.numbers.tolist() for column in table.columns if column.suggested] == [
        [row[index] for row in rows] for index in (1, 2)
    ]


HEAD, BODY = lines([NAMES]), lines()
GERMAN = str.maketrans(",.", ".,")
SAME = {
    "plain": HEAD + BODY,
    "windows line ends": (HEAD + BODY).replace("\n", "\r\n"),
    "old mac line ends": (HEAD + BODY).replace("\n", "\r"),
    "double spaced": (HEAD + BODY).replace("\n", "\n\n"),
    "tabs": lines([NAMES, *ROWS], "\t"),
    "all quoted": lines([NAMES, *ROWS], quoting=csv.QUOTE_ALL),
    "single quotes": lines([NAMES, *ROWS], quoting=csv.QUOTE_NONNUMERIC, quotechar="'"),
    "blank after comma": "town, rain, people\n" + each('"{}", {}, "{:,}"'),
    "trailing separator": (HEAD + BODY).replace("\n", ",\n"),
    "stated separator": "sep=|\n" + lines([NAMES, *ROWS], "|"),
    "german": "town;rain;people\n" + each("{};{};{:,}").translate(GERMAN),
    "french": "town;rain;people\n" + each("{};{} %;{:,} €").replace(",", "\u202f").replace(".", ","),
    "money": HEAD + each('{},{}%,"${:,}.00"'),
    "units in cells": HEAD + each("{},{} mm,{}"),
    "aligned": "town         rain  people\n" + each("{:<10}{:>7}{:>8}"),
    "single blanks": "town rain people\n" + each("{} {} {}"),
    "markdown": "| town | rain | people |\n|---|--:|--:|\n" + each("| {} | {} | {} |"),
    "title": "Weather in 2024, by town\n\n" + HEAD + BODY,
    "details": "Report,Weather,\nRows,14,\n,,\n" + HEAD + BODY,
    "comments": "# one, two\n# " + HEAD + BODY,
    "many comments": "# COLUMN a; b; 3\n" * 700 + HEAD + BODY,
    "group names": "Place,Figures,\n" + HEAD + BODY,
    "units row": HEAD + ",mm,count\n" + BODY,
    "descriptions": HEAD + "Name of town,Rain that fell,People living there\n" + BODY,
    "short descriptions": HEAD + "Town,Rain that fell,People\n" + BODY,
    "three header lines": HEAD + "Town,How much rain?,How many?\n" + lines([['{"ImportId":"Q"}'] * 3]) + BODY,
    "prose above aligned": "Figures are from the town hall\nBig wet towns of Europe\ntown rain people\n"
    + each("{} {} {}"),
    "dashes for units": HEAD + ",-,-\n" + BODY,
    "footer": HEAD + BODY + "\nSource: the town hall\n(14 rows)\n",
    "bare separators": HEAD + BODY + ",,\n" * 500,
    "blank rows": HEAD + lines(ROWS[:5]) + "\n  \n,,\n" + lines(ROWS[5:]),
    "total": HEAD + BODY + lines([["Total", *SUMS], ["Average", 2, 9000]]),
    "unnamed total": HEAD + BODY + lines([["", *SUMS]]),
    "total on top": HEAD + lines([["All towns", *SUMS]]) + BODY,
    "subtotal": HEAD + lines([*ROWS[:2], ["North total", *np.sum([row[1:] for row in ROWS[:2]], 0)], *ROWS[2:]]),
    "joined files": HEAD + lines(ROWS[:5]) + "\ufeff" + HEAD + lines(ROWS[5:]),
    "second table": HEAD + BODY + "\nSummary\nkind,low,high\na,1,2\n",
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_table_saved_another_way(form):
    table = parse_table(SAME[form], "t")
    assert names(table) == NAMES
    assert_is_the_table(table)


@pytest.mark.parametrize("form", SAME)
def test_the_options_of_a_preview_give_the_same_table(form):
    table = parse_table(SAME[form], "t", preview(SAME[form], ReadOptions()).options)
    assert names(table) == NAMES
    assert_is_the_table(table)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "My data\n" + BODY,
        each("{1};{2}").replace(".", ","),
        each("{1} {2}").replace(".", ","),
        each("  {1:>8} {2:>8}"),
        "Some points of mine\n" + each("{1} {2}"),
        each('{1}   {2}.\t"{0} car"'),
        each("{1}\t{2}").replace("\t", "\t\t", 3),
    ],
)
def test_no_header(text):
    table = parse_table(text, "t")
    assert names(table)[:2] == ["column 1", "column 2"]
    assert_is_the_table(table)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("town,2019,2020\n", ["town", "2019", "2020"]),
        (",0,1\n", ["column 1", "0", "1"]),
        ("x,x,\n", ["x", "x (2)", "column 3"]),
        ('town,"rain\nin mm", Na \n', ["town", "rain in mm", "Na"]),
        ("town,Rain,People\n,2020,2020\n", ["town", "Rain", "People"]),
        ("town,Rain,\n,2019,2020\n", ["town", "2019", "2020"]),
        ("rain,people\n", ["column 1", "rain", "people"]),
    ],
)
def test_names(header, expected):
    table = parse_table(header + lines([[f"r{i}", *row[1:]] for i, row in enumerate(ROWS)]), "t")
    assert names(table) == expected
    assert table.columns[2].numbers.tolist() == [row[2] for row in ROWS]


@pytest.mark.parametrize(
    ("typed", "number"),
    {
        **{"−3.5": -3.5, "(3.5)": -3.5, "3.5-": -3.5, "-$3.50": -3.5, "($1,200)": -1200, "CHF 1'200.5": 1200.5},
        **{"12%": 12, "1,23,456": 123456, "2,5": 2.5, "1e-3": 0.001, "\uff11\uff12": 12, "7.5*": 7.5, " +4\u00a0": 4},
        **dict.fromkeys(["", "NA", "n/a", "?", "-", "..", "NULL", "nan", "#DIV/0!", "#N/A", "#WERT!"], np.nan),
    }.items(),
)
def test_cells(typed, number):
    table = parse_table(lines([NAMES, *ROWS[:4], ["Bern", typed, 5], *ROWS[4:]]), "t")
    assert_array_equal(table.columns[1].numbers[4], number)
    assert table.columns[1].text(4) == typed and not table.notes


@pytest.mark.parametrize("typed", ["about 5", "<0.5", "inf", "1,2,3", "12x", "1.2.2024"])
@pytest.mark.parametrize("row", [0, 5, 14])
def test_what_is_no_number_is_named(typed, row):
    table = parse_table(lines([NAMES, *ROWS[:row], ["Bern", typed, 5], *ROWS[row:]]), "t")
    assert names(table) == NAMES and np.isnan(table.columns[1].numbers[row]) and table.columns[1].suggested
    assert all(word in table.notes[0] for word in ("rain", typed, f"line {row + 2}"))


def test_skipped_rows_are_counted_and_named():
    table = parse_table(f"Weather\n{HEAD},mm,count\n{lines(ROWS[:3])}\n{lines(ROWS[3:])}Total,1,2\nSource: us\n", "t")
    assert set(table.notes) == {
        'Skipped line 1 (above the table): "Weather".',
        'Skipped line 3 (under the header): "mm count".',
        'Skipped line 19 (totals): "Total 1 2".',
        'Skipped line 20 (below the table): "Source: us".',
        "Skipped 1 blank row.",
    }


@pytest.mark.parametrize(("at", "name"), [(4, "Total"), (14, "Max"), (14, "SD"), (14, "Total Energies")])
def test_a_name_alone_makes_no_total(at, name):
    rows = [*ROWS[:at], [name, 1.5, 77], *ROWS[at:]]
    assert_is_the_table(parse_table(HEAD + lines(rows), "t"), rows)


@pytest.mark.parametrize("below", ["", lines([["Total", *SUMS]])])
def test_people_called_min_max_and_suma_stay(below):
    rows = [*ROWS, ["Suma", 2.5, 700], ["Min", 1.5, 77], ["Max", 3, 5000]]
    assert_is_the_table(parse_table(HEAD + lines(rows) + below, "t"), rows)


def test_true_statistics_under_the_table_go():
    figures = np.array([row[1:] for row in ROWS])
    below = [["Min", *figures.min(0)], ["Max", *figures.max(0)], ["SD", *figures.std(0, ddof=1).round(1)]]
    assert_is_the_table(parse_table(HEAD + BODY + lines(below), "t"))


@pytest.mark.parametrize("separator", [",", " ", "\t"])
def test_row_names_from_r_beside_whole_numbers(separator):
    rows = [["a", "b"], *([str(3 * i), i * 7 % 5, i * i % 11] for i in range(1, 20))]
    table = parse_table(lines(rows, separator, quoting=csv.QUOTE_NONNUMERIC), "t")
    assert [column.name for column in table.columns if column.suggested] == ["a", "b"]
    assert table.column("b").numbers[2] == 9


@pytest.mark.parametrize("row", ["Bern,1999,1984", "Bern,0,1", "Bern,unsure,unsure", "Bern,<5,<9", "Bern,,"])
@pytest.mark.parametrize(("at", "gap"), [(0, ""), (3, ""), (3, "\n")])
def test_an_odd_row_is_no_header(row, at, gap):
    table = parse_table(f"{HEAD}{lines(ROWS[:at])}{gap}{row}\n{lines(ROWS[at:])}", "t")
    assert (names(table), table.n_rows) == (NAMES, len(ROWS) + 1)


@pytest.mark.parametrize(
    ("header", "cells"),
    [("a,b", "x,y"), ("5,0", "{0},7"), ("height,weight", "{1},{2}")],
    ids=["words", "digits", "steps"],
)
def test_the_header_that_r_writes(header, cells):
    rows = "".join(f"{i},{cells.format(i * i, 57 + i, 112 + 3 * i)}\n" for i in range(1, 12))
    table = parse_table(f'"",{header}\n{rows}', "t")
    assert (names(table)[1:], table.n_rows) == (header.split(","), 11)


def test_a_description_above_the_only_column_of_numbers():
    table = parse_table("town,rain\nName of the town,Rain in the last year\n" + each("{},{}"), "t")
    assert (names(table), table.n_rows) == (NAMES[:2], len(ROWS))


def test_units_under_some_aligned_names_go_to_no_other_column():
    table = parse_table(
        "year   rain\n         mm\n" + "".join(f"{1990 + i}   {i * i % 7}.25\n" for i in range(20)), "t"
    )
    assert [(column.unit, column.suggested) for column in table.columns] == [("", False), ("", True)]


def test_rows_without_numbers_stay():
    assert parse_table(f"{HEAD}Aruba,,\n{BODY}Zimbabwe,,\n", "t").n_rows == len(ROWS) + 2


def test_a_hole_in_aligned_text_stays_in_its_column():
    table = parse_table(SAME["aligned"] + f"{'Bern':<17}{344:>8}\n", "t")
    assert_array_equal([column.numbers[-1] for column in table.columns[1:]], [np.nan, 344])


def test_a_stray_quote_swallows_no_line():
    table = parse_table(f'{HEAD}5" nail,3,4\n"open,4,5\n{BODY}', "t")
    assert table.n_rows == len(ROWS) + 2 and table.columns[0].text(1) == '"open'


def test_a_surplus_cell_does_not_shift_numbers_into_use():
    table = parse_table(f"{HEAD}{BODY}Bern,1,234,5\n{BODY}", "t")
    assert np.isnan(table.columns[1].numbers[14]) and table.columns[3].text(14) == "5"
    assert "line 16" in table.notes[0]


@pytest.mark.parametrize("text", ["price\n1,5\n20,25\n1200,5\n", "p\n1,5 €\n20,25 €\n1 200,5 €"])
def test_one_column_with_decimal_commas(text):
    assert [column.numbers.tolist() for column in parse_table(text, "t").columns] == [[1.5, 20.25, 1200.5]]


def test_eurostat_flags():
    table = parse_table("unit,geo\\time\t2019 \t2018 \nPC,AT\t1.5 p\t2.5 \nPC,BE\t: c\t3.5 be\nPC,DE\t7 \t: \n", "t")
    assert_array_equal([column.numbers for column in table.columns[1:]], [[1.5, np.nan, 7], [2.5, 3.5, np.nan]])


@pytest.mark.parametrize(
    ("text", "words", "options", "first"),
    [
        ("a;b\n1.234;5\n2.500;7\n", ["line 2", "1.234"], {"decimal": ","}, 1234),
        ("a\tb\n1,234\t5\n2,500\t7\n", ["line 2", "1,234"], {"decimal": ","}, 1.234),
        ("0,1\n" + each("{1},{1}"), ["line 1", "0, 1"], {"header_row": 0}, 0),
    ],
)
def test_an_ambiguous_table_asks(text, words, options, first):
    with pytest.raises(AmbiguousTable) as refusal:
        parse_table(text, "t")
    assert all(word in str(refusal.value) for word in words) and refusal.value.option in options
    assert parse_table(text, "t", ReadOptions(**options)).columns[0].numbers[0] == first


def test_a_late_ambiguous_cell_asks_too():
    with pytest.raises(AmbiguousTable, match="line 5002"):
        parse_table("a\tb\n" + "12\t5\n" * 5000 + "1,234\t5\n" + "12\t5\n" * 5000, "t")


@pytest.mark.parametrize("row", ["{1},{1}", "r{2},{1}"])
def test_decimal_commas_between_commas_are_refused(row):
    with pytest.raises(AmbiguousTable, match="more cells"):
        parse_table("x,y\n" + each(row).replace(".", ","), "t")


def test_options_override():
    options = ReadOptions(separator=":", header_row=2, missing=("-1", "gone"))
    table = parse_table("5:6\n1:2\n3:gone\n-1.0:4\n", "t", options)
    assert names(table) == ["1", "2"]
    assert_array_equal([column.numbers for column in table.columns], [[3, np.nan], [np.nan, 4]])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "t[1].csv").write_bytes("Größe;Preis €\n1,5;2\n3;4\n".encode(encoding))
    table = read_table(str(tmp_path / "t[1].csv"))
    assert (table.name, names(table), table.decimal) == ("t[1].csv", ["Größe", "Preis €"], ",")
    assert ["Windows-1252" in note for note in table.notes] == [True] * (encoding == "cp1252")


def test_a_chosen_encoding_and_gzip(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress("高さ,幅\n1,2\n3,5\n".encode("shift_jis")))
    assert names(read_table(tmp_path / "t.csv.gz", ReadOptions(encoding="shift_jis"))) == ["高さ", "幅"]


@pytest.mark.parametrize(
    ("separator", "encoding", "text"), [(",", "cp1252", 'é,\n"x"'), (";", "utf-16", "é"), (" ", "utf-8", "é")]
)
def test_a_file_of_many_blocks(tmp_path, separator, encoding, text):
    numbers = np.random.default_rng(0).normal(size=60_000).round(4).tolist()
    rows = [[number, text if index > 30_000 else "a"] for index, number in enumerate(numbers)]
    (tmp_path / "t.txt").write_bytes(lines([["x", "note"], *rows], separator).encode(encoding))
    table = read_table(tmp_path / "t.txt")
    assert table.columns[0].numbers.tolist() == numbers
    assert table.columns[1].cells.to_list() == [row[1] for row in rows]
    start = preview(tmp_path / "t.txt", ReadOptions())
    assert start.table.columns[0].numbers.tolist() == numbers[:100]
    assert (start.options.separator, start.options.header_row, start.is_text) == (separator, 1, True)


def test_progress_can_cancel(tmp_path):
    def cancel(done):
        raise Cancelled

    (tmp_path / "t.csv").write_text(HEAD + BODY, encoding="utf-8")
    with pytest.raises(Cancelled):
        read_table(tmp_path / "t.csv", progress=cancel)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_reads_or_is_told_to_spawn():
    script = """
import os, signal
from kmeans_gui.model.files.reading import parse_table
for _ in range(2):
    if not os.fork():
        signal.alarm(60)
        try:
            print(parse_table("a,b\\n1,2\\n", "t").n_rows, flush=True)
        except Exception as error:
            print(error, flush=True)
        os._exit(0)
    os.wait()
    parse_table("a,b\\n1,2\\n", "t")
"""
    before, after = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.splitlines()
    assert before == "1" and "spawn" in after


def test_importing_loads_no_reader():
    modules = ", ".join(
        f"kmeans_gui.model.{name}" for name in ("files.reading", "files.writing", "session.file.tables")
    )
    heavy = "{'polars', 'clevercsv', 'python_calamine', 'charset_normalizer'}"
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert not {heavy} & set(sys.modules)"], check=True)
