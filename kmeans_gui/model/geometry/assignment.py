"""The two half-steps of k-means: points to their nearest centroid, and centroids to their points."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from kmeans_gui.model.arrays import Floats, Labels, Metric
from kmeans_gui.model.engine.parallel import spans, spread_reporting
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.progress import Progress, silent

Result = TypeVar("Result")
_PIECE_WORK = 2_000_000  # cycles: short enough to share out evenly, long enough to hide the cost of a call


def assign(points: Floats, centroids: Floats, metric: Metric = "euclidean", progress: Progress = silent) -> Labels:
    """Each point's nearest centroid. Ties go to the lower index."""
    return nearest_labels(Dataset(points, metric), centroids, progress)[0]


def distances_to(points: Floats, centroids: Floats, labels: Labels, metric: Metric = "euclidean") -> Floats:
    """Each point's distance, not squared, to its own centroid."""
    sample = Dataset(points, metric)
    costs = row_costs(sample, centroids, labels)
    return costs if sample.manhattan else np.sqrt(costs, out=costs)


def centres_of(points: Floats, labels: Labels, k: int, metric: Metric = "euclidean") -> Floats:
    """Each cluster's mean, or its median for Manhattan distance. NaN for a cluster with no points."""
    return centres(Dataset(points, metric), labels, k)


def over_rows(sample: Dataset, k: int, work: Callable[[slice], Result], progress: Progress) -> list[Result]:
    """`work` for each piece of the rows, on all cores."""
    size = max(_PIECE_WORK // sample.row_work(k), 256)
    return spread_reporting(work, [slice(*span) for span in spans(sample.rows, size)], progress)


def nearest_labels(sample: Dataset, centroids: Floats, progress: Progress = silent) -> tuple[Labels, bool]:
    """The labels, and whether any of them was a tie."""
    from kmeans_gui.model.geometry.distance_kernels import label_rows, tile_workspace

    centroids, labels = _fitting(sample, centroids), np.empty(sample.rows, np.uint8)

    def label(rows: slice) -> bool:
        return label_rows(
            sample.points[rows], centroids, sample.manhattan, labels[rows], *tile_workspace(sample.columns)
        )

    return labels, any(over_rows(sample, len(centroids), label, progress))


def row_costs(sample: Dataset, centroids: Floats, labels: Labels, progress: Progress = silent) -> Floats:
    """Each row's squared Euclidean distance, or its Manhattan distance, to its own centroid."""
    from kmeans_gui.model.geometry.distance_kernels import measure_rows

    centroids, costs = _fitting(sample, centroids), np.empty(sample.rows)
    labels = _checked(sample, labels, len(centroids))

    def measure(rows: slice) -> None:
        measure_rows(sample.points[rows], centroids, labels[rows], sample.manhattan, costs[rows])

    over_rows(sample, 1, measure, progress)
    return costs


def centres(sample: Dataset, labels: Labels, k: int, progress: Progress = silent) -> Floats:
    from kmeans_gui.model.geometry import centre_kernels

    find = centre_kernels.medians if sample.manhattan else centre_kernels.means
    return find(sample, _checked(sample, labels, k), k, progress)


# Kernels do not check their bounds, so whatever could lead them astray is checked here.


def _fitting(sample: Dataset, centroids: Floats) -> Floats:
    centroids = np.array(centroids, np.float64, order="C")
    if centroids.shape[1:] != (sample.columns,) or not 0 < len(centroids) <= MAX_K:
        raise KMeansError(f"The centroids do not fit the points. Give 1 to {MAX_K} rows of {sample.columns} columns.")
    return centroids


def _checked(sample: Dataset, labels: Labels, k: int) -> Labels:
    labels = np.ascontiguousarray(labels, np.uint8).view()
    if labels.shape != (sample.rows,) or labels.max(initial=0) >= k:
        raise KMeansError(f"The labels do not fit the points. Give each row a cluster from 0 to {k - 1}.")
    labels.flags.writeable = False
    return labels
