"""Lloyd's algorithm: assign each point to its nearest centroid, move each centroid to its points' centre, repeat.

The algorithm is Stuart Lloyd's (1957, published in 1982). k-means and k-medians share the loop in `descend`, and each
has its own two steps in `steps.py`. Those of k-means skip most distances with Hamerly's bounds.
"""

from math import inf
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.basics import Floats, KMeansError, Metric, Progress, part, silent
from kmeans_gui.model.geometry.assignment import assign
from kmeans_gui.model.geometry.dataset import WORK_BETWEEN_REPORTS, Dataset
from kmeans_gui.model.geometry.points import as_points, as_table, check_k, whole_number
from kmeans_gui.model.methods.descent import Descent, Until, refill
from kmeans_gui.model.methods.run import Refill, Run, Stop
from kmeans_gui.model.methods.steps import STEPS


def lloyd(
    points: ArrayLike,
    start: ArrayLike,
    *,
    max_iter: int = 300,
    epsilon: float = 0.0,
    metric: Metric = "euclidean",
    progress: Progress = silent,
) -> Run:
    """Assigns and moves from `start` until nothing changes, a move is at most `epsilon`, or `max_iter` are made.

    `points` is (rows, columns). `start` is (k, columns), in the same units as `points` and `epsilon`.
    """
    data = Dataset(as_points(points), metric)
    centroids, _ = as_table(start, "starting centroids")
    if centroids.shape[1] != data.columns:
        raise KMeansError(
            f"The start has {centroids.shape[1]} columns and the points have {data.columns}. Give both the same."
        )
    check_k(data.points, len(centroids))
    if not isinstance(epsilon, Real) or not epsilon >= 0:
        raise KMeansError(f"Epsilon cannot be {epsilon!r}. Give a number of 0 or more.")
    until = Until(min(whole_number(max_iter, "The iteration cap", 0), 2**62), float(epsilon))
    return descend(data, centroids, until, progress).run


def descend(data: Dataset, start: Floats, until: Until, progress: Progress) -> Descent:
    """Lloyd's loop from `start` (k, columns), on arguments that are known to be valid."""
    centroids = np.array(start, np.float64, order="C")
    steps, report_every = STEPS[data.metric](data, centroids), WORK_BETWEEN_REPORTS // data.step_work(len(start)) + 1
    history, costs, changed, last_shift = [], [], [], inf
    refills: list[Refill] = []
    stop: Stop = "max_iter"

    for step in range(until.max_iter + 1):
        if step % report_every == 0:
            done = max(step / (step + 30), step / (until.max_iter + 1))  # a guess: the number of steps is not known
            report = part(progress, done, done)
            report(0)

        changed.append(steps.assign(centroids, report))
        moved, shift, cost = steps.move(centroids, report)

        history.append(centroids)
        costs.append(cost)
        if moved is None:  # a cluster has no points
            if step == until.max_iter:
                break
            moved, refilled = refill(data, centroids, steps.labels, step + 1, report)
            refills += refilled
        elif shift == 0:
            stop = "converged"
            break
        elif step and (last_shift <= until.epsilon or (until.settled and costs[-2] - cost <= until.settled * cost)):
            stop = "epsilon"
            break
        centroids, last_shift = moved, shift

    record = np.array(history), np.array(costs), np.array(changed, np.int64), steps.sizes.astype(np.int64)
    run = Run(*record, stop, data.metric, tuple(refills), assignment=steps.labels)
    return Descent(run, steps.errors, steps.tied or bool(refills))


def warm_up() -> None:
    """Compiles, or loads from the cache, what placing a centroid and playing the run need."""
    points = np.array([[0.0], [1.0], [3.0]])
    assign(points, points[:2])
    lloyd(points, points[:2])
