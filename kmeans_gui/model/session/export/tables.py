"""A run's results as tables: the user's rows with their clusters, and a summary of the clusters."""

from dataclasses import field, fields, replace
from pathlib import Path

import numpy as np

from kmeans_gui.model.analysis.outliers.scores import top_threshold
from kmeans_gui.model.basics import Floats, Ints, KMeansError, Labels, part
from kmeans_gui.model.files.writing import text_column, write_table
from kmeans_gui.model.geometry.assignment import distances_to
from kmeans_gui.model.geometry.sampling import cluster_sizes, rows_by_cluster
from kmeans_gui.model.methods.run import RunRecord, moment_of
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.findings import Scored, ScoresRequest, StabilityRequest
from kmeans_gui.model.session.requests.listing import ListingRequest
from kmeans_gui.model.session.requests.profiles import ProfilesRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import LabelsRequest, RunRequest
from kmeans_gui.model.session.state import KeptRun, Scene
from kmeans_gui.model.tables.table import Column, Table


def current_run(scene: Scene) -> KeptRun:
    if scene.run is None:
        raise KMeansError("There are no clusters yet. Place centroids or choose Best fit first.")
    return scene.run


def tags_of(kept: KeptRun, work: Work) -> Tags:
    """The number, name and colour of each of the run's clusters."""
    return work.get(kept.matching) if kept.matching else kept.own_tags


def scores_request(scene: Scene, *, new_data: bool = False) -> ScoresRequest:
    return ScoresRequest(current_run(scene).request, scene.display.outlier_method, scene.new_data if new_data else None)


def threshold_of(scene: Scene, scored: Scored) -> float:
    """The score above which a row is flagged: that of the top rows, the user's own, or else the automatic one."""
    found, top = scored.outliers, scene.display.top
    if top is not None and len(found.scores):
        return top_threshold(found.scores, share=top) if top < 1 else top_threshold(found.scores, rows=int(top))
    return found.threshold if scene.display.threshold is None else scene.display.threshold


class _RunSoFar(RunRequest):
    """`whole` as if it had ended at step `until`, so that whatever describes a run can describe that step."""

    whole: RunRequest = field(kw_only=True)
    until: int = field(kw_only=True)
    keep = 2

    def compute(self, work: Work) -> RunRecord:
        record, steps = work.get(self.whole), slice(self.until + 1)
        sizes = cluster_sizes(work.get(LabelsRequest(self.whole, self.until)), record.k)
        return replace(
            record, history=record.history[steps], costs=record.costs[steps], changed=record.changed[steps], sizes=sizes
        )


def _at_playhead(run: RunRequest, step: int | None, work: Work) -> tuple[RunRequest, RunRequest]:
    """The run up to the clusters on screen, and up to the centroids on screen. They differ after a move."""
    record = work.get(run)
    moment, same = moment_of(record, step), {one.name: getattr(run, one.name) for one in fields(run)}

    def until(last: int) -> RunRequest:
        return run if last == record.iterations else _RunSoFar(**same, whole=run, until=last)

    return until(moment.label_step), until(moment.centroid_step)


def _after_move(scored: Scored, assigned: RunRequest, moved: RunRequest, work: Work) -> Scored:
    """`scored` is by the moved centroids. Its rows go back to the clusters that they keep until the next assignment."""
    points, found = scored.features.points, scored.outliers
    labels = assigned.model(work).assign(points)
    distances = distances_to(points, work.get(moved).centroids, labels, moved.setup.metric)
    is_distance = (labels != scored.labels) & (found.norm.method == "distance")
    found = replace(found, distances=distances, scores=np.where(is_distance, distances, found.scores))
    return replace(scored, labels=labels, outliers=found)


def _with_free_names(added: list[Column], table: Table) -> list[Column]:
    """The user's own columns keep their names, so a second export adds `cluster_2`."""
    taken = {column.name.casefold() for column in table.columns}
    suffixes = ("" if number == 1 else f"_{number}" for number in range(1, len(taken) + 2))
    suffix = next(suffix for suffix in suffixes if not any(column.name + suffix in taken for column in added))
    return [replace(column, name=column.name + suffix) for column in added]


