import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from numpy.testing import assert_array_equal

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.reading import parse_table
from kmeans_gui.model.session.file.tables import StoredPicture, restore_table, store_table
from kmeans_gui.model.tables.table import Column, Picture, Table

TABLE = parse_table("Title\nid;kind;x\n001;a;1,50\n002;b;-999\n003;a;\n004;b;2\n005;a;3\n006;a;2,5\n", "t.csv")
STORED = store_table(TABLE)


def described(table):
    columns = [(c.name, c.cells.to_list(), c.reason, c.is_label, c.missing_code) for c in table.columns]
    return table.name, table.notes, table.scaling, table.decimal, columns


def test_round_trip():
    table = restore_table(STORED)
    assert described(table) == described(TABLE) and table.column("x").missing_code == -999
    assert_array_equal(table.column("x").values, TABLE.column("x").values)


def cells_again(cells):
    table = Table("t", [Column("a", None, pl.Series(cells, dtype=pl.String))])
    return restore_table(store_table(table)).columns[0].cells.to_list()


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.none() | st.text("\x1b\x1f012\n\0é😀", max_size=5), max_size=6))
def test_any_text_comes_back(cells):
    assert cells_again(cells) == cells


def test_text_of_many_blocks_comes_back():
    cells = [f"é{i}€" for i in range(450_000)] + ["€" * 3_000_000, None]
    assert cells_again(cells) == cells


def test_pictures_and_small_images():
    columns = [Column(name, np.uint8([1, 2, 3])) for name in "ab"]
    picture = Picture(2, 2, np.uint8([[9, 0], [255, 1]]))
    table = restore_table(store_table(Table("t", columns, picture=picture, tile=(1, 2))))
    assert table.tile == (1, 2) and table.columns[0].values.dtype == np.uint8
    assert_array_equal(table.picture.alpha, picture.alpha)
    assert restore_table(store_table(table.with_columns(columns[:1]))).tile is None


def with_column(**changes):
    return {"columns": (*STORED.columns[:2], replace(STORED.columns[2], **changes))}


@pytest.mark.parametrize(
    "damage",
    [
        *({"rows": rows} for rows in (-1, 5, 10**9)),
        {"columns": ()},
        {"tile": (3, 3)},
        {"tile": (-1, -1)},
        {"picture": StoredPicture(2, 2, None)},
        {"picture": StoredPicture(-2, -3, None)},
        {"picture": StoredPicture(2, 3, np.zeros((2, 3), np.uint8))},
        with_column(name="id"),
        with_column(values=None, text=None),
        *(with_column(values=values) for values in (np.zeros((6, 1)), np.zeros(6, complex), np.full(6, np.inf))),
        *(with_column(text=np.frombuffer(text, np.uint8)) for text in (b"", b"\x1f" * 6 + b"a", b"\xff\x1f" * 6)),
        with_column(text=np.full(6, 31)),
    ],
)
def test_damage_is_refused(damage):
    with pytest.raises(KMeansError):
        restore_table(replace(STORED, **damage))


def test_a_table_without_cells_needs_no_polars():
    code = (
        "import sys, numpy; from kmeans_gui.model.session.file.tables import *; "
        "restore_table(store_table(Table('t', [Column('x', numpy.ones(2))]))); assert 'polars' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
