"""The loop of EM, with the record of every step."""

from dataclasses import replace

import numpy as np

from kmeans_gui.model.basics import Floats, Labels, Progress, part
from kmeans_gui.model.geometry.assignment import assign
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.sampling import cluster_sizes, rows_by_cluster, sample_rows
from kmeans_gui.model.methods.mixture.gaussians import Gaussians, expect, maximise, row_work
from kmeans_gui.model.methods.run import Run, RunRecord, Stop, at_step

_STEP_WORK = 2_000_000_000  # cycles; where a step on all rows would take more, EM learns from a sample
_RECORD_CELLS, _LEAST_STEPS = 1 << 23, 8  # a run stops before its covariances hold more numbers than this
_SETTLED = 0.01  # a gain of this share of the tolerance stops a run at once
_LEAST_CLUSTER_ROWS = 30  # that a sample keeps of each cluster


def em(
    data: Dataset,
    gaussians: Gaussians,
    floor: Floats,
    progress: Progress,
    *,
    tolerance: float,
    max_iter: int = 300,
    epsilon: float = 0.0,
) -> Run:
    """Expects and maximises until two steps in a row gain less than `tolerance` in mean log-likelihood.

    It also stops once no mean moves more than a positive `epsilon`, or after `max_iter` steps.
    """
    max_iter = min(max_iter, max(_RECORD_CELLS // gaussians.covariances.size, _LEAST_STEPS))
    expected = expect(data, gaussians, part(progress, 0, 0))
    steps, costs, changed = [gaussians], [expected.cost], [data.rows]
    stop: Stop = "max_iter"
    gain = np.inf
    for step in range(max_iter):
        labels, done = expected.labels, max(step / max_iter, step / (step + _LEAST_STEPS))
        gaussians = maximise(gaussians, expected, floor)
        expected = expect(data, gaussians, part(progress, done, done))
        steps.append(gaussians)
        costs.append(expected.cost)
        changed.append(np.count_nonzero(expected.labels != labels))
        gain_before, gain = gain, costs[-2] - costs[-1]
        if max(gain, gain_before) < tolerance or gain < _SETTLED * tolerance:
            stop = "converged"
            break
        if epsilon and np.linalg.norm(gaussians.means - steps[-2].means, axis=1).max() <= epsilon:
            stop = "epsilon"
            break
    return Run(
        history=np.array([one.means for one in steps]),
        costs=np.array(costs),
        changed=np.array(changed, np.int64),
        sizes=cluster_sizes(expected.labels, len(gaussians.means)),
        stop=stop,
        metric=data.metric,
        method="mixture",
        parameters={
            "weights": np.array([one.weights for one in steps]),
            "covariances": np.array([one.covariances for one in steps]),
        },
        assignment=expected.labels,
    )


def gaussians_at(record: RunRecord, step: float = -1) -> Gaussians:
    """The mixture at a step of a run. A blend of two covariances is a covariance, so a fraction is valid too."""
    arrays = record.parameters["weights"], record.history, record.parameters["covariances"]
    return Gaussians(*(at_step(values, step) for values in arrays))


def weighted_sample(data: Dataset, labels: Labels, size: int, rng: np.random.Generator) -> Dataset:
    """About `size` rows, with some of every cluster in `labels`, each weighted by the rows that it stands for."""
    rows, weights = [], []
    for members in filter(len, rows_by_cluster(labels, int(labels.max()) + 1)):
        count = max(size * len(members) // data.rows, _LEAST_CLUSTER_ROWS)
        rows.append(members[sample_rows(len(members), count, rng)])
        weights.append(np.full(len(rows[-1]), len(members) / len(rows[-1])))
    return Dataset(data.points[np.concatenate(rows)], data.metric, np.concatenate(weights))


def affordable(data: Dataset, centroids: Floats, progress: Progress) -> Dataset:
    """The rows that a run from `centroids` learns from: all of them, unless a step would take too long."""
    size = max(_STEP_WORK // row_work(*centroids.shape), _LEAST_CLUSTER_ROWS * len(centroids))
    if data.rows <= 2 * size:  # a sample can have twice `size` rows
        return data
    return weighted_sample(data, assign(data.points, centroids, progress=progress), size, np.random.default_rng(0))


def on_all_rows(run: Run, data: Dataset, progress: Progress) -> Run:
    """A run that may have learnt from a sample of `data`, with the labels and final cost of all the rows.

    Earlier costs and the counts of changes are then estimates, and `parameters["sample_rows"]` says so.
    """
    learnt = len(run.assignment)
    if learnt == data.rows:
        return run
    expected = expect(data, gaussians_at(run), progress, moments=False)
    return replace(
        run,
        costs=run.costs - run.costs[-1] + expected.cost,
        changed=run.changed * data.rows // learnt,
        sizes=cluster_sizes(expected.labels, run.k),
        parameters={**run.parameters, "sample_rows": np.array([learnt], np.int64)},
        assignment=expected.labels,
    )
