"""A descent is one run of Lloyd's loop: when it stops, what it gives, and what it does about an empty cluster."""

from typing import NamedTuple

import numpy as np

from kmeans_gui.model.basics import Floats, Labels, Progress
from kmeans_gui.model.geometry.assignment import centres, row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import too_close
from kmeans_gui.model.methods.run import Refill, Run


class Until(NamedTuple):
    """When a run that has not converged stops."""

    max_iter: int = 300
    epsilon: float = 0.0  # after a move no longer than this, in the points' units
    settled: float = 0.0  # after a step that saves no more than this share of the cost; 0 for never


class Descent(NamedTuple):
    """A run, and what the search needs to know besides."""

    run: Run
    errors: Floats  # (k,): each cluster's part of the cost
    tied: bool  # a tie or a refill went by the clusters' numbers, so another numbering may end elsewhere


def refill(
    data: Dataset, centroids: Floats, labels: Labels, step: int, progress: Progress
) -> tuple[Floats, list[Refill]]:
    """The centroids of `step`, when each empty cluster has taken the farthest point that another can spare."""
    k, members = len(centroids), labels.copy()
    costs = row_costs(data, centroids, labels, progress)
    sizes = np.bincount(labels, minlength=k)
    # No more than k rows are taken or passed over, so the k farthest are enough. The k-th farthest of some rows is a
    # cheap floor for them.
    some = costs[:: max(len(costs) // (256 * k), 1)]
    floor = np.partition(some, -k)[-k]
    above = np.flatnonzero(costs > floor)
    rows = np.concatenate([above[np.argsort(-costs[above], kind="stable")], np.flatnonzero(costs == floor)[:k]])
    spare = (int(row) for row in rows if sizes[labels[row]] > 1 and costs[row] > 0)
    refills = []
    for cluster in np.flatnonzero(sizes == 0):
        if (row := next(spare, None)) is None:
            raise too_close(k)
        sizes[labels[row]] -= 1
        members[row] = cluster
        refills.append(Refill(step, int(cluster), row))
    return centres(data, members, k, progress), refills
