"""Where a run starts."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.arrays import Floats, Metric
from kmeans_gui.model.clustering.points import as_points, check_k
from kmeans_gui.model.progress import Progress, silent

Seeding = Literal["kmeans++", "random_rows", "random_positions", "farthest"]


def choose_start(
    points: ArrayLike,
    k: int,
    seeding: Seeding,
    *,
    seed: int = 0,
    metric: Metric = "euclidean",
    progress: Progress = silent,
) -> Floats:
    points = as_points(points)
    check_k(points, k)
    rng = np.random.default_rng(seed)
    if seeding == "random_positions":
        return rng.uniform(points.min(axis=0), points.max(axis=0), (k, points.shape[1]))
    rows, far = [rng.integers(len(points))], np.full(len(points), np.inf)
    while len(rows) < k:
        far = np.minimum(far, ((points - points[rows[-1]]) ** 2).sum(axis=1))
        odds = far if seeding == "kmeans++" else np.sign(far)
        rows.append(far.argmax() if seeding == "farthest" else rng.choice(len(far), p=odds / odds.sum()))
    return points[rows]
