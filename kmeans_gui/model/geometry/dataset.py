"""Points as the engine takes them."""

from dataclasses import dataclass, field

import numpy as np

from kmeans_gui.model.arrays import Floats, Labels, Metric
from kmeans_gui.model.geometry.points import frozen, is_manhattan

WORK_BETWEEN_REPORTS = 30_000_000  # cycles


@dataclass(eq=False)
class Dataset:
    """Valid points and their metric. In a thinned sample, each row stands for a whole number of rows."""

    points: Floats
    metric: Metric
    weights: Floats = field(default_factory=lambda: np.empty(0))  # empty when every row stands for itself

    def __post_init__(self) -> None:
        self.points = frozen(self.points)
        self.manhattan = is_manhattan(self.metric)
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

    def totals(self, labels: Labels, costs: Floats, k: int) -> tuple[Floats, Floats]:
        """Each cluster's size and cost, from those of its rows."""
        from kmeans_gui.model.geometry.centre_kernels import add_by_cluster

        sizes, errors = np.zeros(k), np.zeros(k)
        add_by_cluster(labels, self.weights, costs, sizes, errors)
        return sizes, errors