def export_rows(
    path: Path,
    scene: Scene,
    work: Work,
    *,
    new_data: bool = False,
    step: int | None = None,
    listing: ListingRequest | None = None,
) -> None:
    """The rows as typed, with their clusters at the half-step `step` of the run, or at its end.

    Without a `listing`, they are all that were not erased, in order. Rows that were left out get empty cells.
    """
    run, scoring = current_run(scene), Work(work.results, part(work.progress, 0, 0.4))
    tags, (assigned, moved) = tags_of(run, scoring), _at_playhead(run.request, step, scoring)
    scored = scoring.get(replace(scores_request(scene, new_data=new_data), run=moved))
    if assigned != moved:
        scored = _after_move(scored, assigned, moved, scoring)
    table, rows = scored.setup.table, scored.features.rows

    def spread_out(values: Floats) -> Floats:
        """From one value a point to one a row of the table."""
        whole = np.full(table.n_rows, np.nan)
        whole[rows] = values
        return whole

    clusters = np.full(table.n_rows, -1)
    clusters[rows] = scored.labels
    if table is run.request.setup.table and (waiting := assigned.model(scoring).waiting()) is not None:
        clusters[rows[waiting]] = -1
    added = [
        Column("cluster", np.array([*(tag.number for tag in tags), np.nan])[clusters]),
        text_column("cluster_name", clusters, [tag.title for tag in tags]),
        Column("distance", spread_out(_rounded(scored.outliers.distances))),
        Column("outlier_score", spread_out(_rounded(scored.outliers.scores))),
        Column("outlier", spread_out((scored.outliers.scores > threshold_of(scene, scored)).astype(float))),
    ]
    if memberships := assigned.model(scoring).memberships(scored.features.points):
        added.append(Column("probability", spread_out(memberships.probability.round(6))))
    if scored.features.filled is not None:
        added.append(Column("filled_cells", spread_out(scored.features.filled.sum(axis=1, dtype=float))))
    kept = (listing or ListingRequest(scored.setup)).compute(scoring) if listing or scored.setup.erased else None
    columns = [*table.columns, *_with_free_names(added, table)]
    write_table(path, columns, kept, like=table, progress=part(work.progress, 0.4, 1))


def _rounded(values: Floats) -> Floats:
    """To about seven figures of a typical value; more would only be noise in a spreadsheet."""
    typical = float(np.median(values[:1000])) if len(values) else 0.0
    return np.round(values, max(6 - int(np.floor(np.log10(typical))), 0)) if 1e-14 < typical < 1e14 else values


def _nearest_members(distances: Floats, labels: Labels, rows: Ints, k: int) -> list[int | None]:
    return [int(rows[own[distances[own].argmin()]]) if len(own) else None for own in rows_by_cluster(labels, k)]


def export_summary(path: Path, scene: Scene, work: Work, *, step: int | None = None) -> None:
    """One row a cluster, at the half-step `step` of the run, or at its end."""
    run = current_run(scene)
    assigned, moved = _at_playhead(run.request, step, work)
    tags, profiles = tags_of(run, work), work.get(ProfilesRequest(assigned))
    features, centres, typical = work.get(FeaturesRequest(scene.setup)), profiles.centres, profiles.typical_rows
    if assigned != moved:
        labels, centroids = work.get(LabelsRequest(assigned)), work.get(moved).centroids
        distances = distances_to(features.points, centroids, labels, moved.setup.metric)
        centres, typical = features.values(centroids), _nearest_members(distances, labels, features.rows, len(tags))

    def numbers(name: str, values: object) -> Column:
        return Column(name, np.array([float(f"{value:.10g}") for value in np.array(values, dtype=float)]))

    def words(name: str, values: list[str]) -> Column:
        return text_column(name, np.arange(len(values)), values)

    columns = [
        numbers("cluster", [tag.number for tag in tags]),
        words("cluster_name", [tag.title for tag in tags]),
        numbers("size", profiles.sizes),
        words("description", profiles.descriptions),
        numbers("stability", work.get(StabilityRequest(assigned))),
        numbers("typical_row", [None if row is None else row + 1 for row in typical]),
    ]
    for feature, own, spreads in zip(features.each, zip(*centres, strict=True), profiles.spreads.T, strict=True):
        if not feature.levels:
            columns += numbers(f"{feature.name} centre", own), numbers(f"{feature.name} spread", spreads)
    for name, levels in profiles.categories().items():
        shares = np.nan_to_num([level.clusters for level in levels])
        commonest = np.where(shares.any(axis=0), shares.argmax(axis=0), -1)
        columns.append(text_column(f"{name} commonest", commonest, [str(level.level) for level in levels]))
    others = (one for one in profiles.outcomes if one.level is None)
    columns += [numbers(f"{one.column} mean", one.clusters) for one in others]
    columns.append(words("suggested_name", profiles.names))
    write_table(path, columns, like=scene.setup.table, progress=work.progress)
