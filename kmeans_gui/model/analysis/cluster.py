"""One call from points to clusters, with whatever is not given chosen from the data."""

from typing import Literal, get_args

from numpy.typing import ArrayLike

from kmeans_gui.model.analysis.choose_k.probe import Probe
from kmeans_gui.model.analysis.choose_k.rivals import better_fit
from kmeans_gui.model.analysis.choose_k.sweep import sweep
from kmeans_gui.model.basics import KMeansError, Metric, Progress, part, silent
from kmeans_gui.model.geometry.points import as_points
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.methods.run import MethodName, Run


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
        found = sweep(table, seed=seed, metric=metric, progress=part(progress, 0, 0.8))
        k, name = found.suggested_k, found.verdict.method if method == "auto" else method
        if name == "kmeans":
            return found.runs[k]
        return method_for(metric, name).best_fit(table, k, seed=seed, progress=part(progress, 0.8, 1))
    if method != "auto":
        return method_for(metric, method).best_fit(table, k, seed=seed, progress=progress)
    run = method_for(metric).best_fit(table, k, seed=seed, progress=part(progress, 0, 0.4))
    probe = Probe(table, run, seed, part(progress, 0.4, 0.4))
    return better_fit(table, probe.rows, probe, run, part(progress, 0.4, 1)) or run


def choose_method(
    points: ArrayLike, k: int, *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> MethodName:
    """The method whose best fit suits `points`, (rows, d), in `k` clusters. k-means wins a tie."""
    return cluster(points, k, seed=seed, metric=metric, progress=progress).method
