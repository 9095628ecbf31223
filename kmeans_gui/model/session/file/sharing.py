"""A copy of a session that depends on nothing but the rows and columns in use."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kmeans_gui.model.basics import Mask, Progress, silent
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.limits import MAX_PIXELS, MAX_ROWS, check_size
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.export.tables import tags_of
from kmeans_gui.model.session.file.document import save_session
from kmeans_gui.model.session.legend import TaggedCentroids, plain_tags
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.results import Results, Work
from kmeans_gui.model.session.requests.runs import RunRequest, TagsRequest
from kmeans_gui.model.session.state import KeptRun, Scene, Session
from kmeans_gui.model.tables.rowsets import as_mask
from kmeans_gui.model.tables.table import POINT_NAMES, Column, Table


@dataclass(frozen=True, eq=False)
class _Shared:
    """What the copy holds of one table: whatever any scene clusters or shows."""

    columns: dict[str, None]  # in order of use
    labels: set[str]
    erased: Mask


def _columns_in_use(scene: Scene) -> list[str]:
    filtered = (condition.column for condition in scene.setup.conditions)
    table = scene.setup.table
    names = [table.columns[0].name] if table.is_sheet else []  # of typed points, which the canvas shows
    return [*names, *scene.setup.columns, *filtered, *filter(None, [scene.display.known_labels])]


def _shared_parts(session: Session) -> dict[Table, _Shared]:
    users: dict[Table, list[Scene]] = defaultdict(list)
    for scene in session.scenes():
        users[scene.setup.table].append(scene)
    return {
        table: _Shared(
            dict.fromkeys(name for scene in scenes for name in _columns_in_use(scene)),
            {one.display.known_labels for one in scenes if one.display.known_labels},
            np.logical_and.reduce([as_mask(one.setup.erased, table.n_rows) for one in scenes]),
        )
        for table, scenes in users.items()
    }


def shared_columns(session: Session) -> list[str]:
    """The names of the columns that a shared copy keeps."""
    return list(dict.fromkeys(name for shared in _shared_parts(session).values() for name in shared.columns))


def _leaves_out(table: Table, shared: _Shared) -> bool:
    return bool(shared.erased.any()) or len(shared.columns) < len(table.columns)


def replaces_a_start(session: Session) -> bool:
    """Whether a shared copy shows the best fit in place of a current run that was carried over."""
    parts = _shared_parts(session)
    return any(
        scene.run.inherited == "start" and _leaves_out(scene.setup.table, parts[scene.setup.table])
        for scene in session.scenes()
        if scene.run
    )


def _independent(kept: KeptRun, work: Work) -> KeptRun:
    """The run without what it inherited. From an old centroid and the rows that remain, the rest can be worked out."""
    request, tags = kept.request, kept.own_tags
    if kept.before and any(tag.name for tag in kept.before.tags):
        tags = tags_of(kept, work)
    if kept.inherited == "start":
        request = RunRequest(request.setup, "best", request.k, method_name=request.method_name)
        features = work.get(FeaturesRequest(request.setup))
        if count_distinct(features.points, request.k) == request.k:  # else neither run has a result
            record = work.get(kept.request)
            tags = work.get(TagsRequest(request, TaggedCentroids.at(record.centroids, features, tags)))
    plain = (replace(new, name=old.name) for new, old in zip(plain_tags(request.k), tags, strict=True))
    return KeptRun(kept.id, request, tuple(plain), name=kept.name)


def _shared_scene(scene: Scene, shared: _Shared, work: Work, *, is_lesson: bool) -> Scene:
    setup = scene.setup
    for kept in scene.runs:
        own = kept.request.setup
        if not (
            own.has_rows_of(setup) and own.exclusions == setup.exclusions and shared.columns.keys() >= own.columns_read
        ):
            scene = edits.delete_run(scene, kept.id)
    if _leaves_out(setup.table, shared):
        if scene.run and scene.run.inherited == "start":
            scene = edits.with_view(scene, step=None, placing=False)
        runs = (kept if kept.inherited == "nothing" else _independent(kept, work) for kept in scene.runs)
        scene = replace(scene, runs=tuple(runs))
    # The eraser holds the view as it was fitted round the erased rows. A selection may follow any column.
    if setup.erased or not is_lesson:
        scene = edits.with_view(scene, selection=b"", zoom=None if setup.erased else scene.view.zoom)
    axes = scene.display.axes if set(scene.display.axes) <= set(setup.columns) else ()
    scene = edits.with_controls(scene, shelved=())
    row_labels = scene.display.row_labels if scene.display.row_labels in shared.columns else None
    return replace(edits.with_display(scene, axes=axes, row_labels=row_labels), new_data=None)


def _shared_column(column: Column, shared: _Shared, *, in_tile: bool) -> Column:
    """Without the cells as typed, which may hold any remark, or what reading made of the whole column."""
    is_label = column.name in shared.labels
    if column.values is None:
        assert column.cells is not None
        cells = column.cells.clone().scatter(np.flatnonzero(shared.erased), None)
        if column.reason == POINT_NAMES:
            return Column(column.name, None, cells, POINT_NAMES)
        return Column(column.name, None, cells, "text", True)
    values = np.where(shared.erased, np.nan, column.values) if shared.erased.any() else column.values
    code = column.missing_code if column.missing_code is not None and column.missing_code in values else None
    reason = "" if in_tile or not is_label else "known labels"
    return Column(column.name, values, None, reason, is_label, code, column.unit)


def _shared_table(table: Table, shared: _Shared) -> Table:
    """The reading notes go too, since they quote the file."""
    pixels = {column.name for column in table.columns if column.suggested} if table.picture or table.tile else set()
    columns = [_shared_column(c, shared, in_tile=c.name in pixels) for c in table.columns if c.name in shared.columns]
    columns = columns or [Column("empty", np.full(table.n_rows, np.nan), reason="empty")]
    whole = pixels == {column.name for column in columns if column.suggested}
    picture, tile = (table.picture, table.tile) if whole else (None, None)
    if picture and picture.alpha is not None:
        alpha = picture.alpha.copy()
        alpha[alpha > 0] = np.where(shared.erased, 255, alpha[alpha > 0])
        picture = replace(picture, alpha=alpha)
    check_size(table.n_rows, len(columns), max_rows=MAX_PIXELS if picture else MAX_ROWS)
    return Table(table.name, columns, scaling=table.scaling, picture=picture, tile=tile)


def save_shared_copy(path: Path, session: Session, results: Results, *, progress: Progress = silent) -> None:
    """Unused columns go and erased rows are emptied, with all that was worked out from them.

    A lesson opens on its first page.
    """
    parts, work = _shared_parts(session), Work(results, progress)
    copy = session.with_each_scene(
        lambda scene: _shared_scene(scene, parts[scene.setup.table], work, is_lesson=session.is_lesson)
    )
    copy = replace(copy, index=0, for_readers=session.is_lesson)
    save_session(path, copy, results, trim=lambda table: _shared_table(table, parts[table]), progress=progress)
