"""The sample that VAT shows of a table too large to order exactly, and each row's place in it."""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Metric, Progress, part
from kmeans_gui.model.engine.parallel import spans, spread_reporting
from kmeans_gui.model.geometry.assignment import nearest_labels, row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.pairs import distances_from, pairwise
from kmeans_gui.model.geometry.sampling import rows_by_cluster, sample_rows

_ROUNDS, _PICKS = 4, 32  # of maximin: passes over the table, and far rows picked after each
_HUBS = 128  # of each kind, far apart and evenly spaced, which divide the rows into cells


def _maximin(points: Floats, distances: Floats, count: int, metric: Metric, progress: Progress) -> Ints:
    """Up to `count` rows, each the farthest from those before it. `distances` are to the earlier picks."""
    picks: list[int] = []
    while len(picks) < count and distances.max() > 0:
        progress(len(picks) / count)
        picks.append(int(distances.argmax()))
        distances = np.minimum(distances, distances_from(points[picks[-1]], points, metric))
    return np.array(picks, np.int64)


def representatives(points: Floats, size: int, seed: int, metric: Metric, progress: Progress) -> Ints:
    """About `size` rows: those that maximin picks, so that no far group is lost, and the rest in proportion."""
    dataset, rng = Dataset(points, metric), np.random.default_rng(seed)
    chosen = [sample_rows(dataset.rows, size - _ROUNDS * _PICKS, rng)]
    picks, costs = rng.choice(chosen[0], _PICKS, replace=False), np.full(dataset.rows, np.inf)
    # A pass over all the rows is slow, so each is followed by many picks among the rows that it found farthest.
    for done in range(_ROUNDS):
        report = part(progress, done / _ROUNDS, (done + 1) / _ROUNDS)
        labels = nearest_labels(dataset, points[picks], part(report, 0, 0.5)).labels
        np.minimum(costs, row_costs(dataset, points[picks], labels, part(report, 0.5, 0.8)), out=costs)
        far = np.flatnonzero(costs > np.sort(costs[chosen[0]])[-len(chosen[0]) // 50])
        far = far[np.argsort(costs[far])[-size // 2 :]]
        if not len(far):
            break
        distances = costs[far] if dataset.manhattan else np.sqrt(costs[far])
        picks = far[_maximin(points[far], distances, _PICKS, metric, part(report, 0.8, 1))]
        chosen.append(picks)
    return np.unique(np.concatenate(chosen))


def nearest_positions(points: Floats, order: Ints, metric: Metric, progress: Progress) -> Ints:
    """For each row, the position of the nearest row of `order` among those that share its nearest hub."""
    shown = points[order]
    outer = _maximin(shown, np.full(len(shown), np.inf), _HUBS, metric, part(progress, 0, 0.1))
    hubs = shown[np.union1d(outer, np.linspace(0, len(shown) - 1, _HUBS, dtype=np.int64))]
    cells = nearest_labels(Dataset(points, metric), hubs, part(progress, 0.1, 0.4)).labels
    positions = np.empty(len(points), np.int64)

    def place(piece: tuple[Ints, Ints]) -> None:
        rows, near = piece
        positions[rows] = near[pairwise(points.take(rows, 0), shown[near], metric).argmin(axis=1)]

    pieces = [
        (rows[begin:end], near)
        for rows, near in zip(rows_by_cluster(cells, len(hubs)), rows_by_cluster(cells[order], len(hubs)), strict=True)
        for begin, end in spans(len(rows), 500_000 // (len(near) + points.shape[1]))
    ]
    spread_reporting(place, pieces, part(progress, 0.4, 1))
    positions[order] = np.arange(len(order))
    return positions
