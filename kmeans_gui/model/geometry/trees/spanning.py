"""The minimum spanning tree of a table's rows: by Borůvka's method for many rows of few columns, else by Prim's."""

from typing import NamedTuple

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Metric, Progress, part, silent
from kmeans_gui.model.geometry.pairs import PIECE_WORK, farthest_pair
from kmeans_gui.model.geometry.points import frozen, is_manhattan

FEW_COLUMNS = 6  # with more, a k-d tree rules out too few pairs
_FEW_ROWS = 10_000  # Prim takes well under a second for these, which spares small tables compiling the k-d tree
_MOST_KD_ROWS = 1 << 20  # of up to three columns; each further column about doubles the work
_MOST_PRIM_WORK = 20_000_000_000  # rows squared times columns: a few seconds


class SpanningTree(NamedTuple):
    """A rooted tree. Each position but the first has one edge, which leads to an earlier position."""

    order: Ints  # (rows,): the row at each position
    joins: Floats  # (rows,): the length of each position's edge; 0 first
    parents: Ints  # (rows,): the position to which it leads; -1 first


def is_affordable(rows: int, columns: int) -> bool:
    """Whether the tree of so large a table takes no more than a few seconds."""
    if columns <= FEW_COLUMNS:
        return rows <= _MOST_KD_ROWS >> max(columns - 3, 0)
    return rows * rows * columns <= _MOST_PRIM_WORK


def spanning_tree(points: Floats, metric: Metric, progress: Progress = silent) -> SpanningTree:
    """A minimum spanning tree of `points`, (rows, d)."""
    if _suits_prim(points):
        return _prim(points, 0, metric, progress)
    from kmeans_gui.model.geometry.trees import boruvka, kd_tree

    tree = kd_tree.kd_tree(points, part(progress, 0, 0.2))
    return SpanningTree(*boruvka.spanning_tree(tree, len(points), None, metric, part(progress, 0.2, 1)))


def walk_from_farthest(points: Floats, metric: Metric, progress: Progress) -> tuple[SpanningTree, int, float]:
    """The tree in Prim's order from the earlier row of the farthest pair; the pair's other row; and their distance."""
    if _suits_prim(points):
        first, other, diameter = farthest_pair(points, metric, part(progress, 0, 0.1))
        return _prim(points, first, metric, part(progress, 0.1, 1)), other, diameter
    from kmeans_gui.model.geometry.trees import boruvka, kd_tree

    tree = kd_tree.kd_tree(points, part(progress, 0, 0.2))
    first, other, diameter = kd_tree.farthest_pair(tree, points, metric, part(progress, 0.2, 0.3))
    walk = boruvka.spanning_tree(tree, len(points), first, metric, part(progress, 0.3, 1))
    return SpanningTree(*walk), other, diameter


def _suits_prim(points: Floats) -> bool:
    return len(points) <= _FEW_ROWS or points.shape[1] > FEW_COLUMNS


def _prim(points: Floats, first: int, metric: Metric, progress: Progress) -> SpanningTree:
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
