"""The search for the best fit."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.arrays import Floats, Metric
from kmeans_gui.model.clustering.assignment import centres, row_costs
from kmeans_gui.model.clustering.breathing import P, Search
from kmeans_gui.model.clustering.descent import Descent, Until
from kmeans_gui.model.clustering.greedy import GreedySeeder
from kmeans_gui.model.clustering.lloyd import descend
from kmeans_gui.model.clustering.numbering import canonical_order, renumbered
from kmeans_gui.model.clustering.points import as_points, check_k, count_distinct, whole_number
from kmeans_gui.model.clustering.polish import polish
from kmeans_gui.model.clustering.run import Run
from kmeans_gui.model.clustering.sample import Sample
from kmeans_gui.model.clustering.thinning import thin
from kmeans_gui.model.progress import Progress, part, silent


def best_fit(
    points: ArrayLike, k: int, *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> Run:
    """The lowest cost that the search finds for k clusters, as a run from its last start, numbered canonically."""
    return next(best_fits(points, [k], seed=seed, metric=metric, progress=progress))


def best_fits(
    points: ArrayLike, ks: Iterable[int], *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> Iterator[Run]:
    """The best fit for each of `ks`, taken one at a time. `progress` runs from 0 to 1 for each."""
    sample, seed = Sample(as_points(points), metric), whole_number(seed, "The seed", 0)
    before = None
    for k in ks:
        k = check_k(sample.points, k)
        rng = np.random.default_rng([seed, k])
        run = _finish(sample, *_best_start(sample, k, rng, part(progress, 0, 0.6)), part(progress, 0.6, 1))
        if before is not None and before.k == k - 1 and run.sse >= before.sse:
            end = part(progress, 1, 1)
            farthest = row_costs(sample, before.centroids, before.assignment, end).argmax()
            start = np.vstack([before.centroids, sample.points[farthest]])
            run = _finish(sample, start, start, end)
        yield (before := run)


def quick_costs(
    points: ArrayLike, k_max: int, *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> Floats:
    """Decent costs for k = 1..k_max, from one short run each. They never rise, and are 0 past the distinct rows."""
    sample, rng = Sample(as_points(points), metric), np.random.default_rng(whole_number(seed, "The seed", 0))
    costs = np.zeros(whole_number(k_max, "The largest k", 1))
    top = check_k(sample.points, count_distinct(sample.points, k_max))
    seeds = GreedySeeder(sample, rng).start(top, part(progress, 0, 0))
    for k in range(1, top + 1):
        costs[k - 1] = descend(
            sample, seeds[:k], Until(30, settled=1e-3), part(progress, (k - 1) / top, k / top)
        ).run.sse
    return np.minimum.accumulate(costs)


def _best_start(sample, k, rng, progress):
    if k == 1:
        start = sample.points[:1]
        return start, start
    best = _candidates(sample, k, rng, progress)[0]
    return best


def _candidates(sample, k, rng, progress):
    enough = max(P.get("m", 4096), P.get("mk", 100) * k)
    if sample.rows > 2 * enough:
        smaller = thin(sample, max(enough, sample.rows // 16), rng, part(progress, 0, 0.1))
        if count_distinct(smaller.points, k) == k:
            found = _candidates(smaller, k, rng, part(progress, 0.1, 0.8))
            return found
    tried = Search(sample, k, rng).run(progress)
    return [(d.run.centroids if sample.weighted else d.run.history[0], d.run.centroids) for d in tried]


def _finish(sample: Sample, start: Floats, expected: Floats, progress: Progress) -> Run:
    start = start[canonical_order(expected)]
    while True:
        descent = descend(sample, start, Until(1000), progress)
        if not sample.manhattan and sample.rows < 8192:
            descent = polish(sample, descent, progress)
        run = descent.run
        order = canonical_order(run.centroids)
        if (np.diff(order) == 1).all():
            return run
        if not descent.tied:
            return renumbered(run, order)
        start = run.centroids[order]
