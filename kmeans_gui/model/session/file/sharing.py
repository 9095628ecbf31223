"""A copy of a session that holds only the data in use."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from kmeans_gui.model.arrays import Mask
from kmeans_gui.model.progress import Progress, silent
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.file.document import save_session
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import Scene, Session
from kmeans_gui.model.tables.features import Setup
from kmeans_gui.model.tables.rowsets import as_mask
from kmeans_gui.model.tables.table import Column, Table


def _shareable(scene: Scene) -> Scene:
    """Without a checked file, and without runs on other rows, which would bring those rows along."""
    for kept in scene.runs:
        if not kept.request.setup.has_rows_of(scene.setup):
            scene = edits.delete_run(scene, kept.id)
    return replace(scene, new_data=None)


def _uses(session: Session) -> dict[Table, list[Setup]]:
    """For each table, the setups that read it, with the known labels counted among their columns."""
    uses: dict[Table, list[Setup]] = defaultdict(list)
    for scene in session.scenes():
        labels = filter(None, [scene.display.known_labels])
        for setup in (
            replace(scene.setup, columns=(*scene.setup.columns, *labels)),
            *(e.request.setup for e in scene.runs),
        ):
            uses[setup.table].append(setup)
    return uses


def shared_columns(session: Session) -> list[str]:
    """The names of the columns that a shared copy keeps."""
    setups = (setup for setups in _uses(session.with_each_scene(_shareable)).values() for setup in setups)
    return list(dict.fromkeys(name for setup in setups for name in setup.columns))


def _blanked(column: Column, erased: Mask) -> Column:
    if column.values is None:
        assert column.cells is not None
        return replace(column, cells=column.cells.clone().scatter(np.flatnonzero(erased), None))
    # Only the numbers: a cell that could not be read may hold any remark.
    return replace(
        column, cells=None, values=np.where(erased, np.nan, column.values) if erased.any() else column.values
    )


def save_shared_copy(path: Path, session: Session, results: Results, *, progress: Progress = silent) -> None:
    """Unused columns go, erased rows are emptied, and so are the reading notes, which quote the file."""
    session = session.with_each_scene(_shareable)
    uses = _uses(session)

    def trim(table: Table) -> Table:
        names = {name for setup in uses[table] for name in setup.columns}
        erased = np.logical_and.reduce([as_mask(setup.erased, table.n_rows) for setup in uses[table]])
        columns = [_blanked(column, erased) for column in table.columns if column.name in names]
        columns = columns or [Column("empty", np.full(table.n_rows, np.nan), reason="empty")]
        whole = all(column.name in names for column in table.columns if column.suggested)
        picture, tile = (table.picture, table.tile) if whole else (None, None)
        return Table(table.name, columns, scaling=table.scaling, picture=picture, tile=tile, decimal=table.decimal)

    save_session(path, session, results, trim=trim, progress=progress)
