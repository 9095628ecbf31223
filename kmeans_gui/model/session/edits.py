"""Pure edits of a scene. `tagged` are the centroids on screen when the edit is made."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from kmeans_gui.model.basics import Floats, KMeansError
from kmeans_gui.model.limits import MAX_K, MAX_WEIGHT
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.methods.run import MethodName
from kmeans_gui.model.session.legend import Tag, TaggedCentroids, Tags, plain_tags
from kmeans_gui.model.session.requests.runs import ManyStartsRequest, Origin, RunRequest
from kmeans_gui.model.session.state import KeptRun, Scene
from kmeans_gui.model.tables.categories import is_category
from kmeans_gui.model.tables.feature import Treatment
from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.model.tables.filters import Condition, Exclusion
from kmeans_gui.model.tables.rowsets import RowSet, union
from kmeans_gui.model.tables.table import Column, Table
from kmeans_gui.model.words import counted, listed

UNNAMED_RUNS_KEPT = 50
INSIDE = "Inside cluster "
# Painting and typing copy the table for each undo step, so they are for tables small enough to draw.
MOST_CELLS_TO_CHANGE = 400_000


def with_view(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, view=replace(scene.view, **changes))


def with_display(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, display=replace(scene.display, **changes))


def with_controls(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, controls=replace(scene.controls, **changes))


def change_axes(scene: Scene, axes: tuple[str, ...]) -> Scene:
    return with_view(with_display(scene, axes=axes), zoom=None)


def compare_with(scene: Scene, id: int | None) -> Scene:
    return replace(scene, compared=id)


def check_new_data(scene: Scene, table: Table | None) -> Scene:
    return replace(scene, new_data=table)


def _with_runs(scene: Scene, runs: tuple[KeptRun, ...]) -> Scene:
    ids = {kept.id for kept in runs}
    current, compared = (id if id in ids else None for id in (scene.current, scene.compared))
    return replace(scene, runs=runs, current=current, compared=compared)


def _with_kept_run(scene: Scene, id: int | None, **changes: Any) -> Scene:
    return replace(scene, runs=tuple(replace(kept, **changes) if kept.id == id else kept for kept in scene.runs))


def _without_unplayed(scene: Scene) -> Scene:
    run = scene.run
    return delete_run(scene, run.id) if run and scene.view.placing and not run.name else scene


def _start(
    scene: Scene, request: RunRequest, step: int | None, *, tags: Tags = (), before: TaggedCentroids | None = None
) -> Scene:
    kept = KeptRun(max((kept.id for kept in scene.runs), default=0) + 1, request, tags, before)
    if scene.many_starts and scene.many_starts.with_seed(request.seed) != request:
        scene = close_many_starts(scene)
    last_to_bear = {old.cluster_names: old.id for old in scene.runs if old.cluster_names}.values()
    unnamed = [old.id for old in scene.runs if not old.name and old.id not in last_to_bear]
    dropped = set(unnamed[: max(len(unnamed) + 1 - UNNAMED_RUNS_KEPT, 0)])
    scene = _with_runs(scene, (*(old for old in scene.runs if old.id not in dropped), kept))
    return _showing(scene, kept, step)


def _showing(scene: Scene, kept: KeptRun, step: int | None) -> Scene:
    scene = with_controls(replace(scene, current=kept.id), k=kept.request.k, method_name=kept.request.method_name)
    return with_view(scene, step=step, picks=None, walk=None, placing=False)


def takes_start(scene: Scene) -> bool:
    return method_for(scene.setup.metric, scene.controls.method_name).takes_start


def _seeded_request(scene: Scene, origin: Origin) -> RunRequest:
    """A start is for the chosen method, or for k-means if that takes none."""
    controls = scene.controls
    request = RunRequest(scene.setup, origin, controls.k, controls.seed, (), controls.max_iter, controls.epsilon)
    return replace(request, method_name=controls.method_name) if takes_start(scene) else request


def placed_request(scene: Scene, tagged: TaggedCentroids) -> RunRequest:
    return replace(_seeded_request(scene, "placed"), k=len(tagged.tags), seed=0, start=tagged.centroids)


def place(scene: Scene, tagged: TaggedCentroids, step: int | None = 0, how: str = "") -> Scene:
    """Start from these centroids. Successive placements are one start."""
    if len(tagged.tags) > MAX_K:
        raise KMeansError(f"The limit is {MAX_K} centroids. Remove one first.")
    inherited = scene.run.inherited if scene.run else "nothing"
    scene = _without_unplayed(scene)
    if not tagged.tags:
        return with_view(replace(scene, current=None), step=0, walk=None, placing=False)
    scene = _start(scene, placed_request(scene, tagged), step, tags=tagged.tags)
    return with_view(_with_kept_run(scene, scene.current, how=how, inherited=inherited), placing=step == 0)


def start_from_rows(scene: Scene, features: Features, rows: Sequence[int], step: int | None = 0) -> Scene:
    """Start with a centroid on each of the table's `rows`, counted from 0. Clusters are numbered in this order."""
    table = scene.setup.table
    if len(rows) > MAX_K:
        raise KMeansError(f"A start has at most {MAX_K} centroids, and {len(rows):,} rows are chosen. Choose fewer.")
    points = []
    for row in rows:
        if not 0 <= row < table.n_rows:
            raise KMeansError(f"There is no row {row + 1}: {table.name} has {counted(table.n_rows, 'row')}.")
        if (point := features.point_of(row)) is None:
            raise KMeansError(f"Row {row + 1} is left out, or has a missing value. Start from another.")
        if point in points:
            raise KMeansError(f"Row {row + 1} is chosen twice. Each centroid needs a row of its own.")
        points.append(point)
    tagged = TaggedCentroids.at(features.points[points], features, plain_tags(len(points)))
    # By their numbers, since the names may be in a column that a shared copy leaves out.
    how = f"From row{'s' * (len(rows) > 1)} {listed([str(row + 1) for row in rows], 6)}"
    return _with_kept_run(started := place(scene, tagged, step, how), started.current, inherited="nothing")


