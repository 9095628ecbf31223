"""The pseudocode and the arithmetic at the playhead, whether it is in a start, a run or the VAT walk."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from kmeans_gui.model.analysis.vat.working import walk_pseudocode, walk_step
from kmeans_gui.model.basics import Floats
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.methods.run import RunRecord, moment_of
from kmeans_gui.model.methods.working.pseudocode import Pseudocode
from kmeans_gui.model.methods.working.seeding import picking, seeding_pseudocode
from kmeans_gui.model.methods.working.table import Clusters, Working, Worksheet
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.model.session.requests.data import FeaturesRequest, OrderingRequest
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import ORIGIN_NAMES, ChancesRequest, LabelsRequest, RunRequest
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.model.tables.names import point_name
from kmeans_gui.model.tables.rowsets import RowSet, as_mask
from kmeans_gui.model.words import listed

SHOWN_ROWS, SHOWN_COORDINATES = 500, 4
_UNITS = {"auto": "z-scores", "zscore": "z-scores", "minmax": "scaled from 0 to 1", "none": "transformed"}


@dataclass(frozen=True)
class Points:
    """Whose working is wanted: those of a setup, under their names. Of too many to list, the selected ones."""

    setup: Setup
    row_labels: str | None = None
    selection: RowSet = b""

    @staticmethod
    def of(scene: Scene) -> "Points":
        return Points(scene.setup, scene.display.row_labels, scene.view.selection)

    def worksheet(self, work: Work) -> Worksheet:
        """With as many rows and coordinates as suit the screen."""
        features, table = work.get(FeaturesRequest(self.setup)), self.setup.table
        selected = np.flatnonzero(as_mask(self.selection, table.n_rows)[features.rows]) if self.selection else None
        selected = selected if selected is not None and len(selected) else None
        is_whole = len(features.rows) <= SHOWN_ROWS

        def unscaled(centres: Floats) -> Floats:
            is_number = np.array([not feature.levels for feature in features.each])
            return np.where(is_number, features.to_units(centres), np.nan)[:, features.owners]

        return Worksheet(
            features.points,
            cache(lambda point: point_name(table, self.row_labels, int(features.rows[point]))),
            features.dimensions,
            SHOWN_ROWS,
            SHOWN_COORDINATES,
            None if is_whole else selected,
            unscaled if _is_scaled(features) else None,
            work.progress,
            selected if is_whole else None,
        )

    def with_units(self, working: Working, work: Work) -> Working:
        """`working`, with a first note on its units if they are not the file's."""
        features = work.get(FeaturesRequest(self.setup))
        if not _is_scaled(features):
            return working
        changes = [
            f"{one.name}: {one.transform or 'categories'}" for one in features.each if one.transform or one.levels
        ]
        changes += [
            f"{one.column}: weight {one.weight:g}"
            for one in self.setup.treatments
            if one.weight != 1 and one.column in self.setup.columns
        ]
        which = f" ({listed(changes, 3)})" if changes else ""
        note = f"Values are {_UNITS[self.setup.scaling]}{which}, not in the file's units."
        return replace(working, notes=[note, *working.notes])


def _is_scaled(features: Features) -> bool:
    probe = np.repeat([[0.0], [1.0]], len(features.dimensions), axis=1)
    return any(one.levels or one.transform for one in features.each) or (features.to_units(probe) != probe).any()


def run_working(
    sheet: Worksheet, run: RunRequest, tags: Tags, step: int | None, picks: int | None, work: Work
) -> Working:
    """The working at the half-step `step` of `run` or, with `picks`, when so many of its centroids are picked."""
    record = work.get(run)
    clusters = Clusters([tag.number for tag in tags], lambda at: work.get(LabelsRequest(run, at)))
    if picks is None:
        return run.method.working(sheet, clusters, record, moment_of(record, step))
    found = work.get(ChancesRequest(run, picks))
    return picking(sheet, clusters, record.history[0, :picks], run.setup.metric, found.costs, found.chances)


class RunWorkingRequest(Request[Working]):
    points: Points
    run: RunRequest
    tags: Tags
    step: int | None
    picks: int | None = None
    keep = 12

    def compute(self, work: Work) -> Working:
        working = run_working(self.points.worksheet(work), self.run, self.tags, self.step, self.picks, work)
        return self.points.with_units(working, work)


class WalkWorkingRequest(Request[Working]):
    points: Points
    position: int
    keep = 12

    def compute(self, work: Work) -> Working:
        ordering = work.get(OrderingRequest(self.points.setup))
        working = walk_step(self.points.worksheet(work), ordering, min(self.position, len(ordering.order) - 1))
        return self.points.with_units(working, work)


def working_request(scene: Scene, tags: Tags) -> Request[Working] | None:
    """For the scene's playhead. `tags` are those of its run's clusters. None if it has nothing to play."""
    view = scene.view
    if view.walk is not None:
        return WalkWorkingRequest(Points.of(scene), view.walk)
    if scene.run is None:
        return None
    run = scene.run.request
    return RunWorkingRequest(Points.of(scene), run, tags, view.step, run.picks_at(view.step, view.picks))


def pseudocode_at(scene: Scene, record: RunRecord | None, walk_length: int | None = None) -> Pseudocode:
    """For the scene's playhead. `record` is that of its run, and `walk_length` the points in its VAT, where known."""
    view = scene.view
    if view.walk is not None:
        return walk_pseudocode(view.walk, walk_length)
    if scene.run is None:
        return method_for(scene.setup.metric, scene.controls.method_name).pseudocode(None, None)
    run = scene.run.request
    if picks := run.picks_at(view.step, view.picks):
        return seeding_pseudocode(run.origin, ORIGIN_NAMES[run.origin], run.setup.metric, picks)
    return run.method.pseudocode(record, moment_of(record, view.step) if record else None)
