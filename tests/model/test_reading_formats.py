"""Workbooks, Parquet, .npy, ARFF and Orange's files."""

import datetime
import zipfile

import numpy as np
import openpyxl
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from kmeans_gui.model.errors import Cancelled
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


def test_ods(tmp_path):
    def row(*cells):
        kinds = ['"string"' if isinstance(cell, str) else f'"float" office:value="{cell}"' for cell in cells]
        tags = (
            f"<table:table-cell office:value-type={kind}><text:p>{cell}</text:p></table:table-cell>"
            for kind, cell in zip(kinds, cells, strict=True)
        )
        return f"<table:table-row>{''.join(tags)}</table:table-row>"

    with zipfile.ZipFile(tmp_path / "t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        rows = row("a", "b") + row(1.5, 2) + row(3, 4)
        book.writestr("content.xml", f'<office:body><table:table table:name="S">{rows}</table:table></office:body>')
    assert [column.numbers.tolist() for column in read_table(tmp_path / "t.ods").columns] == [[1.5, 3], [2, 4]]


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


@pytest.mark.parametrize(
    "head", ["x\ty\tkind\tcost\nc\tcontinuous\t17 40\tc\n\t\t\tclass\n", "C#x\ty\tD#kind\tcC#cost\n"]
)
def test_orange(head):
    table = parse_table(head + "1.5\t2\t17\t9.5\n?\t7\t40\t1\n3\t5\t40\t2\n4\t1\t17\t3\n", "t")
    assert (table.n_rows, ticked(table)) == (4, ["x", "y"])
    assert table.column("kind").is_label
