"""The working of every step of a run, or of the VAT walk, as one table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kmeans_gui.model.analysis.vat.working import whole_walk
from kmeans_gui.model.basics import Floats, KMeansError, part
from kmeans_gui.model.files.writing import check_writable_suffix, text_column, write_table
from kmeans_gui.model.methods.run import moment_of
from kmeans_gui.model.methods.working.table import Field, Working, Worksheet
from kmeans_gui.model.session.export.tables import current_run, tags_of
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.working import Points, run_working
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.table import Column

MOST_CELLS = 5_000_000
MOST_COORDINATES = 50
DIGITS = 12  # that a number keeps, so that a sum of 11 is not written 11.000000000000002
_OTHER_COLUMNS = 16  # about so many besides the coordinates and one for each cluster
# Other columns stand in the order in which the steps bring them.
_RANKS = {("Iteration", "number"): -3, ("Step", "text"): -2, ("Point", "text"): -1, ("Note", "text"): 1}


def export_working(path: Path, scene: Scene, work: Work) -> None:
    """Every step of what the transport plays, one under another. With a selection, only those points get rows."""
    check_writable_suffix(path)
    points, working_out = Points.of(scene), Work(work.results, part(work.progress, 0, 0.5))
    sheet = replace(points.worksheet(working_out), most_coordinates=MOST_COORDINATES)
    if scene.view.walk is None:
        first, *others = _run_steps(sheet, scene, working_out)
    else:
        ordering = working_out.get(OrderingRequest(scene.setup))
        _check_size(sheet, len(ordering.order), 0, "Filter the rows first.")
        first, others = whole_walk(sheet, ordering), []
    columns = _stacked([points.with_units(first, work), *others])
    write_table(path, columns, like=scene.setup.table, progress=part(work.progress, 0.5, 1))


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


def _parts(working: Working) -> list[list[Field]]:
    """The rows of a step, then a row for its total and its notes."""
    closing = [Field("Note", [" ".join(working.notes)], "text")] if working.notes else []
    if total := working.total:
        closing.insert(0, Field(total.name, np.array([total.value], float)))

    def headed(fields: Sequence[Field]) -> list[Field]:
        rows = len(fields[0].cells)
        iteration = [Field("Iteration", np.full(rows, working.iteration or np.nan))]
        return [*iteration, Field("Step", [working.step] * rows, "text"), *fields]

    return [headed(fields) for fields in (working.fields, closing) if fields]


def _stacked(steps: Sequence[Working]) -> list[Column]:
    """One column for each heading, empty in the rows of a step that does not have it."""
    parts = [fields for step in steps for fields in _parts(step)]
    starts = np.cumsum([0, *(len(fields[0].cells) for fields in parts)])
    # By kind too, since one of the user's columns may be called "Cluster" or "Sum".
    placed: dict[tuple[str, str], list[tuple[int, Field]]] = {}
    for start, fields in zip(starts, parts, strict=False):
        for field in fields:
            placed.setdefault((field.heading, field.kind), []).append((start, field))
    columns = []
    for (heading, kind), pieces in sorted(placed.items(), key=lambda item: _RANKS.get(item[0], 0)):
        rows = np.concatenate([start + np.arange(len(field.cells)) for start, field in pieces])
        if kind == "text":
            codes = np.full(starts[-1], -1)
            codes[rows] = np.arange(len(rows))
            columns.append(text_column(heading, codes, [str(cell) for _, field in pieces for cell in field.cells]))
        else:
            values = np.full(starts[-1], np.nan)
            values[rows] = _tidied(np.concatenate([field.cells for _, field in pieces]))
            columns.append(Column(heading, values))
    return columns


def _tidied(values: Floats) -> Floats:
    return np.array([float(f"{value:z.{DIGITS}g}") for value in values.tolist()])
