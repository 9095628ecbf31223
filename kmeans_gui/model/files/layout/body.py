"""Which rows of a grid are the table, and what its columns are called."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from kmeans_gui.model.basics import Ints, Mask
from kmeans_gui.model.files.columns.numbers import COMMENT, Kind, Survey, without_flags
from kmeans_gui.model.files.context import HEAD_ROWS, MOST_COMMENTS, Grid, Reading, picked, spaced
from kmeans_gui.model.files.layout.header import Head
from kmeans_gui.model.files.layout.usual_row import UsualRow
from kmeans_gui.model.files.options import AmbiguousTable

_REMARK = re.compile(r"^\W|:|\d|(?:\S+\s+){5}|^(?:source|notes?|quelle|copyright|generated|exported|end)\b", re.I)
_FEW_GAPS, _MOST_GAPS, _ROWS_FOR_A_GAP = 3, 100, 4
_MOST_FOOTER_ROWS = 200


@dataclass(frozen=True)
class Body:
    """The cells of a table, and what the file says about its columns."""

    cells: pl.DataFrame  # every row of the grid
    rows: Ints  # those that are data
    names: list[str]  # empty where the file gives none
    header: int | None = None
    shifted: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # rows whose cells are in the wrong columns
    declared: dict[int, str] = field(default_factory=dict)  # by column: why it is no measurement
    units: dict[int, list[str]] = field(default_factory=dict)  # by column: those given outside its cells
    is_exact: bool = False  # every row is data


def filled_rows(cells: pl.DataFrame) -> Ints:
    blank = np.ones(cells.height, np.bool_)
    for column in cells.iter_columns():
        if column.null_count() < cells.height:
            empty = (column == "").fill_null(True)
            if not empty.any() or not (blank := blank & empty.to_numpy()).any():
                return np.arange(cells.height)
    return np.flatnonzero(~blank)


def _after_gaps(rows: Ints) -> Ints:
    """The positions of the rows that follow a blank one, unless blank rows are all over the table."""
    if not len(rows) or rows[-1] - rows[0] == len(rows) - 1:
        return np.empty(0, np.int64)
    gaps = np.flatnonzero(np.diff(rows) > 1) + 1
    return gaps if len(gaps) <= min(max(_FEW_GAPS, len(rows) // _ROWS_FOR_A_GAP), _MOST_GAPS) else gaps[:0]


def _next_table(cells: pl.DataFrame, rows: Ints, usual: UsualRow, header: int | None, reading: Reading) -> int:
    """Where a table with another header begins, after a blank row and perhaps a title; or the end."""
    for gap in _after_gaps(rows).tolist():
        kinds = Survey(cells[rows[gap : gap + 3]], reading.options.missing).kinds
        at = int(np.count_nonzero(kinds[0]) == 1 and len(kinds) > 1)
        names = cells.row(int(rows[gap + at]))
        words = {name for name, kind in zip(names, kinds[at], strict=True) if kind == Kind.TEXT}
        in_numbers = usual.count(kinds[at], Kind.TEXT)
        if not in_numbers or not 1 < len(words) == np.count_nonzero(kinds[at]):
            continue
        if usual.has_figures(names) or (header is not None and names[1:] == cells.row(header)[1:]):
            continue
        if in_numbers > 1 or not usual.is_data(kinds[-1]):
            return gap
    return len(rows)


def _footer(cells: pl.DataFrame, rows: Ints, usual: UsualRow, reading: Reading) -> int:
    """Where the remarks and loose figures under the table begin; or the end."""
    begin = len(rows) - len(spaced(min(len(rows), _MOST_FOOTER_ROWS), cells.width))
    kinds = Survey(picked(cells, rows[begin:]), reading.options.missing).kinds
    numbers, words, missing = (usual.count(kinds, kind) for kind in (Kind.NUMBER, Kind.TEXT, Kind.MISSING))
    lacking = (kinds[:, usual.always] == Kind.EMPTY).sum(axis=1)
    unlike: Mask = ~usual.is_data(kinds) | (3 * lacking > usual.always.sum())
    gaps = set((_after_gaps(rows) - begin).tolist())

    def is_remark(at: int) -> bool:
        texts = [cell for cell, kind in zip(cells.row(int(rows[begin + at])), kinds[at], strict=True) if kind]
        if not texts:
            return True
        if numbers[at]:
            return bool(unlike[at]) and kinds[at, 0] == Kind.TEXT and texts[0].rstrip().endswith(":")
        if words[at]:
            return (len(texts) == 1 and usual.filled > 1) or (bool(_REMARK.search(texts[0])) and " " in texts[0])
        if missing[at] or not usual.numeric.any() or (len(texts) > 1 and usual.is_wide(kinds[at])):
            return False
        return bool(_REMARK.search(texts[0])) and (" " in texts[0] or not texts[0][0].isalnum())

    end = len(kinds)
    while end > 1:
        gap = max((gap for gap in gaps if 0 < gap < end), default=end)
        if is_remark(end - 1):
            end -= 1
        elif gap < end and usual.numeric.any() and end - gap < begin + gap and unlike[gap:end].all():
            end = gap
        else:
            break
    return begin + end


def _has_row_names(cells: pl.DataFrame, is_quoted: bool, reading: Reading) -> bool:
    """Whether a header that is one cell short lacks its first, as R writes it, and no decimal comma split a cell."""
    survey = Survey(cells)
    digits = np.asarray(survey.matches(r"^\s*-?\d+\s*$").all(axis=0))
    is_key = (survey.kinds[:, 0] == Kind.TEXT).all() or (digits[0] and cells.to_series().n_unique() == cells.height)
    if is_quoted or reading.options.separator != ",":
        return bool(is_key)
    counts = not digits[0] or (np.diff(survey.values[:, 0]) == 1).all()
    may_be_split = (digits[1:-1] & digits[2:]).any() and not survey.matches(r"^\s*-?\d+\.(?:\d\d?|\d{4,})\s*$").any()
    return bool(is_key and counts and not may_be_split)


def _below_comments(cells: pl.DataFrame, rows: Ints) -> Ints:
    """Some archives put hundreds of lines of comments first. The last may be the header."""
    is_comment = cells[rows[:MOST_COMMENTS], 0].str.contains(COMMENT).fill_null(False).to_numpy()
    return rows[max(int(np.argmin(is_comment)) - 2, 0) :] if len(rows) else rows


def _fit_to_header(grid: Grid, body: Body, usual: UsualRow, reading: Reading) -> Body:
    """Deals with lines of text that have more cells than the header, or than most lines."""
    cells, rows = body.cells, body.rows
    counts = [grid.fields[row] for row in rows[:HEAD_ROWS].tolist() if row < len(grid.fields)]
    if not counts:
        return body
    width = int(np.ceil(np.median(counts))) if body.header is None else grid.fields[body.header]
    if width >= cells.width:
        return body
    extra = picked(cells, rows)[:, width:].select(pl.all().str.strip_chars())
    long = filled_rows(extra)
    is_one_short = np.median(counts) == width + 1 and 2 * len(long) > len(rows)
    if is_one_short and _has_row_names(cells[rows[:HEAD_ROWS]], grid.quotes_first_cell, reading):
        return replace(body, names=["", *body.names[:-1]], units={})
    if usual.numeric[width - 1]:  # A remark at the end of a line leaves the other cells in place.
        long = long[Survey(extra[long, :1]).kinds[:, 0] != Kind.TEXT]
    if 2 * len(long) > len(rows):
        raise AmbiguousTable(
            f"In {reading.name}, {reading.place(rows[long[:1]])} and most others have more cells than the {width} "
            "of the header. Choose the separator or header row, or save it with quotes around cells that hold one.",
            "separator",
        )
    if len(long):
        reading.notes.append(
            f"There are more than {width} cells on {reading.place(rows[long])}, so the numbers there are not used."
        )
    return replace(body, shifted=rows[long], declared=dict.fromkeys(range(width, cells.width), "surplus cells"))


def find_body(grid: Grid, reading: Reading) -> Body:
    typed, grid = grid.cells, replace(grid, cells=without_flags(grid.cells))
    cells, stated = grid.cells, reading.options.header_row
    if stated is not None and not 0 <= stated <= cells.height:
        message = f"{reading.name} has no {reading.place([stated - 1])}. Choose a header row, or 0 for none."
        raise AmbiguousTable(message, "header_row")
    filled = filled_rows(cells)
    rows = filled[np.searchsorted(filled, stated - 1) :] if stated else _below_comments(cells, filled)
    if not len(rows):
        raise reading.no_rows()
    head = Head(grid, rows, reading)
    at, begin = head.find()
    header = None if at is None else int(rows[at])
    reading.settle(header_row=0 if header is None else header + 1)
    if begin >= len(rows):
        raise reading.no_rows()
    reading.note_skipped("above the table", cells, filled[: np.searchsorted(filled, rows[begin if at is None else at])])
    units = grid.units
    if at is not None:
        reading.note_skipped("under the header", cells, rows[at + 1 : begin])
        units = head.units(at + 1, begin) | units
    rows = rows[begin:]
    end = _next_table(cells, rows, head.usual, header, reading)
    end = _footer(cells, rows[:end], head.usual, reading)
    reading.note_skipped("below the table", cells, rows[end:])
    names = [""] * cells.width if at is None else head.names(at)
    if at == 0 and stated and stated > 1 and filled[0] < stated - 1:
        above = filled[np.searchsorted(filled, stated - 1) - 1 :]
        names = Head(grid, above, reading).names(1)
    return _fit_to_header(grid, Body(typed, rows[:end], names, header, units=units), head.usual, reading)
