"""Lloyd's algorithm, with the record of every step."""

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.arrays import Metric
from kmeans_gui.model.clustering.assignment import assign, centres_of, distances_to
from kmeans_gui.model.clustering.points import as_points, check_k
from kmeans_gui.model.clustering.run import Refill, Run, Stop
from kmeans_gui.model.progress import Progress, silent


def lloyd(
    points: ArrayLike,
    start: ArrayLike,
    *,
    max_iter: int = 300,
    epsilon: float = 0.0,
    metric: Metric = "euclidean",
    progress: Progress = silent,
) -> Run:
    points, history = as_points(points), [as_points(start)]
    k = check_k(points, len(history[0]))
    costs, changed, refills = [], [], []
    before = np.full(len(points), -1)
    stop: Stop
    while True:
        progress(len(history) / (len(history) + 20))
        labels = assign(points, history[-1], metric)
        far = distances_to(points, history[-1], labels, metric)
        costs.append((far ** (2 if metric == "euclidean" else 1)).sum())
        changed.append((labels != before).sum())
        before, sizes, members, new = labels, np.bincount(labels, minlength=k), labels.copy(), []
        for j in np.flatnonzero(sizes == 0):
            row = int(np.where(np.bincount(members, minlength=k)[members] > 1, far, -1).argmax())
            members[row] = j
            new.append(Refill(len(history), int(j), row))
        moved = centres_of(points, members, k, metric)
        if np.array_equal(moved, history[-1]):
            stop = "converged"
        elif len(history) > 1 and not new and np.linalg.norm(history[-1] - history[-2]) <= epsilon:
            stop = "epsilon"
        elif len(history) > max_iter:
            stop = "max_iter"
        else:
            history.append(moved)
            refills += new
            continue
        return Run(
            np.array(history),
            np.array(costs),
            np.array(changed),
            sizes,
            stop,
            metric,
            tuple(refills),
            assignment=labels,
        )
