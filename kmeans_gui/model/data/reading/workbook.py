"""A sheet of an xlsx, xls or ods workbook as a grid."""

import io
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from kmeans_gui.model.data.reading.decoding import whole_rows
from kmeans_gui.model.data.reading.dialect import Dialect
from kmeans_gui.model.data.reading.options import AmbiguousTable
from kmeans_gui.model.data.reading.state import Grid, Reading, listed, quoted
from kmeans_gui.model.data.reading.text import check_grid_size, split_blocks
from kmeans_gui.model.limits import MAX_CELLS, MAX_COLUMNS

_SCRIPT = Path(__file__).with_name("workbook_process.py")
_PREVIEW_ROWS = 2000


def _describe(line: bytes, reading: Reading) -> tuple[int, int]:
    """Takes in the first line that the process prints, and gives the size of the sheet."""
    names, chosen, height, width = json.loads(line)
    reading.sheets = tuple(names)
    sheets = listed([quoted(name) for name in names[:12]], len(names)) if names else "none"
    if chosen is None and reading.options.sheet:
        wanted = quoted(reading.options.sheet)
        raise AmbiguousTable(f"{reading.name} has no sheet named {wanted}. Its sheets are {sheets}.", "sheet")
    if len(names) > 1 and not reading.options.sheet:
        reading.notes.append(f"Read the sheet {quoted(chosen)}, which has the most data of {sheets}.")
    reading.settle(sheet=chosen)
    if not height:
        raise reading.no_rows()
    check_grid_size(height, width)
    return height, width


def read_sheet(path: Path, reading: Reading) -> Grid:
    arguments = [str(path), reading.options.sheet or "", str(_PREVIEW_ROWS if reading.start_only else 0)]
    unreadable = reading.refusal(
        f"is damaged, has a password, or spreads past the limits of {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells",
        "Open it in a spreadsheet and save the table alone, as xlsx or CSV",
    )
    with (
        subprocess.Popen(
            [sys.executable, "-P", str(_SCRIPT), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process,
        ThreadPoolExecutor(1) as listener,
    ):
        output, done = process.stdout, 0.0
        assert isinstance(output, io.BufferedReader)

        def awaited(read: Callable[[], bytes]) -> bytes:
            future = listener.submit(read)
            reading.progress(done)
            while wait([future], timeout=0.05).not_done:
                reading.progress(done)
            return future.result()

        def chunks(height: int) -> Iterator[bytes]:
            nonlocal done
            while chunk := awaited(lambda: output.read(1 << 20)):
                done = min(done + 0.5 * chunk.count(b"\n") / height, 0.5)
                yield chunk

        try:
            if not (description := awaited(output.readline)):
                raise unreadable
            height, width = _describe(description, reading)
            cells = split_blocks(whole_rows(chunks(height), reading), Dialect(","), width, reading)
            if process.wait():
                raise unreadable
        finally:
            process.kill()
    return Grid(cells)
