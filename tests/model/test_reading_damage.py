"""Damaged and oversized files only ever raise KMeansError."""

import gzip
import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kmeans_gui.model import limits
from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.options import ReadOptions
from kmeans_gui.model.files.reading import preview, read_table
from kmeans_gui.model.session.file.tables import restore_table, store_table

ROWS = [[f"{i:05d}", ["Oslo", "New York"][i % 2], round(i * 7.31 % 11, 2), i * 613 % 2000] for i in range(1, 15)]
NAMES = ["id", "town", "rain", "people"]


def joined(separator, rows=ROWS):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def workbook(cells=()):
    book = openpyxl.Workbook()
    for row in [NAMES, *ROWS]:
        book.active.append(row)
    for cell in cells:
        book.active[cell] = 1
    return saved(book.save)


TEXTS = [
    ("Title\n\n" + joined(",", [NAMES, *ROWS]) + "Total,,70,9000\n\nSource: us\n").encode(),
    joined(";", [NAMES, ["", "", "mm", "n"], *ROWS]).replace(".", ",").encode("utf-16"),
    "".join(f"{town:<10}{rain:>7}{people:>7}\n" for _, town, rain, people in [NAMES, *ROWS]).encode(),
    joined("\t", [NAMES, "sdcc", ["meta", "class", "", ""], *ROWS]).encode(),
    b"@relation r\n@attribute 'a b' real\n@attribute k {x,y}\n@data\n1.5,x\n?,'y'\n{0 3}\n2,y\n",
    b"1,2\n3,4\n",
]
BINARIES = [
    gzip.compress(TEXTS[0], mtime=0),
    saved(lambda file: np.save(file, np.arange(24.0).reshape(8, 3))),
]
PIECES = [
    b"",
    b",",
    b";",
    b"\t",
    b" ",
    b'"',
    b"'",
    b"\n",
    b"\r",
    b"\n\n",
    b"\0",
    b"\xff",
    b"-",
    b".",
    b"#",
    b"{",
    b"\\",
]
PIECES += [b"1e308", b"-1e308", b"inf", b"NA", b"-999", b"Total", b"2020", b"1,234", "€".encode(), b"9" * 30]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 1, 5, 60, 9999]), st.sampled_from(PIECES)), max_size=6
)
OPTIONS = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    encoding=st.sampled_from([None, None, "utf-16", "latin-1", "hex", "no such"]),
    separator=st.sampled_from([None, None, ",", " ", "\t", "'", "§", ""]),
    decimal=st.sampled_from([None, ".", ","]),
    header_row=st.none() | st.integers(-1, 20),
    missing=st.sampled_from([(), ("1", "Oslo"), ("",)]),
)


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def read_or_refuse(path, options=None):
    try:
        table = read_table(path, options)
    except KMeansError as error:
        assert "\n" not in str(error)
        return
    assert table.n_rows and {len(column) for column in table.columns} == {table.n_rows}
    assert restore_table(store_table(table)).n_rows == table.n_rows


@pytest.mark.filterwarnings("error")
@seeded(300)
@given(st.sampled_from(TEXTS), EDITS, OPTIONS)
def test_mutated_text(tmp_path, data, edits, options):
    for where, length, piece in edits:
        at = int(where * len(data))
        data = data[:at] + piece + data[at + length :]
    (tmp_path / "t.csv").write_bytes(data)
    read_or_refuse(tmp_path / "t.csv", options)


def flipped(data, flips):
    data = bytearray(data)
    for where, value in flips:
        data[where % len(data)] = value
    return bytes(data)


FLIPS = st.lists(st.tuples(st.integers(0, 5000), st.integers(0, 255)), min_size=1, max_size=4)


@seeded(150)
@given(st.sampled_from(BINARIES), FLIPS, st.sampled_from([None, None, -9, 60]))
def test_mutated_binary_files(tmp_path, data, flips, end):
    (tmp_path / "t.bin").write_bytes(flipped(data, flips)[:end])
    read_or_refuse(tmp_path / "t.bin")


@seeded(4)
@given(FLIPS)
def test_mutated_parquet(tmp_path, capfd, flips):
    data = saved(pl.DataFrame(ROWS, schema=NAMES, orient="row").write_parquet)
    (tmp_path / "t.parquet").write_bytes(flipped(data, flips))
    read_or_refuse(tmp_path / "t.parquet")
    assert not capfd.readouterr().err


@seeded(10)
@given(FLIPS)
def test_mutated_workbooks(tmp_path, flips):
    with zipfile.ZipFile(io.BytesIO(workbook())) as sound, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as damaged:
        for name in sound.namelist():
            damaged.writestr(name, flipped(sound.read(name), flips) if "sheet1" in name else sound.read(name))
    read_or_refuse(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("t.csv", b"", "no rows"),
        ("t.csv", b"a,b\n", "no rows"),
        ("t.csv", np.random.default_rng(0).bytes(3000), "not text"),
        ("t.xlsx", np.random.default_rng(0).bytes(3000), "damaged"),
        ("t.xlsx", workbook()[:900], "damaged"),
        ("t.xls", b"<html><table><tr><td>1</td></tr></table></html>", "HTML"),
        ("t.json", b"[[1, 2], [3, 4]]", "JSON"),
        ("t.npy", saved(lambda file: np.save(file, np.array([{}], object))), "Python objects"),
        ("t.npy", saved(lambda file: np.save(file, np.ones((3, 2), complex))), "complex"),
        ("t.arff", b"@relation r\n@attribute a real\n", "@data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(KMeansError, match=cause):
        read_table(tmp_path / name)
    assert cause in preview(tmp_path / name, ReadOptions()).problem


@pytest.mark.parametrize("name", ["absent.csv", "."])
def test_what_is_no_file_is_refused(tmp_path, name):
    with pytest.raises(KMeansError):
        read_table(tmp_path / name)


READ_ALL = """
import resource, sys
from kmeans_gui.model import KMeansError, read_table
for path in sys.argv[1:]:
    try:
        print("read", read_table(path).n_rows)
    except KMeansError as error:
        print(error)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_what_is_past_the_limits_is_refused_before_it_takes_memory(tmp_path):
    too_many = limits.MAX_ROWS + 5000
    files = {
        "long.csv": b"1,2\n" * too_many,
        "long.csv.gz": gzip.compress(b"1,2\n" * too_many, 1),
        "wide.csv": (b"1," * 6000 + b"1\n") * 3,
        "hollow.csv": b"a," * 4000 + b"a\n" + b"1,2\n" * 100_000,
        "late.csv": b"1,2\n" * 100_000 + b"1," * 4000,
        "sparse.arff": b"@relation r\n" + b"@attribute a real\n" * 4000 + b"@data\n" + b"{0 1}\n" * 100_000,
        "corner.xlsx": workbook(["XFD1048576"]),
        "wide.xlsx": workbook(["XFD2"]),
        "long.parquet": saved(pl.select(a=pl.repeat(1, too_many, dtype=pl.Int8)).write_parquet),
        "long.npy": saved(lambda file: np.save(file, np.zeros(too_many, np.uint8))),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    done = subprocess.run([sys.executable, "-c", READ_ALL, *files], cwd=tmp_path, capture_output=True, text=True)
    *messages, peak = done.stdout.splitlines()
    assert ["limit" in message for message in messages] == [True] * len(files), messages
    assert int(peak) < 500_000
