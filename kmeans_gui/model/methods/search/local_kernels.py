"""The search on a small table, where Python would take longer over a trial than the arithmetic does.

`weights` and `labels` are padded to whole tiles, with no weight in the padding. `starts` lists where each row starts.
"""

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.engine.compiled import inner_kernel, lean_kernel
from kmeans_gui.model.engine.vector_kernels import (
    WIDTH,
    add_to_cell,
    cell,
    keep_rolled,
    least,
    lesser,
    load,
    load_bytes,
    multiply_add,
    set_cell,
    smaller,
    splat,
    store,
    total,
    where_less,
)
from kmeans_gui.model.geometry.centre_kernels import fill_medians
from kmeans_gui.model.geometry.distance_kernels import BEST, LABEL, distance, fill_tile, label_rows, to_four

_ROUNDING = 1e-10  # a smaller share of a cost is no gain
_MOST_STEPS = 100
_HOPELESS = 20  # a trial is given up when it would take this many steps like its last to catch up
START, END = 0, 1


@lean_kernel
def try_changes(
    pulls: Floats,
    chances: Floats,
    lowest: float,
    best: Floats,
    points: Floats,
    weights: Floats,
    starts: Ints,
    order: NDArray[np.uint32],
    manhattan: bool,
    centroids: Floats,
    labels: Labels,
    totals: Floats,
    tile: Floats,
    lists: Ints,
) -> float:
    """In each trial, pulls every centroid of the best fit a share of the way to a row, and lets the clusters settle.

    `pulls` holds the shares and `chances` picks the rows; both are (trials, k) and 0..1. `best` holds a start and the
    centroids that it led to, which cost `lowest`. A better trial takes its place. Gives the lowest cost.
    The arrays from `centroids` on are workspace.

    Means settle by Hartigan's moves. Those do not hold for medians, which are assigned and moved in turn.
    """
    (_, k, columns), count, sizes, moving = best.shape, points.shape[0], totals[0], centroids[END]
    zero = np.int64(0)  # numba would compile a kernel once more for a literal
    for trial in range(pulls.shape[0]):
        for j in range(k):
            for column in range(columns):
                keep_rolled(column)
                place = best[END, j, column]
                place += pulls[trial, j] * (points[np.int64(chances[trial, j] * count), column] - place)
                centroids[START, j, column] = moving[j, column] = place

        cost = np.inf
        for step in range(_MOST_STEPS):
            before = cost
            if manhattan or step == 0:
                _clear(totals)
                label_rows(points, weights, moving, manhattan, labels, totals, tile, lists)
                cost = 0.0
                for j in range(k):
                    keep_rolled(j)
                    cost += totals[1, j]
                settled = cost >= before
            else:
                cost, moves = move_single_points(zero, count, points, weights, starts, labels, moving, sizes, tile)
                settled = moves == 0
            if settled or cost - lowest > _HOPELESS * abs(before - cost):
                break
            if manhattan:
                fill_medians(points, weights, order, labels, sizes, zero, columns, moving, lists)
            elif step == 0:
                _clear(totals)
                for row in range(count):
                    _join(points, row, cell(weights, row), cell(labels, row), moving, sizes)

        if cost < lowest * (1 - _ROUNDING):
            lowest = cost
            for at in range(best.size):
                keep_rolled(at)
                set_cell(best, at, cell(centroids, at))
    return lowest


@lean_kernel
def move_single_points(
    begin: int,
    end: int,
    points: Floats,
    weights: Floats,
    starts: Ints,
    labels: Labels,
    means: Floats,
    sizes: Floats,
    tile: Floats,
) -> tuple[float, int]:
    """Hartigan's moves: a row changes cluster if that lowers the SSE once both means have followed it.

    Makes one pass from `begin`, the first row of a tile, to `end`. Gives the rows' SSE about the means as they stood
    at each tile, and the number of moves.
    """
    k = means.shape[0]
    costs, never, half, moves = splat(0.0), splat(np.inf), splat(0.5), 0
    for first in range(begin, end, WIDTH):
        # For a whole tile: the other cluster that each row could join most cheaply, and its loss by that move.
        fill_tile(points, starts, first, tile)
        label, weight = load_bytes(labels, first), load(weights, first)
        own = own_size = joining = choice = never
        for j in range(0, k, 4):
            found, next_1, next_2, next_3 = to_four(tile, means, j, np.bool_(False))
            for cluster in range(j, smaller(j + 4, k)):
                keep_rolled(cluster)
                size, other = splat(cell(sizes, cluster)), (label - splat(cluster)) * (label - splat(cluster))
                own, own_size = where_less(other, half, found, own), where_less(other, half, size, own_size)
                price = where_less(other, half, never, found * (size / (size + weight)))
                choice, joining = where_less(price, joining, splat(cluster), choice), lesser(price, joining)
                found, next_1, next_2 = next_1, next_2, next_3
        costs = multiply_add(own, weight, costs)
        loss = joining * (own_size - weight) - own * own_size
        store(tile, BEST, loss)
        store(tile, LABEL, choice)

        # Each move shifts two means, so those that would gain are measured again, one by one.
        for lane in range(smaller(WIDTH, end - first) if least(lesser(loss, half)) < 0 else 0):
            keep_rolled(lane)
            if cell(tile, BEST + lane) < 0:
                row = first + lane
                old, new, share = cell(labels, row), np.int64(cell(tile, LABEL + lane)), cell(weights, row)
                leaving = distance(points, row, means, old, False) * sizes[old] / (sizes[old] - share)
                entering = distance(points, row, means, new, False) * sizes[new] / (sizes[new] + share)
                if sizes[old] > share and entering < leaving * (1 - _ROUNDING):
                    _join(points, row, -share, old, means, sizes)
                    _join(points, row, share, new, means, sizes)
                    set_cell(labels, row, new)
                    moves += 1
    return total(costs), moves


@inner_kernel
def _join(points: Floats, row: int, weight: float, cluster: int, means: Floats, sizes: Floats) -> None:
    """Adds a row to a cluster's size and mean. A negative weight takes it out."""
    add_to_cell(sizes, cluster, weight)
    columns, pull = points.shape[1], weight / cell(sizes, cluster)
    for column in range(columns):
        keep_rolled(column)
        at = cluster * columns + column
        add_to_cell(means, at, pull * (cell(points, row * columns + column) - cell(means, at)))


@inner_kernel
def _clear(cells: Floats) -> None:
    for at in range(cells.size):
        keep_rolled(at)
        set_cell(cells, at, 0.0)
