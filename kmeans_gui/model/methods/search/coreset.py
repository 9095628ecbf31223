"""Coresets: a few weighted rows on which any centroids cost about what they cost on all the rows."""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Progress, part
from kmeans_gui.model.geometry.assignment import nearest_labels, over_rows, row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.methods.search.greedy import GreedySeeder

_ROUGH_CLUSTERS = 16
_ROUGH_ROWS = 1024


def without_repeats(data: Dataset, at_most: int, progress: Progress) -> Dataset | None:
    """Each distinct row once, weighted by its count, if there are fewer than `at_most`."""
    from kmeans_gui.model.geometry.distinct_kernels import distinct_rows

    rows, counts = distinct_rows(data.points, at_most, progress)
    return Dataset(data.points[rows], data.metric, counts) if len(rows) < at_most else None


def coreset(data: Dataset, size: int, rng: np.random.Generator, progress: Progress) -> Dataset:
    """About `size` rows. Those far from a rough solution or in its small clusters are the likeliest to be kept."""
    few = Dataset(data.points[rng.integers(data.rows, size=_ROUGH_ROWS)], data.metric)
    rough = GreedySeeder(few, rng).start(_ROUGH_CLUSTERS, part(progress, 0, 0))
    labels, sizes, errors, _ = nearest_labels(data, rough, part(progress, 0, 0.4))
    costs = row_costs(data, rough, labels, part(progress, 0.4, 0.7))
    by_cost = size / 3 / errors.sum() if errors.sum() > 1e-290 else 0.0
    by_cluster = size / 3 * (1 / sizes.sum() + 1 / (np.count_nonzero(sizes) * np.maximum(sizes, 1)))
    seed = int(rng.integers(2**63))

    def keep(rows: slice) -> tuple[Ints, Floats]:
        chances = costs[rows] * by_cost
        chances += by_cluster.take(labels[rows])
        if data.weighted:
            chances *= data.weights[rows]
        # One row in a whole number is kept, so that weights stay whole.
        one_in = np.ceil(np.reciprocal(chances, out=chances), out=chances)
        draws = np.random.default_rng([seed, rows.start]).random(len(one_in))
        kept = np.flatnonzero(np.multiply(draws, one_in, out=draws) < 1)
        return kept + rows.start, one_in[kept]

    rows, weights = map(np.concatenate, zip(*over_rows(data, 1, keep, part(progress, 0.7, 1)), strict=True))
    return Dataset(data.points.take(rows, 0), data.metric, weights * data.weights[rows] if data.weighted else weights)
