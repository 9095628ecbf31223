"""SPSS, Stata, MATLAB, JSON, zips, and the formats that are only named."""

import bz2
import datetime
import gzip
import io
import json
import lzma
import sqlite3
import struct
import zipfile

import numpy as np
import openpyxl
import polars as pl
import pyreadstat
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.options import AmbiguousTable, ReadOptions
from kmeans_gui.model.files.reading import preview, read_table

CSV = "a,b\n1.5,2\n3,7\n4,1\n"
MATRIX = np.array([[1.5, 2], [3, 7], [4, 1]])
SURVEY = pl.DataFrame(
    {
        "age": [31.5, 99.0, 47.0, None],
        "sex": [1, 2, 2, None],
        "trust": [1, 2, 5, 4],
        "town": ["Köln", "Graz", "", "Bern"],
        "day": [datetime.date(2024, 1, day) for day in (1, 2, 3, 4)],
    }
)
LABELS = {"sex": {1: "male", 2: "female"}, "trust": {1: "none", 5: "full"}}


def numbers(table):
    return np.column_stack([column.numbers for column in table.columns])


def texts(column):
    return [column.text(row) for row in range(len(column))]


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "name, write, options",
    [
        ("t.sav", pyreadstat.write_sav, {"missing_ranges": {"age": [99.0]}}),
        ("t.zsav", pyreadstat.write_sav, {"missing_ranges": {"age": [99.0]}, "compress": True}),
        ("t.dta", pyreadstat.write_dta, {}),
        ("old.dta", pyreadstat.write_dta, {"version": 12}),
    ],
)
def test_labels_are_the_text_where_every_value_has_one(tmp_path, name, write, options):
    write(SURVEY, tmp_path / name, variable_value_labels=LABELS, **options)
    table = read_table(tmp_path / name)
    assert_array_equal(table.column("age").numbers, [31.5, np.nan if options.get("missing_ranges") else 99, 47, np.nan])
    assert texts(table.column("sex")) == ["male", "female", "female", ""]
    assert_array_equal(table.column("trust").numbers, [1, 2, 5, 4])
    assert table.column("day").text(1) == "2024-01-02" and table.column("day").reason == "dates or times"


@pytest.mark.parametrize("count, problem", [(-1, None), (10_000_001, "limit is 10,000,000"), (9, "damaged")])
def test_the_rows_that_a_sav_file_claims(tmp_path, saved, count, problem):
    pyreadstat.write_sav(SURVEY, tmp_path / "t.sav")
    whole = (tmp_path / "t.sav").read_bytes()
    path = saved("t.sav", whole[:80] + struct.pack("<i", count) + whole[84:])
    if problem:
        with pytest.raises(KMeansError, match=problem):
            read_table(path)
    else:
        assert read_table(path).n_rows == 4


def test_the_one_matrix_is_read_and_several_are_offered(tmp_path):
    savemat(path := tmp_path / "t.mat", {"y": np.arange(3), "X": MATRIX, "n": 3, "title": "text"})
    table = read_table(path)
    assert_array_equal(numbers(table), MATRIX)
    assert '"X"' in table.notes[0]
    savemat(path, {"A": MATRIX, "B": sparse.csc_matrix(2 * MATRIX)}, do_compression=True)
    with pytest.raises(AmbiguousTable, match='"A" and "B"'):
        read_table(path)
    assert preview(path).sheets == ("A", "B")
    assert_array_equal(numbers(read_table(path, ReadOptions(sheet="B"))), 2 * MATRIX)


@pytest.mark.parametrize(
    "value, problem",
    [("text", "no matrix"), (MATRIX * 1j, "complex"), (sparse.csc_matrix((9_000_000, 100)), "900,000,000 cells")],
)
def test_matlab_files_without_a_usable_matrix(tmp_path, value, problem):
    savemat(tmp_path / "t.mat", {"X": value})
    with pytest.raises(KMeansError, match=problem):
        read_table(tmp_path / "t.mat")


RECORDS = [
    {"a": 1.234, "at": {"x": 5}, "tags": [1], "ok": True},
    {"a": float("nan"), "at": {"x": "n/a"}, "ok": False, "late": 1},
    {"a": 3, "at": {"x": 7}, "ok": None},
]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + json.dumps(RECORDS, indent=2),
        "\r\n".join(map(json.dumps, RECORDS)) + "\n\n",
        json.dumps({"count": 3, "data": RECORDS}),
        gzip.compress(json.dumps(RECORDS).encode()),
    ],
    ids=["array", "lines", "wrapped", "gzipped"],
)
def test_json_records(saved, content):
    table = read_table(saved("t.json", content))
    assert [column.name for column in table.columns] == ["a", "at.x", "ok", "late"]
    assert_array_equal(table.column("a").numbers, [1.234, np.nan, 3])
    assert_array_equal(table.column("at.x").numbers, [5, np.nan, 7])
    assert texts(table.column("ok")) == ["true", "false", ""] and '"tags"' in table.notes[0]


