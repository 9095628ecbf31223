"""One sheet of an xlsx, xls or ods workbook."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kmeans_gui.model.files.columns.units import UNIT_WORD
from kmeans_gui.model.files.context import START_ROWS, Grid, Reading, quoted
from kmeans_gui.model.files.formats.decoding import FIRST_BLOCK, whole_rows
from kmeans_gui.model.files.formats.delimited import read_grid
from kmeans_gui.model.files.formats.dialect import Dialect
from kmeans_gui.model.files.formats.isolation import isolated
from kmeans_gui.model.files.formats.text import check_grid_size, split_blocks
from kmeans_gui.model.files.options import AmbiguousTable
from kmeans_gui.model.limits import MAX_CELLS, MAX_COLUMNS
from kmeans_gui.model.tables.table import Column
from kmeans_gui.model.words import counted, listed


def _take_in(sheet: dict[str, Any], reading: Reading) -> None:
    """Checks and notes what the decoder says of the workbook and its chosen sheet."""
    names, chosen = sheet["names"], sheet["chosen"]
    reading.sheets = tuple(names)
    sheets = listed([quoted(name) for name in names]) if names else "none"
    if chosen is None and reading.options.sheet:
        wanted = quoted(reading.options.sheet)
        raise AmbiguousTable(f"{reading.name} has no sheet named {wanted}. Its sheets are {sheets}.", "sheet")
    if chosen and len(names) > 1 and not reading.options.sheet:
        reading.notes.append(f"Read the sheet {quoted(chosen)}, which has the most data of {sheets}.")
    reading.settle(sheet=chosen)
    if not sheet["height"]:
        raise reading.no_rows()
    check_grid_size(sheet["height"], sheet["width"])
    if count := sheet.get("hidden_rows"):
        reading.notes.append(f"The sheet hides or filters out {counted(count, 'row')}. Hidden rows are read too.")
    if sheet.get("hides_columns"):
        reading.notes.append("The sheet has hidden columns. They are read too.")
    if count := sheet.get("uncomputed"):
        reading.notes.append(
            f"The file holds no result, or only 0, for {counted(count, 'formula')}. "
            "Open it in a spreadsheet and save it, to have them worked out."
        )


def read(path: Path, reading: Reading) -> list[Column]:
    failure = reading.refusal(
        f"is damaged, has a password, or spreads past the limits of {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells",
        "Open it in a spreadsheet and save the table alone, as xlsx or CSV",
    )
    most_rows = str(START_ROWS if reading.start_only else 0)
    wanted = reading.options.sheet or ""
    with isolated(
        "workbook_process.py", path, wanted, most_rows, failure=failure, progress=reading.progress
    ) as decoder:
        _take_in(sheet := decoder.description(), reading)

        def chunks() -> Iterator[bytes]:
            while chunk := decoder.read(FIRST_BLOCK):
                decoder.done = min(decoder.done + 0.5 * chunk.count(b"\n") / sheet["height"], 0.5)
                yield chunk

        cells = split_blocks(whole_rows(chunks(), reading), Dialect(","), sheet["width"], reading)
    units = {column: list(filter(UNIT_WORD.fullmatch, found)) for column, found in sheet.get("units", ())}
    return read_grid(Grid(cells, units=units), reading)
