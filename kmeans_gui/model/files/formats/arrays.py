"""Files whose columns have types already: Parquet and numpy's .npy."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.files.columns.conversion import read_columns, unique_names
from kmeans_gui.model.files.columns.numbers import parse
from kmeans_gui.model.files.formats.isolation import isolated
from kmeans_gui.model.files.layout.rows import Body
from kmeans_gui.model.files.state import START_ROWS, Reading, quoted
from kmeans_gui.model.limits import check_size
from kmeans_gui.model.tables.table import Column
from kmeans_gui.model.words import listed


def _numeric_column(name: str, values: NDArray[Any], reading: Reading, cells: pl.Series | None = None) -> Column:
    if missing_codes := reading.options.missing:
        values = np.where(np.isin(values, parse(pl.Series(list(missing_codes)), ".")[0]), np.nan, values)
    if values.dtype.kind == "f" and (infinite := np.isinf(values)).any():
        place = reading.place(np.flatnonzero(infinite))
        reading.notes.append(f"In {quoted(name)}, infinity counts as missing on {place}.")
        cells = pl.Series(values, nan_to_null=True).cast(pl.String)
        values = np.where(infinite, np.nan, values)
    return Column(name, values, cells)


def _columns(frame: pl.DataFrame, names: list[str], reading: Reading) -> list[Column]:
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
            inexact = (column.dtype.is_integer() and column.has_nulls()) or column.dtype in (
                pl.Decimal,
                pl.Int128,
                pl.UInt128,
            )
            values = (column.cast(pl.Float64) if inexact else column).to_numpy()
            columns[index] = _numeric_column(names[index], values, reading, column.cast(pl.String) if inexact else None)
    return [columns[index] for index in range(frame.width)]


def read_parquet(path: Path, reading: Reading) -> list[Column]:
    failure = reading.refusal("is damaged, or unpacks to far more than its cells need", "Save or download it again")
    most_rows = str(START_ROWS if reading.start_only else 0)
    with isolated("parquet_process.py", path, most_rows, failure=failure, progress=reading.progress) as decoder:
        names, plain, rows = decoder.description()
        check_size(rows, len(names))
        if not rows or not plain:
            raise reading.no_rows()
        room = (1 << 29) + 20 * path.stat().st_size + 32 * rows * len(plain)
        decoder.cap_memory((1 << 30) + room)
        frames = []
        while size := int.from_bytes(decoder.read(8)):
            if (room := room - size) < 0:
                raise failure
            frames.append(pl.read_ipc(decoder.read(size)))
            decoder.done = min(decoder.done + 0.5 * frames[-1].height / rows, 0.5)
    if not any(map(len, frames)):
        raise failure
    names = unique_names([" ".join(name.split()) for name in names])
    if others := [quoted(names[index]) for index in sorted(set(range(len(names))) - set(plain))]:
        reading.notes.append(f"Skipped what holds neither numbers nor text: {listed(others)}.")
    return _columns(pl.concat(frames), [names[index] for index in plain], reading)


def read_npy(path: Path, reading: Reading) -> tuple[list[Column], tuple[int, int] | None]:
    """The columns, and the size of the small images if the array is a stack of them."""
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    except Exception as error:  # numpy reads the header as Python source, which can fail in many ways.
        raise reading.refusal("is cut short, damaged or holds Python objects", "Save an array of numbers") from error
    fields = array.dtype.names
    if array.ndim not in ((1,) if fields else (1, 2, 3)):
        raise reading.refusal(f"has {array.ndim} dimensions", "Save an array with a row for each point")
    width = len(fields) if fields else int(np.prod(array.shape[1:]))
    check_size(len(array), width)
    if not array.size or not width:
        raise reading.no_rows()
    array = array[: START_ROWS if reading.start_only else None]
    if fields:
        parts = [array[field] for field in fields]
    else:
        by_column = np.empty((width, len(array)), array.dtype)
        for begin, end in spans(len(array), max(100_000 // width, 1)):
            reading.progress(0.5 * begin / len(array))
            by_column[:, begin:end] = array[begin:end].reshape(end - begin, width).T
        parts = list(by_column)
    if any(part.ndim > 1 or part.dtype.kind not in "biufUSM" for part in parts):
        raise reading.refusal(f"holds values of the type {array.dtype}", "Save an array of real numbers")
    frame = pl.DataFrame({str(index): _native(part) for index, part in enumerate(parts)})
    tile = (array.shape[1], array.shape[2]) if array.ndim == 3 and array.dtype.kind in "biuf" else None
    return _columns(frame, unique_names(fields or [""] * width), reading), tile


def _native(values: NDArray[Any]) -> NDArray[Any]:
    """In memory, and of a type that polars and the kernels know."""
    if values.dtype.kind in "USM":
        return np.char.decode(values, errors="replace") if values.dtype.kind == "S" else values.astype(str)
    if values.dtype.kind == "f":
        return values.astype(np.float32 if values.itemsize <= 4 else np.float64, copy=isinstance(values, np.memmap))
    return values.astype(np.uint8 if values.dtype.kind == "b" else values.dtype.newbyteorder("="))
