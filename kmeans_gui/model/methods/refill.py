"""What becomes of a cluster that has lost all its points."""

import numpy as np

from kmeans_gui.model.arrays import Floats, Labels
from kmeans_gui.model.geometry.assignment import centres, row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import too_close
from kmeans_gui.model.methods.run import Refill
from kmeans_gui.model.progress import Progress


def refill(
    sample: Dataset, centroids: Floats, labels: Labels, step: int, progress: Progress
) -> tuple[Floats, list[Refill]]:
    """The centroids of `step`, when each empty cluster has taken the farthest point that another can spare."""
    k, members = len(centroids), labels.copy()
    costs = row_costs(sample, centroids, labels, progress)
    sizes = np.bincount(labels, minlength=k)
    # No more than k rows are taken or passed over, so the k farthest are enough. The k-th farthest of a part is a
    # cheap floor for them.
    part = costs[:: max(len(costs) // (256 * k), 1)]
    floor = np.partition(part, -k)[-k]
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
    return centres(sample, members, k, progress), refills