def show_run(scene: Scene, tagged: TaggedCentroids, request: RunRequest, step: int | None = None) -> Scene:
    """Make `request` the current run, with colours that follow the clusters on screen."""
    same = next((kept for kept in scene.runs if kept.request == request), None)
    if same and (same.has_names or same.id == scene.current):
        return with_view(restore_run(scene, same.id), step=step)
    # With no current run, the centroids come from one under another setup.
    inherits = tagged.tags and (scene.run is None or scene.run.inherited != "nothing")
    if same:
        scene = delete_run(scene, same.id)
    scene = _start(scene, request, step, before=tagged if tagged.tags else None)
    return _with_kept_run(scene, scene.current, inherited="colours") if inherits else scene


def new_start(scene: Scene, tagged: TaggedCentroids) -> Scene:
    """Start with the seed in the controls, and move that seed on so that the next start differs."""
    started = show_run(scene, tagged, _seeded_request(scene, scene.controls.seeding), 0)
    return with_view(with_controls(started, seed=scene.controls.seed + 1), picks=1)


def best_fit_request(scene: Scene, k: int) -> RunRequest:
    return RunRequest(scene.setup, "best", k, method_name=scene.controls.method_name)


def find_best_fit(scene: Scene, tagged: TaggedCentroids) -> Scene:
    return show_run(scene, tagged, best_fit_request(scene, scene.controls.k))


def fit_segments(scene: Scene, tagged: TaggedCentroids, k: int) -> Scene:
    """The k segments that were named under this setup, or else the best fit."""
    request = best_fit_request(scene, k)
    named = (kept.request for kept in scene.runs_under(scene.setup) if kept.has_names)
    alike = (one for one in named if (one.k, one.method_name) == (k, request.method_name))
    return show_run(scene, tagged, next(alike, request))


def _last_with_start(scene: Scene, run: KeptRun) -> KeptRun:
    """The run itself or, if its method takes no start, the one from a placed start that came just before it."""
    if run.request.method.takes_start:
        return run
    earlier = (kept for kept in scene.runs_under(scene.setup) if kept.id < run.id and kept.request.method.takes_start)
    last = next(earlier, run)
    return last if (last.request.origin, last.request.k) == ("placed", run.request.k) else run


