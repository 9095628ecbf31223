"""A sheet of an xlsx, xls or ods workbook as a grid."""

from collections.abc import Iterator
from pathlib import Path

from kmeans_gui.model.files.formats.decoding import whole_rows
from kmeans_gui.model.files.formats.dialect import Dialect
from kmeans_gui.model.files.formats.isolation import isolated
from kmeans_gui.model.files.formats.text import check_grid_size, split_blocks
from kmeans_gui.model.files.options import AmbiguousTable
from kmeans_gui.model.files.state import START_ROWS, Reading, Sheet, quoted
from kmeans_gui.model.limits import MAX_CELLS, MAX_COLUMNS
from kmeans_gui.model.words import listed


def _size(names: list[str], chosen: str | None, height: int, width: int, *, reading: Reading) -> tuple[int, int]:
    """Takes in what the decoder says of the workbook, and gives the size of the sheet."""
    reading.sheets = tuple(names)
    sheets = listed([quoted(name) for name in names]) if names else "none"
    if chosen is None and reading.options.sheet:
        wanted = quoted(reading.options.sheet)
        raise AmbiguousTable(f"{reading.name} has no sheet named {wanted}. Its sheets are {sheets}.", "sheet")
    if chosen and len(names) > 1 and not reading.options.sheet:
        reading.notes.append(f"Read the sheet {quoted(chosen)}, which has the most data of {sheets}.")
    reading.settle(sheet=chosen)
    if not height:
        raise reading.no_rows()
    check_grid_size(height, width)
    return height, width


def read_sheet(path: Path, reading: Reading) -> Sheet:
    failure = reading.refusal(
        f"is damaged, has a password, or spreads past the limits of {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells",
        "Open it in a spreadsheet and save the table alone, as xlsx or CSV",
    )
    most_rows = str(START_ROWS if reading.start_only else 0)
    wanted = reading.options.sheet or ""
    with isolated(
        "workbook_process.py", path, wanted, most_rows, failure=failure, progress=reading.progress
    ) as decoder:
        height, width = _size(*decoder.description(), reading=reading)

        def chunks() -> Iterator[bytes]:
            while chunk := decoder.read(1 << 20):
                decoder.done = min(decoder.done + 0.5 * chunk.count(b"\n") / height, 0.5)
                yield chunk

        return Sheet(split_blocks(whole_rows(chunks(), reading), Dialect(","), width, reading))
