"""numpy's .npy."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.files.columns.conversion import CELLS_AT_ONCE, unique_names
from kmeans_gui.model.files.columns.typed import typed_columns
from kmeans_gui.model.files.context import START_ROWS, Reading
from kmeans_gui.model.limits import check_size
from kmeans_gui.model.tables.table import Column


def read(path: Path, reading: Reading) -> list[Column]:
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
        for begin, end in spans(len(array), max(CELLS_AT_ONCE // width, 1)):
            reading.progress(0.5 * begin / len(array))
            by_column[:, begin:end] = array[begin:end].reshape(end - begin, width).T
        parts = list(by_column)
    if any(part.ndim > 1 or part.dtype.kind not in "biufUSM" for part in parts):
        raise reading.refusal(f"holds values of the type {array.dtype}", "Save an array of real numbers")
    frame = pl.DataFrame({str(index): _native(part) for index, part in enumerate(parts)})
    reading.tile = (array.shape[1], array.shape[2]) if array.ndim == 3 and array.dtype.kind in "biuf" else None
    return typed_columns(frame, unique_names(fields or [""] * width), reading)


def _native(values: NDArray[Any]) -> NDArray[Any]:
    """In memory, and of a type that polars and the kernels know."""
    if values.dtype.kind in "USM":
        return np.char.decode(values, errors="replace") if values.dtype.kind == "S" else values.astype(str)
    if values.dtype.kind == "f":
        return values.astype(np.float32 if values.itemsize <= 4 else np.float64, copy=isinstance(values, np.memmap))
    return values.astype(np.uint8 if values.dtype.kind == "b" else values.dtype.newbyteorder("="))
