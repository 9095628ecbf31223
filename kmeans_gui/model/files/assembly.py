"""From a file to a table: its format's reader gives the columns, which then get their codes and roles."""

import gzip
import io
import re
import zlib
from dataclasses import replace
from importlib import import_module
from math import isqrt
from pathlib import Path

import numpy as np
import polars as pl

from kmeans_gui.model.basics import KMeansError, Scaling, part
from kmeans_gui.model.files.columns.missing_codes import code_notes, with_missing_codes
from kmeans_gui.model.files.columns.roles import with_roles
from kmeans_gui.model.files.context import Reading
from kmeans_gui.model.files.formats.catalogue import SUFFIXES, format_of
from kmeans_gui.model.files.formats.delimited import read_text
from kmeans_gui.model.files.options import AmbiguousTable
from kmeans_gui.model.tables.table import Column, Table

_PIXEL = re.compile(r"(?:pixel|px)[ _]?\d+(?:_\d+)?|\d+x\d+", re.IGNORECASE)
_SMALLEST_TILE = 8  # pixels along a side


def _from_file(path: Path, reading: Reading) -> list[Column]:
    if path.exists() and not path.is_file():
        raise KMeansError(f"{path} is not a file. Choose a file that holds a table.")
    if (found := format_of(path)).remedy:
        raise reading.refusal(f"is {found.name}, which is not read", found.remedy)
    try:
        return list(import_module(f"kmeans_gui.model.files.formats.{found.module}").read(path, reading))
    except AmbiguousTable as error:
        suffix = path.suffix.lower()
        if error.option == "encoding" and suffix in SUFFIXES and suffix not in [*found.suffixes.split(), ".gz"]:
            raise reading.refusal(f"is damaged, or no {suffix} file", "Save or download it again") from error
        raise


def _table(columns: list[Column], reading: Reading) -> Table:
    tile = reading.tile
    pixels = [column for column in columns if tile or (_PIXEL.fullmatch(column.name) and column.values is not None)]
    side = isqrt(len(pixels))
    tile = tile or ((side, side) if side >= _SMALLEST_TILE and side * side == len(pixels) else None)
    progress = part(reading.progress, 0.9, 1)
    if tile:  # All the pixels are ticked, even those that never change, and nothing else is.
        plain = {column: replace(column, reason="") for column in pixels}
        others = iter(with_roles([column for column in columns if column not in plain], progress))
        columns = [plain.get(column) or _unticked(next(others)) for column in columns]
    else:
        columns = with_roles(with_missing_codes(columns), progress)
    reading.notes += code_notes(columns)
    decimal = reading.options.decimal if reading.is_text else None
    scaling: Scaling = "none" if tile else "auto"
    return Table(reading.name, columns, reading.notes, scaling, None, tile, decimal or ".", reading.options.missing)


def _unticked(column: Column) -> Column:
    return replace(column, reason=column.reason or "not a pixel", is_label=column.is_label or not column.reason)


@np.errstate(all="ignore")  # Tests on cells such as 1e308 may overflow, and then simply fail.
def read(source: Path | str, reading: Reading) -> Table:
    """A str is the text itself."""
    try:
        if isinstance(source, Path):
            return _table(_from_file(source, reading), reading)
        reading.settle(encoding="utf-8")
        data = source.encode(errors="replace")
        return _table(read_text(io.BytesIO(data), len(data), reading), reading)
    except (gzip.BadGzipFile, EOFError, zlib.error, pl.exceptions.PolarsError) as error:
        raise reading.refusal("is damaged or cut short", "Save or download it again") from error
    except OSError as error:
        cause = error.strerror or "it is damaged"
        raise KMeansError(f"Cannot read {reading.name}: {cause}. Check its name and that you may open it.") from error
    except MemoryError as error:
        raise reading.refusal("does not fit in memory", "Use a part of it, or close other programs") from error
