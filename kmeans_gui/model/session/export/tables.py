"""A run's results as tables: the user's rows with their clusters, and a summary of the clusters."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.files.writing import text_column, write_table
from kmeans_gui.model.progress import part
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.model.session.requests.findings import ProfilesRequest, Scored, ScoresRequest, StabilityRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.state import KeptRun, Scene
from kmeans_gui.model.tables.rowsets import as_mask
from kmeans_gui.model.tables.table import Column, Table


def current_run(scene: Scene) -> KeptRun:
    if scene.run is None:
        raise KMeansError("There are no clusters yet. Place centroids or choose Best fit first.")
    return scene.run


def tags_of(kept: KeptRun, work: Work) -> Tags:
    return work.get(kept.matching) if kept.matching else kept.own_tags


def scores_request(scene: Scene, *, new_data: bool = False) -> ScoresRequest:
    return ScoresRequest(current_run(scene).request, scene.display.outlier_method, scene.new_data if new_data else None)


def threshold_of(scene: Scene, scored: Scored) -> float:
    return scored.outliers.threshold if scene.display.threshold is None else scene.display.threshold


def _with_free_names(added: list[Column], table: Table) -> list[Column]:
    """The user's own columns keep their names, so a second export adds `cluster_2`."""
    taken = {column.name.casefold() for column in table.columns}
    suffixes = ("" if number == 1 else f"_{number}" for number in range(1, len(taken) + 2))
    suffix = next(suffix for suffix in suffixes if not any(column.name + suffix in taken for column in added))
    return [replace(column, name=column.name + suffix) for column in added]


def export_rows(path: Path, scene: Scene, work: Work, *, new_data: bool = False) -> None:
    """Every row that was not erased, as typed and in order. Rows that were left out get empty cells."""
    tags = tags_of(current_run(scene), work)
    scored = work.results.get(scores_request(scene, new_data=new_data), part(work.progress, 0, 0.4))
    table, rows = scored.setup.table, scored.features.rows

    def spread_out(values: Floats) -> Floats:
        whole = np.full(table.n_rows, np.nan)
        whole[rows] = values
        return whole

    clusters = np.full(table.n_rows, -1)
    clusters[rows] = scored.labels
    added = [
        Column("cluster", spread_out(np.array([float(tag.number) for tag in tags])[scored.labels])),
        text_column("cluster_name", clusters, [tag.title for tag in tags]),
        Column("distance", spread_out(_rounded(scored.outliers.distances))),
        Column("outlier_score", spread_out(_rounded(scored.outliers.scores))),
        Column("outlier", spread_out((scored.outliers.scores > threshold_of(scene, scored)).astype(float))),
    ]
    if scored.features.filled is not None:
        added.append(Column("filled_cells", spread_out(scored.features.filled.sum(axis=1, dtype=float))))
    kept = np.flatnonzero(~as_mask(scored.setup.erased, table.n_rows)) if scored.setup.erased else None
    columns = [*table.columns, *_with_free_names(added, table)]
    write_table(path, columns, kept, like=table, progress=part(work.progress, 0.4, 1))


def _rounded(values: Floats) -> Floats:
    """To about seven figures of a typical value; more would only be noise in a spreadsheet."""
    typical = float(np.median(values[:1000])) if len(values) else 0.0
    return np.round(values, max(6 - int(np.floor(np.log10(typical))), 0)) if 1e-14 < typical < 1e14 else values


def export_summary(path: Path, scene: Scene, work: Work) -> None:
    """One row a cluster."""
    run = current_run(scene)
    tags, portraits = tags_of(run, work), work.get(ProfilesRequest(run.request))
    profiles = [portrait.profile for portrait in portraits]

    def numbers(name: str, values: object) -> Column:
        return Column(name, np.array([float(f"{value:.10g}") for value in np.array(values, dtype=float)]))

    def words(name: str, values: list[str]) -> Column:
        return text_column(name, np.arange(len(values)), values)

    columns = [
        numbers("cluster", [tag.number for tag in tags]),
        words("cluster_name", [tag.title for tag in tags]),
        numbers("size", [profile.size for profile in profiles]),
        words("description", [profile.description for profile in profiles]),
        numbers("stability", work.get(StabilityRequest(run.request))),
        numbers("typical_row", [None if one.typical_row is None else one.typical_row + 1 for one in profiles]),
    ]
    for index, name in enumerate(scene.setup.columns):
        columns.append(numbers(f"{name} centre", [profile.centre[index] for profile in profiles]))
        columns.append(numbers(f"{name} spread", [profile.spread[index] for profile in profiles]))
    for name in portraits[0].commonest:
        columns.append(words(f"{name} commonest", [portrait.commonest[name][0] for portrait in portraits]))
    write_table(path, columns, like=scene.setup.table, progress=work.progress)
