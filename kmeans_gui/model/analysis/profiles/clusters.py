"""Each cluster's centre, spread and typical row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.basics import Floats, Progress, part, silent
from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.geometry.assignment import row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.sampling import cluster_sizes
from kmeans_gui.model.methods.catalogue import final_model
from kmeans_gui.model.methods.run import RunRecord

_CELLS_AT_ONCE = 4_000_000
_ROUNDING = 1e-14  # a column whose deviation is below this share of its values is constant


@dataclass(frozen=True, eq=False)
class ClusterProfile:
    size: int
    centre: Floats
    spread: Floats  # each column's standard deviation
    typical_row: int | None  # the nearest to the centre; None in an empty cluster
    mean: Floats  # less that of all rows
    contrast: Floats  # each column's mean less the overall mean, in overall standard deviations


def profiles(points: Floats, run: RunRecord, *, progress: Progress = silent) -> tuple[ClusterProfile, ...]:
    """A profile of each cluster, in the units of `points`, (rows, d)."""
    from kmeans_gui.model.analysis.profiles.profile_kernels import add_offsets, find_cheapest

    sample, centroids = Dataset(points, run.metric), np.array(run.centroids, order="C")
    labels = final_model(points, run).labels(part(progress, 0, 0.4))
    typical, sums, squares = np.full(run.k, -1), np.zeros_like(centroids), np.zeros_like(centroids)
    find_cheapest(row_costs(sample, centroids, labels, part(progress, 0.4, 0.6)), labels, typical)
    for begin, end in spans(sample.rows, _CELLS_AT_ONCE // sample.columns):
        progress(0.6 + 0.4 * begin / sample.rows)
        add_offsets(sample.points[begin:end], centroids, labels[begin:end], sums, squares)

    sizes = cluster_sizes(labels, run.k)
    counts, shares = np.maximum(sizes, 1)[:, None], sizes / sample.rows
    variances = np.maximum(squares / counts - (sums / counts) ** 2, 0)
    means = centroids - sample.points[0] + sums / counts  # relative to row 0: a constant column is exactly 0
    apart = np.where(sizes[:, None] > 0, means - shares @ means, 0)
    overall = np.sqrt(shares @ (variances + apart**2))
    contrasts = np.divide(
        apart, overall, out=np.zeros_like(apart), where=overall > _ROUNDING * np.abs(sample.points[0])
    )
    return tuple(
        ClusterProfile(size, centre, spread, row if size else None, mean, contrast)
        for size, centre, spread, row, mean, contrast in zip(
            sizes.tolist(), centroids, np.sqrt(variances), typical.tolist(), apart, contrasts, strict=True
        )
    )


def explained_share(found: Sequence[ClusterProfile]) -> float:
    """The share of the variance that lies between the clusters."""
    between = sum(one.size * float(one.mean @ one.mean) for one in found)
    within = sum(one.size * float(one.spread @ one.spread) for one in found)
    return between / (between + within) if between else 0.0
