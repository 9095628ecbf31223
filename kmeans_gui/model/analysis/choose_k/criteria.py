"""Scores for k = 1, 2, ... that follow from the costs or the labels of the best fits."""

from collections.abc import Sequence

import numpy as np

from kmeans_gui.model.arrays import Floats, Labels
from kmeans_gui.model.geometry.components import leading_components
from kmeans_gui.model.geometry.sampling import rows_by_cluster
from kmeans_gui.model.progress import Progress

_MOST_AXES = 16


def bends(log_costs: Floats) -> Floats:
    """How many times more the cost fell, in proportion, on reaching each k than at either of the next two steps."""
    drops = -np.diff(log_costs)
    later = np.maximum(drops[1:], np.append(drops[2:], 0))
    return np.concatenate([[0], drops[:-1] / np.maximum(later, 1e-12), [0]])


def calinski_harabasz(costs: Floats, rows: int) -> Floats:
    """Not finite at k = 1, nor where the cost is 0."""
    ks = np.arange(1, len(costs) + 1)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return (costs[0] - costs) / costs * (rows - ks) / (ks - 1)


def bic(points: Floats, labellings: Sequence[Labels], progress: Progress) -> Floats:
    """The Bayesian information criterion of each labelling as Gaussian clusters, less the first's. Lower is better."""
    turned = leading_components(points, min(_MOST_AXES, len(points) // 5))
    turned /= np.maximum(turned.std(axis=0), 1e-100)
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
