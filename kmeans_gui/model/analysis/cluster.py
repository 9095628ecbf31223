"""One call from points to clusters, with whatever is not given chosen from the data."""

from typing import Literal, get_args

from numpy.typing import ArrayLike

from kmeans_gui.model.analysis.choose_k.sweep import sweep
from kmeans_gui.model.arrays import Metric
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.geometry.points import as_points
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.methods.run import MethodName, Run
from kmeans_gui.model.progress import Progress, part, silent


def cluster(
    points: ArrayLike,
    k: int | None = None,
    *,
    method: MethodName | Literal["auto"] = "auto",
    seed: int = 0,
    metric: Metric = "euclidean",
    progress: Progress = silent,
) -> Run:
    """The best fit of `method` to `points`, (rows, d). Without `k` it is the verdict's, and "auto" suits the data."""
    if method not in ("auto", *get_args(MethodName)):
        raise KMeansError(f"There is no method called {method!r}. Use auto, {', '.join(get_args(MethodName))}.")
    table = as_points(points)
    if k is None:
        verdict = sweep(table, seed=seed, metric=metric, progress=part(progress, 0, 0.8)).verdict
        k, method = verdict.suggested_k, verdict.method if method == "auto" else method
        progress = part(progress, 0.8, 1)
    name = "kmeans" if method == "auto" else method
    return method_for(metric, name).best_fit(table, k, seed=seed, progress=progress)


def choose_method(
    points: ArrayLike, k: int, *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> MethodName:
    """The method whose best fit suits `points`, (rows, d), in `k` clusters. k-means wins a tie."""
    return cluster(points, k, seed=seed, metric=metric, progress=progress).method
