"""The search for the best fit."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.arrays import Floats, Metric
from kmeans_gui.model.clustering.lloyd import lloyd
from kmeans_gui.model.clustering.run import Run
from kmeans_gui.model.clustering.seeding import choose_start
from kmeans_gui.model.progress import Progress, silent


def best_fit(
    points: ArrayLike, k: int, *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> Run:
    starts = (choose_start(points, k, "kmeans++", seed=seed * 5 + i) for i in range(5))
    best = min((lloyd(points, start, metric=metric, progress=progress) for start in starts), key=lambda run: run.sse)
    return lloyd(points, best.history[0][np.lexsort(best.centroids.T[::-1])], metric=metric)


def best_fits(
    points: ArrayLike, ks: Iterable[int], *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> Iterator[Run]:
    for k in ks:
        yield best_fit(points, k, seed=seed, metric=metric, progress=progress)


def quick_costs(
    points: ArrayLike, k_max: int, *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> Floats:
    start = choose_start(points, k_max, "kmeans++", seed=seed)
    return np.array(
        [lloyd(points, start[:k], max_iter=15, metric=metric, progress=progress).sse for k in range(1, k_max + 1)]
    )
