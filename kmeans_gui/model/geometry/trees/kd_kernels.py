"""Building and searching a k-d tree. A search takes `WIDTH` rows at once, one in each lane.

Costs are Manhattan distances or squared Euclidean ones.
"""

from typing import NamedTuple

import numpy as np

from kmeans_gui.model.basics import Floats, Ints
from kmeans_gui.model.engine.compiled import inner_kernel, lean_kernel
from kmeans_gui.model.engine.vector_kernels import (
    WIDTH,
    Lanes,
    add_absolute,
    add_square,
    greater,
    least,
    lesser,
    load,
    splat,
    splat_cell,
    store,
    where_less,
)

LEAF = 16  # rows; a multiple of WIDTH
MIXED = -1  # the component of a node whose rows are in several
STACK = 64  # nodes that a search has yet to visit: at most one for each level


class KdTree(NamedTuple):
    """Node 1 is the root, and node n has the children 2n and 2n + 1. The later half of the nodes are the leaves.

    A slot is a place in the tree's order of the rows. The last row fills the spare slots of the last leaf.
    """

    order: Ints  # (slots,): the row in each slot
    cells: Floats  # (d, slots): their coordinates
    low: Floats  # (nodes, d): the corners of each node's box. An empty node's are infinite and the wrong way round.
    high: Floats
    axes: Ints  # (nodes,): the column in which the box is widest, which is the one that parts its children


@inner_kernel
def _partition(keys: Floats, order: Ints, begin: int, end: int, pivot: float) -> int:
    """Moves the keys below `pivot` to the front, and gives their end. Always swapping spares a branch."""
    for at in range(begin, end):
        key, row = keys[at], order[at]
        keys[at], order[at] = keys[begin], order[begin]
        keys[begin], order[begin] = key, row
        begin += key < pivot
    return begin


