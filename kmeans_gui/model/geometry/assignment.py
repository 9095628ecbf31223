"""Points to their nearest centroid, and centroids to their points."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from kmeans_gui.model.basics import Floats, KMeansError, Labels, Metric, Progress, silent
from kmeans_gui.model.engine.parallel import spans, spread_reporting
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.limits import MAX_K

Result = TypeVar("Result")
_PIECE_WORK = 2_000_000  # cycles: short enough to share out evenly, long enough to hide the cost of a call


class Assignment(NamedTuple):
    labels: Labels  # (rows,)
    sizes: Floats  # (k,): the weight of each cluster's rows
    errors: Floats  # (k,): their cost
    tied: bool  # some row is equally near two centroids


def assign(points: Floats, centroids: Floats, metric: Metric = "euclidean", progress: Progress = silent) -> Labels:
    """Labels (rows,): the nearest of `centroids` (k, columns). Ties go to the lower index."""
    return nearest_labels(Dataset(points, metric), centroids, progress).labels


def distances_to(points: Floats, centroids: Floats, labels: Labels, metric: Metric = "euclidean") -> Floats:
    """Each point's distance (rows,), in the points' units and not squared, to its own centroid."""
    data = Dataset(points, metric)
    costs = row_costs(data, centroids, labels)
    return costs if data.power == 1 else np.sqrt(costs, out=costs)


def centres_of(points: Floats, labels: Labels, k: int, metric: Metric = "euclidean") -> Floats:
    """Each cluster's mean, or its median for Manhattan distance (k, columns). NaN for a cluster with no points."""
    return centres(Dataset(points, metric), labels, k)


def over_rows(data: Dataset, k: int, work: Callable[[slice], Result], progress: Progress) -> list[Result]:
    """`work` for each piece of the rows, on all cores."""
    size = max(_PIECE_WORK // data.row_work(k), 256)
    return spread_reporting(work, [slice(*span) for span in spans(data.rows, size)], progress)


def nearest_labels(data: Dataset, centroids: Floats, progress: Progress = silent) -> Assignment:
    """Each row to the nearest of `centroids` (k, columns)."""
    from kmeans_gui.model.geometry.distance_kernels import label_rows, tile_workspace

    centroids, labels = _fitting(data, centroids), np.empty(data.rows, np.uint8)

    def label(rows: slice) -> tuple[Floats, bool]:
        totals, space = np.zeros((2, len(centroids))), tile_workspace(data.columns)
        points, weights = data.points[rows], data.weights[rows]
        return totals, label_rows(points, weights, centroids, data.manhattan, labels[rows], totals, *space)

    pieces = over_rows(data, len(centroids), label, progress)
    sizes, errors = sum((totals for totals, _ in pieces), np.zeros((2, len(centroids))))
    return Assignment(labels, sizes, errors, any(tied for _, tied in pieces))


def row_costs(data: Dataset, centroids: Floats, labels: Labels, progress: Progress = silent) -> Floats:
    """Each row's cost (rows,): its distance to its own centroid, to the metric's `cost_power`."""
    from kmeans_gui.model.geometry.distance_kernels import measure_rows

    centroids, costs = _fitting(data, centroids), np.empty(data.rows)
    labels = _checked(data, labels, len(centroids))

    def measure(rows: slice) -> None:
        measure_rows(data.points[rows], centroids, labels[rows], data.manhattan, costs[rows])

    over_rows(data, 1, measure, progress)
    return costs


def centres(data: Dataset, labels: Labels, k: int, progress: Progress = silent) -> Floats:
    """`centres_of` a dataset, whose weights count."""
    from kmeans_gui.model.geometry import centre_kernels

    find = centre_kernels.medians if data.manhattan else centre_kernels.means
    return find(data, _checked(data, labels, k), k, progress)


def cluster_totals(data: Dataset, labels: Labels, costs: Floats, k: int) -> tuple[Floats, Floats]:
    """Each cluster's size (k,) and cost (k,), from the weights and `costs` (rows,) of its rows."""
    weights = data.weights if data.weighted else np.ones(data.rows)
    sizes, errors = (np.bincount(labels, each, k).astype(np.float64) for each in (weights, weights * costs))
    return sizes, errors


# Kernels do not check their bounds, so what could make them read past an array is checked here.


def _fitting(data: Dataset, centroids: Floats) -> Floats:
    centroids = np.array(centroids, np.float64, order="C")
    if centroids.shape[1:] != (data.columns,) or not 0 < len(centroids) <= MAX_K:
        raise KMeansError(f"The centroids do not fit the points. Give 1 to {MAX_K} rows of {data.columns} columns.")
    return centroids


def _checked(data: Dataset, labels: Labels, k: int) -> Labels:
    labels = np.ascontiguousarray(labels, np.uint8).view()
    if labels.shape != (data.rows,) or labels.max(initial=0) >= k:
        raise KMeansError(f"The labels do not fit the points. Give each row a cluster from 0 to {k - 1}.")
    labels.flags.writeable = False
    return labels
