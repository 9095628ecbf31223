"""What a clustering method offers. Nothing outside this package asks which method it has."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from kmeans_gui.model.basics import Floats, Ints, Labels, Mask, Metric, Progress, silent
from kmeans_gui.model.methods.run import MethodName, Moment, Run, RunRecord, at_step
from kmeans_gui.model.methods.working.pseudocode import Pseudocode
from kmeans_gui.model.methods.working.table import Clusters, Working, Worksheet


class Memberships(NamedTuple):
    probability: Floats  # (rows,): that a row belongs to its own cluster
    runner_up: Labels  # (rows,): its next likeliest cluster


class Model(Protocol):
    """What a method has learnt from some points at one step of a run. All is in the scaled space."""

    centroids: Floats  # (k, d): the centre of each cluster. A row's cluster need not be that of the nearest.

    def labels(self, progress: Progress = silent) -> Labels:
        """(rows,): the cluster of each point that it learnt from."""

    def assign(self, points: Floats, progress: Progress = silent) -> Labels:
        """(rows,): the cluster of each of any other points, (rows, d)."""

    # What only some models have.

    def memberships(self, points: Floats) -> Memberships | None:
        """How surely each of `points` belongs to its cluster. None where a row belongs wholly to one."""
        return None

    def covariances(self, basis: Floats) -> Floats | None:
        """(k, 2, 2): the shape of each cluster as seen along `basis`, (2, d)."""
        return None

    def edges(self) -> Ints | None:
        """(count, 2): the pairs of its own points that have been linked so far."""
        return None

    def waiting(self) -> Mask | None:
        """(rows,): those of its own points that have not joined their cluster yet."""
        return None


class Method(Protocol):
    name: MethodName
    title: str
    cost_name: str  # what `RunRecord.costs` are called
    cost_is_mean: bool = False  # over the rows, and not their sum
    metric: Metric
    takes_start: bool  # whether `run` and `start_model` apply; if not, the method has only its best fit

    def run(self, points: Floats, start: Floats, *, max_iter: int, epsilon: float, progress: Progress = silent) -> Run:
        """The run on `points`, (rows, d), from the centroids `start`, (k, d)."""

    def best_fit(self, points: Floats, k: int, *, seed: int = 0, progress: Progress = silent) -> Run:
        """The best run that the method finds for k clusters, numbered canonically."""

    def model(self, points: Floats, record: RunRecord, step: float = -1) -> Model:
        """The model at `step` of a run on `points`. -1 is the last step, and a fraction lies between two."""

    def start_model(self, points: Floats, start: Floats) -> Model:
        """The model at step 0 of a run from `start`, without making the run."""

    def moved_cost(self, points: Floats, record: RunRecord, step: int, labels: Labels) -> float:
        """The cost after the move to `step`, while the points still have `labels`, those of the step before."""

    def marks(self, record: RunRecord, step: float) -> Floats:
        """(k, d): where the clusters' numbers stand on the canvas at `step`."""
        return at_step(record.history, step)

    def excess(self, cost: float, lowest: float) -> float:
        """How much worse `cost` is than `lowest`, as a share."""
        return cost / lowest - 1 if lowest else float("inf") if cost else 0.0

    def fits(self, record: RunRecord, rows: int) -> bool:
        """Whether the `parameters` of a record from a file are sound for a run on so many rows."""
        return not record.parameters

    def describe(self, record: RunRecord, moment: Moment, numbers: Sequence[int]) -> str:
        """One sentence on what happened at `moment`. `numbers` are those that the clusters have on screen."""

    def pseudocode(self, record: RunRecord | None, moment: Moment | None) -> Pseudocode:
        """Its algorithm, with the lines of `moment` lit. Without a run, none is."""

    def working(self, sheet: Worksheet, clusters: Clusters, record: RunRecord, moment: Moment) -> Working:
        """The arithmetic of what happened at `moment` of a run on the sheet's points."""
