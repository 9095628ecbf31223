import csv
import os
import signal
import subprocess
import sys
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import polars as pl
import pytest

from kmeans_gui.model.basics import Cancelled, KMeansError
from kmeans_gui.model.files.reading import parse_table, read_table
from kmeans_gui.model.files.writing import check_writable_suffix, text_column, write_table
from kmeans_gui.model.tables.table import Column


def rows_of(path, **style):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **style))


def sheet_of(path):
    return list(openpyxl.load_workbook(path).active.iter_rows())


def words(name, cells):
    return Column(name, None, pl.Series(cells))


@pytest.mark.parametrize(("suffix", "separator"), [(".csv", ","), (".TSV", "\t")])
def test_cells_as_typed_beside_new_columns(tmp_path, suffix, separator):
    table = parse_table('id,note,x\n00017,"é, ""b""\nc",-1.50\n00018,,NA\n00019,z,"$1,200"\n', "t")
    added = Column("cluster", np.array([1, np.nan, 0.25])), text_column("name", np.array([1, -1, 0]), ["low", "high"])
    write_table(tmp_path / f"t{suffix}", [*table.columns, *added])
    assert rows_of(tmp_path / f"t{suffix}", delimiter=separator) == [
        ["id", "note", "x", "cluster", "name"],
        ["00017", 'é, "b"\nc', "-1.50", "1", "high"],
        ["00018", "", "NA", "", ""],
        ["00019", "z", "$1,200", "0.25", "low"],
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_chosen_rows_read_back_the_same(tmp_path, suffix):
    values = np.random.default_rng(0).normal(size=50).round(9) * 1e-7
    columns = [Column("x", values), Column("short", np.float32([5.1, 7] * 25)), Column("n", np.uint8([200, 31] * 25))]
    write_table(tmp_path / f"t{suffix}", columns, np.array([8, 3, 4]))
    x, short, n = (column.numbers.tolist() for column in read_table(tmp_path / f"t{suffix}").columns)
    assert x == pytest.approx(values[[8, 3, 4]], rel=1e-15, abs=0) and (short, n) == ([5.1, 7, 5.1], [200, 31, 200])


FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "-cmd|x", "{=1}", "<r>x</r>", "http://a.example"]


def test_formulas_stay_text_in_csv(tmp_path):
    harmless = ["-5", "-1.5e-3", "+4", "-$1,200.50", "-3,5 %", "-", "a=b"]
    write_table(tmp_path / "t.csv", [words("=name", FORMULAS[:7] + harmless)])
    assert [row[0] for row in rows_of(tmp_path / "t.csv")] == ["'=name", *("'" + f for f in FORMULAS[:7]), *harmless]


def test_formulas_stay_text_in_xlsx(tmp_path):
    write_table(tmp_path / "t.xlsx", [words("=name", FORMULAS)])
    cells = [(row[0].value, row[0].data_type) for row in sheet_of(tmp_path / "t.xlsx")]
    assert cells == [(text, "s") for text in ["=name", *FORMULAS]]


def test_numbers_are_numbers_in_xlsx(tmp_path):
    typed = ["00017", "-1.50", "0.5", "1e3", "12345678901234567890", "NA", "12.5%", "$1,200.50", "(3)", "7 €"]
    write_table(tmp_path / "t.xlsx", parse_table("x\ty\n" + "".join(f"{cell}\t1\n" for cell in typed), "t").columns)
    cells = [row[0] for row in sheet_of(tmp_path / "t.xlsx")[1:]]
    assert [cell.value for cell in cells] == ["00017", -1.5, 0.5, 1000, typed[4], "NA", 0.125, 1200.5, -3, 7]
    assert "%" in cells[6].number_format and "$" in cells[7].number_format


def test_notes_in_brackets_are_kept_in_xlsx(tmp_path):
    typed = ["12.5 (p)", "7 [5-9]"]
    write_table(tmp_path / "t.xlsx", parse_table("x,y\n" + "".join(f"{cell},1\n" for cell in typed), "t").columns)
    assert [row[0].value for row in sheet_of(tmp_path / "t.xlsx")[1:]] == typed


def test_a_decimal_comma_table_stays_one(tmp_path):
    table = parse_table("Preis;Zahl\n1.200,5;1.234\n-7,25;12\n", "t").with_rows_added({"Zahl": np.array([1.125])})
    write_table(tmp_path / "t.csv", [*table.columns, Column("distance", np.array([1.125, 2, 3]))], like=table)
    assert rows_of(tmp_path / "t.csv", delimiter=";")[1:3] == [["1.200,5", "1.234", "1,125"], ["-7,25", "12", "2"]]
    again = read_table(tmp_path / "t.csv")
    assert [column.numbers.tolist() for column in again.columns[1:]] == [[1234, 12, 1.125], [1.125, 2, 3]]


