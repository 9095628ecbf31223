"""What each cluster is like, in numbers and in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints, Labels
from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.geometry.assignment import row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.sampling import cluster_sizes, rows_by_cluster
from kmeans_gui.model.methods.catalogue import final_model
from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.progress import Progress, part, silent

# Contrasts, in overall standard deviations, from which a column is worth a word.
SLIGHT, CLEAR, STRONG = 0.25, 0.5, 2.0
MOST_TRAITS = 3
_CELLS_AT_ONCE = 4_000_000
_ROUNDING = 1e-14  # a column whose deviation is below this share of its values is constant


@dataclass(frozen=True, eq=False)
class ClusterProfile:
    size: int
    centre: Floats
    spread: Floats  # each column's standard deviation
    typical_row: int | None  # the nearest to the centre; None in an empty cluster
    contrast: Floats  # each column's mean less the overall mean, in overall standard deviations
    description: str


def profiles(
    points: Floats, run: RunRecord, names: Sequence[str], *, progress: Progress = silent
) -> tuple[ClusterProfile, ...]:
    """A profile of each cluster, in the units of `points`, whose columns are called `names`."""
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
        ClusterProfile(size, centre, spread, row if size else None, contrast, _describe(contrast, names, size))
        for size, centre, spread, row, contrast in zip(
            sizes.tolist(), centroids, np.sqrt(variances), typical.tolist(), contrasts, strict=True
        )
    )


def _describe(contrast: Floats, names: Sequence[str], size: int) -> str:
    if not size:
        return "no rows"
    strength = np.abs(contrast)
    least = CLEAR if strength.max() >= CLEAR else SLIGHT
    traits = []
    for column in np.argsort(-strength, kind="stable")[:MOST_TRAITS]:
        if strength[column] >= least:
            degree = "very " if strength[column] >= STRONG else "" if strength[column] >= CLEAR else "slightly "
            traits.append(f"{degree}{'high' if contrast[column] > 0 else 'low'} {names[column]}")
    return ", ".join(traits) or "near the average"


def commonest(codes: Ints, labels: Ints | Labels, k: int) -> list[tuple[int, float]]:
    """For each cluster, its commonest code and that code's share of its rows. (-1, 0) where all are missing."""
    found = []
    for rows in rows_by_cluster(labels.astype(np.uint8), k):
        own = codes[rows]
        values, counts = np.unique(own[own >= 0], return_counts=True)
        found.append((int(values[counts.argmax()]), int(counts.max()) / len(rows)) if len(values) else (-1, 0.0))
    return found
