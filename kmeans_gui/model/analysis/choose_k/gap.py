"""The gap statistic: how much more tightly the rows cluster than rows spread evenly over the same box."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.analysis.choose_k.scales import blurred
from kmeans_gui.model.arrays import Floats, Metric
from kmeans_gui.model.geometry.components import principal_components
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.methods.lloyd import lloyd
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.methods.search.best_fit import quick_costs
from kmeans_gui.model.progress import Progress, part


@dataclass(frozen=True, eq=False)
class Gaps:
    """For k = 1, 2, ..., in the units of `log_costs`."""

    rises: Floats  # the gap, less its value at k = 1
    errors: Floats  # how much that varies among the references
    falls: Floats  # how far the references' cost has fallen since k = 1
    sample_size: int | None

    @property
    def strengths(self) -> Floats:
        """The rise beyond chance. With many columns all costs fall slowly, so it is a share of a slow fall."""
        return (self.rises - 2 * self.errors) / np.clip(self.falls, 1e-9, 1)

    def choice(self, top: int) -> int:
        """The smallest k from 2 to `top` that comes near the highest point."""
        best = int(self.rises[1:top].argmax()) + 1
        margin = max(2 * self.errors[best], 0.03 * min(self.falls[best], 1))
        return int(np.argmax(self.rises[1:top] >= self.rises[best] - margin)) + 2


def log_costs(costs: Floats, metric: Metric) -> Floats:
    """Logarithms of costs as shares of the first, squared for Manhattan distance so that both metrics read alike."""
    shares = costs / np.maximum(costs[..., :1], np.finfo(float).tiny)
    return np.log(np.maximum(shares**2 if metric == "manhattan" else shares, 1e-30))


def reference_rows(columns: int) -> int:
    return int(np.clip(200_000 // columns, 300, 2000))


def gaps(points: Floats, runs: Sequence[Run], seed: int, progress: Progress) -> Gaps:
    rng, metric = np.random.default_rng([seed, 1]), runs[0].metric
    sample, costs = points[sample_rows(len(points), reference_rows(points.shape[1]), rng)], [run.sse for run in runs]
    if (smooth := blurred(sample, rng)) is not None:
        sample = smooth
        stage = part(progress, 0, 0)
        costs = [lloyd(sample, run.centroids, max_iter=10, metric=metric, progress=stage).sse for run in runs]
    logs, rows = _references(sample, len(runs), metric, rng, progress), len(sample)
    rises = logs.mean(axis=0) - log_costs(np.array(costs), metric)
    return Gaps(rises, logs.std(axis=0, ddof=1), -logs.mean(axis=0), rows if rows < len(points) else None)


def _references(sample: Floats, k_max: int, metric: Metric, rng: np.random.Generator, progress: Progress) -> Floats:
    """The `log_costs` of several sets of rows, each uniform in a box round `sample`."""
    centre, axes, _ = principal_components(sample, sample.shape[1])
    sides = np.ptp((sample - centre) @ axes.T, axis=0)

    def draw(edges: Floats, top: int, report: Progress) -> Floats:
        box = rng.random((len(sample), len(edges))) @ edges
        costs = quick_costs(box, top, seed=int(rng.integers(2**31)), metric=metric, progress=report)
        return log_costs(costs, metric)

    # Equally long axes point anywhere, and a box along them is too wide. So one along the columns is tried too.
    boxes = sides[:, None] * axes if metric == "manhattan" else np.diag(sides), np.diag(np.ptp(sample, axis=0))
    edges = min(boxes, key=lambda edges: draw(edges, min(k_max, 10), part(progress, 0, 0)).sum())
    count = int(np.clip(12_000 // len(sample), 8, 24))
    return np.array([draw(edges, k_max, part(progress, done / count, (done + 1) / count)) for done in range(count)])
