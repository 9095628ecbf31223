"""The assign and move steps of k-means and of k-medians, for the loop in `lloyd.py`."""

from abc import ABC, abstractmethod
from math import dist, inf, isqrt

import numpy as np

from kmeans_gui.model.basics import Floats, Labels, Metric, Progress
from kmeans_gui.model.engine import parallel
from kmeans_gui.model.geometry.dataset import WORK_BETWEEN_REPORTS, Dataset

_TASK_WORK = 180_000  # cycles; less work is done sooner than it is handed to another thread
_BOUNDS_WORK = 4  # cycles to compare one row's bounds
_SLIDE_WORK = 10  # cycles to slide a median, for each cell of a row that changed cluster
_MOST_MEMORY = 64  # steps whose centroids are kept


class Steps(ABC):
    """The two steps of one run, and the clusters as the last of them left them.

    Both skip the rows that cannot have changed cluster; `lloyd_kernels.py` says how.
    """

    labels: Labels  # (rows,)
    sizes: Floats  # (k,)
    errors: Floats  # (k,): each cluster's part of the cost
    tied: bool  # some row has been equally near two centroids

    def __init__(self, data: Dataset, start: Floats) -> None:
        from kmeans_gui.model.methods import lloyd_kernels as kernels

        self._data, self._kernels, k = data, kernels, len(start)
        self._pieces, self._row_work = _pieces(data, k), data.row_work(k)
        self._fewest_tasks = data.work(k) // WORK_BETWEEN_REPORTS  # so that a step over every row can be cancelled
        self._step, self._last_due, self.tied = 0, data.rows, False
        # Remembering more steps spares more rows, and costs a look at every centroid for each.
        memory = min(2 * isqrt(data.rows // k) + 1, _MOST_MEMORY)
        self._recent, self._drift = np.empty((memory, *start.shape)), np.zeros((memory, k), np.float32)
        self._anchors, self._tallies = kernels.new_tallies(start, self._pieces)
        self._peaks, self._stale = np.zeros(k), np.zeros(k, np.bool_)
        self.labels, self.errors = np.zeros(data.rows, np.uint8), np.empty(k)
        self.sizes = self._tallies[-1, :, kernels.SIZE]
        bounds = np.zeros(data.rows, np.float32), np.zeros(data.rows, np.uint16), self._drift
        space = kernels.workspace(data.columns, self._pieces)
        table = data.manhattan, data.points, data.weights
        self._arrays = *table, self.labels, *bounds, self._anchors, self._tallies, *space

    def assign(self, centroids: Floats, progress: Progress) -> int:
        """Labels each row with its nearest centroid. Gives the number of rows that changed cluster."""
        kernels, step = self._kernels, self._step
        kernels.measure_drift(centroids, step, self._data.manhattan, self._recent, self._drift)
        expected_work = self._last_due * self._row_work + self._data.rows * _BOUNDS_WORK
        if expected_work < 2 * _TASK_WORK and self._fewest_tasks < 2:
            self._last_due, self._changed, ties = kernels.assign(0, self._pieces, centroids, step, *self._arrays)
        else:
            tasks = max(min(expected_work // _TASK_WORK, parallel.CORES), self._fewest_tasks)
            # A helper takes time to wake. In a short step the caller gets a piece more, so that it need not wait.
            is_short = expected_work < 10 * _TASK_WORK and self._fewest_tasks < 2
            size = max(self._pieces // tasks, 1) + (is_short and self._pieces > 2 * tasks)
            spans, arguments = parallel.spans(self._pieces, size), (centroids, step, *self._arrays)
            counts = parallel.spread_reporting(lambda span: kernels.assign(*span, *arguments), spans, progress)
            self._last_due, self._changed, ties = map(sum, zip(*counts, strict=True))
        self._step += 1
        self.tied |= ties > 0
        return self._changed

    @abstractmethod
    def move(self, centroids: Floats, progress: Progress) -> tuple[Floats | None, float, float]:
        """The clusters' centres, the length of the move there from `centroids`, and the cost before the move.

        If a cluster is empty there are no centres, and the length is infinite.
        """


class MeanSteps(Steps):
    """k-means."""

    def move(self, centroids: Floats, progress: Progress) -> tuple[Floats | None, float, float]:
        kernels, means = self._kernels, np.empty(centroids.shape)
        while True:
            shift, cost, any_stale = kernels.move(
                centroids, self._anchors, self._tallies, self._peaks, self._stale, self.errors, means
            )
            if not any_stale:
                return means if shift < inf else None, shift, cost
            kernels.recount(
                self._data.points, self._data.weights, self.labels, self._stale, self._anchors, self._tallies
            )


class MedianSteps(Steps):
    """k-medians."""

    def __init__(self, data: Dataset, start: Floats) -> None:
        from kmeans_gui.model.methods.median_kernels import move_medians

        super().__init__(data, start)
        self._anchors[:], self._move = start, move_medians

    def move(self, centroids: Floats, progress: Progress) -> tuple[Floats | None, float, float]:
        data, k = self._data, len(centroids)
        table = data.points, data.weights, data.order(progress), self.labels
        arguments = centroids, *table, self._anchors, self._tallies, self._peaks, self.errors
        if self._changed * data.columns * _SLIDE_WORK < 2 * _TASK_WORK:
            self._move(0, k, *arguments)
        else:
            parallel.spread_reporting(
                lambda span: self._move(*span, *arguments), parallel.spans(k, k // 8 + 1), progress
            )
        cost, medians = sum(self.errors.tolist()), self._anchors.copy()
        if np.count_nonzero(self.sizes) < k:
            return None, inf, cost
        return medians, dist(medians.ravel().tolist(), centroids.ravel().tolist()), cost


STEPS: dict[Metric, type[Steps]] = {"euclidean": MeanSteps, "manhattan": MedianSteps}


def _pieces(data: Dataset, k: int) -> int:
    """How many pieces the rows are cut into. It depends on the data alone, so sums add up alike on any machine."""
    work = data.work(k)
    wanted = min(isqrt(work // 25_000) if work >= 2 * _TASK_WORK else 1, data.rows // k // 2, 128)
    # Each piece has a tally of k rows, so wide data gets no more of them than cancelling in time needs.
    wanted = min(wanted, max(2_000_000 // (k * data.columns), work // 100_000_000))
    return 1 << max(wanted.bit_length() - 1, 0)
