"""Columns from a format that stores their types, such as Parquet."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kmeans_gui.model.files.columns.conversion import read_columns
from kmeans_gui.model.files.columns.numbers import parse
from kmeans_gui.model.files.context import Reading, quoted
from kmeans_gui.model.files.layout.body import Body
from kmeans_gui.model.tables.table import Column

_TOO_LONG = (pl.Decimal, pl.Int128, pl.UInt128)  # for a float, so their cells are kept as text too


def _numeric_column(name: str, values: NDArray[Any], reading: Reading, cells: pl.Series | None = None) -> Column:
    if words := reading.options.missing:
        values = np.where(np.isin(values, parse(pl.Series(list(words)), ".").values), np.nan, values)
    if values.dtype.kind == "f" and (infinite := np.isinf(values)).any():
        place = reading.place(np.flatnonzero(infinite))
        reading.notes.append(f"In {quoted(name)}, infinity counts as missing on {place}.")
        cells = pl.Series(values, nan_to_null=True).cast(pl.String)
        values = np.where(infinite, np.nan, values)
    return Column(name, values, cells)


def typed_columns(frame: pl.DataFrame, names: list[str], reading: Reading) -> list[Column]:
    """Numbers stay as they are; text may hold numbers too, and is read as in any other file."""
    texts = [index for index, dtype in enumerate(frame.dtypes) if not dtype.is_numeric()]
    columns: dict[int, Column] = {}
    if texts:
        cells = frame[:, texts]
        body = Body(cells, np.arange(frame.height), [names[index] for index in texts], is_exact=True)
        columns = dict(zip(texts, read_columns(body, reading), strict=True))
    for index, column in enumerate(frame.iter_columns()):
        if index not in columns:
            reading.progress(0.9)
            inexact = column.dtype in _TOO_LONG or (column.dtype.is_integer() and column.has_nulls())
            values = (column.cast(pl.Float64) if inexact else column).to_numpy()
            columns[index] = _numeric_column(names[index], values, reading, column.cast(pl.String) if inexact else None)
    return [columns[index] for index in range(frame.width)]
