"""The default outlier score: how far a row lies from the nearest tenth of all the rows.

That is the distance to a measure, taken over a summary of the rows. A burst of
similar rows is too few to be its own neighbourhood, and the clusters of the user's run play no part.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kmeans_gui.model.analysis.outliers.fences import (
    SAMPLE_ROWS,
    Fences,
    fit_fences,
    score_pieces,
    with_crowds,
)
from kmeans_gui.model.basics import Floats, Ints, Mask, Progress, part
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import count_distinct, frozen
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.methods.lloyd import lloyd
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.methods.search.greedy import GreedySeeder

_SAMPLE_CELLS = 4_000_000
_SUMMARY_CENTROIDS = 64
_NEIGHBOURHOOD, _LEAST_NEIGHBOURS = 0.1, 5  # as a share of the rows, and as rows in a small table
_KNEE = 2  # in standard deviations; beyond it, a value counts as about its logarithm
_GROUPS, _GROUP_ROWS = 8, 30  # local groups, and the rows that a table needs for each
_STRAY = 1.5  # in fences: a row this far from every local group is flagged, however near its neighbours are
_MARGIN = 1.01  # keeps the farthest ordinary row under the threshold
_LLOYD_STEPS = 10


class Compression(NamedTuple):
    """Limits each column's pull, so that one rare count does not outweigh a row that is odd in everything."""

    middle: Floats  # (d,): the medians
    knees: Floats  # (d,)
    sparse: Mask  # (d,): columns in which most rows have one value, so that any other is many deviations away

    def apply(self, points: Floats) -> tuple[Floats, Floats]:
        """`points` with every column compressed, and with only the sparse ones."""
        from kmeans_gui.model.analysis.outliers.outlier_kernels import compress

        compressed, offsets = np.empty(points.shape), np.empty(points.shape)
        compress(frozen(points), *self, compressed, offsets)
        return compressed, offsets


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """What the ordinary rows are like."""

    compression: Compression
    summary: Floats  # (count, d): centroids that stand for the compressed rows
    shares: Floats  # (count,): of the rows, in units of one neighbourhood
    local: Fences  # of groups of rows with only their sparse columns compressed
    reach: float  # the distance from its neighbours that gives a row a score of 1

    def score_all(self, data: Dataset, filled: Mask, progress: Progress) -> tuple[Floats, Ints]:
        """Each row's score, and the column that adds most to it. Above 1 is odd."""

        def score(rows: slice, gaps: Mask) -> tuple[Floats, Ints]:
            compressed, offsets = self.compression.apply(data.points[rows])
            distances, columns = self.distances(compressed, gaps)
            fences, local_columns = self.local.score(offsets, gaps, np.zeros(len(offsets), np.uint8))
            # That distance misses a stray beside a tight group, and a row that is far out in one column of many.
            scores, strays = distances / self.reach, 1 + np.log(np.maximum(fences / _STRAY, 1))
            is_stray = strays > np.maximum(scores, 1)
            return np.where(is_stray, strays, scores), np.where(is_stray, local_columns, columns)

        return score_pieces(data, filled, len(self.summary), score, progress)

    def distances(self, points: Floats, filled: Mask) -> tuple[Floats, Ints]:
        """Each compressed row's mean Manhattan distance to its neighbourhood, and the column that adds most."""
        from kmeans_gui.model.analysis.outliers.outlier_kernels import measure_neighbourhoods

        distances, columns = np.empty(len(points)), np.empty(len(points), np.int64)
        measure_neighbourhoods(frozen(points), filled, self.summary, self.shares, distances, columns)
        return distances, columns


def fit_neighbourhoods(data: Dataset, filled: Mask, k: int, progress: Progress) -> Neighbourhoods:
    """Learns from a sample of `data`. `k` matters only where it is above the usual number of local groups."""
    rng = np.random.default_rng(0)
    rows = sample_rows(data.rows, min(SAMPLE_ROWS, _SAMPLE_CELLS // data.columns), rng)
    points, gaps = data.points[rows], filled.take(rows, axis=0, mode="clip")
    gaps.flags.writeable = False
    compression = _fit_compression(points)
    compressed, offsets = compression.apply(points)
    summary = _quick_fit(compressed, _SUMMARY_CENTROIDS, rng, part(progress, 0, 0.5))
    neighbours = max(_NEIGHBOURHOOD * len(rows), min(_LEAST_NEIGHBOURS, len(rows)))

    groups = _quick_fit(offsets, min(max(_GROUPS, k), len(rows) // _GROUP_ROWS or 1), rng, part(progress, 0.5, 0.7))
    sample, first = Dataset(offsets, "euclidean"), np.zeros(len(rows), np.uint8)
    local = fit_fences(sample, gaps, groups.assignment, groups.centroids, part(progress, 0.7, 1), keep_bursts=False)
    local = with_crowds(local, sample, gaps, local.score(offsets, gaps, first)[0])

    # The threshold lies just past every row that is inside a fence, so a small or wide cluster is not flagged.
    found = Neighbourhoods(compression, np.array(summary.centroids), summary.sizes / neighbours, local, 1.0)
    ordinary = local.score(offsets, gaps, first)[0] <= 1
    farthest = found.distances(compressed, gaps)[0].max(where=ordinary, initial=local.arrays[1].min())
    return replace(found, reach=_MARGIN * float(farthest))


def _fit_compression(points: Floats) -> Compression:
    lower, middle, upper = np.quantile(points, (0.25, 0.5, 0.75), axis=0)
    variances = (points - middle).var(axis=0)
    # A column that varies little is not compressed sooner than the average one.
    return Compression(middle, _KNEE * np.sqrt(np.maximum(variances, variances.mean() or 1.0)), lower == upper)


def _quick_fit(points: Floats, k: int, rng: np.random.Generator, progress: Progress) -> Run:
    start = GreedySeeder(Dataset(points, "euclidean"), rng).start(count_distinct(points, k), part(progress, 0, 0.5))
    return lloyd(points, start, max_iter=_LLOYD_STEPS, progress=part(progress, 0.5, 1))
