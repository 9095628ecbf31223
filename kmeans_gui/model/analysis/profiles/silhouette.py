"""Silhouettes: how much nearer each row is to its own cluster than to the next one."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Labels, Metric, Progress, silent
from kmeans_gui.model.engine.parallel import spans, spread_reporting
from kmeans_gui.model.geometry.pairs import PIECE_WORK
from kmeans_gui.model.geometry.points import frozen, is_manhattan
from kmeans_gui.model.geometry.sampling import rows_of_every_cluster

_MOST_ROWS = 5000
_MOST_WORK = 5_000_000_000  # pairs of rows times columns


@dataclass(frozen=True, eq=False)
class Silhouettes:
    rows: Ints
    values: Floats  # for each of `rows`, from -1 to 1
    sampled: bool


def sample_size(columns: int) -> int:
    """The most rows whose silhouettes are computed, in a table of so many columns."""
    return min(_MOST_ROWS, isqrt(_MOST_WORK // columns))


def silhouettes(
    points: Floats, labels: Ints | Labels, *, metric: Metric = "euclidean", seed: int = 0, progress: Progress = silent
) -> Silhouettes:
    """The silhouette of every row or, on large data, within a sample that has rows of every cluster."""
    rows = rows_of_every_cluster(labels.astype(np.uint8), sample_size(points.shape[1]), np.random.default_rng(seed))
    values = silhouette_values(points[rows], [labels[rows]], metric, progress)[:, 0]
    return Silhouettes(rows, values, len(rows) < len(points))


def silhouette_values(
    points: Floats, labellings: Sequence[Ints | Labels], metric: Metric, progress: Progress
) -> Floats:
    """(rows, labellings), from one pass over the pairs. It is 0 for a row alone, and where there is one cluster."""
    from kmeans_gui.model.engine.vector_kernels import WIDTH, aligned_zeros, padded
    from kmeans_gui.model.geometry.pair_kernels import sum_by_group, tiled

    points, groups = frozen(points), np.column_stack(labellings).astype(np.int64)
    counts = groups.max(axis=0) + 1
    firsts = np.cumsum(counts) - counts
    groups += firsts
    sizes = np.bincount(groups.ravel())

    def measure(span: tuple[int, int]) -> Floats:
        own, tiles = groups[slice(*span)], tiled(points[slice(*span)])
        by_tile = aligned_zeros(len(tiles) * len(sizes) * WIDTH).reshape(len(tiles), -1, WIDTH)
        sum_by_group(points, groups, tiles, is_manhattan(metric), by_tile)
        sums = by_tile.transpose(0, 2, 1).reshape(-1, len(sizes))[: len(own)]
        with np.errstate(divide="ignore", invalid="ignore"):
            within = np.take_along_axis(sums, own, 1) / (sizes[own] - 1)
            means = np.where(sizes > 0, sums / sizes, np.inf)
            np.put_along_axis(means, own, np.inf, 1)
            between = np.minimum.reduceat(means, firsts, axis=1)
            return np.nan_to_num((between - within) / np.maximum(between, within))

    row_work = len(points) * (points.shape[1] + 2 * len(labellings)) + 50 * len(sizes)
    return np.vstack(spread_reporting(measure, spans(len(points), padded(PIECE_WORK // row_work + 1)), progress))
