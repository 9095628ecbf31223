"""What a clustering method offers. Nothing outside this package asks which method it has."""

from collections.abc import Sequence
from typing import Protocol

from kmeans_gui.model.arrays import Floats, Labels, Metric
from kmeans_gui.model.methods.run import Moment, Run, RunRecord
from kmeans_gui.model.progress import Progress, silent


class Model(Protocol):
    """What a method has learnt from some points at one step of a run. All is in the scaled space."""

    @property
    def centroids(self) -> Floats:
        """(k, d): the centre of each cluster. A row's cluster need not be that of the nearest."""

    def labels(self, progress: Progress = silent) -> Labels:
        """(rows,): the cluster of each point that it learnt from."""

    def assign(self, points: Floats, progress: Progress = silent) -> Labels:
        """(rows,): the cluster of each of any other points, (rows, d)."""


class Method(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def cost_name(self) -> str:
        """What `RunRecord.costs` are called."""

    @property
    def metric(self) -> Metric: ...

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

    def describe(self, record: RunRecord, moment: Moment, numbers: Sequence[int]) -> str:
        """One sentence on what happened at `moment`. `numbers` are those that the clusters have on screen."""
