"""Lloyd's algorithm, with the record of every step."""

from numbers import Real

from numpy.typing import ArrayLike

from kmeans_gui.model.arrays import Floats, Metric
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import as_points, as_table, check_k, whole_number
from kmeans_gui.model.methods.descent import Descent, Until
from kmeans_gui.model.methods.means import k_means
from kmeans_gui.model.methods.medians import k_medians
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.progress import Progress, silent


def lloyd(
    points: ArrayLike,
    start: ArrayLike,
    *,
    max_iter: int = 300,
    epsilon: float = 0.0,
    metric: Metric = "euclidean",
    progress: Progress = silent,
) -> Run:
    """Assigns and moves from `start` until nothing changes, a move is at most `epsilon`, or `max_iter` are made."""
    sample = Dataset(as_points(points), metric)
    centroids, _ = as_table(start, "starting centroids")
    if centroids.shape[1] != sample.columns:
        raise KMeansError(
            f"The start has {centroids.shape[1]} columns and the points have {sample.columns}. Give both the same."
        )
    check_k(sample.points, len(centroids))
    if not isinstance(epsilon, Real) or not epsilon >= 0:
        raise KMeansError(f"Epsilon cannot be {epsilon!r}. Give a number of 0 or more.")
    until = Until(min(whole_number(max_iter, "The iteration cap", 0), 2**62), float(epsilon))
    return descend(sample, centroids, until, progress).run


def descend(sample: Dataset, start: Floats, until: Until, progress: Progress) -> Descent:
    """Lloyd on arguments that are known to be valid."""
    return (k_medians if sample.manhattan else k_means)(sample, start, until, progress)
