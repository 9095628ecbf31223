"""Where a run starts, and the chances with which its centroids are picked."""

from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.basics import Floats, KMeansError, Metric, Progress, part, silent
from kmeans_gui.model.geometry.assignment import over_rows
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.pairs import distances_from
from kmeans_gui.model.geometry.points import as_points, check_k, count_distinct, too_close, whole_number

Seeding = Literal["kmeans++", "random_rows", "random_positions", "farthest"]
PICKED_IN_TURN = ("kmeans++", "farthest")  # each pick depends on those before it


class Chances(NamedTuple):
    """What the next pick goes by."""

    costs: Floats  # (rows,): the squared distance to the nearest centroid so far; not squared under Manhattan
    chances: Floats  # (rows,): of being picked next


class Pick(NamedTuple):
    point: int
    cost: float  # its own before it was picked; NaN for the first
    chance: float
    total: float  # the sum of all the points' costs after it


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
    chosen, draw = [int(rng.integers(data.rows))], _Draw(data, seeding)
    for count in range(1, k):
        draw.add(data.points[chosen[-1]], part(progress, count / k, (count + 1) / k))
        if not any(draw.piece_weights):
            raise too_close(k)
        chosen.append(draw.pick(rng))
    return chosen


class _Draw:
    """The draw for the next centroid. It goes by pieces of the rows, so that all cores share the work."""

    def __init__(self, data: Dataset, seeding: Seeding) -> None:
        self.data, self.seeding = data, seeding
        self.costs = np.full(data.rows, np.inf)
        self.pieces: tuple[slice, ...] = ()
        self.piece_weights: tuple[float, ...] = ()

    def add(self, centroid: Floats, progress: Progress) -> None:
        from kmeans_gui.model.geometry.distance_kernels import measure_rows

        data, costs, only_label = self.data, self.costs, np.zeros(self.data.rows, np.uint8)
        only_label.flags.writeable = False

        def update(rows: slice) -> tuple[slice, float]:
            fresh = np.empty_like(costs[rows])
            measure_rows(data.points[rows], np.array([centroid]), only_label[rows], data.manhattan, fresh)
            np.minimum(costs[rows], fresh, out=costs[rows])
            return rows, costs[rows].max() if self.seeding == "farthest" else self._weights(rows).sum()

        self.pieces, self.piece_weights = zip(*over_rows(data, 1, update, progress), strict=True)

    def _weights(self, rows: slice) -> Floats:
        return np.sign(self.costs[rows]) if self.seeding == "random_rows" else self.costs[rows]

    def _shares(self, weights: Floats) -> Floats:
        """Chances in proportion to `weights`. Farthest point gives all to the first of the largest."""
        if self.seeding == "farthest":
            return (np.arange(len(weights)) == weights.argmax()).astype(float)
        return weights / (weights.sum() or 1)

    def chances(self) -> Floats:
        return self._shares(self._weights(slice(None)))

    def pick(self, rng: np.random.Generator) -> int:
        """A piece, and then a row of it, which comes to the same as one draw by `chances`."""

        def draw(weights: Floats) -> int:
            return int(rng.choice(len(weights), p=self._shares(weights)))

        rows = self.pieces[draw(np.array(self.piece_weights))]
        return int(rows.start) + draw(self._weights(rows))


def chances_after(
    points: Floats, picked: Floats, seeding: Seeding, metric: Metric, progress: Progress = silent
) -> Chances:
    """The chances of `points`, (rows, d), once the centroids `picked`, (1 or more, d), are in place."""
    draw = _Draw(Dataset(points, metric), seeding)
    for count, centroid in enumerate(picked):
        draw.add(centroid, part(progress, count / len(picked), (count + 1) / len(picked)))
    return Chances(draw.costs, draw.chances())


def picks_of(
    points: Floats, start: Floats, seeding: Seeding, metric: Metric, progress: Progress = silent
) -> tuple[Pick, ...]:
    """How each centroid of `start`, (k, d), was picked from `points`, (rows, d).

    It needs no seed, so it is also true of a start that was stored by a release whose draws differ.
    """
    draw, picks = _Draw(Dataset(points, metric), seeding), list[Pick]()
    for count, centroid in enumerate(start):
        point = int(distances_from(centroid, points, metric).argmin())
        cost, chance = (draw.costs[point], draw.chances()[point]) if picks else (np.nan, 1 / len(points))
        draw.add(centroid, part(progress, count / len(start), (count + 1) / len(start)))
        picks.append(Pick(point, float(cost), float(chance), float(draw.costs.sum())))
    return tuple(picks)
