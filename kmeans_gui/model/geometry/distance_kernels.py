"""Distances from points to centroids. Every label in the program comes from `nearest`.

A tile is WIDTH points, transposed so that each lane follows one point. Distances come from differences, which stay
exact far from the origin. Euclidean ones are left squared.
"""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.engine.compiled import inner_kernel, lean_kernel
from kmeans_gui.model.engine.vector_kernels import (
    WIDTH,
    Lanes,
    add_absolute,
    add_square,
    add_to_cell,
    aligned_zeros,
    cell,
    gather,
    greater,
    keep_rolled,
    least,
    lesser,
    load,
    load_some,
    prefetch,
    set_cell,
    smaller,
    splat,
    splat_cell,
    store,
    total,
    transpose,
    where_less,
)

BLOCK = 2048  # rows listed at a time
_CACHED_CELLS = 1 << 17  # fewer are in the cache already
# A tile's cells: its points' labels, nearest and second nearest distances, and then their columns.
LABEL, BEST, SECOND, COLUMNS = 0, WIDTH, 2 * WIDTH, 3 * WIDTH


def tile_cells(columns: int) -> int:
    return COLUMNS + (columns + 8) * WIDTH


def tile_workspace(columns: int) -> tuple[Floats, Ints]:
    """One thread's tile, and its list of the offsets at which rows start."""
    return aligned_zeros(tile_cells(columns)), np.empty(BLOCK + 2 * WIDTH, np.int64)


@inner_kernel
def weight_of(weights: Floats, row: int) -> float:
    """Empty `weights` count each row once."""
    return cell(weights, row) if weights.shape[0] else 1.0


@inner_kernel
def fill_tile(points: Floats, starts: Ints, first: int, tile: Floats) -> None:
    """Transposes the rows listed from `first` on into the tile, and prefetches those of the next tile."""
    rows, columns = points.shape
    for column in range(0, columns, 8):
        keep_rolled(column)
        if rows * columns > _CACHED_CELLS:
            for lane in range(WIDTH, 2 * WIDTH):
                prefetch(points, cell(starts, first + lane) + column)
        if columns - column > 2:
            transpose(points, column, columns - column, starts, first, tile, COLUMNS + column * WIDTH)
        else:
            for last in range(column, columns):
                keep_rolled(last)
                store(tile, COLUMNS + last * WIDTH, gather(points, last, starts, first))


@inner_kernel
def four_distances(
    tile: Floats, table: Floats, a: int, b: int, c: int, d: int, columns: int, manhattan: bool
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """From the tile's points to the rows of `table` that start at four offsets."""
    to_a = to_b = to_c = to_d = splat(0.0)
    # Two loops, as one with the choice inside runs out of registers.
    for column in range(columns if manhattan else 0):
        keep_rolled(column)
        cells = load(tile, COLUMNS + column * WIDTH)
        to_a = add_absolute(to_a, cells - splat_cell(table, a + column))
        to_b = add_absolute(to_b, cells - splat_cell(table, b + column))
        to_c = add_absolute(to_c, cells - splat_cell(table, c + column))
        to_d = add_absolute(to_d, cells - splat_cell(table, d + column))
    for column in range(0 if manhattan else columns):
        keep_rolled(column)
        cells = load(tile, COLUMNS + column * WIDTH)
        to_a = add_square(to_a, cells - splat_cell(table, a + column))
        to_b = add_square(to_b, cells - splat_cell(table, b + column))
        to_c = add_square(to_c, cells - splat_cell(table, c + column))
        to_d = add_square(to_d, cells - splat_cell(table, d + column))
    return to_a, to_b, to_c, to_d


@inner_kernel
def to_four(tile: Floats, points: Floats, row: int, manhattan: bool) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The distances to four rows from `row` on; the last row repeats past the end. Euclidean ones are squared."""
    rows, columns = points.shape
    at, last = row * columns, (rows - 1) * columns
    b, c, d = smaller(at + columns, last), smaller(at + 2 * columns, last), smaller(at + 3 * columns, last)
    return four_distances(tile, points, at, b, c, d, columns, manhattan)


@inner_kernel
def nearest(points: Floats, starts: Ints, first: int, centroids: Floats, manhattan: bool, tile: Floats) -> None:
    """Leaves in the tile the label and the two least distances of the rows listed from `first` on."""
    fill_tile(points, starts, first, tile)
    k, label = centroids.shape[0], splat(0.0)
    best = second = splat(np.inf)
    for j in range(0, k, 4):
        found, next_1, next_2, next_3 = to_four(tile, centroids, j, manhattan)
        for offset in range(4):
            if j + offset < k:
                label = where_less(found, best, splat(j + offset), label)
                second = lesser(second, greater(found, best))
                best = lesser(found, best)
            found, next_1, next_2 = next_1, next_2, next_3
    store(tile, LABEL, label)
    store(tile, BEST, best)
    store(tile, SECOND, second)


@lean_kernel
def label_rows(
    points: Floats,
    weights: Floats,
    centroids: Floats,
    manhattan: bool,
    labels: Labels,
    totals: Floats,
    tile: Floats,
    starts: Ints,
) -> bool:
    """Fills `labels`, and says whether any row was equally near two centroids.

    Each row's weight and cost are added to its cluster's in `totals`, (2, k).
    """
    (rows, columns), k = points.shape, centroids.shape[0]
    margin = splat(np.inf)
    for begin in range(0, rows, BLOCK):
        count = smaller(BLOCK, rows - begin)
        for place in range(count + 2 * WIDTH):
            starts[place] = smaller(begin + place, rows - 1) * columns
        for first in range(0, count, WIDTH):
            nearest(points, starts, first, centroids, manhattan, tile)
            margin = lesser(margin, load(tile, SECOND) - load(tile, BEST))
            for lane in range(smaller(WIDTH, count - first)):
                keep_rolled(lane)
                row, label = begin + first + lane, np.int64(cell(tile, LABEL + lane))
                weight = weight_of(weights, row)
                set_cell(labels, row, label)
                add_to_cell(totals, label, weight)
                add_to_cell(totals, k + label, weight * cell(tile, BEST + lane))
    return least(margin) == 0


@inner_kernel
def distance(table: Floats, row: int, other_table: Floats, other_row: int, manhattan: bool) -> float:
    columns, sums = table.shape[1], splat(0.0)
    for column in range(0, columns, WIDTH):
        keep_rolled(column)
        off = load_some(table, row * columns + column, columns - column)
        off = off - load_some(other_table, other_row * columns + column, columns - column)
        sums = add_absolute(sums, off) if manhattan else add_square(sums, off)
    return total(sums)


@lean_kernel
def measure_rows(points: Floats, centroids: Floats, labels: Labels, manhattan: bool, costs: Floats) -> None:
    """Each row's distance to its own centroid."""
    for row in range(points.shape[0]):
        costs[row] = distance(points, row, centroids, cell(labels, row), manhattan)
