"""Distances between all pairs of two sets of rows. One set is laid out in tiles, so that each lane follows a row."""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints
from kmeans_gui.model.engine.compiled import lean_kernel
from kmeans_gui.model.engine.vector_kernels import (
    WIDTH,
    aligned_zeros,
    greater,
    lesser,
    load,
    padded,
    root,
    smaller,
    splat,
    store,
    store_some,
    where_less,
)
from kmeans_gui.model.geometry.distance_kernels import COLUMNS, to_four


def tiled(points: Floats, spare: int = COLUMNS) -> Floats:
    """One line for each `WIDTH` rows: `spare` zeros, then their columns. The last row pads the last tile."""
    rows, columns = points.shape
    count = padded(rows) // WIDTH
    tiles = aligned_zeros(count * (spare + columns * WIDTH)).reshape(count, -1, WIDTH)
    whole = points.take(np.arange(count * WIDTH), axis=0, mode="clip")
    tiles[:, spare // WIDTH :] = whole.reshape(count, WIDTH, columns).transpose(0, 2, 1)
    return tiles.reshape(count, -1)


@lean_kernel
def fill_matrix(points: Floats, tiles: Floats, manhattan: bool, matrix: Floats) -> None:
    """Fills `matrix[row, tiled row]` with the distances, not squared."""
    rows, width = matrix.shape
    for band in range(0, rows, 16):  # few enough rows to stay in the cache while the tiles pass
        for index in range(len(tiles)):
            for row in range(band, smaller(band + 16, rows), 4):
                cost, next_1, next_2, next_3 = to_four(tiles[index], points, row, manhattan)
                for line in range(row, smaller(row + 4, rows)):
                    distance = cost if manhattan else root(cost)
                    store_some(matrix, line * width + index * WIDTH, width - index * WIDTH, distance)
                    cost, next_1, next_2 = next_1, next_2, next_3


@lean_kernel
def keep_nearest(matrix: Floats, first: int, nearest: Ints, distances: Floats) -> None:
    """Sorts the least cells of each line into `distances`, which start infinite. Line i is that of row `first + i`."""
    lines, rows = matrix.shape
    last = nearest.shape[1] - 1
    for line in range(lines):
        row, bound = first + line, np.inf
        for step in range(row + 1, row + rows):
            other = step if step < rows else step - rows
            distance = matrix[line, np.uint64(other)]
            if distance < bound:
                place = last
                while place > 0 and distances[line, place - 1] > distance:
                    nearest[line, place], distances[line, place] = nearest[line, place - 1], distances[line, place - 1]
                    place -= 1
                nearest[line, place], distances[line, place] = other, distance
                bound = distances[line, last]


@lean_kernel
def find_nearest(points: Floats, tiles: Floats, manhattan: bool, costs: Floats, nearest: Floats) -> None:
    """For each tiled row, the first nearest of `points`. `costs` start infinite; Euclidean ones are squared."""
    for band in range(0, len(points), 64):  # few enough rows to stay in the cache while the tiles pass
        for index in range(len(tiles)):
            best, where = load(costs, index * WIDTH), load(nearest, index * WIDTH)
            for row in range(band, smaller(band + 64, len(points)), 4):
                cost, next_1, next_2, next_3 = to_four(tiles[index], points, row, manhattan)
                for offset in range(4):
                    where, best = where_less(cost, best, splat(row + offset), where), lesser(cost, best)
                    cost, next_1, next_2 = next_1, next_2, next_3
            store(costs, index * WIDTH, best)
            store(nearest, index * WIDTH, where)


@lean_kernel
def find_farthest(points: Floats, tiles: Floats, manhattan: bool, distances: Floats) -> None:
    """For each tiled row, the distance to the farthest of `points`."""
    for index in range(len(tiles)):
        most = splat(0.0)
        for row in range(0, len(points), 4):
            a, b, c, d = to_four(tiles[index], points, row, manhattan)
            most = greater(most, greater(greater(a, b), greater(c, d)))
        store(distances, index * WIDTH, most if manhattan else root(most))


@lean_kernel
def sum_by_group(points: Floats, groups: Ints, tiles: Floats, manhattan: bool, sums: Floats) -> None:
    """Adds to `sums[tile, group, lane]` the distance to each of `points`, for every group that its row lists."""
    rows, groupings = groups.shape
    for index in range(len(tiles)):
        own = sums[index]
        for row in range(0, rows, 4):
            cost, next_1, next_2, next_3 = to_four(tiles[index], points, row, manhattan)
            for line in range(row, smaller(row + 4, rows)):
                distance = cost if manhattan else root(cost)
                for grouping in range(groupings):
                    at = groups[line, grouping] * WIDTH
                    store(own, at, load(own, at) + distance)
                cost, next_1, next_2 = next_1, next_2, next_3
