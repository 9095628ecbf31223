"""Lloyd's algorithm for Manhattan distance, known as k-medians."""

import numpy as np

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.geometry.assignment import centres, nearest_labels, row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.methods.descent import Descent, Until, share_done
from kmeans_gui.model.methods.refill import refill
from kmeans_gui.model.methods.run import Refill, Run, Stop
from kmeans_gui.model.progress import Progress, part


def k_medians(sample: Dataset, start: Floats, until: Until, progress: Progress) -> Descent:
    k, history, costs, changed = len(start), [start], [], [sample.rows]
    refills: list[Refill] = []
    labels, tied = nearest_labels(sample, start, part(progress, 0, 0))
    stop: Stop | None = None
    while True:
        step, centroids = len(history) - 1, history[-1]
        done = share_done(step, until.max_iter)
        report = part(progress, done, done)
        sizes, errors = sample.totals(labels, row_costs(sample, centroids, labels, report), k)
        costs.append(errors.sum())
        new: list[Refill] = []
        if sizes.all():
            moved = centres(sample, labels, k, report)
            if np.array_equal(moved, centroids):
                stop = "converged"
            elif (step and np.linalg.norm(centroids - history[-2]) <= until.epsilon) or (
                step and until.settled and costs[-2] - costs[-1] <= until.settled * costs[-1]
            ):
                stop = "epsilon"
        else:
            moved, new = refill(sample, centroids, labels, step + 1, report)
        if stop or step == until.max_iter:
            break
        history.append(moved)
        refills += new
        before, (labels, any_tie) = labels, nearest_labels(sample, moved, report)
        tied |= any_tie or bool(new)
        changed.append(int(np.count_nonzero(labels != before)))
    record = np.array(history), np.array(costs), np.array(changed, np.int64), sizes.astype(np.int64)
    return Descent(Run(*record, stop or "max_iter", sample.metric, tuple(refills), assignment=labels), errors, tied)
