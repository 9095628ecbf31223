"""Pure edits of a table's cells, and of centroids by their coordinates. They change the session, never a file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.session import edits, setup_edits
from kmeans_gui.model.session.legend import TaggedCentroids, plain_tags
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.feature import Centroid
from kmeans_gui.model.tables.features import Setup
from kmeans_gui.model.tables.names import point_name
from kmeans_gui.model.tables.rowsets import RowSet, as_mask, pack
from kmeans_gui.model.tables.table import Column, Table, empty_sheet
from kmeans_gui.model.tables.typed_text import (
    Cells,
    bare_points,
    decimal_mark,
    is_number,
    pasted_cells,
    split_series,
    textbook_points,
    typed_number,
)
from kmeans_gui.model.words import counted, listed

MOST_PASTED = 20_000  # cells; they are read while the window waits
MOST_NAMED_ROWS = 5_000  # among which a centroid is looked up by name
MOST_NOTED_ROWS = 6
HOW_TO_TYPE = "Type a point as A1(2, 10), or its name and each coordinate with Tab between them."


def _coordinates(setup: Setup, row: int) -> Centroid:
    columns = map(setup.table.column, setup.columns)
    return tuple(None if column.values is None else float(column.values[row]) for column in columns)


def _start_of(scene: Scene, tagged: TaggedCentroids) -> TaggedCentroids:
    """A start that was set by hand runs again on corrected data. Any other run goes on from where it stands."""
    run = scene.run
    return TaggedCentroids(run.request.start, run.own_tags) if run and run.request.origin == "placed" else tagged


def _filled(sheet: Table) -> list[str]:
    """The coordinates for which some point has a value."""
    return [one.name for one in sheet.columns if one.values is not None and not np.isnan(one.values).all()]


def _ticked(setup: Setup, sheet: Table) -> tuple[str, ...]:
    """A column of a sheet counts from its first value on. Until then, it would leave every row out."""
    unticked = set(_filled(setup.table)) - set(setup.columns)
    ticked = [name for name in _filled(sheet) if name not in unticked]
    return tuple(ticked or (one.name for one in sheet.columns[1:]))


def _with_table(scene: Scene, start: TaggedCentroids, table: Table, **changes: Any) -> Scene:
    if table.is_sheet and _filled(table) != _filled(scene.setup.table):
        changes["columns"] = _ticked(scene.setup, table)
    return edits.with_view(setup_edits.change_rows(scene, start, table=table, **changes), zoom=None)


def _coordinate_names(width: int) -> list[str]:
    return list("xyz"[:width]) if width <= len("xyz") else [f"x{index + 1}" for index in range(width)]


def _widened(sheet: Table) -> Table:
    """With a column for one more coordinate."""
    taken, width = {one.name for one in sheet.columns}, len(sheet.columns)
    names = _coordinate_names(width)[-1], *(f"x{number}" for number in range(width, 2 * width + 1))
    added = Column(next(name for name in names if name not in taken), np.full(sheet.n_rows, np.nan))
    return sheet.with_columns([*sheet.columns, added])


def _notes_after(table: Table, corrected: Column) -> list[str]:
    """The table's notes, with the one on a column's unreadable cells brought up to date."""
    from kmeans_gui.model.files.columns.numbers import parse  # these import polars
    from kmeans_gui.model.files.context import quoted

    opening = f"In {quoted(corrected.former_name or corrected.name)}, "
    notes = [note for note in table.notes if not (note.startswith(opening) and re.search("not (a )?number", note))]
    if len(notes) < len(table.notes) and corrected.cells is not None and corrected.values is not None:
        unread = np.flatnonzero(
            parse(corrected.cells, table.decimal, table.missing).unread & np.isnan(corrected.values)
        )
        if len(unread):
            rows = listed([f"{row + 1:,}" for row in unread[:MOST_NOTED_ROWS]], count=len(unread))
            notes.append(
                f"{opening}what is not a number counts as missing: the Table's row{'s' * (len(unread) > 1)} {rows}."
            )
    return notes


def _written(table: Table, rows: Sequence[int], first: int, cells: Cells) -> Table:
    """`cells` in `rows`, from column `first` on. Rows beyond the end are added."""
    if (added := max(rows) + 1 - table.n_rows) > 0:
        table = table.with_rows_added({"": np.full(added, np.nan)})
    columns, mark = list(table.columns), decimal_mark(chain(*cells), table.decimal)
    for at, texts in enumerate(zip(*cells, strict=True), first):
        numbers, unit = np.full(len(rows), np.nan), columns[at].unit or ""
        for index, text in enumerate(texts if columns[at].values is not None else ()):
            try:
                bare = text.strip().removeprefix(unit).removesuffix(unit)
                numbers[index] = typed_number(bare or text, mark) if text.strip() else np.nan
            except KMeansError as error:
                raise KMeansError(f"Row {rows[index] + 1}, {columns[at].name}: {error}") from None
        had_gaps = (values := columns[at].values) is not None and np.isnan(values[list(rows)]).any()
        columns[at] = columns[at].with_cells(rows, texts, numbers, table.decimal)
        if had_gaps and table.notes:
            table = replace(table, notes=_notes_after(table, columns[at]))
    return replace(table, columns=columns, read_with=None)


def write_cells(scene: Scene, tagged: TaggedCentroids, row: int, first: int, cells: Cells) -> Scene:
    """Overwrite a block of cells from `row` and column `first` on, passing over erased rows. All are taken or none."""
    setup, table = scene.setup, scene.setup.table
    if table.is_sheet and first == 0 and len(cells[0]) == len(table.columns) + 1:
        table = _widened(table)
    if first + len(cells[0]) > len(table.columns):
        room = listed([column.name for column in table.columns[first:]])
        raise KMeansError(f"Each row has {len(cells[0])} cells, but there is room only for {room}.")
    rows = (row + np.flatnonzero(~as_mask(setup.erased, row + table.n_rows + len(cells))[row:]))[: len(cells)].tolist()
    written = _written(table, rows, first, cells)
    if not setup_edits.can_change_rows(written):
        raise KMeansError(f"Tables of up to {setup_edits.MOST_CELLS_TO_CHANGE:,} cells can be edited, and no pictures.")
    start = _start_of(scene, tagged)
    for one in rows if start.tags else ():  # a centroid that stands on a point follows it
        now = _coordinates(replace(setup, table=written), one)
        if one < table.n_rows and (before := _coordinates(setup, one)) in start.centroids and None not in now:
            start = start if np.isnan(np.array(now)).any() else start.moved(start.centroids.index(before), now)
    scene = _with_table(scene, start, written)
    names_typed = table.is_sheet and first == 0 and any(name for name, *_ in cells)
    return edits.with_display(scene, row_labels=table.columns[0].name) if names_typed else scene


def _are_names(cells: Sequence[str]) -> bool:
    return not any(map(is_number, cells))


def _without_header(cells: Cells, table: Table) -> tuple[list[str], Cells]:
    if len(cells) > 1 and len(cells[0]) == len(cells[1]) - 1 and _are_names(cells[0]):
        return ["", *cells[0]], cells[1:]  # nothing stands over the names
    is_header = _are_names(cells[0]) and not _are_names(list(chain(*cells[1:])))
    return (cells[0], cells[1:]) if is_header and (len(cells[0]) > 1 or table.is_sheet) else ([], cells)


def _sheet_for(scene: Scene, header: list[str], cells: Cells) -> tuple[Scene, Cells]:
    """An empty sheet takes on the columns of what is pasted. The cells are returned with names in front."""
    first = [row[0] for row in cells]
    counts_rows = len(cells[0]) > 2 and len(cells) > 2 and first == [str(row + 1) for row in range(len(cells))]
    if not (counts_rows or (not all(map(is_number, filter(None, first))) and len(cells[0]) > 1) or not any(first)):
        header, cells = header and ["", *header], [["", *row] for row in cells]
    width, names = len(cells[0]) - 1, header[1:]
    if len({*names, "name"} - {""}) != width + 1:
        names = _coordinate_names(width)
    if not header and width == len(scene.setup.table.columns) - 1:
        return scene, cells
    setup = Setup(empty_sheet(names), tuple(names), scene.setup.scaling, scene.setup.metric)
    return Scene(setup, scene.controls, view=scene.view), cells


def whole_points(table: Table, row: int, column: int, text: str) -> Cells:
    """The points that `text` gives in a cell of a sheet. There are none if it is only that cell's name or number."""
    if not table.is_sheet:
        return textbook_points(text)
    width, is_new = len(_filled(table)), row >= table.n_rows
    if points := textbook_points(text, 1 if width <= 1 and is_new else 2):
        return points
    if "\n" in text.strip():  # a column of numbers is no column of names, unless each line is a pair such as 2,10
        lines = [line for line in text.splitlines() if line.strip()]
        is_series = all(map(is_number, lines)) and (width == 1 or (not width and "," not in text))
        return [["", line.strip()] for line in lines] if is_series and is_new and not column else []
    if (column and is_number(text)) or ("\t" in text and (width > 1 or not all(map(is_number, text.split("\t"))))):
        return []
    points = bare_points(text, width)
    return points if is_new or column or (points and len(points[0]) > 2) else []  # "Store 12" renames a point


