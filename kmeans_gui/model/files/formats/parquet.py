"""Parquet."""

from pathlib import Path

import polars as pl

from kmeans_gui.model.files.columns.conversion import unique_names
from kmeans_gui.model.files.columns.typed import typed_columns
from kmeans_gui.model.files.context import START_ROWS, Reading, quoted
from kmeans_gui.model.files.formats.isolation import isolated
from kmeans_gui.model.limits import check_size
from kmeans_gui.model.tables.table import Column
from kmeans_gui.model.words import listed

# What a sound file can unpack to: some room, a multiple of its size, and bytes for each cell.
_SPARE_BYTES, _PACKING, _CELL_BYTES = 1 << 29, 20, 32


def read(path: Path, reading: Reading) -> list[Column]:
    failure = reading.refusal("is damaged, or unpacks to far more than its cells need", "Save or download it again")
    most_rows = str(START_ROWS if reading.start_only else 0)
    with isolated("parquet_process.py", path, most_rows, failure=failure, progress=reading.progress) as decoder:
        names, plain, rows = decoder.description()
        check_size(rows, len(names))
        if not rows or not plain:
            raise reading.no_rows()
        room = _SPARE_BYTES + _PACKING * path.stat().st_size + _CELL_BYTES * rows * len(plain)
        decoder.cap_memory(room)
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
    return typed_columns(pl.concat(frames), [names[index] for index in plain], reading)
