"""The working of every step of a run, or of the VAT walk, as one block under another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from math import isnan, nan
from pathlib import Path

import numpy as np

from kmeans_gui.model.analysis.vat.working import whole_walk
from kmeans_gui.model.basics import KMeansError, part
from kmeans_gui.model.files.writing import check_writable_suffix, text_column, write_table
from kmeans_gui.model.methods.run import moment_of
from kmeans_gui.model.methods.working.table import Working, Worksheet
from kmeans_gui.model.session.export.tables import current_run, tags_of
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.working import Points, run_working
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.table import Column

MOST_CELLS = 5_000_000
MOST_COORDINATES = 50
DIGITS = 12  # that a number keeps, so that a sum of 11 is not written 11.000000000000002
_OTHER_COLUMNS = 6  # about so many besides the coordinates and one for each cluster

Row = Sequence[str | float]


def export_working(path: Path, scene: Scene, work: Work) -> None:
    """Every step of what the transport plays. Of a long table with a selection, only those points get rows."""
    check_writable_suffix(path)
    points, working_out = Points.of(scene), Work(work.results, part(work.progress, 0, 0.5))
    sheet = replace(points.worksheet(working_out), most_coordinates=MOST_COORDINATES)
    if scene.view.walk is None:
        first, *others = _run_steps(sheet, scene, working_out)
    else:
        ordering = working_out.get(OrderingRequest(scene.setup))
        _check_size(sheet, len(ordering.order), 0, "Filter the rows first.")
        first, others = whole_walk(sheet, ordering), []
    table = scene.setup.table
    rows = [row for step in (points.with_units(first, work), *others) for row in ([], *block_of(step))]
    columns = _columns(f"The working of {table.name}", rows, table.decimal, padded=path.suffix.lower() == ".xlsx")
    write_table(path, columns, like=table, progress=part(work.progress, 0.5, 1))


def _check_size(sheet: Worksheet, rows: int, k: int, remedy: str) -> None:
    cells = rows * (_OTHER_COLUMNS + k + len(sheet.coordinates(sheet.points[:0])))
    if cells > MOST_CELLS:
        raise KMeansError(f"The working would take about {cells:,} cells and the limit is {MOST_CELLS:,}. {remedy}")


def _run_steps(sheet: Worksheet, scene: Scene, work: Work) -> list[Working]:
    kept = current_run(scene)
    run, record, tags = kept.request, work.get(kept.request), tags_of(kept, work)
    listed, centres = len(sheet.points if sheet.selected is None else sheet.selected), record.centroids.size
    rows = listed * (len(run.pick_stops) + record.iterations + 1) + centres * record.iterations
    _check_size(sheet, rows, record.k, "Select some points, and only theirs is written.")
    places: list[tuple[int, int | None]] = [(0, picks) for picks in run.pick_stops]
    places += [(step, None) for step in range(moment_of(record, None).last + 1)]
    steps = []
    for done, (step, picks) in enumerate(places):
        own = Work(work.results, part(work.progress, done / len(places), (done + 1) / len(places)))
        own.progress(0)
        whole = replace(sheet, most_rows=max(listed, centres), progress=own.progress)
        steps.append(run_working(whole, run, tags, step, picks, own))
    return steps


def block_of(working: Working) -> list[Row]:
    """A step as it is copied and exported: its title, its table, its total and its notes."""
    headings = [f"{one.heading} {one.detail}".strip() if one.cluster else one.heading for one in working.fields]
    cells = (one.cells if one.kind == "text" else np.asarray(one.cells, float).tolist() for one in working.fields)
    rows: list[Row] = [[f"{working.title}, {working.about}"], headings, *zip(*cells, strict=True)]
    if total := working.total:
        rows.append([total.name, float(total.value)])
    return [*rows, *([note] for note in working.notes)]


def whole_text(cell: str | float, decimal: str = ".") -> str:
    return cell if isinstance(cell, str) else "" if isnan(cell) else f"{cell:z.{DIGITS}g}".replace(".", decimal)


def _columns(title: str, rows: Sequence[Row], decimal: str, *, padded: bool) -> list[Column]:
    """Columns of both words and numbers. A workbook's are as wide as their names, so there those are `padded`."""
    columns = []
    for at, cells in enumerate(zip_longest(*rows, fillvalue="")):
        texts = [whole_text(cell, decimal) for cell in cells]
        values = np.array([nan if isinstance(cell, str) else float(f"{cell:z.{DIGITS}g}") for cell in cells])
        width = max(map(len, texts)) if padded and at else 0
        column = text_column("" if at else title, np.arange(len(texts)), texts)
        columns.append(replace(column, name=column.name.ljust(width), values=values))
    return columns
