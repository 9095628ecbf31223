"""The criteria for k: a curve each over the best fits for k = 1, 2, ..., and the k that it votes for."""

from collections.abc import Sequence

import numpy as np

from kmeans_gui.model.analysis.choose_k.gap import gap_statistic, log_costs
from kmeans_gui.model.analysis.choose_k.probe import Probe
from kmeans_gui.model.analysis.choose_k.verdict import Criterion
from kmeans_gui.model.analysis.profiles.silhouette import silhouette_values
from kmeans_gui.model.basics import Floats, Labels, Progress, part
from kmeans_gui.model.geometry.sampling import rows_by_cluster
from kmeans_gui.model.methods.run import Run

LEAST_BEND = 1.4  # the cost must fall this many times faster before an elbow than after it


def find_elbow(runs: Sequence[Run], top: int) -> int | None:
    """The k up to `top` at which the cost fell most, in proportion, beside its fall at either of the next two steps."""
    costs = [run.sse for run in runs] + [0] * (runs[-1].sse == 0)
    drops = -np.diff(log_costs(np.array(costs), runs[0].metric))
    later = np.maximum(drops[1:], np.append(drops[2:], 0))
    bends = (drops[:-1] / np.maximum(later, np.finfo(float).eps))[: top - 1]
    return int(bends.argmax()) + 2 if bends.max(initial=0) >= LEAST_BEND else None


def criteria(points: Floats, runs: Sequence[Run], probe: Probe, top: int, progress: Progress) -> tuple[Criterion, ...]:
    """None of them chooses a k above `top`."""
    labellings, costs = [run.assignment[probe.rows] for run in runs], np.array([run.sse for run in runs])
    size = len(probe.rows) if len(probe.rows) < len(points) else None

    def criterion(name: str, values: Floats, size: int | None, *, higher_is_better: bool = True) -> Criterion:
        scores = {k: value for k, value in enumerate(values.tolist(), 1) if np.isfinite(value)}
        best = max if higher_is_better else min
        choice = best((k for k in scores if k <= top), key=scores.__getitem__, default=None)
        return Criterion(name, tuple(scores), tuple(scores.values()), choice, size, higher_is_better)

    silhouettes = silhouette_values(probe.points, labellings[1:], probe.metric, part(progress, 0, 0.3))
    found = [criterion("Silhouette", np.append(np.nan, silhouettes.mean(axis=0)), size)]
    if probe.metric == "euclidean":  # these two rest on sums of squares
        found.append(criterion("Calinski-Harabasz", _calinski_harabasz(costs, len(points)), None))
        information = _bic(probe.leading, labellings, part(progress, 0.3, 0.4))
        found.append(criterion("BIC", information, size, higher_is_better=False))
    return *found, gap_statistic(points, runs, top, probe.seed, part(progress, 0.4, 1))


def _calinski_harabasz(costs: Floats, rows: int) -> Floats:
    """Not finite at k = 1, nor where the cost is 0."""
    ks = np.arange(1, len(costs) + 1)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return (costs[0] - costs) / costs * (rows - ks) / (ks - 1)


def _bic(points: Floats, labellings: Sequence[Labels], progress: Progress) -> Floats:
    """The Bayesian information criterion of each labelling as Gaussian clusters, less the first's. Lower is better."""
    turned = points / np.maximum(points.std(axis=0), np.finfo(float).eps)
    values = []
    for done, labels in enumerate(labellings):
        progress(done / len(labellings))
        clusters = [turned[rows] for rows in rows_by_cluster(labels, int(labels.max()) + 1) if len(rows)]
        scatters = np.array([(offsets := rows - rows.mean(axis=0)).T @ offsets for rows in clusters])
        values.append(_least_bic(np.array([len(rows) for rows in clusters]), scatters))
    return np.array(values) - values[0]


def _least_bic(sizes: Floats, scatters: Floats) -> float:
    """Of three models: one covariance for all clusters, one shape in several sizes, and a covariance each."""
    k, axes, _ = scatters.shape
    rows, entries = sizes.sum(), axes * (axes + 1) / 2
    shared = scatters.sum(axis=0) / max(rows - k, 1) + 1e-9 * np.eye(axes)

    def squares(covariances: Floats) -> Floats:
        return np.trace(np.linalg.solve(covariances, scatters), axis1=1, axis2=2)

    def score(covariances: Floats, parameters: float) -> float:
        misfit = sizes * (np.linalg.slogdet(covariances)[1] - 2 * np.log(sizes / rows)) + squares(covariances)
        return float(misfit.sum() + (parameters + k * (axes + 1)) * np.log(rows))

    # A cluster's own covariance leans on the shared one, so that a few rows cannot fit perfectly.
    scaled = ((squares(shared) / axes + 2) / (sizes + 1))[:, None, None] * shared
    own = (scatters + (axes + 2) * shared) / (sizes + axes + 1)[:, None, None]
    return min(score(shared, entries), score(scaled, entries + k - 1), score(own, k * entries))
