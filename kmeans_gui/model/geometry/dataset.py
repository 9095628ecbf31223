"""Points as the engine takes them."""

from dataclasses import dataclass, field

import numpy as np

from kmeans_gui.model.basics import Floats, Metric
from kmeans_gui.model.geometry.points import cost_power, frozen

WORK_BETWEEN_REPORTS = 30_000_000  # cycles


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

    @property
    def weighted(self) -> bool:
        return len(self.weights) > 0

    def row_work(self, k: int) -> int:
        """Roughly the processor cycles that it takes to assign one row."""
        return 20 + self.columns + k * (self.columns + 4) // 16

    def work(self, k: int) -> int:
        return self.rows * self.row_work(k)

    def step_work(self, k: int) -> int:
        """The cycles of a whole step. Means come almost free with the assignment, and medians do not."""
        return self.work(k) + (30 * self.points.size if self.manhattan else 0)
