"""Choosing the reader for a file, and making a table of what it gives."""

import gzip
import io
import re
import zlib
from dataclasses import replace
from math import isqrt
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np
import polars as pl

from kmeans_gui.model.arrays import Scaling
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.files.columns.conversion import read_columns
from kmeans_gui.model.files.columns.missing_codes import code_notes, with_missing_codes
from kmeans_gui.model.files.columns.roles import with_roles
from kmeans_gui.model.files.formats.arrays import read_npy, read_parquet
from kmeans_gui.model.files.formats.declared import is_arff, read_arff, read_orange, with_orange_prefixes
from kmeans_gui.model.files.formats.text import Text
from kmeans_gui.model.files.formats.workbook import read_sheet
from kmeans_gui.model.files.layout.rows import find_body
from kmeans_gui.model.files.state import Reading, Sheet
from kmeans_gui.model.progress import part
from kmeans_gui.model.tables.table import Column, Table

__all__ = ["Reading", "read"]

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".npy")
_MARKUP = re.compile(r'\s*(?:<(?:\?xml|!doctype|html|table)|[\[{]\s*(?:[\[{]|"[^"]*"\s*:))', re.IGNORECASE)
_PIXEL = re.compile(r"(?:pixel|px)[ _]?\d+(?:_\d+)?|\d+x\d+", re.IGNORECASE)


def _from_grid(grid: Sheet, reading: Reading) -> list[Column]:
    return read_columns(read_orange(grid, reading) or with_orange_prefixes(find_body(grid, reading)), reading)


def _from_text(file: BinaryIO, size: int | None, suffix: str, reading: Reading) -> list[Column]:
    reading.is_text = True
    text = Text(file, size, reading)
    if is_arff(text, suffix):
        return read_columns(read_arff(text, reading), reading)
    if _MARKUP.match("".join(text.first_lines[:5])):
        raise reading.refusal("holds HTML, XML or JSON, not a plain table", "Save it as CSV or xlsx")
    return _from_grid(text.grid(), reading)


def _from_file(path: Path, reading: Reading) -> tuple[list[Column], tuple[int, int] | None]:
    """By its first bytes: exports are often named for a format that they are not in."""
    if path.exists() and not path.is_file():
        raise KMeansError(f"{path} is not a file. Choose a file that holds a table.")
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        start = file.read(6)
        file.seek(0)
        if start.startswith(b"\x93NUMPY"):
            return read_npy(path, reading)
        if start.startswith(b"PAR1") and (suffix == ".parquet" or not start[4:].decode("latin-1").isprintable()):
            return read_parquet(path, reading), None
        if start.startswith(_WORKBOOK_STARTS):
            return _from_grid(read_sheet(path, reading), reading), None
        if start.startswith(b"\x1f\x8b"):
            unpacked = cast(BinaryIO, gzip.GzipFile(fileobj=file))
            return _from_text(unpacked, None, Path(path.stem).suffix.lower(), reading), None
        try:
            return _from_text(file, path.stat().st_size, suffix, reading), None
        except KMeansError as error:
            if suffix in _BINARY_SUFFIXES and getattr(error, "option", "") == "encoding":
                raise reading.refusal(f"is damaged, or no {suffix} file", "Save or download it again") from error
            raise


def _table(columns: list[Column], tile: tuple[int, int] | None, reading: Reading) -> Table:
    pixels = [column for column in columns if tile or (_PIXEL.fullmatch(column.name) and column.values is not None)]
    side = isqrt(len(pixels))
    tile = tile or ((side, side) if side >= 8 and side * side == len(pixels) else None)
    progress = part(reading.progress, 0.9, 1)
    if tile:  # All the pixels are ticked, even those that never change, and nothing else is.
        plain = {column: replace(column, reason="") for column in pixels}
        others = iter(with_roles([column for column in columns if column not in plain], progress))
        columns = [plain.get(column) or _unticked(next(others)) for column in columns]
    else:
        columns = with_roles(with_missing_codes(columns), progress)
    reading.notes += code_notes(columns)
    decimal = reading.options.decimal if reading.is_text else None
    scaling: Scaling = "none" if tile else "zscore"
    return Table(
        reading.name,
        columns,
        notes=reading.notes,
        scaling=scaling,
        tile=tile,
        decimal=decimal or ".",
        missing=reading.options.missing,
    )


def _unticked(column: Column) -> Column:
    return replace(column, reason=column.reason or "not a pixel", is_label=column.is_label or not column.reason)


@np.errstate(all="ignore")  # Tests on cells such as 1e308 may overflow, and then simply fail.
def read(source: Path | str, reading: Reading) -> Table:
    """A str is the text itself."""
    try:
        if isinstance(source, Path):
            return _table(*_from_file(source, reading), reading)
        reading.settle(encoding="utf-8")
        data = source.encode(errors="replace")
        return _table(_from_text(io.BytesIO(data), len(data), "", reading), None, reading)
    except (gzip.BadGzipFile, EOFError, zlib.error, pl.exceptions.PolarsError) as error:
        raise reading.refusal("is damaged or cut short", "Save or download it again") from error
    except OSError as error:
        cause = error.strerror or "it is damaged"
        raise KMeansError(f"Cannot read {reading.name}: {cause}. Check its name and that you may open it.") from error
    except MemoryError as error:
        raise reading.refusal("does not fit in memory", "Use a part of it, or close other programs") from error