@lean_kernel
def halve(points: Floats, order: Ints, keys: Floats, size: int) -> None:
    """Within each `size` rows of `order`, puts first the `size / 2` that are lowest in their widest column."""
    for begin in range(0, len(order) - size // 2, size):
        middle, end = begin + size // 2, min(begin + size, len(order))
        axis, widest = 0, 0.0
        for column in range(points.shape[1]):
            low = high = points[order[begin], column]
            for at in range(begin, end):
                value = points[np.uint64(order[np.uint64(at)]), column]
                low, high = min(low, value), max(high, value)
            if high - low > widest:
                axis, widest = column, high - low
        for at in range(begin, end):
            keys[np.uint64(at)] = points[np.uint64(order[np.uint64(at)]), axis]
        while begin < middle < end:  # quickselect
            quarter = (end - begin) // 4
            a, b, c = keys[begin + quarter], keys[(begin + end) // 2], keys[end - 1 - quarter]
            pivot = max(min(a, b), min(max(a, b), c))
            split = _partition(keys, order, begin, end, pivot)
            if split == begin:  # the pivot is the lowest key, so set all of its copies aside
                begin = _partition(keys, order, begin, end, np.nextafter(pivot, np.inf))
            elif split <= middle:
                begin = split
            else:
                end = split


@lean_kernel
def fit_boxes(tree: KdTree) -> None:
    """Fills in the boxes and the axes, from the leaves up."""
    cells, low, high = tree.cells, tree.low, tree.high
    (columns, slots), leaves = cells.shape, len(low) // 2
    for node in range(2 * leaves - 1, 0, -1):
        widest = 0.0
        for column in range(columns):
            bottom, top = np.inf, -np.inf
            if node < leaves:
                bottom = min(low[2 * node, column], low[2 * node + 1, column])
                top = max(high[2 * node, column], high[2 * node + 1, column])
            else:
                for slot in range((node - leaves) * LEAF, min((node - leaves + 1) * LEAF, slots)):
                    bottom, top = min(bottom, cells[column, slot]), max(top, cells[column, slot])
            low[node, column], high[node, column] = bottom, top
            if top - bottom > widest:
                tree.axes[node], widest = column, top - bottom


@inner_kernel
def _add(cost: Lanes, off: Lanes, manhattan: bool) -> Lanes:
    return add_absolute(cost, off) if manhattan else add_square(cost, off)


@inner_kernel
def _any_less(a: Lanes, b: Lanes) -> bool:
    return least(a - b) < 0


@inner_kernel
def _unless_own(cost: Lanes, own: Lanes, component: int) -> Lanes:
    """`cost`, but infinite in the lanes that are in `component`."""
    off = own - splat(component)
    return where_less(splat(0.0), off * off, cost, splat(np.inf))


@lean_kernel
def search_nearest(
    tree: KdTree,
    components: Ints,
    node_components: Ints,
    manhattan: bool,
    queries: Floats,
    first: int,
    owns: Floats,
    costs: Floats,
    nearest: Floats,
    stack: Ints,
) -> None:
    """For the queries from `first` on, of (d, count), finds the nearest slot outside their own components, `owns`.

    `costs` come in as finite limits. Where a slot is nearer than that, they are lowered and `nearest` is set.
    """
    cells, low, high = tree.cells, tree.low, tree.high
    (columns, slots), leaves, stride = cells.shape, len(low) // 2, queries.shape[1]
    for at in range(0, len(costs), WIDTH):
        own, best, where = load(owns, at), load(costs, at), load(nearest, at)
        stack[0], depth = 1, 1
        while depth:
            depth -= 1
            node, gap = stack[depth], splat(0.0)
            for column in range(columns):
                query, cell = load(queries, column * stride + first + at), node * columns + column
                off = greater(greater(splat_cell(low, cell) - query, query - splat_cell(high, cell)), splat(0.0))
                gap = _add(gap, off, manhattan)
            if not _any_less(_unless_own(gap, own, node_components[node]), best):
                continue
            if node < leaves:  # the child on the side of the middle lane comes first
                axis = tree.axes[node]
                upper = queries[axis, first + at + WIDTH // 2] >= low[2 * node + 1, axis]
                stack[depth], stack[depth + 1] = 2 * node + 1 - upper, 2 * node + upper
                depth += 2
                continue
            for slot in range((node - leaves) * LEAF, (node - leaves + 1) * LEAF):
                cost = splat(0.0)
                for column in range(columns):
                    off = load(queries, column * stride + first + at) - splat_cell(cells, column * slots + slot)
                    cost = _add(cost, off, manhattan)
                cost = _unless_own(cost, own, components[np.uint64(slot)])
                where, best = where_less(cost, best, splat(slot), where), lesser(cost, best)
        store(costs, at, best)
        store(nearest, at, where)


@lean_kernel
def search_farthest(
    tree: KdTree, manhattan: bool, begin: int, end: int, known: float, stack: Ints
) -> tuple[float, int]:
    """The largest cost above `known` from the slots `begin`..`end` to an earlier leaf or their own, and its far slot.

    If there is none, `known` and -1.
    """
    cells, low, high = tree.cells, tree.low, tree.high
    (columns, slots), leaves, found = cells.shape, len(low) // 2, -1
    for at in range(begin, end, WIDTH):
        stack[0], depth = 1, 1
        while depth:
            depth -= 1
            node, span = stack[depth], splat(0.0)
            for column in range(columns):
                query, cell = load(cells, column * slots + at), node * columns + column
                off = greater(greater(query - splat_cell(low, cell), splat_cell(high, cell) - query), splat(0.0))
                span = _add(span, off, manhattan)
            if not _any_less(splat(known), span):
                continue
            if node < leaves:
                stack[depth], stack[depth + 1] = 2 * node + 1, 2 * node
                depth += 2
                continue
            if (node - leaves) * LEAF > at:  # leaves come in order, and later ones look back at these slots
                break
            for slot in range((node - leaves) * LEAF, (node - leaves + 1) * LEAF):
                cost = splat(0.0)
                for column in range(columns):
                    off = load(cells, column * slots + at) - splat_cell(cells, column * slots + slot)
                    cost = _add(cost, off, manhattan)
                if _any_less(splat(known), cost):
                    known, found = -least(splat(0.0) - cost), slot
    return known, found