def paste(scene: Scene, tagged: TaggedCentroids, row: int, first: int, text: str) -> Scene:
    """Cells from a spreadsheet, with or without a header and names, or a textbook's points, at a row and a column."""
    table, too_many = scene.setup.table, f"Up to {MOST_PASTED:,} cells can be pasted into the rows."
    if len(text) > 50 * MOST_PASTED:
        raise KMeansError(too_many)
    into_numbers = table.columns[first].values is not None and (row < table.n_rows or "\n" not in text.strip())
    points = whole_points(table, row, first, text)
    if not (cells := points or pasted_cells(text, one_column=into_numbers)):
        raise KMeansError("The clipboard holds no cells. Copy some from a spreadsheet first.")
    header, cells = _without_header(cells, table)
    if sum(map(len, cells)) > MOST_PASTED:
        raise KMeansError(too_many)
    if ragged := next((one for one in [*cells, header] if one and len(one) != len(cells[0])), None):
        shown = (" ".join(one).strip()[:40] for one in (cells[0], ragged))
        raise KMeansError("{!r} and {!r} differ in their number of cells. Nothing was pasted.".format(*shown))
    columns = list(zip(*cells, strict=True))
    if table.is_sheet and len(columns) > 1 and _are_names(columns[-1]) and all(map(is_number, columns[0])):
        header, cells = header[-1:] + header[:-1], [one[-1:] + one[:-1] for one in cells]
    if table.is_sheet and not table.n_rows and len(columns) > 1:
        (scene, cells), first = _sheet_for(scene, header, cells), 0
    elif points and table.columns[0].values is not None:  # there is no column for their names
        cells, first = [one[1:] for one in cells], 0
    elif points or len(columns) == len(table.columns):
        first = 0
    elif table.is_sheet and len(columns) > 1:
        first = max(first, 1) if is_number(cells[0][0]) else 0
    return write_cells(scene, tagged, row, first, cells)