def change_method(scene: Scene, tagged: TaggedCentroids, name: MethodName) -> Scene:
    """The current run by another method: from the same start if both take one, or else its best fit."""
    run, scene = scene.run, with_controls(scene, method_name=name)
    if run is None or run.request.method_name == name:
        return scene
    run = _last_with_start(scene, run)
    if run.request.is_best or not (takes_start(scene) and run.request.method.takes_start):
        return show_run(scene, tagged, best_fit_request(scene, run.request.k))
    step = 0 if scene.view.step == 0 else None
    if run.request.origin == "placed":
        return place(scene, TaggedCentroids(run.request.start, run.own_tags), step, run.how)
    return show_run(scene, tagged, replace(run.request, method_name=name), step)


def show_from_sweep(scene: Scene, tagged: TaggedCentroids, k: int, method_name: MethodName = "kmeans") -> Scene:
    return show_run(scene, tagged, scene.sweep.run_of(k, method_name))


def take_blocks(scene: Scene, tagged: TaggedCentroids, count: int) -> Scene:
    """The VAT's blocks as the clusters."""
    return show_run(scene, tagged, RunRequest(scene.setup, "blocks", count, method_name="linkage"))


def run_many_starts(scene: Scene) -> Scene:
    starts = ManyStartsRequest(_seeded_request(scene, "random_rows"))
    return with_controls(replace(scene, many_starts=starts), seed=scene.controls.seed + starts.count)


def close_many_starts(scene: Scene) -> Scene:
    return replace(scene, many_starts=None)


def change_stopping(scene: Scene, max_iter: int, epsilon: float) -> Scene:
    """New stopping rules, for the current run too unless it is a best fit or was named."""
    scene = with_controls(scene, max_iter=max_iter, epsilon=epsilon)
    run = scene.run
    if run is None or run.request.is_best or run.name:
        return scene
    return _with_kept_run(scene, run.id, request=replace(run.request, max_iter=max_iter, epsilon=epsilon))


def _under(scene: Scene, setup: Setup) -> Scene:
    """The scene under another setup, less the settings that meant something only under the old one."""
    old = scene.setup
    if setup == old:
        return scene
    scene = replace(scene, setup=setup, many_starts=None, compared=None)
    scene = with_view(with_display(scene, blocks=None, threshold=None), walk=None, matrix_zoom=None)
    same_view = replace(setup, table=old.table, erased=old.erased, metric=old.metric) == old
    return scene if same_view else with_view(scene, zoom=None)


def _named_to_return_to(scene: Scene, k: int | None) -> KeptRun | None:
    """The latest named run under the scene's setup, unless one with k clusters was made there too."""
    runs = scene.runs_under(scene.setup)
    return None if any(kept.request.k == k for kept in runs) else next((one for one in runs if one.has_names), None)


def change_setup(scene: Scene, tagged: TaggedCentroids, **changes: Any) -> Scene:
    """Other columns, scaling, metric or rows. Old runs stay under their own settings.

    A placed start runs again under another metric or scaling. Otherwise the centroids carry over.
    """
    setup = replace(scene.setup, **changes)
    if setup == scene.setup:
        return scene
    # An unticked column's treatment is no part of the setup, and waits until the column is ticked again.
    known = {one.column: one for one in scene.controls.shelved if one.column not in scene.setup.columns}
    known |= {one.column: one for one in setup.treatments}
    setup = replace(setup, treatments=tuple(known[name] for name in sorted(known) if name in setup.columns))
    scene = with_controls(scene, shelved=tuple(one for name, one in known.items() if name not in setup.columns))
    old, step = scene.setup, 0 if scene.view.step == 0 else None
    scene, carried = _under(scene, setup), tagged.carried(old.columns, setup.columns)
    run, in_results = scene.run, scene.view.arrangement == "results"
    if in_results and (named := _named_to_return_to(scene, run.request.k if run else None)):
        return _showing(scene, named, None)
    if run and (in_results or (tagged.tags and not takes_start(scene))):
        return fit_segments(replace(scene, current=None), carried, run.request.k)
    is_placed = run and tagged.tags and run.request.origin == "placed"
    if run and is_placed and replace(setup, metric=old.metric, scaling=old.scaling) == old:
        return place(scene, TaggedCentroids(run.request.start, run.own_tags), step, run.how)
    scene = place(scene, carried, step, run.how if run and carried.centroids == run.request.start else "Carried over")
    leaves_out = not old.columns_read <= setup.columns_read or union(old.erased, setup.erased) != old.erased
    return _with_kept_run(scene, scene.current, inherited="start") if leaves_out else scene


