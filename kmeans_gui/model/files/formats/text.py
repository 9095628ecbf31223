"""Splitting a text file into a grid of cells, a block at a time."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import BinaryIO

import polars as pl

from kmeans_gui.model.files.context import HEAD_ROWS, MOST_COMMENTS, Grid, Reading
from kmeans_gui.model.files.formats.aligned import with_tabs
from kmeans_gui.model.files.formats.decoding import FIRST_BLOCK, blocks, count
from kmeans_gui.model.files.formats.dialect import Dialect, find_dialect
from kmeans_gui.model.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_size

_ROWS_AT_ONCE = 2000
# Titles, footers and a separator at the end of each line are no data. The exact limits apply once they are gone.
_SPARE_LINES, _SPARE_COLUMNS = 1000, 2


def check_grid_size(lines: int, width: int) -> None:
    rows, columns = max(lines - _SPARE_LINES, 0), max(width - _SPARE_COLUMNS, 0)
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        check_size(lines, width)


def lines_of(block: bytes, most: int | None = None) -> list[str]:
    return [line.decode() for line in islice(io.BytesIO(block), most)]


def _first_lines(block: bytes) -> list[str]:
    """Enough to see the table, however many comments come first."""
    start = block[: block.find(b"\n", 4 * FIRST_BLOCK) + 1 or None]
    comments = sum(
        1 for _ in takewhile(lambda line: line.startswith((b"#", b"%")), islice(io.BytesIO(start), MOST_COMMENTS))
    )
    return lines_of(start, comments + HEAD_ROWS)


def _quickly(block: bytes, dialect: Dialect, width: int) -> pl.DataFrame | None:
    """The cells of lines that are in good order and at most `width` cells long."""
    if dialect.escape or dialect.padded:
        return None
    if dialect.aligned:
        if not dialect.aligned.is_plain or len(block) <= FIRST_BLOCK or b'"' in block:
            return None
        block = with_tabs(block)
    try:
        return pl.read_csv(
            block,
            has_header=False,
            separator=dialect.separator,
            quote_char=dialect.quote if dialect.quote.encode() in block else None,
            schema=dict.fromkeys(map(str, range(width)), pl.String),
            missing_columns="insert",
        )
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None


def frames_of(rows: Iterable[list[str]], before: int = 0) -> Iterator[pl.DataFrame]:
    rows = iter(rows)
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        width = max(1, *map(len, some))
        before += len(some)
        check_grid_size(before, width)
        columns = zip(*(row + [""] * (width - len(row)) for row in some), strict=True)
        yield pl.DataFrame(
            [pl.Series(str(index), [cell or None for cell in cells], pl.String) for index, cells in enumerate(columns)]
        )


def split_blocks(text: Iterable[bytes], dialect: Dialect, width: int, reading: Reading) -> pl.DataFrame:
    frames, lines = [], 0
    for block in text:
        before, lines = lines, lines + count(block, "\n")
        check_grid_size(lines, width)
        quick = _quickly(block, dialect, width)
        for frame in frames_of(dialect.rows(lines_of(block)), before) if quick is None else [quick]:
            frames.append(frame)
            width = max(width, frame.width)
            check_grid_size(lines, width)
    if not frames:
        raise reading.no_rows()
    return pl.concat(frames, how="diagonal")


class Text:
    """A text file that can be gone through more than once."""

    def __init__(self, file: BinaryIO, size: int | None, reading: Reading) -> None:
        self._file, self._size, self._reading = file, size, reading
        self._first = next(blocks(file, reading), b"")
        self.first_lines = _first_lines(self._first)
        if not self._first.strip():
            raise reading.no_rows()

    def blocks(self) -> Iterator[bytes]:
        self._file.seek(0)
        for block in islice(blocks(self._file, self._reading), 1 if self._reading.start_only else None):
            self._reading.progress(0.5 * min(self._file.tell() / self._size, 1) if self._size else 0)
            yield block

    def check_size(self, width: int) -> None:
        """Counts the lines of a file that may be past the limits, before they take any memory."""
        check_grid_size(0, width)
        expected = count(self._first, "\n") * self._size / len(self._first) if self._size else MAX_ROWS
        if 2 * expected > min(MAX_ROWS, MAX_CELLS / width):
            lines = 0
            for block in self.blocks():
                lines += count(block, "\n")
                if lines > 10 * MAX_ROWS:
                    break
            check_grid_size(lines, width)

    def grid(self) -> Grid:
        dialect = find_dialect(self.first_lines, self._reading)
        fields = tuple(map(len, dialect.rows(self.first_lines)))
        width = max(1, *fields)
        self.check_size(width)
        quoted = all(line.startswith(dialect.quote) for line in self.first_lines if line.strip())
        return Grid(split_blocks(self.blocks(), dialect, width, self._reading), fields, quoted)
