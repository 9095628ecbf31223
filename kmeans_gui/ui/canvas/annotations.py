"""Results that the canvas adds to the points when they are ready, without making the picture wait."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QColor, QPainter

from kmeans_gui.model.basics import Mask
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.session.export.tables import scores_request, threshold_of
from kmeans_gui.model.session.requests.findings import DisagreementRequest, Scored, ScoresRequest
from kmeans_gui.model.session.requests.runs import Convergence, ConvergenceRequest, RunRequest
from kmeans_gui.ui.canvas.drawing import overlays
from kmeans_gui.ui.canvas.drawing.points import Emphasis
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.texts import number

MOST_NEW_ROWS = 600


class Annotations:
    def __init__(self, store: Store, on_change: Callable[[], None]) -> None:
        self._store = store
        self._scores: Watch[Scored] = store.watch(on_change)
        self._new_rows: Watch[Scored] = store.watch(on_change)
        self._disagreement: Watch[Mask] = store.watch(on_change)
        self.ending: Watch[Convergence] = store.watch(on_change, preview=True)
        self._foreseen: RunRequest | None = None
        self._adding = False

    def emphasis(self) -> Emphasis:
        store, scene = self._store, self._store.scene
        # These describe the end of the run, so they wait for the playhead to be there.
        request = store.ended_run if scene.view.walk is None else None
        rings = scene.display.rings or "outliers" in scene.view.panels
        scores: ScoresRequest | None = scores_request(scene) if request and (rings or scene.display.bubbles) else None
        other = scene.kept_run(scene.compared)
        disagreement = DisagreementRequest(request, other.request) if request and other else None
        scored = self._scores.want(scores)
        self._new_rows.want(scores_request(scene, new_data=True) if request and scene.new_data else None)
        return Emphasis(
            scene.view.selection,
            disagreement if self._disagreement.want(disagreement) is not None else None,
            scores if scored else None,
            scene.display.bubbles,
            threshold_of(scene, scored) if scored and rings else None,
        )

    def foresee(self, request: RunRequest | None, *, adding: bool) -> None:
        """Preview the end of `request`. With `adding`, its last centroid is the one that a click would place."""
        self._foreseen, self._adding = request, adding
        self.ending.want(ConvergenceRequest(request) if request else None)

    def draw_new_rows(self, painter: QPainter, frame: Frame, viewport: Viewport) -> None:
        theme, plane = self._store.theme, frame.plane
        if (checked := self._new_rows.value) and frame.setup == self._store.scene.setup:
            found = checked.outliers
            some = np.union1d(sample_rows(len(found.scores), MOST_NEW_ROWS), found.ranking[:100])
            flagged = found.scores[some] > threshold_of(self._store.scene, checked)
            overlays.draw_new_rows(painter, plane.project(checked.features.points[some]), flagged, viewport, theme)

    def draw_preview(self, painter: QPainter, frame: Frame, viewport: Viewport) -> str:
        """Draws ghosts where the foreseen run would end, and gives a caption that says which run that is."""
        theme, plane, ending, request = self._store.theme, frame.plane, self.ending.last, self._foreseen
        colours = [*frame.colours, *[QColor(theme.text)] * self._adding]  # one not yet placed has no colour
        if not (request and ending and ending.centroids.shape == (len(colours), len(plane.origin))):
            return ""
        starts, ends = plane.project(ending.start), plane.project(ending.centroids)
        overlays.draw_ghosts(painter, starts, ends, colours, viewport, theme)
        added = "one more centroid" if frame.colours else "a centroid"
        condition = f"With {added} here (k = {request.k})" if self._adding else "From here"
        cost = f"{request.method.cost_name} {'≈ ' * ending.estimated}{number(ending.cost, 5)}"
        return f"{condition}, it would end at {cost}"
