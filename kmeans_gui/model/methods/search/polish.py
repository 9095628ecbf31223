"""Improving a converged run by moving single points."""

from dataclasses import replace

import numpy as np

from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.geometry.dataset import WORK_BETWEEN_REPORTS, Dataset
from kmeans_gui.model.methods.descent import Descent, Until
from kmeans_gui.model.methods.means import k_means
from kmeans_gui.model.progress import Progress, part

_MOST_PASSES = 30
# Among more rows than these, one point moves a mean too little to matter.
_MOST_ROWS = 32_768
_MOST_WORK = 100_000_000


def polish(sample: Dataset, descent: Descent, progress: Progress) -> Descent:
    """`descent` with one more step, if single moves lower its SSE."""
    from kmeans_gui.model.engine.vector_kernels import padded
    from kmeans_gui.model.methods.search.search_kernels import move_single_points

    run = descent.run
    if sample.manhattan or run.stop != "converged" or sample.rows > _MOST_ROWS or sample.work(run.k) > _MOST_WORK:
        return descent
    k, length, labels = run.k, padded(run.k), run.assignment.copy()
    columns_of, sizes = np.full((sample.columns, length), np.inf), np.ones(length)
    columns_of[:, :k], sizes[:k] = run.centroids.T, run.sizes
    state = sample.points, sample.weights, labels, columns_of, sizes, np.arange(length, dtype=np.float64)
    pieces, passes = spans(sample.rows, max(WORK_BETWEEN_REPORTS // sample.row_work(2 * length), 1)), 0
    while passes < _MOST_PASSES:
        moves = 0
        for piece in pieces:
            progress(passes / _MOST_PASSES)
            moves += move_single_points(*state, *piece)
        if not moves:
            break
        passes += 1
    if not passes:
        return descent
    after = k_means(sample, columns_of[:, :k].T, Until(), part(progress, 1, 1))
    if after.run.sse >= run.sse or after.run.stop != "converged":
        return descent
    polished = replace(
        after.run,
        history=np.concatenate([run.history, after.run.history[-1:]]),
        costs=np.append(run.costs, after.run.sse),
        changed=np.append(run.changed, np.count_nonzero(after.run.assignment != run.assignment)),
        refills=run.refills,
        polished=True,
    )
    return Descent(polished, after.errors, descent.tied or after.tied)