@pytest.mark.parametrize("column", [Column("x", np.zeros(1_048_576)), words("x", ["a" * 40_000])])
def test_what_excel_cannot_hold_is_refused(tmp_path, column):
    with pytest.raises(KMeansError, match="as CSV"):
        write_table(tmp_path / "t.xlsx", [column])
    assert not list(tmp_path.iterdir())


def test_other_suffixes_are_refused(tmp_path):
    with pytest.raises(KMeansError, match="xlsx"):
        check_writable_suffix(tmp_path / "t.xls")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("after", [0, 0.95])
def test_cancelling_leaves_the_old_file(tmp_path, suffix, after):
    def cancel(done):
        if done >= after:
            raise Cancelled

    path = tmp_path / f"t{suffix}"
    path.write_text("old")
    with pytest.raises(Cancelled):
        write_table(path, [Column("x", np.arange(9.0))], progress=cancel)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the draft of any export has a name")
def test_a_killed_export_leaves_nothing(tmp_path):
    script = (
        "import os, signal, numpy as np; from kmeans_gui.model.files.writing import Column, write_table\n"
        "def kill(done): done > 0.5 and os.kill(os.getpid(), signal.SIGKILL)\n"
        "write_table('t.csv', [Column('x', np.arange(2e6))], progress=kill)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env={**os.environ, "TMPDIR": str(tmp_path)})
    assert done.returncode == -signal.SIGKILL and not list(tmp_path.iterdir())


def test_any_text_and_width_reads_back_from_xlsx(tmp_path):
    texts = [" a & <b> ", "bell\x07", "_x0041_", "two\nlines", 'é "表"']
    columns = [words("<n>", texts), *(Column(f"x{i}", np.arange(5.0) ** 2 + i) for i in range(30))]
    write_table(tmp_path / "t.xlsx", columns)
    table = read_table(tmp_path / "t.xlsx")
    assert table.column("<n>").cells.to_list() == texts and table.column("x29").numbers[2] == 33
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert (sheet.freeze_panes, sheet["AE1"].value, sheet["AE1"].font.b) == ("A2", "x29", True)


def test_units_read_back_from_xlsx(tmp_path):
    table = parse_table("a,b,c\n7%,$3.50,2 kg\n12.5%,$9,3.5 kg\n", "t")
    write_table(tmp_path / "t.xlsx", table.columns)
    again = [(column.unit, column.numbers.tolist()) for column in read_table(tmp_path / "t.xlsx").columns]
    assert again == [("%", [7, 12.5]), ("$", [3.5, 9]), ("kg", [2, 3.5])]


def test_a_workbooks_cells_keep_their_values_and_each_column_one_format(tmp_path):
    book, day = openpyxl.Workbook(), datetime(2026, 3, 1)
    rows = [
        [day, day, "01067", 0.052, 1200.5],
        [day + timedelta(9), day + timedelta(seconds=45_296), "80331", 0.07, 950_000],
        ["15/03/2026", day, "20095", 0.123, -3],
    ]
    for row in [["ordered", "seen", "postcode", "discount", "spend"], *rows]:
        book.active.append(row)
    for row in book.active.iter_rows(min_row=2):
        row[3].number_format, row[4].number_format = "0.0%", '"€"#,##0.00'
    book.save(tmp_path / "in.xlsx")
    write_table(tmp_path / "t.xlsx", read_table(tmp_path / "in.xlsx").columns)
    written = sheet_of(tmp_path / "t.xlsx")[1:]
    assert [[cell.value for cell in row] for row in written] == rows
    formats = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "General", "0.0%", r"\€#,##0.00"]
    assert [[cell.number_format for cell in row] for row in written[:2]] == [formats] * 2
    assert written[0][0].parent.column_dimensions["B"].width > len(formats[1])


def test_what_is_no_date_in_excel_stays_text(tmp_path):
    typed = ["2026-02-30", "1850-01-01", "1900-01-05", "2026-01-05T10:00:00+02:00", "2026-1-5"]
    write_table(tmp_path / "t.xlsx", parse_table("when,y\n" + "".join(f"{cell},1\n" for cell in typed), "t").columns)
    assert [row[0].value for row in sheet_of(tmp_path / "t.xlsx")[1:]] == typed