@pytest.mark.parametrize(
    "content, problem",
    [
        ('{"a": {"0": 1, "1": 2}}', "no list of records"),
        ('[{"a": 1}, {"a": ', "not valid JSON"),
        (json.dumps([{f"key {index}": 1} for index in range(5001)]), "5,001 columns"),
    ],
    ids=["by column", "cut", "wide"],
)
def test_json_that_is_no_table(saved, content, problem):
    with pytest.raises(KMeansError, match=problem):
        read_table(saved("t.json", content))


def test_a_zip_gives_its_one_table(saved):
    clutter = {"__MACOSX/d/._t.csv": "\0", "d/": "", "d/README.txt": "Hello", "d/Metadata_t.csv": "x", "d/t.pdf": ""}
    table = read_table(saved("t.zip", zipped(clutter | {"d/t.csv": CSV})))
    assert_array_equal(numbers(table), MATRIX)
    assert '"d/t.csv"' in table.notes[0]


def test_the_sheet_option_chooses_a_member_or_its_sheet(saved):
    book = openpyxl.Workbook()
    for sheet, factor in ((book.active, 1), (book.create_sheet("Twice"), 2)):
        for row in [["a", "b"], *(factor * MATRIX).tolist()]:
            sheet.append(row)
    book.save(workbook := io.BytesIO())
    path = saved("t.zip", zipped({"t.xlsx": workbook.getvalue()}))
    assert_array_equal(numbers(read_table(path, ReadOptions(sheet="Twice"))), 2 * MATRIX)
    path = saved("t.zip", zipped({"t.xlsx": workbook.getvalue(), "d/u.csv.gz": gzip.compress(CSV.encode())}))
    with pytest.raises(AmbiguousTable, match=r'"t\.xlsx" and "d/u\.csv\.gz"'):
        read_table(path)
    for name in ("t.xlsx", "u.csv.gz"):
        found = preview(path, ReadOptions(sheet=name))
        assert_array_equal(numbers(found.table), MATRIX)
        assert found.sheets == ("t.xlsx", "d/u.csv.gz")


@pytest.mark.parametrize(
    "content, problem",
    [
        (zipped({}), "no table"),
        (zipped({"README.txt": "Hello"}), "no table"),
        (zipped({"in.zip": zipped({"t.csv": CSV})}), "another archive"),
        (zipped({"t.rds": gzip.compress(b"X\n\0\0\0\3")}), "R data file"),
        (zipped({"t.csv": CSV})[:-30], "damaged"),
        (zipped({"t.csv": "1\n" * 10_002_000}), "limit is 10,000,000"),
    ],
    ids=range(6),
)
def test_zips_that_give_no_table(saved, content, problem):
    with pytest.raises(KMeansError, match=problem):
        read_table(saved("t.zip", content))


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (a)")
    return connection.serialize()


@pytest.mark.parametrize(
    "name, content, named",
    [
        ("t", gzip.compress(b"X\n\0\0\0\3\0\4"), "R data file.*write.csv"),
        ("t.RData", lzma.compress(b"RDX3\nX\n"), "R data file"),
        ("t.mat", b"MATLAB 7.3 MAT-file, Platform".ljust(512, b"\0"), "MATLAB 7.3.*-v7"),
        ("t.csv", b"\x80\x04\x95\0", "pickle"),
        ("t", pl.DataFrame({"a": [1]}).write_ipc(None).getvalue(), "Feather"),
        ("t.db", database(), "SQLite"),
        ("t.csv", b"%PDF-1.7\n", "PDF"),
        ("t.xlsx", zipped({"word/document.xml": ""}), "Word"),
        ("t.doc", b"\xd0\xcf\x11\xe0\0", "Word"),
        ("t.zip", zipped({"Index/Document.iwa": ""}), "Numbers"),
        ("t.csv.bz2", bz2.compress(CSV.encode()), "bz2.*Unpack"),
        ("t.heic", b"\0\0\0\x18ftypheic", "HEIC.*PNG"),
    ],
    ids=range(12),
)
def test_an_unread_format_is_named_with_the_way_to_convert_it(saved, name, content, named):
    with pytest.raises(KMeansError, match=named) as refusal:
        read_table(saved(name, content))
    assert not isinstance(refusal.value, AmbiguousTable)


def test_text_is_text_whatever_its_name(saved):
    assert_array_equal(numbers(read_table(saved("t.rds", CSV))), MATRIX)
