"""The graph of each row's nearest neighbours, and how much of it a labelling cuts."""

from typing import NamedTuple

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Labels, Metric, Progress, silent
from kmeans_gui.model.engine.parallel import spans, spread_reporting
from kmeans_gui.model.geometry.points import frozen, is_manhattan

NEIGHBOURS = 10
_BAND_CELLS = 1 << 17  # distances held at a time: few enough to stay in the cache


class Neighbours(NamedTuple):
    rows: Ints  # (rows, count): the nearest other rows, nearest first
    distances: Floats  # (rows, count): not squared


def nearest_neighbours(
    points: Floats, count: int = NEIGHBOURS, metric: Metric = "euclidean", progress: Progress = silent
) -> Neighbours:
    """The `count` nearest other rows of each of `points`, (rows, d), or all the others where there are fewer.

    Every pair is measured, so sample a table of more than some thousands of rows. Copies of a row are its nearest
    neighbours. Ties go to the rows that follow it, wrapping round, so that no row becomes a hub.
    """
    from kmeans_gui.model.geometry.pair_kernels import fill_matrix, keep_nearest, tiled

    points, manhattan, rows = frozen(points), is_manhattan(metric), len(points)
    shape = rows, min(count, rows - 1)
    found, tiles = Neighbours(np.zeros(shape, np.int64), np.full(shape, np.inf)), tiled(points)

    def search(span: tuple[int, int]) -> None:
        band = slice(*span)
        matrix = np.empty((band.stop - band.start, rows))
        fill_matrix(points[band], tiles, manhattan, matrix)
        keep_nearest(matrix, band.start, found.rows[band], found.distances[band])

    if found.rows.size:
        spread_reporting(search, spans(rows, max(_BAND_CELLS // rows, 16)), progress)
    return found


def cut_shares(neighbours: Ints, labels: Labels | Ints) -> Floats:
    """For each cluster that has rows, in order, the share of their edges that lead to another cluster.

    `neighbours` is `Neighbours.rows`, (rows, count), and `labels` is (rows,).
    """
    cut, sizes = (labels[neighbours] != labels[:, None]).sum(axis=1), np.bincount(labels)
    return np.bincount(labels, cut)[sizes > 0] / (sizes[sizes > 0] * max(neighbours.shape[1], 1))


def cut_share(neighbours: Ints, labels: Labels | Ints) -> float:
    """The mean of `cut_shares`, 0..1. Every cluster counts alike, so splitting off a few rows is not cheap."""
    return float(cut_shares(neighbours, labels).mean())
