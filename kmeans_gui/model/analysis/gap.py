"""The gap statistic: how much more tightly the rows cluster than rows spread evenly over the same box."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.analysis.sampling import some_rows
from kmeans_gui.model.arrays import Floats, Metric
from kmeans_gui.model.clustering.assignment import nearest_labels, row_costs
from kmeans_gui.model.clustering.run import Run
from kmeans_gui.model.clustering.sample import Sample
from kmeans_gui.model.clustering.search import quick_costs
from kmeans_gui.model.progress import Progress, part

_MOST_LEVELS = 32


def blurred(points: Floats, rng: np.random.Generator) -> Floats:
    """`points` or, if every column is a scale of few levels, a copy with each cell spread over its step.

    Otherwise the steps of ratings would pass for clusters.
    """
    steps = []
    for column in points.T:
        levels = np.unique(column)
        if len(levels) > min(_MOST_LEVELS, len(points) // 3):
            return points
        steps.append(np.diff(levels).min(initial=np.ptp(levels)))
    if len(np.unique(points, axis=0)) <= 2:
        return points
    return points + rng.uniform(-0.5, 0.5, points.shape) * steps


class Box:
    """The smaller of two boxes about the rows: along the columns, or along the principal axes."""

    def __init__(self, points: Floats, metric: Metric) -> None:
        centred = points - points.mean(axis=0)
        axes = np.linalg.svd(centred, full_matrices=False)[2]
        plain, turned = np.ptp(centred, axis=0), np.ptp(centred @ axes.T, axis=0)
        self._sides, self._axes = plain, None
        floor = 1e-6 * turned.max()
        if len(turned) < len(plain) or np.log((turned + floor) / (plain + floor)).sum() < 0:
            # Euclidean costs are the same however the box is turned.
            self._sides, self._axes = turned, axes if metric == "manhattan" else None

    def draw(self, rows: int, rng: np.random.Generator) -> Floats:
        points = rng.random((rows, len(self._sides))) * self._sides
        return points if self._axes is None else points @ self._axes


@dataclass(frozen=True, eq=False)
class Gaps:
    """For k = 1, 2, ..., in logarithms of squared distance under either metric."""

    rises: Floats  # the gap less its value at k = 1
    errors: Floats  # the standard deviation of that among the references
    falls: Floats  # how far the references' cost has fallen since k = 1
    sample_size: int | None


def log_costs(costs: Floats, metric: Metric) -> Floats:
    """As shares of the first, and as squares for either metric. A cost of nothing counts as very little."""
    shares = costs / costs[..., :1]
    return np.log(np.maximum(shares**2 if metric == "manhattan" else shares, 1e-30))


def reference_rows(columns: int) -> int:
    return int(np.clip(200_000 // columns, 300, 2000))


def gaps(points: Floats, runs: Sequence[Run], seed: int, progress: Progress) -> Gaps:
    rng, metric = np.random.default_rng([seed, 1]), runs[0].metric
    plain = points[some_rows(len(points), reference_rows(points.shape[1]), rng)]
    sample, costs = Sample(blurred(plain, rng), metric), [run.sse for run in runs]
    if not np.shares_memory(sample.points, plain):
        costs = [row_costs(sample, run.centroids, nearest_labels(sample, run.centroids)).sum() for run in runs]
    box, count = Box(sample.points, metric), int(np.clip(6000 // sample.rows, 5, 20))
    references = [
        quick_costs(box.draw(sample.rows, rng), len(runs), seed=seed + done, metric=metric, progress=report)
        for done in range(count)
        for report in [part(progress, done / count, (done + 1) / count)]
    ]
    logs = log_costs(np.array(references), metric)
    rises = logs.mean(axis=0) - log_costs(np.array(costs), metric)
    return Gaps(rises, logs.std(axis=0, ddof=1), -logs.mean(axis=0), sample.rows if sample.rows < len(points) else None)
