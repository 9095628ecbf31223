"""What the commands do, where that takes more than one call."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from kmeans_gui.model.basics import Labels
from kmeans_gui.model.session import edits, setup_edits
from kmeans_gui.model.session.requests.data import BlockCentresRequest, Blocks, BlocksRequest, FeaturesRequest
from kmeans_gui.model.session.requests.runs import LabelsRequest, SweepRecord
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables import rowsets
from kmeans_gui.model.tables.features import Features
from kmeans_gui.model.tables.filters import Exclusion
from kmeans_gui.model.words import counted
from kmeans_gui.ui.dialogs.centroids import CentroidsDialog
from kmeans_gui.ui.shell.workspace import Workspace


def edit_centroids(label: str, change: Callable[..., Scene], w: Workspace, **keywords: Any) -> None:
    """Commit `change(scene, the centroids on screen)`. The canvas takes the focus, so that Space plays."""
    w.stage.canvas.setFocus()
    w.store.edit(label, change, w.store.shown_centroids, **keywords)


def escape(w: Workspace) -> None:
    """Back out of the innermost thing: a drag, a task, a run, a selection, then presenting."""
    store, canvas = w.store, w.stage.canvas
    if canvas.gestures.dragging:
        store.drop_draft()
    elif w.tasks.current and w.tasks.current[1].done is not None:
        w.tasks.cancel()
    elif store.record.busy:
        store.record.stop()
    elif store.scene.view.selection or store.problem:
        store.problem = ""
        store.look(selection=b"")
    elif w.presenting:
        w.toggle_presenting()
    canvas.put_crosshair_away()
    canvas.setFocus()


def tick_columns(w: Workspace, *, every: bool = False) -> None:
    columns = w.store.scene.setup.table.columns
    names = tuple(one.name for one in columns if one.suggested or (every and one.values is not None))
    edit_centroids(
        "Tick all columns" if every else "Tick the usual columns", setup_edits.change_setup, w, columns=names
    )


def leave_selection_out(w: Workspace) -> None:
    rows = w.store.scene.view.selection
    chosen = Exclusion(f"Without {counted(rowsets.size(rows), 'selected row')}", rows)
    edit_centroids("Leave the selection out", setup_edits.add_filter, w, chosen=chosen)


def look_inside(cluster: int, w: Workspace) -> None:
    store, request, features = w.store, w.store.ended_run, w.store.features.value
    assert request and features

    def leave_the_rest_out(labels: Labels) -> None:
        others = rowsets.pack_others(features.rows[labels == cluster], request.setup.table.n_rows)
        store.edit("Look inside a cluster", setup_edits.look_inside, store.tags[cluster], others)

    w.awaiting.when(LabelsRequest(request), "Listing its rows…", leave_the_rest_out)


def search(w: Workspace) -> None:
    w.docks.reveal("table")
    w.panel("table").setFocus()


def start_from_selection(w: Workspace) -> None:
    """Clusters are numbered in the order of the table's rows."""
    scene = w.store.scene
    rows = np.flatnonzero(rowsets.as_mask(scene.view.selection, scene.setup.table.n_rows)).tolist()

    def start(features: Features) -> None:
        edit_centroids(
            "Start from rows",
            lambda now, _: edits.with_view(edits.start_from_rows(now, features, rows), selection=b""),
            w,
        )

    w.awaiting.when(FeaturesRequest(scene.setup), "Finding the rows…", start)


def type_centroids(w: Workspace) -> None:
    if CentroidsDialog(w, w.store).ask():
        w.stage.canvas.setFocus()


def check_new_data(w: Workspace) -> None:
    w.docks.reveal("outliers")
    w.store.look(step=None, walk=None)
    w.sources.check_new_data()


def run_many_starts(w: Workspace) -> None:
    w.docks.reveal("runs")
    edit_centroids("Run 20 random starts", lambda scene, _: edits.run_many_starts(scene), w)


def show_suggested_k(w: Workspace) -> None:
    def show(sweep: SweepRecord) -> None:
        verdict = sweep.verdict
        assert verdict is not None
        edit_centroids(
            "Take the suggestion", edits.show_from_sweep, w, k=verdict.suggested_k, method_name=verdict.method
        )

    w.awaiting.when(w.store.scene.sweep, "Waiting for the verdict on k…", show)


def start_from_blocks(w: Workspace) -> None:
    scene = w.store.scene
    start = partial(w.store.edit, "Start from the VAT blocks", edits.place, how="From the VAT blocks")
    w.awaiting.when(BlockCentresRequest(scene.setup, scene.display.blocks), "Finding the blocks…", start)


def take_blocks(w: Workspace) -> None:
    def take(blocks: Blocks) -> None:
        edit_centroids("Take the VAT blocks", edits.take_blocks, w, count=len(blocks.spans))

    w.awaiting.when(BlocksRequest(w.store.scene.setup, w.store.scene.display.blocks), "Finding the blocks…", take)


def toggle_walk(w: Workspace) -> None:
    if not w.player.walking:
        w.docks.reveal("vat")
    w.store.look(walk=None if w.player.walking else 0)
