"""Points as the engine takes them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Ints, Metric, Progress
from kmeans_gui.model.engine.parallel import spans, spread_reporting
from kmeans_gui.model.geometry.points import cost_power, frozen

WORK_BETWEEN_REPORTS = 30_000_000  # cycles
_SORTED_AT_ONCE = 1 << 14  # cells


@dataclass(eq=False)
class Dataset:
    """Valid points and their metric. In a coreset, each row stands for a whole number of rows."""

    points: Floats  # (rows, columns)
    metric: Metric
    weights: Floats = field(default_factory=lambda: np.empty(0))  # empty when every row stands for itself

    def __post_init__(self) -> None:
        self.points = frozen(self.points)
        self.power = cost_power(self.metric)  # a row's cost is its distance to this power
        self.manhattan = self.power == 1  # as the kernels take it
        self.rows, self.columns = self.points.shape
        self._order: NDArray[np.uint32] | None = None

    @property
    def weighted(self) -> bool:
        return len(self.weights) > 0

    @cached_property
    def tiling(self) -> tuple[Floats, Ints]:
        """For kernels that take whole tiles: every row's weight, 0 in the padding, and the offset where it starts."""
        from kmeans_gui.model.engine.vector_kernels import WIDTH, aligned_zeros, padded

        weights = aligned_zeros(padded(self.rows))
        weights[: self.rows] = self.weights if self.weighted else 1
        return weights, np.minimum(np.arange(len(weights) + WIDTH), self.rows - 1) * self.columns

    def order(self, progress: Progress) -> NDArray[np.uint32]:
        """(columns, rows): the rows by their rising values in each column. They are sorted once, for all medians."""
        if self._order is None:
            order = np.empty((self.columns, self.rows), np.uint32)

            def sort(span: tuple[int, int]) -> None:
                order[slice(*span)] = np.argsort(self.points.T[slice(*span)])

            spread_reporting(sort, spans(self.columns, max(_SORTED_AT_ONCE // max(self.rows, 1), 1)), progress)
            self._order = order
        return self._order

    def row_work(self, k: int) -> int:
        """Roughly the processor cycles that it takes to assign one row."""
        return 20 + self.columns + k * (self.columns + 4) // 16

    def work(self, k: int) -> int:
        return self.rows * self.row_work(k)

    def step_work(self, k: int) -> int:
        """The cycles of a whole step. Means come almost free with the assignment, and medians do not."""
        return self.work(k) + (4 * self.points.size if self.manhattan else 0)
