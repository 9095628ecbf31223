"""Whether clusters come back when the rows are drawn again."""

import numpy as np

from kmeans_gui.model.analysis.profiles.agreement import cross_table
from kmeans_gui.model.basics import Floats, Progress, part, silent
from kmeans_gui.model.geometry.components import leading_components
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.geometry.sampling import rows_of_every_cluster
from kmeans_gui.model.methods.catalogue import final_model, method_of
from kmeans_gui.model.methods.run import RunRecord

RESAMPLES = 20
SAME_CLUSTER = 0.75  # the Jaccard index from which a cluster counts as found again
_SPARE_AXES = 32  # principal axes kept, beyond k
_MOST_ROWS, _CLUSTER_ROWS = 3000, 30  # in the sample, unless that leaves fewer than the second for each cluster
_FIT_CELLS, _SAMPLE_CELLS = 200_000, 4_000_000  # in the sample, after and before it is turned to those axes


def stability(points: Floats, run: RunRecord, *, seed: int = 0, progress: Progress = silent) -> Floats:
    """(k,): for each cluster of a run on `points`, the share of bootstrap resamples whose best fit has it too."""
    rng = np.random.default_rng(seed)
    labels = final_model(points, run).labels(part(progress, 0, 0.1))
    # Clusters differ along the leading axes, and the rest only cost time. Manhattan distances change when turned.
    columns = min(points.shape[1], run.k + _SPARE_AXES) if run.metric == "euclidean" else points.shape[1]
    size = min(_MOST_ROWS, _FIT_CELLS // columns, _SAMPLE_CELLS // points.shape[1])
    rows = rows_of_every_cluster(labels, max(size, _CLUSTER_ROWS * run.k), rng)
    kept = leading_components(points[rows], columns) if columns < points.shape[1] else points[rows]
    sample, labels, found = Dataset(kept, run.metric), labels[rows], np.zeros(run.k)
    for done in range(RESAMPLES):
        report = part(part(progress, 0.1, 1), done / RESAMPLES, (done + 1) / RESAMPLES)
        drawn = sample.points[rng.integers(sample.rows, size=sample.rows)]
        again = method_of(run).best_fit(drawn, count_distinct(drawn, run.k), seed=seed + done, progress=report)
        shared = cross_table(labels, final_model(drawn, again).assign(sample.points), run.k, again.k)
        either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
        found += (shared / np.maximum(either, 1)).max(axis=1) >= SAME_CLUSTER
    return found / RESAMPLES
