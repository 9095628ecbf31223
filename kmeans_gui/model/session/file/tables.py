"""A table as plain values and arrays, which is how a session file holds it."""

from __future__ import annotations

from math import isfinite
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.limits import MAX_PIXELS, MAX_ROWS, check_size
from kmeans_gui.model.session.file.checks import require
from kmeans_gui.model.session.file.schema import Stored
from kmeans_gui.model.tables.table import Column, Picture, Table

if TYPE_CHECKING:
    import polars as pl

_END = "\x1f"
_NULL = "\x1b0"
_ESCAPES = {"\x1b": "\x1b1", _END: "\x1b2"}
_ROWS_AT_ONCE = 200_000
_BYTES_AT_ONCE = 4_000_000
_RESHAPED = "rows", "columns", "picture"  # of a table


class StoredColumn(Stored):
    name: str
    values: np.ndarray | None
    # UTF-8 in which U+001F ends each cell. ESC 0 is a cell that is absent, ESC 1 is ESC and ESC 2 is U+001F.
    text: np.ndarray | None
    reason: str
    is_label: bool
    missing_code: float | None
    unit: str | None = None
    hint: str = ""
    other_codes: tuple[float, ...] = ()
    former_name: str = ""


class StoredPicture(Stored):
    height: int
    width: int
    alpha: np.ndarray | None


class StoredTable(Stored):
    name: str
    rows: int
    columns: tuple[StoredColumn, ...]
    notes: tuple[str, ...]
    scaling: Literal["auto", "zscore", "minmax", "none"]
    picture: StoredPicture | None
    tile: tuple[int, int] | None
    decimal: Literal[".", ","]
    missing: tuple[str, ...] = ()
    read_with: tuple[tuple[str, str], ...] | None = None


def _packed(cells: pl.Series) -> np.ndarray:
    pieces = [np.empty(0, np.uint8)]
    for begin, end in spans(len(cells), _ROWS_AT_ONCE):
        some = cells[begin:end]
        if some.str.contains_any(list(_ESCAPES)).any():
            some = some.str.replace_many(_ESCAPES)
        pieces.append(np.frombuffer((some.fill_null(_NULL).str.join(_END).item() + _END).encode(), np.uint8))
    return np.concatenate(pieces)


def _copied(source: Any, stored: Any, *others: str) -> dict[str, Any]:
    """The fields of a stored class, but for `others`, which a live object holds in another form."""
    return {name: getattr(source, name) for name in stored.__struct_fields__ if name not in others}


def store_table(table: Table) -> StoredTable:
    columns = tuple(
        StoredColumn(text=None if one.cells is None else _packed(one.cells), **_copied(one, StoredColumn, "text"))
        for one in table.columns
    )
    picture = StoredPicture(**_copied(table.picture, StoredPicture)) if table.picture else None
    return StoredTable(rows=table.n_rows, columns=columns, picture=picture, **_copied(table, StoredTable, *_RESHAPED))


def _unpacked(text: np.ndarray, rows: int, name: str) -> pl.Series:
    import polars as pl

    fault = f"the text of column {name!r} does not fit its rows"
    require(text.dtype == np.uint8 and text.ndim == 1 and (not len(text) or text[-1] == ord(_END)), fault)
    blocks = [text[begin:end] for begin, end in spans(len(text), _BYTES_AT_ONCE)]
    require(sum(np.count_nonzero(block == ord(_END)) for block in blocks) == rows, fault)
    pieces, pending = [pl.Series(dtype=pl.String)], bytearray()
    for block in blocks:
        whole, found, rest = block.tobytes().rpartition(_END.encode())
        if found:
            try:
                joined = (pending + whole).decode()
            except UnicodeDecodeError:
                require(False, f"the text of column {name!r} is not UTF-8")
            cells = pl.Series([joined]).str.split(_END).explode()
            if "\x1b" in joined:
                cells = cells.replace(_NULL, None).str.replace_many(list(_ESCAPES.values()), list(_ESCAPES))
            pieces.append(cells)
            pending.clear()
        pending += rest
    return pl.concat(pieces)


def _restored_column(stored: StoredColumn, rows: int) -> Column:
    name, values = stored.name, stored.values
    require(values is not None or stored.text is not None, f"column {name!r} has no content")
    require(isfinite(stored.missing_code or 0), f"the missing-value code of column {name!r} is no number")
    if values is not None:
        require(values.dtype.kind in "fiu" and values.itemsize <= 8, f"column {name!r} does not hold numbers")
        require(values.dtype.kind != "f" or not np.isinf(values).any(), f"column {name!r} holds an infinity")
        values = values.astype(values.dtype.newbyteorder("="), copy=False)
    require(stored.text is not None or not stored.other_codes, f"column {name!r} lacks its cells")
    cells = None if stored.text is None else _unpacked(stored.text, rows, name)
    return Column(values=values, cells=cells, **_copied(stored, StoredColumn, "values", "text"))


def _restored_picture(stored: StoredPicture, rows: int) -> Picture:
    shape, alpha = (stored.height, stored.width), stored.alpha
    require(min(shape) > 0 and stored.height * stored.width <= MAX_PIXELS, "its picture has an impossible size")
    require(alpha is None or (alpha.dtype == np.uint8 and alpha.shape == shape), "its picture's alpha does not fit")
    shown = stored.height * stored.width if alpha is None else np.count_nonzero(alpha)
    require(shown == rows, "its rows are not its picture's pixels")
    return Picture(stored.height, stored.width, alpha)


def check_outline(stored: StoredTable) -> None:
    """What can be checked from the shapes of the arrays alone, before they are unpacked."""
    check_size(stored.rows, len(stored.columns), max_rows=MAX_PIXELS if stored.picture else MAX_ROWS)
    for column in stored.columns:
        fits = column.values is None or column.values.shape == (stored.rows,)
        require(fits, f"column {column.name!r} has the wrong length")


def restore_table(stored: StoredTable) -> Table:
    require(stored.rows >= 0 and stored.columns, "it has no columns or rows")
    check_outline(stored)
    require(len({column.name for column in stored.columns}) == len(stored.columns), "two columns have one name")
    picture = _restored_picture(stored.picture, stored.rows) if stored.picture else None
    columns = [_restored_column(column, stored.rows) for column in stored.columns]
    if stored.tile is not None:
        height, width = stored.tile
        ticked = sum(column.suggested for column in columns)
        require(height > 0 and width > 0 and height * width == ticked, "its columns do not make up its small images")
    return Table(columns=columns, picture=picture, **_copied(stored, StoredTable, *_RESHAPED))
