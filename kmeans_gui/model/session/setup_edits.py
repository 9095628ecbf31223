"""Pure edits of a scene's setup: its columns, scaling, filters and rows. `tagged` are the centroids on screen."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kmeans_gui.model.basics import Floats, KMeansError
from kmeans_gui.model.limits import MAX_WEIGHT
from kmeans_gui.model.session.edits import (
    fit_segments,
    place,
    restore_run,
    showing,
    takes_start,
    under,
    with_controls,
    with_display,
    with_kept_run,
    with_runs,
    with_view,
)
from kmeans_gui.model.session.legend import Tag, TaggedCentroids
from kmeans_gui.model.session.state import KeptRun, Scene
from kmeans_gui.model.tables.categories import is_category
from kmeans_gui.model.tables.feature import Treatment
from kmeans_gui.model.tables.features import Setup
from kmeans_gui.model.tables.filters import Condition, Exclusion
from kmeans_gui.model.tables.rowsets import RowSet, union
from kmeans_gui.model.tables.table import Column, Table

INSIDE = "Inside cluster "
# Painting and typing copy the table for each undo step, so they are for tables small enough to draw.
MOST_CELLS_TO_CHANGE = 400_000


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
    scene, carried = under(scene, setup), tagged.carried(old.columns, setup.columns)
    run, in_results = scene.run, scene.view.arrangement == "results"
    if in_results and (named := _named_to_return_to(scene, run.request.k if run else None)):
        return showing(scene, named, None)
    if run and (in_results or (tagged.tags and not takes_start(scene))):
        return fit_segments(replace(scene, current=None), carried, run.request.k)
    is_placed = run and tagged.tags and run.request.origin == "placed"
    if run and is_placed and replace(setup, metric=old.metric, scaling=old.scaling) == old:
        return place(scene, TaggedCentroids(run.request.start, run.own_tags), step, run.how)
    scene = place(scene, carried, step, run.how if run and carried.centroids == run.request.start else "Carried over")
    leaves_out = not old.columns_read <= setup.columns_read or union(old.erased, setup.erased) != old.erased
    return with_kept_run(scene, scene.current, inherited="start") if leaves_out else scene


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
    return with_runs(scene, tuple(kept for kept in scene.runs if not (is_replaced and kept is old)))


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
