"""Prim's algorithm over all pairs of rows, without a matrix."""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints
from kmeans_gui.model.engine.compiled import lean_kernel
from kmeans_gui.model.engine.vector_kernels import (
    WIDTH,
    add_absolute,
    add_square,
    least,
    lesser,
    load,
    splat,
    splat_cell,
    store,
    where_less,
)

# A tile of waiting rows holds their distances to the tree, their nearest positions in it, and then their columns.
DISTANCE, PARENT, CELLS = 0, WIDTH, 2 * WIDTH


@lean_kernel
def walk(
    points: Floats,
    manhattan: bool,
    tiles: Floats,
    waiting: Ints,
    lanes: Floats,
    begin: int,
    end: int,
    order: Ints,
    joins: Floats,
    parents: Ints,
) -> None:
    """Fills positions `begin`..`end`. Euclidean joins are left squared. `lanes` counts from 0 to `WIDTH`."""
    rows, columns = points.shape
    size = tiles.shape[1]
    for position in range(begin, end):
        left, newest = rows - position, order[position - 1] * columns
        nearest, where, joined = splat(np.inf), splat(0.0), splat(position - 1)
        slots = load(lanes, 0)
        for index in range((left + WIDTH - 1) // WIDTH):
            at, cost = index * size, splat(0.0)
            for column in range(columns):
                off = load(tiles, at + CELLS + column * WIDTH) - splat_cell(points, newest + column)
                cost = add_absolute(cost, off) if manhattan else add_square(cost, off)
            distance = load(tiles, at + DISTANCE)
            store(tiles, at + PARENT, where_less(cost, distance, joined, load(tiles, at + PARENT)))
            distance = lesser(cost, distance)
            store(tiles, at + DISTANCE, distance)
            where = where_less(distance, nearest, slots, where)
            nearest = lesser(distance, nearest)
            slots = slots + splat(WIDTH)
        joins[position] = least(nearest)
        slot = np.int64(least(where_less(splat(joins[position]), nearest, splat(np.inf), where)))
        tile, lane, last_tile, last_lane = slot // WIDTH, slot % WIDTH, (left - 1) // WIDTH, (left - 1) % WIDTH
        order[position], parents[position] = waiting[slot], np.int64(tiles[tile, PARENT + lane])
        # The last waiting row moves to the free slot. Infinity keeps its old slot from being chosen.
        waiting[slot] = waiting[left - 1]
        for cell in range(0, size, WIDTH):
            tiles[tile, cell + lane] = tiles[last_tile, cell + last_lane]
        tiles[last_tile, DISTANCE + last_lane] = tiles[last_tile, CELLS + last_lane] = np.inf
