"""The search for the best fit."""

from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.basics import Floats, Metric, Progress, part, silent
from kmeans_gui.model.geometry.assignment import row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import as_points, check_k, count_distinct, whole_number
from kmeans_gui.model.methods.descent import Until
from kmeans_gui.model.methods.lloyd import descend
from kmeans_gui.model.methods.run import Run, canonical_order, renumbered
from kmeans_gui.model.methods.search.exploring import explore
from kmeans_gui.model.methods.search.greedy import GreedySeeder
from kmeans_gui.model.methods.search.trials import Trial, polish

_QUICK = Until(30, settled=1e-3)
_NEARER = (0.5, 0.2, 0.05, 0.0, 0.0)  # shares of the way from a trial's end back to its start
_FINISH_WORK = 400_000_000_000  # cycles, if every step of the last run looked at every row


def best_fit(
    points: ArrayLike, k: int, *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> Run:
    """The lowest cost that the search finds for k clusters, as a run from its last start, numbered canonically.

    `points` is (rows, columns).
    """
    return next(best_fits(points, [k], seed=seed, metric=metric, progress=progress))


def best_fits(
    points: ArrayLike, ks: Iterable[int], *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> Iterator[Run]:
    """The best fit for each of `ks`, taken one at a time. `progress` runs from 0 to 1 for each."""
    data, seed = Dataset(as_points(points), metric), whole_number(seed, "The seed", 0)
    before = None
    for k in ks:
        k = check_k(data.points, k)
        rng, report = np.random.default_rng([seed, k]), _never_falling(progress)
        run = _finish(data, explore(data, k, rng, part(report, 0, 0.6)), part(report, 0.6, 1))
        if before is not None and before.k == k - 1 and run.sse >= before.sse:
            end = part(report, 1, 1)
            farthest = row_costs(data, before.centroids, before.assignment, end).argmax()
            start = np.vstack([before.centroids, data.points[farthest]])
            run = _finish(data, Trial(start, start), end)
        yield (before := run)


def rough_fit(data: Dataset, k: int, rng: np.random.Generator, progress: Progress) -> Run:
    """Nearly the best fit, in any numbering, as a start for another method. A large table is judged by its coreset."""
    found = explore(data, k, rng, part(progress, 0, 0.8), finals=False)
    return descend(data, found.centroids, _QUICK, part(progress, 0.8, 1)).run


def quick_costs(
    points: ArrayLike, k_max: int, *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent
) -> Floats:
    """Rough costs (k_max,) for k from 1 up, by a short run each. They never rise, and are 0 past the distinct rows."""
    data, rng = Dataset(as_points(points), metric), np.random.default_rng(whole_number(seed, "The seed", 0))
    costs = np.zeros(whole_number(k_max, "The largest k", 1))
    top = check_k(data.points, count_distinct(data.points, k_max))
    seeds = GreedySeeder(data, rng).start(top, part(progress, 0, 0))
    for k in range(1, top + 1):
        costs[k - 1] = descend(data, seeds[:k], _QUICK, part(progress, (k - 1) / top, k / top)).run.sse
    return np.minimum.accumulate(costs)


def _finish(data: Dataset, trial: Trial, progress: Progress) -> Run:
    """Plain Lloyd from the trial's start to the end, polished and numbered."""
    until = Until(max_iter=min(max(_FINISH_WORK // data.step_work(len(trial.start)), 50), 1000))
    start = trial.start[canonical_order(trial.centroids)]
    nearer = iter(_NEARER)
    for attempt in count():
        descent = polish(data, descend(data, start, until, progress), part(progress, 1, 1))
        run, order = descent.run, canonical_order(descent.run.centroids)
        # Lloyd may end elsewhere than the trial did: that may have settled by single points, and ties go to the lower
        # number. Then it is run again from nearer the trial's end, and at last from the end itself.
        if run.sse > trial.cost * (1 + 1e-9) and (share := next(nearer, None)) is not None:
            start = (trial.centroids + share * (trial.start - trial.centroids))[canonical_order(trial.centroids)]
        elif (np.diff(order) == 1).all():
            break
        elif not descent.tied:
            return renumbered(run, order)
        elif attempt == 0:
            start, trial = start[order], Trial.of(descent)
        else:
            start = run.centroids[order]
    return run


def _never_falling(progress: Progress) -> Progress:
    highest = 0.0

    def report(done: float) -> None:
        nonlocal highest
        progress(highest := max(highest, done))

    return report
