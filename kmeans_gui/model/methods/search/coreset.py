"""Small weighted samples on which any centroids cost about what they cost on all the rows."""

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints
from kmeans_gui.model.geometry.assignment import nearest_labels, over_rows, row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.methods.search.greedy import GreedySeeder
from kmeans_gui.model.progress import Progress, part

_ROUGH_CLUSTERS = 16
_ROUGH_ROWS = 1024


def without_repeats(sample: Dataset, at_most: int, progress: Progress) -> Dataset | None:
    """Each distinct row once, weighted by its count, if there are fewer than `at_most`."""
    from kmeans_gui.model.geometry.distinct_kernels import distinct_rows

    rows, counts = distinct_rows(sample.points, at_most, progress)
    return Dataset(sample.points[rows], sample.metric, counts) if len(rows) < at_most else None


def thin(sample: Dataset, size: int, rng: np.random.Generator, progress: Progress) -> Dataset:
    """About `size` rows. Those far from a rough solution or in its small clusters are the likeliest to be kept."""
    glimpse = Dataset(sample.points[rng.integers(sample.rows, size=_ROUGH_ROWS)], sample.metric)
    rough = GreedySeeder(glimpse, rng).start(_ROUGH_CLUSTERS, part(progress, 0, 0))
    labels, _ = nearest_labels(sample, rough, part(progress, 0, 0.4))
    costs = row_costs(sample, rough, labels, part(progress, 0.4, 0.7))
    sizes, errors = sample.totals(labels, costs, len(rough))
    by_cost = size / 3 / errors.sum() if errors.sum() > 1e-290 else 0.0
    by_cluster = size / 3 * (1 / sizes.sum() + 1 / (np.count_nonzero(sizes) * np.maximum(sizes, 1)))
    seed = int(rng.integers(2**63))

    def keep(rows: slice) -> tuple[Ints, Floats]:
        chances = costs[rows] * by_cost
        chances += by_cluster.take(labels[rows])
        if sample.weighted:
            chances *= sample.weights[rows]
        # One row in a whole number is kept, so that weights stay whole.
        one_in = np.ceil(np.reciprocal(chances, out=chances), out=chances)
        draws = np.random.default_rng([seed, rows.start]).random(len(one_in))
        kept = np.flatnonzero(np.multiply(draws, one_in, out=draws) < 1)
        return kept + rows.start, one_in[kept]

    rows, weights = map(np.concatenate, zip(*over_rows(sample, 1, keep, part(progress, 0.7, 1)), strict=True))
    return Dataset(
        sample.points.take(rows, 0), sample.metric, weights * sample.weights[rows] if sample.weighted else weights
    )
