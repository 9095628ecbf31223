"""Borůvka's method on a k-d tree. Importing this imports numba.

In each round, every component takes its shortest edge to another, which at least halves their number. A slot keeps its
nearest outside slot from round to round, and searches again only if it could still beat its component's best edge.
"""

from functools import partial
from math import log

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Metric, Progress, part
from kmeans_gui.model.engine.parallel import spans, spread_reporting
from kmeans_gui.model.geometry.points import is_manhattan
from kmeans_gui.model.geometry.trees.boruvka_kernels import Forest, SmallInts, find_shortest, link, mark_nodes, walk
from kmeans_gui.model.geometry.trees.kd_kernels import MIXED, KdTree, search_nearest
from kmeans_gui.model.geometry.trees.kd_tree import NO_LIMIT, PIECE_ROWS, new_stack

_MARGIN = 4.0  # searching to this many times the cost that matters now spares most slots a search in later rounds


def spanning_tree(
    tree: KdTree, rows: int, first: int | None, metric: Metric, progress: Progress
) -> tuple[Ints, Floats, Ints]:
    """The fields of a `SpanningTree`: in Prim's order from the row `first`, or in any order without one."""
    ends, lengths = _shortest_edges(tree, rows, is_manhattan(metric), progress)
    progress(1)
    order, joins, parents = np.empty(rows, np.int64), np.zeros(rows), np.full(rows, -1)
    heads, chain, heap = np.full(rows, -1, np.int32), np.empty(ends.size, np.int32), np.empty(rows, np.int32)
    slot = 0 if first is None else int((tree.order == first).argmax())
    walk(ends.ravel(), lengths, slot, first is not None, heads, chain, heap, np.empty(rows), order, joins, parents)
    return tree.order[order], joins, parents


def _shortest_edges(tree: KdTree, rows: int, manhattan: bool, progress: Progress) -> tuple[SmallInts, Floats]:
    """The edges of a minimum spanning tree: the slots at their ends, (rows - 1, 2), and their lengths."""
    # A copy of the row before it starts in that row's component, and never searches.
    copies = np.append(False, (tree.cells[:, 1:] == tree.cells[:, :-1]).all(axis=0))
    forest = Forest(np.cumsum(~copies) - 1, np.full(len(copies), -1), np.where(copies, np.inf, 0.0))
    count, node_components = int(forest.components[-1]) + 1, np.full(len(tree.low), MIXED)
    ends, costs = np.empty((rows - 1, 2), np.int32), np.zeros(rows - 1)
    ends[: rows - count] = np.flatnonzero(copies[:rows])[:, None] - [1, 0]

    def search(shortest: Floats, span: tuple[int, int]) -> None:
        piece = slice(*span)
        owns, nearest, known = forest.components[piece], forest.nearest[piece], forest.costs[piece]
        bounds = shortest[owns]
        searching = (nearest < 0) & (known < bounds)
        if searching.any():
            limits, found = np.minimum(bounds, NO_LIMIT / _MARGIN) * _MARGIN * searching, nearest.astype(np.float64)
            arguments = tree.cells, span[0], owns.astype(np.float64), limits, found, new_stack()
            search_nearest(tree, forest.components, node_components, manhattan, *arguments)
            nearest[:] = found
            np.maximum(known, limits, out=known)

    while count > 1:
        report = part(progress, 1 - log(count, rows), 1 - log(count / 2, rows))
        shortest, slots = np.full(count, np.inf), np.empty(count, np.int64)
        mark_nodes(forest.components, node_components)
        find_shortest(forest, shortest, slots)
        spread_reporting(partial(search, shortest), spans(len(copies), PIECE_ROWS), report)
        find_shortest(forest, shortest, slots)
        count = link(forest, slots, np.arange(count), ends[rows - count :], costs[rows - count :])
    return ends, costs if manhattan else np.sqrt(costs, out=costs)