def type_cell(scene: Scene, tagged: TaggedCentroids, row: int, column: int, text: str) -> Scene:
    """One cell or, in a sheet, whole points such as `A1(2,10)`."""
    table = scene.setup.table
    if table.is_sheet and whole_points(table, row, column, text):
        return paste(scene, tagged, row, column, text)
    if table.is_sheet and not column and row >= table.n_rows and len(re.findall(r"\d+", text)) > 1:
        raise KMeansError(f"{text.strip()[:40]!r} cannot be read as a point. {HOW_TO_TYPE}")
    return write_cells(scene, tagged, row, column, [[text.strip()]])


def remove_rows(scene: Scene, tagged: TaggedCentroids, rows: RowSet) -> Scene:
    """A sheet closes up. Other tables have the rows erased, so that the rest keep the numbers of their file."""
    setup, table, start = scene.setup, scene.setup.table, _start_of(scene, tagged)
    scene = edits.with_view(scene, selection=b"")
    if not table.is_sheet:
        return setup_edits.erase(scene, start, rows)
    kept = np.flatnonzero(~as_mask(rows, table.n_rows))

    def renumbered(some: RowSet) -> RowSet:
        return pack(np.flatnonzero(as_mask(some, table.n_rows)[kept]))

    return _with_table(
        scene,
        start if len(kept) else TaggedCentroids(),
        table.with_columns(column.picked(kept) for column in table.columns),
        erased=renumbered(setup.erased),
        exclusions=tuple(replace(one, rows=renumbered(one.rows)) for one in setup.exclusions),
    )


