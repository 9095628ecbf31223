"""Pure edits of a scene's runs, settings and view. `tagged` are the centroids on screen when the edit is made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.methods.run import MethodName
from kmeans_gui.model.session.legend import TaggedCentroids, Tags, plain_tags
from kmeans_gui.model.session.requests.runs import ManyStartsRequest, Origin, RunRequest
from kmeans_gui.model.session.state import KeptRun, Scene
from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.model.tables.table import Table
from kmeans_gui.model.words import counted, listed

UNNAMED_RUNS_KEPT = 50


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


def with_runs(scene: Scene, runs: tuple[KeptRun, ...]) -> Scene:
    ids = {kept.id for kept in runs}
    current, compared = (id if id in ids else None for id in (scene.current, scene.compared))
    return replace(scene, runs=runs, current=current, compared=compared)


def with_kept_run(scene: Scene, id: int | None, **changes: Any) -> Scene:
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
    scene = with_runs(scene, (*(old for old in scene.runs if old.id not in dropped), kept))
    return showing(scene, kept, step)


def showing(scene: Scene, kept: KeptRun, step: int | None) -> Scene:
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
    return with_view(with_kept_run(scene, scene.current, how=how, inherited=inherited), placing=step == 0)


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
    return with_kept_run(started := place(scene, tagged, step, how), started.current, inherited="nothing")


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
    return with_kept_run(scene, scene.current, inherited="colours") if inherits else scene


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
    return with_kept_run(scene, run.id, request=replace(run.request, max_iter=max_iter, epsilon=epsilon))


def under(scene: Scene, setup: Setup) -> Scene:
    """The scene under another setup, less the settings that meant something only under the old one."""
    old = scene.setup
    if setup == old:
        return scene
    scene = replace(scene, setup=setup, many_starts=None, compared=None)
    scene = with_view(with_display(scene, blocks=None, threshold=None), walk=None, matrix_zoom=None)
    same_view = replace(setup, table=old.table, erased=old.erased, metric=old.metric) == old
    return scene if same_view else with_view(scene, zoom=None)


def _with_rows_kept(scene: Scene) -> Scene:
    """With a named run on the present rows, which is the way back to what was typed, painted or erased."""
    if any(kept.name and kept.request.setup.has_rows_of(scene.setup) for kept in scene.runs):
        return scene
    scene = scene if scene.run else find_best_fit(scene, TaggedCentroids())
    return with_kept_run(scene, scene.current, name="Later data")


def restore_run(scene: Scene, id: int) -> Scene:
    """Make a kept run current again, under the settings that it ran with."""
    kept = scene.kept_run(id)
    if kept is None:
        return scene
    if scene.first_run_on(kept.request.setup) < scene.first_run_on(scene.setup):
        scene = _with_rows_kept(scene)
    return showing(under(scene, kept.request.setup), kept, None)


def name_run(scene: Scene, id: int, name: str) -> Scene:
    return with_kept_run(scene, id, name=name.strip())


def delete_run(scene: Scene, id: int) -> Scene:
    return with_runs(scene, tuple(kept for kept in scene.runs if kept.id != id))


def name_clusters(scene: Scene, tags: Tags, names: Sequence[str]) -> Scene:
    """Give these names to the clusters that have none."""
    named = tuple(replace(tag, name=tag.name or name) for tag, name in zip(tags, names, strict=True))
    return _with_tags(scene, tags, named)


def name_cluster(scene: Scene, tags: Tags, cluster: int, name: str) -> Scene:
    named = tuple(replace(tag, name=name.strip()) if index == cluster else tag for index, tag in enumerate(tags))
    return _with_tags(scene, tags, named)


def inherit_names(scene: Scene, tags: Tags) -> Scene:
    """Write down the current run's tags, with the names that it has from earlier runs."""
    return with_kept_run(scene, scene.current, tags=tags, before=None)


def _with_tags(scene: Scene, tags: Tags, named: Tags) -> Scene:
    if named == tags or scene.run is None:
        return scene
    # A named run is never dropped, and so neither are these names.
    title = scene.run.name or f"Named, k = {len(tags)}"
    return with_view(with_kept_run(scene, scene.current, tags=named, before=None, name=title), placing=False)
