"""The minimum spanning tree of a table's rows."""

from typing import NamedTuple

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints, Metric
from kmeans_gui.model.geometry.pairs import PIECE_WORK
from kmeans_gui.model.geometry.points import frozen, is_manhattan
from kmeans_gui.model.progress import Progress, silent

_MOST_PRIM_WORK = 20_000_000_000  # rows squared times columns: a few seconds


class SpanningTree(NamedTuple):
    """A rooted tree. Each position but the first has one edge, which leads to an earlier position."""

    order: Ints  # (rows,): the row at each position
    joins: Floats  # (rows,): the length of each position's edge; 0 first
    parents: Ints  # (rows,): the position to which it leads; -1 first


def is_affordable(rows: int, columns: int) -> bool:
    """Whether the tree of so large a table takes no more than a few seconds."""
    return rows * rows * columns <= _MOST_PRIM_WORK


def spanning_tree(points: Floats, metric: Metric, progress: Progress = silent) -> SpanningTree:
    """A minimum spanning tree of `points`, (rows, d)."""
    return prim(points, 0, metric, progress)


def prim(points: Floats, first: int, metric: Metric, progress: Progress) -> SpanningTree:
    from kmeans_gui.model.geometry.pair_kernels import tiled
    from kmeans_gui.model.geometry.trees.prim_kernels import CELLS, DISTANCE, PARENT, WIDTH, walk

    (rows, columns), manhattan = points.shape, is_manhattan(metric)
    order, joins, parents = np.full(rows, first), np.zeros(rows), np.full(rows, -1)
    waiting = np.append(np.delete(np.arange(rows), first), first)
    progress(0)
    tiles, lanes = tiled(points[waiting], CELLS), np.arange(float(WIDTH))
    tiles[:, DISTANCE:PARENT] = np.inf
    tiles[-1, CELLS + (rows - 1) % WIDTH : CELLS + WIDTH] = np.inf  # the first row and the padding do not wait
    begin = 1
    while begin < rows:
        progress(1 - (1 - begin / rows) ** 2)
        end = min(begin + PIECE_WORK // ((rows - begin) * columns) + 1, rows)
        walk(frozen(points), manhattan, tiles, waiting, lanes, begin, end, order, joins, parents)
        begin = end
    return SpanningTree(order, joins if manhattan else np.sqrt(joins), parents)