def centroid_text(centroid: Centroid) -> str:
    return "(" + ", ".join(f"{value:.6g}" if isinstance(value, float) else "?" for value in centroid) + ")"


def _typed_centroids(scene: Scene, line: str, *, alone: bool) -> list[Centroid]:
    """With one column, `2,4` is two centroids if no other line has any and the table has decimal points."""
    setup, table, width = scene.setup, scene.setup.table, len(scene.setup.columns)
    rows = range(table.n_rows if table.n_rows <= MOST_NAMED_ROWS else 0)
    named = {point_name(table, scene.display.row_labels, row).casefold(): row for row in reversed(rows)}
    bare = line.strip("()[] ")
    is_one_number = width == 1 and is_number(bare) and (table.decimal == "," or not alone)
    words = [bare] if bare.casefold() in named or is_one_number else split_series(bare)
    if all(word.casefold() in named for word in words):
        centroids = [_coordinates(setup, named[word.casefold()]) for word in words]
        if np.isnan(np.array(centroids, float)).any():
            raise KMeansError(f"A point in {line[:40]!r} has a missing value. Start from another.")
        return centroids
    points = [point[1:] for point in textbook_points(line, min(width, 2))]
    if not points and (unknown := [one for one in words if not is_number(one) and one.casefold() not in named]):
        raise KMeansError(f"{unknown[0][:40]!r} is neither a number nor the name of a point.")
    if width == 1 and len(points) <= 1:
        points = [[word] for word in ([bare] if is_one_number and "," in bare else points[0] if points else words)]
    if any(len(point) != width for point in points or [words]):
        raise KMeansError(f"{line[:40]!r} does not have {counted(width, 'number')}, for {listed(setup.columns)}.")
    return [tuple(typed_number(word) for word in point) for point in points or [words]]


def centroid_examples(scene: Scene) -> str:
    """A sentence on what can be typed, with as many numbers as there are columns."""
    width, table = len(scene.setup.columns), scene.setup.table
    numbers = ["2", "11/3", "0.5", "7"][:width] + ["…"] * (width > 4)
    example = "2 or 11/3" if width == 1 else f"({', '.join(numbers)})"
    name = point_name(table, scene.display.row_labels, 0)[:20] if table.n_rows else "A1"
    return f"Such as {example}, or a point's name, such as {name}."


def type_centroids(scene: Scene, tagged: TaggedCentroids, text: str) -> Scene:
    """Start from coordinates in the file's units, or points' names. A line left as shown keeps all its digits."""
    shown = {centroid_text(centroid): centroid for centroid in tagged.centroids}
    lines = list(filter(None, map(str.strip, text.splitlines())))
    typed = ([shown[line]] if line in shown else _typed_centroids(scene, line, alone=len(lines) == 1) for line in lines)
    centroids = tuple(chain(*typed))
    tags = tagged.tags if len(tagged.tags) == len(centroids) else plain_tags(len(centroids))
    return edits.place(scene, TaggedCentroids(centroids, tags), 0, "Typed")
