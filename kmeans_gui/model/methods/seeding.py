"""Where a run starts."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.basics import Floats, KMeansError, Metric, Progress, part, silent
from kmeans_gui.model.geometry.assignment import over_rows
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import as_points, check_k, count_distinct, too_close, whole_number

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
    """k different starting centroids (k, columns) for `points` (rows, columns), in their units."""
    if seeding not in get_args(Seeding):
        raise KMeansError(f"There is no start called {seeding!r}. Use one of {', '.join(get_args(Seeding))}.")
    data = Dataset(as_points(points), metric)
    k, rng = check_k(data.points, k), np.random.default_rng(whole_number(seed, "The seed", 0))
    if seeding == "random_positions":
        return rng.uniform(*_bounds(data, progress), (k, data.columns))
    if seeding == "random_rows":
        start = data.points[rng.choice(data.rows, k, replace=False)]
        if count_distinct(start, k) == k:
            return start
    return data.points[_one_by_one(data, k, seeding, rng, progress)]


def _bounds(data: Dataset, progress: Progress) -> tuple[Floats, Floats]:
    def extremes(rows: slice) -> tuple[Floats, Floats]:
        columns = data.points[rows].T.copy()  # numpy is slow down narrow tables
        return columns.min(axis=1), columns.max(axis=1)

    lows, highs = zip(*over_rows(data, 1, extremes, progress), strict=True)
    return np.min(lows, axis=0), np.max(highs, axis=0)


def _one_by_one(data: Dataset, k: int, seeding: Seeding, rng: np.random.Generator, progress: Progress) -> list[int]:
    """A random row, then each next one by its cost from the nearest of those before it."""
    from kmeans_gui.model.geometry.distance_kernels import measure_rows

    chosen, costs = [int(rng.integers(data.rows))], np.full(data.rows, np.inf)
    only_label = np.zeros(data.rows, np.uint8)
    only_label.flags.writeable = False

    def odds(rows: slice) -> Floats:
        return np.sign(costs[rows]) if seeding == "random_rows" else costs[rows]

    def update(rows: slice) -> tuple[slice, float]:
        fresh = np.empty_like(costs[rows])
        measure_rows(data.points[rows], data.points[chosen[-1:]], only_label[rows], data.manhattan, fresh)
        np.minimum(costs[rows], fresh, out=costs[rows])
        return rows, costs[rows].max() if seeding == "farthest" else odds(rows).sum()

    def pick(chances: Floats) -> int:
        return int(chances.argmax() if seeding == "farthest" else rng.choice(len(chances), p=chances / chances.sum()))

    for count in range(1, k):
        pieces, scores = zip(*over_rows(data, 1, update, part(progress, count / k, (count + 1) / k)), strict=True)
        if not any(scores):
            raise too_close(k)
        rows = pieces[pick(np.array(scores))]
        chosen.append(rows.start + pick(odds(rows)))
    return chosen
