"""Whether clusters come back when the rows are drawn again."""

import numpy as np

from kmeans_gui.model.analysis.agreement import cross_table
from kmeans_gui.model.analysis.sampling import rows_of_every_cluster
from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.clustering.assignment import assign, nearest_labels
from kmeans_gui.model.clustering.points import count_distinct
from kmeans_gui.model.clustering.run import Trace
from kmeans_gui.model.clustering.sample import Sample
from kmeans_gui.model.clustering.search import best_fit
from kmeans_gui.model.progress import Progress, part, silent

RESAMPLES = 20
SAME_CLUSTER = 0.75  # the Jaccard index from which a cluster counts as found again


def survival(points: Floats, run: Trace, *, seed: int = 0, progress: Progress = silent) -> Floats:
    """For each cluster, the share of bootstrap resamples whose best fit has it too."""
    rng = np.random.default_rng(seed)
    labels, _ = nearest_labels(Sample(points, run.metric), run.centroids, part(progress, 0, 0.1))
    rows = rows_of_every_cluster(labels, max(min(3000, 500_000 // points.shape[1]), 30 * run.k), rng)
    sample, labels, found = Sample(points[rows], run.metric), labels[rows], np.zeros(run.k)
    for done in range(RESAMPLES):
        report = part(part(progress, 0.1, 1), done / RESAMPLES, (done + 1) / RESAMPLES)
        drawn = sample.points[rng.integers(sample.rows, size=sample.rows)]
        again = best_fit(drawn, count_distinct(drawn, run.k), seed=seed + done, metric=run.metric, progress=report)
        shared = cross_table(labels, assign(sample.points, again.centroids, run.metric), run.k, again.k)
        either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
        found += (shared / np.maximum(either, 1)).max(axis=1) >= SAME_CLUSTER
    return found / RESAMPLES
