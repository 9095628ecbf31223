"""A k-d tree of a table's rows, and the nearest and farthest rows that it finds. Importing this imports numba."""

from functools import partial

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Metric, Progress, silent
from kmeans_gui.model.engine.parallel import spans, spread, spread_reporting
from kmeans_gui.model.geometry.pairs import distances_from, pair_with_farthest
from kmeans_gui.model.geometry.points import cost_power, frozen, is_manhattan
from kmeans_gui.model.geometry.trees.kd_kernels import (
    LEAF,
    STACK,
    KdTree,
    fit_boxes,
    halve,
    search_farthest,
    search_nearest,
)

PIECE_ROWS = LEAF << 10  # a subtree that fits in the cache, and takes a few milliseconds to build or search from
NO_LIMIT = float(np.finfo(np.float64).max)


def kd_tree(points: Floats, progress: Progress = silent) -> KdTree:
    """The tree of `points`, (rows, d). Every left child is full, so that a node's number gives its slots."""
    points, order, keys = frozen(points), np.arange(len(points)), np.empty(len(points))
    leaves = _root_size(len(points)) // LEAF

    def halve_node(size: int, span: tuple[int, int]) -> None:
        halve(points, order[slice(*span)], keys[slice(*span)], size)

    def finish(span: tuple[int, int]) -> None:
        rows = order[slice(*span)]
        rows[:] = rows[_leaf_order(points.take(rows, axis=0))]

    size = leaves * LEAF
    while size > PIECE_ROWS:
        progress(0)
        spread(partial(halve_node, size), spans(len(points), size))
        size //= 2
    spread_reporting(finish, spans(len(points), size), progress)
    order = _whole_leaves(order)
    low, high = np.empty((2, 2 * leaves, points.shape[1]))
    tree = KdTree(order, _by_column(points, order), low, high, np.zeros(2 * leaves, np.int64))
    fit_boxes(tree)
    return tree


def nearest_rows(tree: KdTree, queries: Floats, metric: Metric, progress: Progress) -> Ints:
    """(queries,): the row of the tree nearest to each of `queries`, (queries, d)."""
    found = np.empty(len(queries), np.int64)
    # The whole tree is component 0, and the queries are in component 1.
    components, node_components = np.zeros(len(tree.order), np.int64), np.zeros(len(tree.low), np.int64)

    def search(span: tuple[int, int]) -> None:
        piece = queries[slice(*span)]
        order = _whole_leaves(_leaf_order(piece))  # queries that search together should lie together
        owns, costs, nearest = np.ones(len(order)), np.full(len(order), NO_LIMIT), np.zeros(len(order))
        cells, manhattan = _by_column(frozen(piece), order), is_manhattan(metric)
        search_nearest(tree, components, node_components, manhattan, cells, 0, owns, costs, nearest, new_stack())
        found[span[0] + order] = tree.order[nearest.astype(np.int64)]

    spread_reporting(search, spans(len(queries), PIECE_ROWS // 2), progress)
    return found


def farthest_pair(tree: KdTree, points: Floats, metric: Metric, progress: Progress) -> tuple[int, int, float]:
    """The two rows of the tree's `points` that lie farthest apart, the earlier first, and their distance."""
    manhattan, one = is_manhattan(metric), int(distances_from(points[0], points, metric).argmax())
    known = float(distances_from(points[one], points, metric).max()) ** cost_power(metric)

    def search(span: tuple[int, int]) -> tuple[float, int]:
        return search_farthest(tree, manhattan, *span, known, new_stack())

    _, slot = max(spread_reporting(search, spans(len(tree.order), PIECE_ROWS // 4), progress))
    return pair_with_farthest(one if slot < 0 else int(tree.order[slot]), points, metric)


def new_stack() -> Ints:
    return np.empty(STACK, np.int64)


def _root_size(rows: int) -> int:
    return LEAF << ((rows - 1) // LEAF).bit_length()


def _leaf_order(points: Floats) -> Ints:
    """The order of the rows in their own k-d tree."""
    points, order, keys, size = frozen(points), np.arange(len(points)), np.empty(len(points)), _root_size(len(points))
    while size > LEAF:
        halve(points, order, keys, size)
        size //= 2
    return order


def _whole_leaves(order: Ints) -> Ints:
    return np.append(order, np.full(-len(order) % LEAF, order[-1]))


def _by_column(points: Floats, order: Ints) -> Floats:
    return np.ascontiguousarray(points.take(order, axis=0).T)