def treat(scene: Scene, tagged: TaggedCentroids, treatment: Treatment) -> Scene:
    """Another transform, weight or order for a column, which is ticked by that."""
    setup, name = scene.setup, treatment.column
    if not 0 < treatment.weight <= MAX_WEIGHT:
        raise KMeansError(f"A weight cannot be {treatment.weight:g}. Give one above 0 and up to {MAX_WEIGHT}.")
    if is_category(setup.table.column(name), treatment) or is_category(setup.table.column(name), setup.treatment(name)):
        # A centroid's place among the old levels says nothing of the new ones.
        others = tuple(column for column in setup.columns if column != name)
        tagged = tagged.carried(setup.columns, others).carried(others, setup.columns) if others else tagged
    scene = with_controls(scene, shelved=tuple(one for one in scene.controls.shelved if one.column != name))
    kept = (one for one in setup.treatments if one.column != name)
    treatments = tuple(sorted({*kept, treatment} - {Treatment(name)}, key=lambda one: one.column))
    columns = tuple(one.name for one in setup.table.columns if one.name == name or one.name in setup.columns)
    return change_setup(
        scene, tagged, treatments=treatments, columns=setup.columns if name in setup.columns else columns
    )


def rename_column(scene: Scene, old: str, new: str) -> Scene:
    """In the table, in every run on it, and wherever the scene names the column."""
    new = " ".join(new.split())
    tables = {scene.setup.table, *(kept.request.setup.table for kept in scene.runs)}
    if new == old:
        return scene
    if not new or any(column.name == new for table in tables for column in table.columns):
        raise KMeansError(f"A column cannot be called {new!r}. Give it a name that no other has.")

    def name(one: Any) -> Any:
        return new if one == old else one

    def column(one: Column) -> Column:
        return replace(one, name=new, former_name=one.former_name or old) if one.name == old else one

    renamed = {table: table.with_columns(map(column, table.columns)) for table in tables}

    def setup(one: Setup) -> Setup:
        one = replace(one, table=renamed[one.table], columns=tuple(map(name, one.columns)))
        treatments = tuple(replace(each, column=name(each.column)) for each in one.treatments)
        conditions = tuple(replace(each, column=name(each.column)) for each in one.conditions)
        return replace(one, treatments=treatments, conditions=conditions)

    runs = tuple(replace(kept, request=replace(kept.request, setup=setup(kept.request.setup))) for kept in scene.runs)
    scene, shown = replace(scene, setup=setup(scene.setup), runs=runs, many_starts=None), scene.display
    scene = with_controls(scene, shelved=tuple(replace(one, column=name(one.column)) for one in scene.controls.shelved))
    axes = tuple(map(name, shown.axes))
    return with_display(scene, axes=axes, known_labels=name(shown.known_labels), row_labels=name(shown.row_labels))


def add_filter(scene: Scene, tagged: TaggedCentroids, chosen: Condition | Exclusion) -> Scene:
    """Cluster only the rows that meet a condition, or all but some. The others stay in the table and its export."""
    setup = scene.setup
    if isinstance(chosen, Condition):
        return change_setup(scene, tagged, conditions=tuple(dict.fromkeys((*setup.conditions, chosen))))
    return change_setup(with_view(scene, selection=b""), tagged, exclusions=(*setup.exclusions, chosen))


def remove_filter(scene: Scene, tagged: TaggedCentroids, chosen: Condition | Exclusion) -> Scene:
    conditions = tuple(one for one in scene.setup.conditions if one != chosen)
    exclusions = tuple(one for one in scene.setup.exclusions if one != chosen)
    if chosen in insides(scene.setup) and (parents := scene.runs_under(replace(scene.setup, exclusions=exclusions))):
        return restore_run(scene, parents[0].id)
    return change_setup(scene, tagged, conditions=conditions, exclusions=exclusions)


def insides(setup: Setup) -> list[Exclusion]:
    """The filters that came from looking inside a cluster."""
    return [one for one in setup.exclusions if one.words.startswith(INSIDE)]


