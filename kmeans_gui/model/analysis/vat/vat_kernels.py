"""Prim's walk without a matrix, and the path distances that follow from it."""

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints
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

# A tile of waiting rows holds how far each is from the tree and which position is that near, then their columns.
REACH, PARENT, CELLS = 0, WIDTH, 2 * WIDTH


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
            reach = load(tiles, at + REACH)
            store(tiles, at + PARENT, where_less(cost, reach, joined, load(tiles, at + PARENT)))
            reach = lesser(cost, reach)
            store(tiles, at + REACH, reach)
            where = where_less(reach, nearest, slots, where)
            nearest = lesser(reach, nearest)
            slots = slots + splat(WIDTH)
        joins[position] = least(nearest)
        slot = np.int64(least(where_less(splat(joins[position]), nearest, splat(np.inf), where)))
        tile, lane, last_tile, last_lane = slot // WIDTH, slot % WIDTH, (left - 1) // WIDTH, (left - 1) % WIDTH
        order[position], parents[position] = waiting[slot], np.int64(tiles[tile, PARENT + lane])
        # The last waiting row takes the free slot, and its own is put out of reach.
        waiting[slot] = waiting[left - 1]
        for cell in range(0, size, WIDTH):
            tiles[tile, cell + lane] = tiles[last_tile, cell + last_lane]
        tiles[last_tile, REACH + last_lane] = tiles[last_tile, CELLS + last_lane] = np.inf


@lean_kernel
def fill_paths(steps: Floats, down: Ints, across: Ints, line: Floats, matrix: Floats) -> None:
    """The largest of `steps` between each two places, where `steps[i]` leads from place i to the next."""
    for row in range(len(down)):
        here = down[row]
        line[here] = largest = 0.0
        for place in range(here, len(line) - 1):
            line[place + 1] = largest = steps[place] if steps[place] > largest else largest
        largest = 0.0
        for place in range(here - 1, -1, -1):
            line[place] = largest = steps[place] if steps[place] > largest else largest
        for column in range(len(across)):
            matrix[row, column] = line[across[column]]
