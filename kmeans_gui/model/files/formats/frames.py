"""Parquet, SPSS, Stata, MATLAB and JSON records: the formats that a library decodes into a data frame."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from kmeans_gui.model.files.columns.conversion import unique_names
from kmeans_gui.model.files.columns.typed import typed_columns
from kmeans_gui.model.files.context import MOST_NAMED, START_ROWS, Reading, quoted
from kmeans_gui.model.files.formats.catalogue import format_of
from kmeans_gui.model.files.formats.isolation import isolated
from kmeans_gui.model.files.options import AmbiguousTable
from kmeans_gui.model.limits import MAX_ROWS, check_size
from kmeans_gui.model.tables.table import Column
from kmeans_gui.model.words import listed

# What a sound file can unpack to: some room, a multiple of its size, and bytes for each cell.
_SPARE_BYTES, _PACKING, _CELL_BYTES = 1 << 29, 20, 32
# For a format that can hold several tables or none: its word for one, and the way to save one.
_TABLES = {
    "MATLAB": ("matrix of numbers", "Save the table with writetable, as CSV"),
    "JSON": ("list of records", 'Save it as an array of objects, as pandas does with orient="records", or as CSV'),
}
_FAULTS = {"MATLAB": "is damaged, or holds complex numbers", "JSON": "is not valid JSON in UTF-8, or is cut short"}


def unchosen(sheets: Sequence[str], word: str, reading: Reading) -> AmbiguousTable:
    """The refusal of a file with several tables, of which the `sheet` option names none."""
    reading.sheets = tuple(sheets)
    names = listed([quoted(name) for name in sheets[:MOST_NAMED]], count=len(sheets))
    wanted = reading.options.sheet
    fault = f"has no {word} named {quoted(wanted)}" if wanted else f"holds more than one {word}"
    return AmbiguousTable(f"{reading.name} {fault}. Choose one as the sheet: {names}.", "sheet")


def _settle_sheet(told: dict[str, Any], kind: str, reading: Reading) -> None:
    (word, remedy), sheets = _TABLES[kind], told["sheets"]
    if not sheets:
        raise reading.refusal(f"holds no {word}", remedy)
    if "chosen" not in told:
        raise unchosen(sheets, word, reading)
    if len(sheets) > 1 and not reading.options.sheet:
        reading.notes.append(f"Read {quoted(told['chosen'])}, of {listed([quoted(name) for name in sheets])}.")
    reading.sheets = tuple(sheets)
    reading.settle(sheet=told["chosen"])


def read(path: Path, reading: Reading) -> list[Column]:
    kind = format_of(path).name
    fault = _FAULTS.get(kind, "is damaged, or unpacks to far more than its cells need")
    failure = reading.refusal(fault, "Save or download it again")
    arguments = kind, reading.options.sheet or "", str(START_ROWS if reading.start_only else MAX_ROWS + 1)
    with isolated("frames_process.py", path, *arguments, failure=failure, progress=reading.progress) as decoder:
        if "sheets" in (told := decoder.description()):
            _settle_sheet(told, kind, reading)
        rows, width = told["rows"], told.get("width") or len(told.get("names", ()))
        check_size(rows, width)
        names, plain = told.get("names", [""] * width), told.get("plain", range(width))
        if rows < 1 or not plain:
            raise reading.no_rows()
        room = _SPARE_BYTES + _PACKING * path.stat().st_size + _CELL_BYTES * rows * len(plain)
        decoder.cap_memory(2 * room if kind == "JSON" else room)  # Its records are Python objects.
        frames = []
        while size := int.from_bytes(decoder.read(8)):
            if (room := room - size) < 0:
                raise failure
            frames.append(pl.read_ipc(decoder.read(size)))
            decoder.done = min(decoder.done + 0.5 * frames[-1].height / rows, 0.5)
    if not any(map(len, frames)) or frames[0].width != len(plain):
        raise failure
    names = unique_names([" ".join((name or "").split()) for name in names])
    if others := [quoted(names[index]) for index in sorted(set(range(len(names))) - set(plain))]:
        reading.notes.append(f"Skipped what holds neither numbers nor text: {listed(others)}.")
    return typed_columns(pl.concat(frames), [names[index] for index in plain], reading)