def look_inside(scene: Scene, tag: Tag, others: RowSet) -> Scene:
    """Cluster one cluster's rows afresh, by leaving out all the `others`."""
    # By its number, since a name may tell of a column that a shared copy leaves out.
    inside = Exclusion(f"{INSIDE}{tag.number}", others)
    # The run that is left becomes the latest, which is the one that removing the filter returns to.
    runs = tuple(sorted(scene.runs, key=lambda kept: kept.id == scene.current))
    return add_filter(replace(scene, runs=runs, current=None), TaggedCentroids(), inside)


def choose_labels(scene: Scene, tagged: TaggedCentroids, name: str | None) -> Scene:
    """Clusters that had seen the labels would agree with them for that reason alone, so the column is unticked."""
    others = tuple(column for column in scene.setup.columns if column != name)
    return with_display(change_setup(scene, tagged, columns=others or scene.setup.columns), known_labels=name)


def change_rows(scene: Scene, tagged: TaggedCentroids, **changes: Any) -> Scene:
    """The run on the new rows takes the place of the current one, unless that is named. The others stay."""
    old, scene = scene.run, change_setup(scene, tagged, **changes)
    is_replaced = old and not old.name and old.request.setup != scene.setup
    return _with_runs(scene, tuple(kept for kept in scene.runs if not (is_replaced and kept is old)))


def can_change_rows(table: Table) -> bool:
    return not (table.picture or table.tile) and table.n_rows * len(table.columns) <= MOST_CELLS_TO_CHANGE


def paint(scene: Scene, tagged: TaggedCentroids, points: Mapping[str, Floats]) -> Scene:
    table = scene.setup.table
    if any(is_category(table.column(name), scene.setup.treatment(name)) for name in points):
        raise KMeansError("Points can be painted only in columns of numbers. Untick the categories first.")
    if not can_change_rows(table):
        raise KMeansError(f"Points can be painted on tables of up to {MOST_CELLS_TO_CHANGE:,} cells, not on pictures.")
    return change_rows(scene, tagged, table=table.with_rows_added(points))


def erase(scene: Scene, tagged: TaggedCentroids, rows: RowSet) -> Scene:
    return change_rows(scene, tagged, erased=union(scene.setup.erased, rows))


def restore_erased(scene: Scene, tagged: TaggedCentroids) -> Scene:
    return change_rows(scene, tagged, erased=b"")


def _with_rows_kept(scene: Scene) -> Scene:
    """With a named run on the present rows, which is the way back to what was typed, painted or erased."""
    if any(kept.name and kept.request.setup.has_rows_of(scene.setup) for kept in scene.runs):
        return scene
    scene = scene if scene.run else find_best_fit(scene, TaggedCentroids())
    return _with_kept_run(scene, scene.current, name="Later data")


def restore_run(scene: Scene, id: int) -> Scene:
    """Make a kept run current again, under the settings that it ran with."""
    kept = scene.kept_run(id)
    if kept is None:
        return scene
    if scene.first_run_on(kept.request.setup) < scene.first_run_on(scene.setup):
        scene = _with_rows_kept(scene)
    return _showing(_under(scene, kept.request.setup), kept, None)


def name_run(scene: Scene, id: int, name: str) -> Scene:
    return _with_kept_run(scene, id, name=name.strip())


def delete_run(scene: Scene, id: int) -> Scene:
    return _with_runs(scene, tuple(kept for kept in scene.runs if kept.id != id))


def name_clusters(scene: Scene, tags: Tags, names: Sequence[str]) -> Scene:
    """Give these names to the clusters that have none."""
    named = tuple(replace(tag, name=tag.name or name) for tag, name in zip(tags, names, strict=True))
    return _with_tags(scene, tags, named)


def name_cluster(scene: Scene, tags: Tags, cluster: int, name: str) -> Scene:
    named = tuple(replace(tag, name=name.strip()) if index == cluster else tag for index, tag in enumerate(tags))
    return _with_tags(scene, tags, named)


def inherit_names(scene: Scene, tags: Tags) -> Scene:
    """Write down the current run's tags, with the names that it has from earlier runs."""
    return _with_kept_run(scene, scene.current, tags=tags, before=None)


def _with_tags(scene: Scene, tags: Tags, named: Tags) -> Scene:
    if named == tags or scene.run is None:
        return scene
    # A named run is never dropped, and so neither are these names.
    title = scene.run.name or f"Named, k = {len(tags)}"
    return with_view(_with_kept_run(scene, scene.current, tags=named, before=None, name=title), placing=False)
