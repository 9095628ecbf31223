"""Workbooks, Parquet, .npy, ARFF and Orange's files."""

import datetime
import zipfile

import numpy as np
import openpyxl
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from kmeans_gui.model.basics import Cancelled, KMeansError
from kmeans_gui.model.files.options import AmbiguousTable, ReadOptions
from kmeans_gui.model.files.reading import parse_table, preview, read_table


def ticked(table):
    return [column.name for column in table.columns if column.suggested]


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    for row in (["a", "b"], [1, 2], [3, 5]):
        book.active.append(row)
    sheet = book.create_sheet("Data")
    sheet["B2"] = "A title"
    sheet.append([None, "code", "day", "mass", "typed", "ok"])
    for i in range(1, 9):
        sheet.append([None, f"{i:05d}", datetime.date(2024, 1, i), i * 5 % 7 + 0.125, f"{i * 3 % 5},5", i > 4])
    sheet["D5"] = "#DIV/0!"
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def test_the_sheet_with_the_most_data(workbook):
    table = read_table(workbook)
    assert [column.text(1) for column in table.columns] == ["00002", "2024-01-02", "#DIV/0!", "1,5", "FALSE"]
    assert ticked(table) == ["mass", "typed"]
    assert_array_equal([table.column(name).numbers[:2] for name in ticked(table)], [[5.125, np.nan], [3.5, 1.5]])
    assert '"Data"' in table.notes[0] and "row 2" in table.notes[1]


def test_another_sheet(workbook):
    start = preview(workbook, ReadOptions())
    assert (start.sheets, start.options.sheet, start.options.header_row) == (("Notes", "Data"), "Data", 3)
    assert not start.is_text
    assert ticked(read_table(workbook, ReadOptions(sheet="Notes"))) == ["a", "b"]
    with pytest.raises(AmbiguousTable, match='"Notes" and "Data"'):
        read_table(workbook, ReadOptions(sheet="Other"))


def test_a_file_is_known_by_its_content(workbook, tmp_path):
    assert read_table(workbook.rename(tmp_path / "book.csv")).n_rows == 8
    (tmp_path / "export.xls").write_text("a\tb\n1\t2\n3\t5\n")
    assert ticked(read_table(tmp_path / "export.xls")) == ["a", "b"]


def test_reading_a_workbook_can_be_cancelled(workbook):
    def cancel(done):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_table(workbook, progress=cancel)


def saved_ods(path, rows):
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<office:body><table:table table:name="S">{rows}</table:table></office:body>')
    return path


def ods_row(*cells, kind="float", visibility="visible"):
    kinds = ['"string"' if isinstance(cell, str) else f'"{kind}" office:value="{cell}"' for cell in cells]
    tags = (
        f"<table:table-cell office:value-type={kind}><text:p>{cell}</text:p></table:table-cell>"
        for kind, cell in zip(kinds, cells, strict=True)
    )
    return f'<table:table-row table:visibility="{visibility}">{"".join(tags)}</table:table-row>'


def test_ods(tmp_path):
    table = read_table(saved_ods(tmp_path / "t.ods", ods_row("a", "b") + ods_row(1.5, 2) + ods_row(3, 4)))
    assert [column.numbers.tolist() for column in table.columns] == [[1.5, 3], [2, 4]] and not table.notes


def test_percentages_and_hidden_rows_in_ods(tmp_path):
    rows = ods_row("a") + ods_row(0.07, kind="percentage") + ods_row(0.3, kind="percentage", visibility="filter")
    table = read_table(saved_ods(tmp_path / "t.ods", rows))
    assert table.column("a").numbers.tolist() == [7, 30] and "1 row" in table.notes[0]


def formatted(path, values, formats, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active["B2"], book.active["C2"] = "x", "y"
    for row, (value, code) in enumerate(zip(values, formats, strict=True), 3):
        book.active.cell(row, 2, row * row)
        book.active.cell(row, 3, value).number_format = code
    change(book.active)
    book.save(path / "t.xlsx")
    return read_table(path / "t.xlsx")


@pytest.mark.parametrize(
    ("formats", "numbers", "unit"),
    [
        (["0%", "0.00%", "0.0%;[Red]-0.0%"], [7, 12.5, 100], "%"),
        (["0%", "General", "0%"], [7, 12.5, 100], "%"),
        (['0.0"%"'] * 3, [0.07, 0.125, 1], "%"),
        (["[$€-407]#,##0.00", '_-* #,##0\\ "€"_-', "General"], [0.07, 0.125, 1], "€"),
        (['"$"0.00', "[$¥-411]0", "0"], [0.07, 0.125, 1], "$ and ¥"),
        (['0.0"e"', '0.0"p"', "[Red]0.0"], [0.07, 0.125, 1], ""),
    ],
)
def test_number_formats_give_units(tmp_path, formats, numbers, unit):
    column = formatted(tmp_path, [0.07, 0.125, 1], formats).column("y")
    assert (column.numbers.tolist(), column.unit, column.suggested) == (numbers, unit, " and " not in unit)


def test_what_a_sheet_hides_or_has_not_worked_out_is_noted(tmp_path):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.row_dimensions[4].hidden = sheet.column_dimensions["B"].hidden = True

    table = formatted(tmp_path, [1.5, "=B4*2", 7], ["General"] * 3, hide)
    assert table.n_rows == 3
    assert all(words in note for words, note in zip(("2 rows", "columns", "1 formula"), table.notes, strict=True))


def test_a_broken_library_is_logged_and_not_called_a_damaged_file(workbook, tmp_path, monkeypatch, caplog):
    (tmp_path / "python_calamine.py").write_text("")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(KMeansError, match="does not work"):
        read_table(workbook)
    assert "Traceback" in caplog.text and "python_calamine" in caplog.text


def test_parquet(tmp_path):
    columns = {
        "id": [2**60 + 1, 2**60 + 2, 2**60 + 3],
        "x": pl.Series([5.1, None, np.inf], dtype=pl.Float32),
        "n": [7, None, 9],
        "typed": ["$1.5", "NA", "$4"],
        "kind": pl.Series(["Total", None, "b"], dtype=pl.Categorical),
        "day": [datetime.date(2024, 1, 2)] * 3,
        "took": [datetime.timedelta(hours=1)] * 3,
        "tags": [[1], [2], []],
    }
    pl.DataFrame(columns).write_parquet(tmp_path / "t[1].parquet")
    table = read_table(tmp_path / "t[1].parquet")
    assert [column.text(0) for column in table.columns][:6] == [
        str(2**60 + 1),
        "5.1",
        "7",
        "$1.5",
        "Total",
        "2024-01-02",
    ]
    assert ticked(table) == ["n", "typed"]
    assert "tags" in table.notes[0] and "infinity" in table.notes[1]


@pytest.mark.parametrize("dtype", ["<f8", ">f8", "f4", "f2", "i2", "u1", "U3"])
@pytest.mark.parametrize("order", "CF")
def test_npy(tmp_path, dtype, order):
    points = np.array([[1, 7], [4, 2], [9, 9]])
    np.save(tmp_path / "t.npy", points.astype(dtype, order=order))
    assert_array_equal([column.numbers for column in read_table(tmp_path / "t.npy").columns], points.T)


def test_npy_with_names_or_one_column(tmp_path):
    np.save(tmp_path / "named.npy", np.array([(1.5, b"a"), (3, b"b")], [("x", "f8"), ("kind", "S1")]))
    assert [(c.name, c.text(0)) for c in read_table(tmp_path / "named.npy").columns] == [("x", "1.5"), ("kind", "a")]
    np.save(tmp_path / "one.npy", np.array([1.5, 3]))
    assert ticked(read_table(tmp_path / "one.npy")) == ["column 1"]


def test_small_images_keep_all_their_pixels(tmp_path):
    images = np.random.default_rng(0).integers(0, 3, (30, 8, 8))
    images[:, 0] = 0
    np.save(tmp_path / "t.npy", images)
    rows = [["label", *(f"pixel{i}" for i in range(64))], *([i % 3, *image.flat] for i, image in enumerate(images))]
    for table in read_table(tmp_path / "t.npy"), parse_table("\n".join(",".join(map(str, row)) for row in rows), "t"):
        assert (table.tile, table.scaling, len(ticked(table))) == ((8, 8), "none", 64)


def test_arff():
    head = "% a, b\n@RELATION r\n@attribute 'dry mass' REAL\n@attribute n\tnumeric\n@attribute k {7,'a, b'}\n@DATA\n"
    table = parse_table(head + "1.5, 2, 'a, b'\n% note\n?,4,7\n{1 9}\n", "t")
    assert_array_equal([table.column(name).numbers for name in ticked(table)], [[1.5, np.nan, 0], [2, 4, 9]])
    assert table.column("k").cells.to_list() == ["a, b", "7", "7"]
    assert ticked(parse_table(head + "1.5,2,7\n3,5,7\n", "t")) == ["dry mass", "n"]


def test_comments_after_values_in_arff():
    head = "@relation r\n@attribute s string\n@attribute a real % in m\n@data\n"
    table = parse_table(head + "'5 % off',2 % note, long\nb,3%note\n{1 4} % c\n", "t")
    assert table.column("a").numbers.tolist() == [2, 3, 4] and table.column("s").text(0) == "5 % off"


@pytest.mark.parametrize(
    "head", ["x\ty\tkind\tcost\nc\tcontinuous\t17 40\tc\n\t\t\tclass\n", "C#x\ty\tD#kind\tcC#cost\n"]
)
def test_orange(head):
    table = parse_table(head + "1.5\t2\t17\t9.5\n?\t7\t40\t1\n3\t5\t40\t2\n4\t1\t17\t3\n", "t")
    assert (table.n_rows, ticked(table)) == (4, ["x", "y"])
    assert table.column("kind").is_label
